//! Waking a process costs more than most tool calls do. So each side of the channel looks for what it waits for
//! for a moment before it sleeps. An idle worker has long stopped looking.

use std::time::{Duration, Instant};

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

    /// Whether `is_there` came to hold within [`SPIN_TIME`].
    pub(crate) fn spin_until(&mut self, is_there: impl Fn() -> bool) -> bool {
        if is_there() {
            return true;
        }
        if let Some(left) = self.waits_to_skip.checked_sub(1) {
            self.waits_to_skip = left;
            return false;
        }
        let start = Instant::now();
        while !is_there() {
            if start.elapsed() > SPIN_TIME {
                self.waits_to_skip = (1 << self.misses) - 1;
                self.misses = MOST_MISSES.min(self.misses + 1);
                return false;
            }
            std::hint::spin_loop();
        }
        self.misses = 0;
        true
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn it_stops_looking_at_a_silent_peer_and_starts_again() {
        let mut spinner = Spinner::new();
        assert!((0..300).all(|_| !spinner.spin_until(|| false)));
        let mut finds_at_second_look = || {
            let has_looked = Cell::new(false);
            spinner.spin_until(|| has_looked.replace(true))
        };
        let skipped = (0..).take_while(|_| !finds_at_second_look()).count();
        assert!((1..1 << MOST_MISSES).contains(&skipped), "{skipped}");
        assert!(finds_at_second_look());
    }
}
