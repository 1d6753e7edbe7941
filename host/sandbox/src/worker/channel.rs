//! The worker's end of the channel, which is the stdin and the stdout that it was started with. Without the host it has
//! nothing to do, so any failure here ends the process.

use std::cell::RefCell;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::OnceLock;

use nocturn_support::units::Size;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::exit_with_error;
use crate::protocol::{CallReply, Report, encode};
use crate::spin::Spinner;
use crate::{Failure, MAX_MESSAGE};

thread_local! {
    static SPINNER: RefCell<Spinner> = const { RefCell::new(Spinner::new()) };
}

static TO_HOST: OnceLock<OwnedFd> = OnceLock::new();

/// Moves the channel off stdout, which a guest can write to, and sends that where stderr goes.
pub(super) fn open() -> io::Result<()> {
    let pipe = io::stdout().as_fd().try_clone_to_owned()?;
    TO_HOST.get_or_init(|| pipe);
    Ok(rustix::stdio::dup2_stdout(io::stderr())?)
}

pub(super) fn send(report: &Report) {
    let host = TO_HOST
        .get()
        .unwrap_or_else(|| exit_with_error("the channel is not open"));
    let frame = encode(report).unwrap_or_else(|error| exit_with_error(&error.to_string()));
    let mut rest = frame.as_slice();
    while !rest.is_empty() {
        let written = rustix::io::retry_on_intr(|| rustix::io::write(host, rest));
        rest = written
            .ok()
            .and_then(|written| rest.get(written..))
            .unwrap_or_else(|| std::process::exit(0));
    }
}

pub(super) fn receive<T: DeserializeOwned>() -> T {
    SPINNER.with_borrow_mut(|spinner| spinner.finds_readable(io::stdin()));
    let mut host = io::stdin().lock();
    let mut length = [0; 4];
    host.read_exact(&mut length).unwrap_or_else(|_| std::process::exit(0));
    let mut frame = vec![0; u32::from_be_bytes(length) as usize];
    host.read_exact(&mut frame).unwrap_or_else(|_| std::process::exit(0));
    postcard::from_bytes(&frame).unwrap_or_else(|error| exit_with_error(&error.to_string()))
}

/// Passes a guest's call of `nocturn.<function>` to the host. `request` is `None` if it is over the limit.
pub(super) fn call(function: &str, request: Option<Vec<u8>>) -> CallReply {
    send(&Report::Call {
        function: function.to_owned(),
        request: request.map(ByteBuf::from),
    });
    receive()
}

/// The same, with the reply in the form that an Extism module reads.
pub(super) fn call_for_extism(function: &str, request: Option<Vec<u8>>) -> Vec<u8> {
    match call(function, request) {
        // A result that looks like a failure is data, and says so.
        Ok(result) if result.starts_with(b"error: ") || result.starts_with(b"ok: ") => [b"ok: ", &result[..]].concat(),
        Ok(result) => result.into_vec(),
        Err(failure) => failure.into_bytes(),
    }
}

/// Ends the call from any depth of the guest's stack, and the worker with it.
pub(super) fn fail_and_exit(failure: Failure) -> ! {
    send(&Report::Done(Err(failure)));
    std::process::exit(0)
}

/// Whether a message of this length may cross the channel.
pub(super) fn fits(length: usize) -> bool {
    Size::of(length) <= MAX_MESSAGE
}
