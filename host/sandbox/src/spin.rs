//! Waking a process costs more than most tool calls do. So after it has sent a frame, each side of the channel looks
//! for the answer for a moment before it sleeps. An idle worker has long stopped looking.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Longer than a virtual machine takes to wake a core, or two sides that have both gone to sleep would stay that way.
const SPIN_TIME: Duration = Duration::from_micros(250);

/// After this many misses in a row, the pauses between tries grow no longer.
const MOST_MISSES: u32 = 7;

/// One side's recent misses. Looking is wasted while the other side is slow, or is waiting for this very core, so it is
/// tried half as often after each miss. Yielding would not do: on a busy machine that gives away a whole time slice.
#[derive(Debug)]
pub(crate) struct Spinner {
    misses: u32,
    waits_to_skip: u32,
}

impl Spinner {
    pub(crate) const fn new() -> Self {
        Self {
            misses: 0,
            waits_to_skip: 0,
        }
    }

    /// Whether `pipe` was seen to be readable within [`SPIN_TIME`].
    pub(crate) fn finds_readable(&mut self, pipe: impl AsFd) -> bool {
        if let Some(left) = self.waits_to_skip.checked_sub(1) {
            self.waits_to_skip = left;
            return false;
        }
        let start = Instant::now();
        while !is_readable(&pipe) {
            if start.elapsed() > SPIN_TIME {
                self.waits_to_skip = (1 << self.misses) - 1;
                self.misses = MOST_MISSES.min(self.misses + 1);
                return false;
            }
        }
        self.misses = 0;
        true
    }
}

fn is_readable(pipe: impl AsFd) -> bool {
    poll(&mut [PollFd::new(&pipe, PollFlags::IN)], Some(&Timespec::default())) != Ok(0)
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::unix::net::UnixStream;

    use super::*;

    #[test]
    fn it_stops_looking_at_a_silent_peer_and_starts_again() {
        let (ours, mut theirs) = UnixStream::pair().unwrap();
        let mut spinner = Spinner::new();
        assert!((0..300).all(|_| !spinner.finds_readable(&ours)));
        theirs.write_all(b"!").unwrap();
        let skipped = (0..).take_while(|_| !spinner.finds_readable(&ours)).count();
        assert!((1..1 << MOST_MISSES).contains(&skipped), "{skipped}");
        assert!(spinner.finds_readable(&ours));
    }
}
