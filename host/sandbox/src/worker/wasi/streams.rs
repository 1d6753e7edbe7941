//! A guest's stdin, stdout and stderr.

use std::io::{self, Write};

use wiggle::GuestMemory;

use super::Result;
use super::buffers::Buffers;
use super::requests::{Handle, PIECE, Request};
use super::types::{Errno, Fdflags, Fdstat, Filestat, Filetype, Rights, Size};
use crate::protocol::Report;
use crate::worker::channel;
use crate::{Failure, Level, Output, Terminals};

/// What a pipe holds. The host is asked for no less of stdin than this, and is sent no more of an output at once.
const PIPEFUL: usize = 64 << 10;

/// Where they lead.
pub(in crate::worker) enum Stdio {
    /// Stdin is the host's to give, and the outputs go as an interpreter's prints do.
    Interpreted,
    /// Stdin holds these bytes, stdout is collected, and stderr is the log.
    Captured(Vec<u8>),
    /// All three are the user's, by way of the host.
    Forwarded(Terminals),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    In,
    Out(Output),
    /// An interpreter's `/dev/null`.
    Null,
}

impl Stream {
    /// The one that an interpreter's absolute `path` names.
    pub(super) fn at(path: &str) -> Option<Self> {
        Some(match path.strip_prefix("/dev/")? {
            "null" => Self::Null,
            "stdin" => Self::In,
            "stdout" => Self::Out(Output::Stdout),
            "stderr" => Self::Out(Output::Stderr),
            _ => return None,
        })
    }
}

#[derive(Default)]
pub(super) struct Streams {
    /// Present if they are [forwarded](Stdio::Forwarded).
    terminals: Option<Terminals>,
    pub is_interpreted: bool,
    /// What is at hand of stdin, and how much of that the guest has had.
    input: Vec<u8>,
    consumed: usize,
    /// Present if stdout is [collected](Stdio::Captured).
    output: Option<Vec<u8>>,
}

impl Streams {
    pub(super) fn new(stdio: Stdio) -> Self {
        match stdio {
            Stdio::Interpreted => Self {
                is_interpreted: true,
                ..Self::default()
            },
            Stdio::Captured(input) => Self {
                input,
                output: Some(Vec::new()),
                ..Self::default()
            },
            Stdio::Forwarded(terminals) => Self {
                terminals: Some(terminals),
                ..Self::default()
            },
        }
    }

    pub(super) fn into_output(self) -> Vec<u8> {
        self.output.unwrap_or_default()
    }

    /// To a C library, a terminal is a character device that cannot seek.
    pub(super) fn status(&self, stream: Stream) -> Fdstat {
        let direction = match stream {
            Stream::In => Rights::FD_READ,
            Stream::Out(_) => Rights::FD_WRITE,
            Stream::Null => Rights::FD_READ | Rights::FD_WRITE,
        };
        Fdstat {
            fs_filetype: self.filetype(stream),
            fs_flags: Fdflags::empty(),
            fs_rights_base: direction | Rights::FD_FILESTAT_GET | Rights::POLL_FD_READWRITE,
            fs_rights_inheriting: Rights::empty(),
        }
    }

    pub(super) fn metadata(&self, stream: Stream) -> Filestat {
        Filestat {
            dev: 0,
            ino: 0,
            filetype: self.filetype(stream),
            nlink: 0,
            size: 0,
            atim: 0,
            mtim: 0,
            ctim: 0,
        }
    }

    /// Waits for some input, and not for all that would fit.
    pub(super) fn read(&mut self, stream: Stream, memory: &mut GuestMemory<'_>, mut buffers: Buffers) -> Result<Size> {
        match stream {
            Stream::In => {}
            Stream::Out(_) => return Err(Errno::Badf.into()),
            Stream::Null => return Ok(0),
        }
        let is_the_hosts = self.terminals.is_some() || self.is_interpreted;
        if is_the_hosts && self.consumed == self.input.len() && buffers.length() > 0 {
            let request = Request::Read {
                file: Handle::STDIN,
                length: buffers.length().clamp(PIPEFUL, PIECE),
                at: None,
            };
            self.input = request.ask_for_bytes()?;
            self.consumed = 0;
        }
        let unread = self.input.get(self.consumed..).unwrap_or_default();
        let bytes = unread.get(..buffers.length()).unwrap_or(unread);
        buffers.fill(memory, bytes)?;
        self.consumed += bytes.len();
        Ok(bytes.len().try_into()?)
    }

    pub(super) fn write(&mut self, stream: Stream, memory: &GuestMemory<'_>, mut buffers: Buffers) -> Result<Size> {
        let length = buffers.length();
        let to = match stream {
            Stream::In => return Err(Errno::Badf.into()),
            Stream::Out(to) => to,
            Stream::Null => return Ok(length.try_into()?),
        };
        while buffers.length() > 0 {
            let bytes = buffers.drain(memory, PIPEFUL)?;
            match (&mut self.output, to) {
                _ if self.terminals.is_some() => channel::send(&Report::Output(to, bytes.into())),
                (_, Output::Stdout) if self.is_interpreted => channel::send(&Report::Log(Level::Info, bytes.into())),
                (_, Output::Stderr) if self.is_interpreted => channel::send(&Report::Log(Level::Error, bytes.into())),
                (Some(output), Output::Stdout) if channel::fits(output.len() + bytes.len()) => output.extend(bytes),
                (Some(_), Output::Stdout) => channel::fail_and_exit(Failure::Output),
                _ => io::stderr().write_all(&bytes)?,
            }
        }
        Ok(length.try_into()?)
    }

    fn filetype(&self, stream: Stream) -> Filetype {
        let terminals = self.terminals.unwrap_or_default();
        let is_terminal = match stream {
            Stream::In => terminals.stdin,
            Stream::Out(Output::Stdout) => terminals.stdout,
            Stream::Out(Output::Stderr) => terminals.stderr,
            Stream::Null => false,
        };
        if is_terminal {
            Filetype::CharacterDevice
        } else {
            Filetype::Unknown
        }
    }
}
