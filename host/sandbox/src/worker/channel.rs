//! The worker's end of the channel. It is started with the [rings](crate::rings) as its stdin, and their doorbell as its
//! stdout. Without the host it has nothing to do, so any failure here ends the process.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::sync::{Mutex, MutexGuard, OnceLock};

use nocturn_support::lock;
use nocturn_support::units::Size;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::exit_with_error;
use crate::protocol::{CallReply, ReplyHead, Report, encode};
use crate::rings::{Rings, WAKE, Want};
use crate::spin::Spinner;
use crate::{Failure, MAX_MESSAGE};

static CHANNEL: OnceLock<Mutex<Channel>> = OnceLock::new();

struct Channel {
    rings: Rings,
    doorbell: File,
    spinner: Spinner,
}

impl Channel {
    fn get() -> MutexGuard<'static, Self> {
        lock(
            CHANNEL
                .get()
                .unwrap_or_else(|| exit_with_error("the channel is not open")),
        )
    }

    fn write(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            self.wait_for(Want::Room);
            bytes = self.rings.write(bytes);
            self.wake_host(Want::Bytes);
        }
    }

    fn read(&mut self, mut into: &mut [u8]) {
        while !into.is_empty() {
            self.wait_for(Want::Bytes);
            let length = self.rings.read(into);
            into = into.split_at_mut(length).1;
            self.wake_host(Want::Room);
        }
    }

    fn wait_for(&mut self, want: Want) {
        self.spinner.spin_until(|| self.rings.has(want));
        while !self.rings.has(want) {
            self.rings.ask_to_be_woken(want);
            if !self.rings.has(want) && self.doorbell.read_exact(&mut [WAKE]).is_err() {
                std::process::exit(0);
            }
        }
    }

    fn wake_host(&mut self, given: Want) {
        if self.rings.must_wake_peer(given) && self.doorbell.write_all(&[WAKE]).is_err() {
            std::process::exit(0);
        }
    }
}

/// Moves the doorbell off stdout, which a guest can write to, and sends that where stderr goes.
pub(super) fn open() -> io::Result<()> {
    let channel = Channel {
        rings: Rings::open(io::stdin())?,
        doorbell: io::stdout().as_fd().try_clone_to_owned()?.into(),
        spinner: Spinner::new(),
    };
    CHANNEL.get_or_init(|| Mutex::new(channel));
    Ok(rustix::stdio::dup2_stdout(io::stderr())?)
}

pub(super) fn send(report: &Report) {
    let frame = encode(report).unwrap_or_else(|error| exit_with_error(&error.to_string()));
    Channel::get().write(&frame);
}

pub(super) fn receive<T: DeserializeOwned>() -> T {
    let mut length = [0; 4];
    Channel::get().read(&mut length);
    let frame = receive_bytes(u32::from_be_bytes(length) as usize);
    postcard::from_bytes(&frame).unwrap_or_else(|error| exit_with_error(&error.to_string()))
}

pub(super) fn receive_reply() -> CallReply {
    receive::<ReplyHead>().map(receive_bytes)
}

fn receive_bytes(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    Channel::get().read(&mut bytes);
    bytes
}

/// Passes a guest's call of `nocturn.<function>` to the host. `request` is `None` if it is over the limit.
pub(super) fn call(function: &str, request: Option<Vec<u8>>) -> CallReply {
    send(&Report::Call {
        function: function.to_owned(),
        request: request.map(ByteBuf::from),
    });
    receive_reply()
}

/// The same, with the reply in the form that an Extism module reads.
pub(super) fn call_for_extism(function: &str, request: Option<Vec<u8>>) -> Vec<u8> {
    match call(function, request) {
        // A result that looks like a failure is data, and says so.
        Ok(result) if result.starts_with(b"error: ") || result.starts_with(b"ok: ") => [b"ok: ", &result[..]].concat(),
        Ok(result) => result,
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
