//! A program's output on its way into a pipe.
//!
//! A slow reader must not hold up the thread that enforces deadlines, so another thread does the writing. What can be
//! waiting here is bounded by the limit on a script's output, and by the room that a command's writes must take.

use std::io::{self, Write};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use nocturn_runtime::Channel;
use tokio::sync::OwnedSemaphorePermit;

type Piece = (Channel, Vec<u8>, Option<OwnedSemaphorePermit>);

pub struct OutputQueue {
    queue: Sender<Piece>,
    writer: JoinHandle<io::Result<()>>,
}

impl OutputQueue {
    pub fn start() -> io::Result<Self> {
        let (queue, posted) = channel::<Piece>();
        let write_all = move || posted.iter().try_for_each(|(to, bytes, _room)| write(to, &bytes));
        let writer = std::thread::Builder::new().spawn(write_all)?;
        Ok(Self { queue, writer })
    }

    /// Fails once a write has. [`Self::finish`] then says why. `room` is given back when the bytes are out.
    pub fn post(&self, to: Channel, bytes: Vec<u8>, room: Option<OwnedSemaphorePermit>) -> io::Result<()> {
        self.queue.send((to, bytes, room)).map_err(io::Error::other)
    }

    /// Waits until all is written.
    pub fn finish(self) -> io::Result<()> {
        drop(self.queue);
        self.writer
            .join()
            .unwrap_or_else(|_| Err(io::Error::other("the output was lost")))
    }
}

pub fn write(to: Channel, bytes: &[u8]) -> io::Result<()> {
    match to {
        Channel::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        Channel::Stderr => io::stderr().write_all(bytes),
    }
}
