//! The host's end of the channel: two pipes, which make a round trip in half the time of a socket.

use std::io;
use std::os::fd::OwnedFd;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWriteExt, ReadBuf};
use tokio::net::unix::pipe::{Receiver, Sender, pipe};
use tokio::task::coop;

use crate::spin::Spinner;

/// What a pipe holds as it comes, and the most that Linux lets a user make it hold.
const DEFAULT_CAPACITY: i32 = 64 << 10;
const LARGE_CAPACITY: i32 = 1 << 20;

/// A channel whose first read after a frame has been sent [spins](crate::spin).
#[derive(Debug)]
pub(super) struct Channel {
    to_worker: Sender,
    /// A copy of the worker's end. With it a write never raises SIGPIPE, which an application may not be ignoring.
    _reader: OwnedFd,
    from_worker: Receiver,
    is_enlarged: bool,
    expects_answer: bool,
    spinner: Spinner,
}

impl Channel {
    /// A channel, and the worker's stdin and stdout.
    pub(super) fn new() -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let (to_worker, stdin) = pipe()?;
        let (stdout, from_worker) = pipe()?;
        let stdin = stdin.into_blocking_fd()?;
        let stdout = stdout.into_blocking_fd()?;
        let _reader = stdin.try_clone()?;
        let spinner = Spinner::new();
        Ok((
            Self {
                to_worker,
                _reader,
                from_worker,
                is_enlarged: false,
                expects_answer: false,
                spinner,
            },
            stdin,
            stdout,
        ))
    }

    /// If the worker is gone, this may never return.
    pub(super) async fn send(&mut self, frame: &[u8]) -> io::Result<()> {
        self.expects_answer = true;
        if frame.len() > DEFAULT_CAPACITY as usize && !std::mem::replace(&mut self.is_enlarged, true) {
            resize(&self.to_worker, LARGE_CAPACITY);
        }
        self.to_worker.write_all(frame).await
    }

    /// Call this when a call is over. Linux gives all of a user's pipes 64 MiB, which idle workers must not use up.
    pub(super) fn shrink(&mut self) {
        if std::mem::take(&mut self.is_enlarged) {
            resize(&self.to_worker, DEFAULT_CAPACITY);
        }
    }
}

/// In a larger pipe a large frame crosses without the two sides taking turns. A refusal costs only time.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "std cannot resize a pipe")]
fn resize(pipe: &Sender, size: i32) {
    // SAFETY: the descriptor is open, and the call takes only numbers.
    unsafe { libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(pipe), libc::F_SETPIPE_SZ, size) };
}

#[cfg(not(target_os = "linux"))]
fn resize(_: &Sender, _: i32) {}

impl AsyncRead for Channel {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.expects_answer {
            // Or a guest that always has another call ready would keep timers, and its own deadline, from firing.
            ready!(coop::poll_proceed(context)).made_progress();
            let Self {
                from_worker,
                expects_answer,
                spinner,
                ..
            } = &mut *self;
            *expects_answer = false;
            let room = buffer.initialize_unfilled_to(buffer.remaining().min(4096));
            if spinner.finds_readable(&from_worker)
                && let Ok(length) = rustix::io::read(&from_worker, room)
            {
                buffer.advance(length);
                return Poll::Ready(Ok(()));
            }
        }
        Pin::new(&mut self.from_worker).poll_read(context, buffer)
    }
}
