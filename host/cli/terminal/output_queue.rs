//! A script's output on its way into a pipe.
//!
//! A slow reader must not hold up the thread that enforces deadlines, so another thread does the writing. The limit on a
//! guest's output bounds what can be waiting here.

use std::io::{self, Write};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use nocturn_runtime::Channel;

pub struct OutputQueue {
    queue: Sender<(Channel, String)>,
    writer: JoinHandle<io::Result<()>>,
}

impl OutputQueue {
    pub fn start() -> io::Result<Self> {
        let (queue, posted) = channel::<(Channel, String)>();
        let writer =
            std::thread::Builder::new().spawn(move || posted.iter().try_for_each(|(to, text)| write(to, &text)))?;
        Ok(Self { queue, writer })
    }

    /// Fails once a write has. [`Self::finish`] then says why.
    pub fn post(&self, to: Channel, text: String) -> io::Result<()> {
        self.queue.send((to, text)).map_err(io::Error::other)
    }

    /// Waits until all is written.
    pub fn finish(self) -> io::Result<()> {
        drop(self.queue);
        self.writer
            .join()
            .unwrap_or_else(|_| Err(io::Error::other("the output was lost")))
    }
}

pub fn write(to: Channel, text: &str) -> io::Result<()> {
    match to {
        Channel::Stdout => io::stdout()
            .write_all(text.as_bytes())
            .and_then(|()| io::stdout().flush()),
        Channel::Stderr => io::stderr().write_all(text.as_bytes()),
    }
}
