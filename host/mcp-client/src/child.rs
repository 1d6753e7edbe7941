//! A server that is a program. It is not sandboxed, but it inherits little, and it does not outlive the host.

use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, io};

use nocturn_secrets::Secrets;
use nocturn_support::lock;
use nocturn_support::process::{Command, Inherit};
use nocturn_support::text::{escape_line, shell_word};
use nocturn_tool::ToolError;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::AsyncReadExt;
use tokio::process::{self, ChildStderr, ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::credentials::Values;
use crate::failed;
use crate::settings::Program;

/// Counts the hosts above a process, so that a workspace which names itself as a server does not start them for ever.
const DEPTH: &str = "NOCTURN_MCP_DEPTH";
const DEEPEST: u8 = 3;

/// Leads the server's process group, and ends it when its own stdin closes. That happens however the host ends, even by
/// SIGKILL, and it reaches the server that a launcher such as `npx` started.
const WATCHDOG: &str = "trap '' HUP INT TERM TTIN TTOU; read -r _; kill -TERM 0; sleep 1; kill -KILL 0";

/// How long a server has for each step of ending.
pub(crate) const GRACE: Duration = Duration::from_millis(500);

pub(crate) struct Child {
    process: process::Child,
    /// It is never waited for, so the group's number cannot pass to another process.
    watchdog: process::Child,
    listener: JoinHandle<()>,
}

impl Child {
    /// Starts `program`, and returns it with its two ends of the protocol.
    pub(crate) fn start(
        program: &Program,
        values: &Values,
        output_tail: &OutputTail,
    ) -> Result<(Self, ChildStdout, ChildStdin), ToolError> {
        let Program {
            name,
            arguments,
            folder,
        } = program;
        let depth = env::var(DEPTH).ok().and_then(|depth| depth.parse().ok()).unwrap_or(0);
        if depth >= DEEPEST {
            return Err(failed(format!(
                "is {DEEPEST} hosts deep; does a workspace name itself as a server?"
            )));
        }
        if !folder.is_dir() {
            return Err(failed(format!(
                "cannot run in {}, which is not a folder",
                folder.display()
            )));
        }
        let mut command = Command::new(
            if name.contains('/') {
                folder.join(name)
            } else {
                Path::new(name).into()
            },
            Inherit::Basics,
        );
        command.args(arguments).current_dir(folder);

        command.envs(&values.all).env(DEPTH, (depth + 1).to_string());
        Self::spawn(command, output_tail).map_err(|error| {
            let is_one_word = error.kind() == io::ErrorKind::NotFound && name.contains(' ');
            let hint = if is_one_word {
                "; write `command` as a list, with each argument apart"
            } else {
                ""
            };
            failed(format!("cannot be started: {}: {error}{hint}", shell_word(name)))
        })
    }

    fn spawn(mut command: Command, output_tail: &OutputTail) -> io::Result<(Self, ChildStdout, ChildStdin)> {
        let mut watchdog = Command::new("/bin/sh", Inherit::Nothing);
        watchdog.args(["-c", WATCHDOG]).current_dir("/").process_group(0);
        let watchdog = watchdog
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let group = group_of(&watchdog).ok_or(io::ErrorKind::NotFound)?;
        command.process_group(group.as_raw_nonzero().get());
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let pipes = process
            .stdout
            .take()
            .zip(process.stdin.take())
            .zip(process.stderr.take());
        let ((stdout, stdin), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((
            Self {
                process,
                watchdog,
                listener: tokio::spawn(output_tail.clone().listen(stderr)),
            },
            stdout,
            stdin,
        ))
    }

    /// Returns once it has exited, and what it wrote before that has had time to be read.
    pub(crate) async fn exited(&mut self) {
        let _ = self.process.wait().await;
        tokio::time::sleep(GRACE).await;
    }

    /// Ends it and all that it started. Its stdin must be closed by now. Returns its status if it ended by itself.
    pub(crate) async fn stop(mut self) -> Option<ExitStatus> {
        let own = timeout(GRACE, self.process.wait()).await;
        self.signal(Signal::TERM);
        let _ = timeout(GRACE, self.process.wait()).await;
        self.signal(Signal::KILL);
        let _ = timeout(GRACE, async { tokio::join!(self.process.kill(), &mut self.listener) }).await;
        let _ = self.watchdog.kill().await;
        own.ok()?.ok()
    }

    fn signal(&self, signal: Signal) {
        // It fails only if the group is already empty.
        let _ = group_of(&self.watchdog).map(|group| kill_process_group(group, signal));
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}

fn group_of(leader: &process::Child) -> Option<Pid> {
    Pid::from_raw(leader.id()?.try_into().ok()?)
}

/// The end of what a server has written besides the protocol.
#[derive(Clone, Default)]
pub(crate) struct OutputTail(Arc<Mutex<Vec<u8>>>);

impl OutputTail {
    /// Far more than is shown, so that a secret is whole when it is looked for.
    const KEPT: usize = 128 << 10;
    const LINES_SHOWN: usize = 20;
    const BYTES_SHOWN: usize = 2000;

    pub(crate) fn add(&self, bytes: &[u8]) {
        let mut kept = lock(&self.0);
        kept.extend(tail(bytes, Self::KEPT));
        if kept.len() > 2 * Self::KEPT {
            *kept = tail(&kept, Self::KEPT).to_vec();
        }
    }

    async fn listen(self, mut stderr: ChildStderr) {
        let mut piece = vec![0; 8192];
        while let Ok(length @ 1..) = stderr.read(&mut piece).await {
            self.add(piece.get(..length).unwrap_or_default());
        }
    }

    /// The end of an error's message. Its lines are indented, so that none can pass for nocturn's own.
    pub(crate) fn quote(&self, secrets: &Secrets) -> String {
        let text = String::from_utf8_lossy(tail(&secrets.redact(&lock(&self.0)), Self::BYTES_SHOWN)).into_owned();
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let quoted = tail(&lines, Self::LINES_SHOWN)
            .iter()
            .map(|line| format!("\n  {}", escape_line(line)));
        if lines.is_empty() {
            String::new()
        } else {
            format!(". Its last words:{}", quoted.collect::<String>())
        }
    }
}

fn tail<T>(all: &[T], length: usize) -> &[T] {
    all.get(all.len().saturating_sub(length)..).unwrap_or_default()
}
