//! This process's stdin, lent to a program.

use std::io::{self, IsTerminal};

use async_trait::async_trait;
use nocturn_runtime::Input;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::sync::{Mutex, oneshot};

#[derive(Default)]
pub struct StandardInput {
    /// A descriptor can be registered with the runtime only once at a time.
    watching: Mutex<()>,
}

#[async_trait]
impl Input for StandardInput {
    fn is_terminal(&self) -> bool {
        io::stdin().is_terminal()
    }

    /// A file cannot be watched, and is always readable.
    #[expect(unsafe_code, reason = "the runtime cannot know that a descriptor stays open")]
    async fn readable(&self) {
        let _turn = self.watching.lock().await;
        // SAFETY: nothing in this process closes or replaces its stdin.
        if let Ok(stdin) = unsafe { AsyncFd::register_with_interest(io::stdin(), Interest::READABLE) } {
            // The read will say what is wrong.
            let _ = stdin.readable().await;
        }
    }

    /// A read cannot be cancelled, and the runtime would wait for a thread of its own before the process could end.
    async fn read(&self, most: usize) -> io::Result<Vec<u8>> {
        let (send, result) = oneshot::channel();
        std::thread::Builder::new().spawn(move || send.send(read_stdin(most)))?;
        result.await.map_err(io::Error::other)?
    }
}

fn read_stdin(most: usize) -> io::Result<Vec<u8>> {
    let stdin = io::stdin();
    let mut bytes = vec![0; most];
    loop {
        let waited = match rustix::io::read(&stdin, &mut bytes) {
            Ok(length) => {
                bytes.truncate(length);
                return Ok(bytes);
            }
            // Whoever shares the pipe may have made it non-blocking.
            Err(Errno::AGAIN) => poll(&mut [PollFd::new(&stdin, PollFlags::IN)], None).map(drop),
            Err(error) => Err(error),
        };
        if let Err(error) = waited
            && error != Errno::INTR
        {
            return Err(error.into());
        }
    }
}
