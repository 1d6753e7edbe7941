//! The controlling terminal, for questions. Stdin is never used: it may be a script's source, or a stranger's pipe.

#![expect(clippy::disallowed_methods, reason = "it owns the terminal")]

use std::fs::File;
use std::io::{self, Read, Write};
use std::time::Duration;

use anstream::AutoStream;
use rustix::fs::{Mode, OFlags};
use rustix::termios::{LocalModes, OptionalActions, QueueSelector, Termios, tcflush, tcgetattr, tcgetpgrp, tcsetattr};

/// How often an open question looks for its answer. macOS cannot wait for `/dev/tty` with kqueue.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Tty {
    output: AutoStream<File>,
    input: File,
}

impl Tty {
    /// The terminal, if this process has one and is in its foreground. A background job that read would be stopped.
    pub fn open() -> Option<Self> {
        let open = |flags| {
            rustix::fs::open("/dev/tty", flags | OFlags::CLOEXEC, Mode::empty())
                .ok()
                .map(File::from)
        };
        let input = open(OFlags::RDONLY | OFlags::NONBLOCK)?;
        let output = open(OFlags::WRONLY)?;
        (tcgetpgrp(&input).ok()? == rustix::process::getpgrp()).then(|| Self {
            output: AutoStream::auto(output),
            input,
        })
    }

    /// Stops showing what is typed, except for the end of the line, until the result is dropped.
    pub fn hide_typing(&self) -> io::Result<Hidden> {
        let hidden = Hidden {
            tty: self.input.try_clone()?,
            usual: tcgetattr(&self.input)?,
        };
        let mut quiet = hidden.usual.clone();
        quiet.local_modes = (quiet.local_modes - LocalModes::ECHO) | LocalModes::ECHONL;
        tcsetattr(&self.input, OptionalActions::Now, &quiet)?;
        Ok(hidden)
    }

    /// Shows `prompt`, which is already escaped, and returns the line that answers it. `None` is the end of input.
    pub async fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        // What was typed before the question could be read is no answer to it.
        tcflush(&self.input, QueueSelector::IFlush)?;
        self.output.write_all(prompt.as_bytes())?;
        let mut line = Vec::new();
        let mut byte = [0];
        loop {
            match self.input.read(&mut byte) {
                Ok(0) => return self.output.write_all(b"\n").map(|()| None),
                Ok(_) if matches!(byte, [b'\n' | b'\r']) => {
                    return Ok(Some(String::from_utf8_lossy(&line).trim().to_owned()));
                }
                Ok(_) => line.extend(byte),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => tokio::time::sleep(POLL_INTERVAL).await,
                Err(error) => return Err(error),
            }
        }
    }
}

/// Puts the terminal back as it was. Ctrl-C drops this too.
pub struct Hidden {
    tty: File,
    usual: Termios,
}

impl Hidden {
    /// Swallows the rest of a paste, which the shell would otherwise show and run, and says whether it had any text.
    pub async fn discard_rest(&mut self) -> io::Result<bool> {
        // Or a last line with no end could not be read.
        let mut raw = tcgetattr(&self.tty)?;
        raw.local_modes -= LocalModes::ICANON;
        tcsetattr(&self.tty, OptionalActions::Now, &raw)?;
        let mut had_text = false;
        let mut piece = [0; 4096];
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            match self.tty.read(&mut piece) {
                Ok(length @ 1..) => had_text |= piece.iter().take(length).any(|byte| *byte > b' '),
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
                _ => return Ok(had_text),
            }
        }
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        let _ = tcsetattr(&self.tty, OptionalActions::Now, &self.usual);
    }
}
