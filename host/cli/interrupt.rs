//! Runs a command until it ends or the user presses Ctrl-C.

use std::io;
use std::sync::Mutex;
use std::time::Duration;

use nocturn_support::lock;
use rustix::process::{Signal, getpid, kill_process};
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;

use crate::exit::{INTERRUPTED, Stop};

/// How long an interrupted command has to kill its guests and log that it was cancelled.
const GRACE: Duration = Duration::from_millis(500);

static DIVERSION: Mutex<Option<mpsc::Sender<()>>> = Mutex::new(None);

/// Ctrl-C drops the command, which is all that cancelling takes.
///
/// A command that is blocked on a pipe cannot be dropped, so the signal is heard on another thread, which ends the
/// process if the command has not ended it first.
pub fn run(command: impl Future<Output = Result<(), Stop>>, runtime: Runtime) -> Result<(), Stop> {
    let listener = Builder::new_current_thread().enable_io().build()?;
    let mut interrupts = listener.block_on(async { signal(SignalKind::interrupt()) })?;
    // Once it is heard, a write past `ulimit -f` is an error like a full disk, and does not kill the process.
    let _too_large = listener.block_on(async { signal(SignalKind::from_raw(Signal::XFSZ.as_raw())) })?;
    let (tell, told) = tokio::sync::oneshot::channel();
    std::thread::Builder::new().spawn(move || {
        let is_diverted = || {
            lock(&DIVERSION)
                .as_ref()
                .is_some_and(|command| command.try_send(()).is_ok())
        };
        while listener.block_on(interrupts.recv()).is_some() && is_diverted() {}
        let _ = tell.send(());
        std::thread::sleep(GRACE);
        std::process::exit(INTERRUPTED.into())
    })?;
    let result = runtime.block_on(async {
        tokio::select! {
            biased;
            heard = told => Err(heard.map_or_else(|error| io::Error::other(error).into(), |()| Stop::Interrupted)),
            result = command => result,
        }
    });
    runtime.shutdown_timeout(GRACE);
    result
}

/// Hands Ctrl-C to the command, until the result is dropped. A second one before it has taken the first still ends it.
pub fn divert() -> mpsc::Receiver<()> {
    let (sender, receiver) = mpsc::channel(1);
    *lock(&DIVERSION) = Some(sender);
    receiver
}

/// From now on, SIGTERM and SIGHUP do what Ctrl-C does. It is for a command that has something to clear away.
pub fn also_on_termination() -> io::Result<()> {
    for kind in [SignalKind::terminate(), SignalKind::hangup()] {
        let mut signals = signal(kind)?;
        tokio::spawn(async move {
            signals.recv().await;
            kill_process(getpid(), Signal::INT)
        });
    }
    Ok(())
}
