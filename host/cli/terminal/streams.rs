//! This process's stdout and stderr, lent to a WASI command.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use nocturn_runtime::{Channel, Streams};
use nocturn_support::lock;
use tokio::sync::Semaphore;

use super::escaper::Escaper;
use super::output_queue::OutputQueue;

/// How many bytes may be waiting for a slow reader before the command has to wait too.
const BACKLOG: u32 = 1 << 20;

/// What it takes to queue a write, however short it is.
const OVERHEAD: usize = 128;

pub struct StandardStreams {
    stdout_is_terminal: bool,
    queue: OutputQueue,
    room: Arc<Semaphore>,
    stdout: Mutex<Escaper>,
    stderr: Mutex<Escaper>,
}

impl StandardStreams {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            stdout_is_terminal: io::stdout().is_terminal(),
            queue: OutputQueue::start()?,
            room: Arc::new(Semaphore::new(BACKLOG as usize)),
            stdout: Mutex::default(),
            stderr: Mutex::default(),
        })
    }

    /// Waits until all is written.
    pub fn finish(self) -> io::Result<()> {
        for (to, escaper) in [(Channel::Stdout, &self.stdout), (Channel::Stderr, &self.stderr)] {
            // If this fails, so has the queue, which knows why.
            let _ = self.queue.post(to, lock(escaper).finish().into(), None);
        }
        self.queue.finish()
    }

    /// `None` if what goes there is data for another program.
    fn escaper(&self, to: Channel) -> Option<&Mutex<Escaper>> {
        match to {
            Channel::Stdout => self.stdout_is_terminal.then_some(&self.stdout),
            Channel::Stderr => Some(&self.stderr),
        }
    }
}

#[async_trait]
impl Streams for StandardStreams {
    fn is_terminal(&self, channel: Channel) -> bool {
        match channel {
            Channel::Stdout => self.stdout_is_terminal,
            Channel::Stderr => io::stderr().is_terminal(),
        }
    }

    async fn write(&self, to: Channel, bytes: &[u8]) -> io::Result<()> {
        let escaper = self.escaper(to);
        let bytes = escaper.map_or_else(|| bytes.to_vec(), |escaper| lock(escaper).push(bytes).into());
        let size = u32::try_from(bytes.len() + OVERHEAD).map_or(BACKLOG, |size| size.min(BACKLOG));
        let place = self.room.clone().acquire_many_owned(size).await;
        self.queue.post(to, bytes, Some(place.map_err(io::Error::other)?))?;
        if escaper.is_some() {
            // What a person reads must be out before the command's next question or warning is.
            drop(self.room.acquire_many(BACKLOG).await);
        }
        Ok(())
    }
}
