//! The requests of docs/reference/file-requests.md that WASI is made of, and the errno for each way in which they fail.

use std::cell::{Cell, RefCell};
use std::ops::Not;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::Result;
use super::metadata::{Kind, Times};
use super::types::Errno;
use crate::protocol::Report;
use crate::worker::channel;

/// The most bytes that go with one request or response.
pub(super) const PIECE: usize = 1 << 20;

thread_local! {
    /// The last failure that no disk would have given, for an interpreter to explain an errno by.
    static LAST_REFUSAL: RefCell<String> = const { RefCell::new(String::new()) };
    /// The mode for the file that is opened next, if that makes it. WASI gives an interpreter no way to pass one.
    pub(in crate::worker) static NEXT_MODE: Cell<Option<u32>> = const { Cell::new(None) };
}

/// In the ABI's form. It is empty if this call has had none.
pub(in crate::worker) fn last_refusal() -> String {
    LAST_REFUSAL.with_borrow(Clone::clone)
}

pub(in crate::worker) fn forget_last_call() {
    LAST_REFUSAL.take();
    NEXT_MODE.take();
}

/// The host's number for an open file.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Handle(u64);

impl Handle {
    pub(super) const STDIN: Self = Self(0);
}

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "camelCase")]
pub(super) enum Request<'a> {
    Open(Open<'a>),
    Stat {
        path: &'a str,
        follow: bool,
    },
    ReadLink {
        path: &'a str,
    },
    List {
        path: &'a str,
        inodes: bool,
    },
    MakeFolder {
        path: &'a str,
    },
    Remove {
        path: &'a str,
        only: Kind,
    },
    Move {
        from: &'a str,
        to: &'a str,
    },
    SetTimes {
        path: &'a str,
        follow: bool,
        #[serde(flatten)]
        times: Times,
    },
    Read {
        file: Handle,
        length: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<u64>,
    },
    Write {
        file: Handle,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<u64>,
        append: bool,
    },
    Seek {
        file: Handle,
        offset: i64,
        from: &'static str,
    },
    Resize {
        file: Handle,
        length: u64,
    },
    FileStat {
        file: Handle,
    },
    SetFileTimes {
        file: Handle,
        #[serde(flatten)]
        times: Times,
    },
    Sync {
        file: Handle,
    },
    Close {
        file: Handle,
    },
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Open<'a> {
    pub path: &'a str,
    #[serde(skip_serializing_if = "Not::not")]
    pub read: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub write: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub append: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub create: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub exclusive: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub truncate: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub folder: bool,
    pub follow: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
}

impl Request<'_> {
    /// Sends it for its effect.
    pub(super) fn send(&self) -> Result<()> {
        self.ask::<IgnoredAny>().map(drop)
    }

    /// Sends it with `bytes`.
    pub(super) fn send_with(&self, bytes: &[u8]) -> Result<()> {
        self.exchange(bytes).map(drop)
    }

    /// Sends it for the JSON of its response.
    pub(super) fn ask<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.exchange(&[])?).map_err(|_| Errno::Io.into())
    }

    /// Sends it for the bytes of its response.
    pub(super) fn ask_for_bytes(&self) -> Result<Vec<u8>> {
        let mut response = self.exchange(&[])?;
        let line = response.iter().position(|byte| *byte == b'\n');
        response.drain(..line.map_or(response.len(), |length| length + 1));
        Ok(response)
    }

    fn exchange(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let mut request = serde_json::to_vec(self).map_err(|_| Errno::Io)?;
        if !bytes.is_empty() {
            request.push(b'\n');
            request.extend_from_slice(bytes);
        }
        channel::send(&Report::WasiFile(request.into()));
        let reply = channel::receive_reply();
        reply.map_err(|failure| errno(&failure).into())
    }
}

/// Reads the code and the cause in `error: <code>[ <cause>]: <message>`.
fn errno(failure: &str) -> Errno {
    let label = failure.split(": ").nth(1).unwrap_or_default();
    let label = label.split_once(' ').unwrap_or((label, ""));
    if let ("denied" | "too_large" | "unknown_tool", _) = label {
        LAST_REFUSAL.set(failure.to_owned());
    }
    match label {
        (_, "is_folder") => Errno::Isdir,
        (_, "not_a_folder") => Errno::Notdir,
        (_, "not_empty") => Errno::Notempty,
        (_, "exists") => Errno::Exist,
        (_, "no_space") => Errno::Nospc,
        (_, "unsupported") => Errno::Notsup,
        (_, "too_many_open") => Errno::Mfile,
        (_, "not_open") => Errno::Badf,
        (_, "link_loop") => Errno::Loop,
        (_, "name_too_long") => Errno::Nametoolong,
        (_, "outside") => Errno::Perm,
        (_, "no_access") | ("denied", _) => Errno::Acces,
        ("not_found", _) => Errno::Noent,
        ("invalid_args", _) => Errno::Inval,
        ("too_large", _) => Errno::Fbig,
        ("unknown_tool", _) => Errno::Nosys,
        _ => Errno::Io,
    }
}
