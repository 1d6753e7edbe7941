//! The host's end of the channel to a worker: the [rings](crate::rings) and their doorbell, as a stream.

use std::future::poll_fn;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::task::coop;

use crate::rings::{Rings, WAKE, Want};
use crate::spin::Spinner;

#[derive(Debug)]
pub(super) struct Channel {
    rings: Rings,
    doorbell: tokio::net::UnixStream,
    /// The same socket, for ringing it. tokio refuses a write until its runtime has seen that there is room.
    ringer: UnixStream,
    spinner: Spinner,
    /// Whether it has stopped spinning for what it now waits for.
    is_asleep: bool,
}

impl Channel {
    /// A channel, and the worker's stdin and stdout.
    pub(super) fn new() -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let (rings, stdin) = Rings::create()?;
        let (doorbell, stdout) = UnixStream::pair()?;
        doorbell.set_nonblocking(true)?;
        // An application may not be ignoring SIGPIPE. Elsewhere the standard library's write raises none.
        #[cfg(target_os = "macos")]
        rustix::net::sockopt::set_socket_nosigpipe(&doorbell, true)?;
        let channel = Self {
            rings,
            ringer: doorbell.try_clone()?,
            doorbell: tokio::net::UnixStream::from_std(doorbell)?,
            spinner: Spinner::new(),
            is_asleep: false,
        };
        Ok((channel, stdin, stdout.into()))
    }

    /// If the worker is gone, this does nothing, and the next read finds that out.
    pub(super) async fn send(&mut self, mut frame: &[u8]) -> io::Result<()> {
        while !frame.is_empty() && poll_fn(|context| self.poll_for(Want::Room, context)).await? {
            frame = self.rings.write(frame);
            self.wake_worker(Want::Bytes);
        }
        Ok(())
    }

    /// Waits for that, and says whether it came before the worker ended.
    fn poll_for(&mut self, want: Want, context: &mut Context<'_>) -> Poll<io::Result<bool>> {
        loop {
            // Or a guest that never lets up would keep timers, and its own deadline, from firing.
            let turn = ready!(coop::poll_proceed(context));
            if !self.is_asleep {
                self.spinner.spin_until(|| self.rings.has(want));
            }
            let mut is_open = true;
            if !self.rings.has(want) {
                self.is_asleep = true;
                self.rings.ask_to_be_woken(want);
                is_open = self.rings.has(want) || ready!(self.poll_doorbell(context))?;
            }
            turn.made_progress();
            // A worker's last words are in the ring before its doorbell closes.
            let has_come = self.rings.has(want);
            if has_come || !is_open {
                self.is_asleep = false;
                return Poll::Ready(Ok(has_come));
            }
        }
    }

    /// A worker whose socket is full or closed needs no more waking.
    fn wake_worker(&self, given: Want) {
        if self.rings.must_wake_peer(given) {
            let _ = (&self.ringer).write(&[WAKE]);
        }
    }

    /// Waits until the doorbell rings, or is closed, and says whether it is still open.
    fn poll_doorbell(&mut self, context: &mut Context<'_>) -> Poll<io::Result<bool>> {
        let mut room = [0; 64];
        let mut heard = ReadBuf::new(&mut room);
        // An error means that the worker has ended with a byte unread.
        let _ = ready!(Pin::new(&mut self.doorbell).poll_read(context, &mut heard));
        if heard.filled().iter().any(|byte| *byte != WAKE) {
            return Poll::Ready(Err(io::ErrorKind::InvalidData.into()));
        }
        Poll::Ready(Ok(!heard.filled().is_empty()))
    }
}

impl AsyncRead for Channel {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        ready!(self.poll_for(Want::Bytes, context))?;
        let room = buffer.initialize_unfilled_to(self.rings.readable().min(buffer.remaining()));
        let length = self.rings.read(room);
        buffer.advance(length);
        self.wake_worker(Want::Room);
        Poll::Ready(Ok(()))
    }
}
