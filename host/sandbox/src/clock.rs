//! The time that counts against a guest, which stands still while a human decides or a module compiles.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use nocturn_support::lock;
use tokio::time::Instant;

/// One run's clock. A script and the plugin that it calls share it, so one question pauses both.
#[derive(Clone, Debug)]
pub struct Clock(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    counted: Duration,
    running_since: Instant,
    pauses: usize,
}

impl State {
    fn now(&self) -> Duration {
        if self.pauses == 0 {
            self.counted + self.running_since.elapsed()
        } else {
            self.counted
        }
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(State {
            counted: Duration::ZERO,
            running_since: Instant::now(),
            pauses: 0,
        })))
    }
}

impl Clock {
    /// Stops the clock until the result is dropped.
    pub fn pause(&self) -> Pause {
        let mut state = lock(&self.0);
        state.counted = state.now();
        state.pauses += 1;
        Pause(self.clone())
    }

    /// Returns once the clock has run for `duration`.
    pub async fn sleep(&self, duration: Duration) {
        // Keeps a clock that was paused just short of the end from being polled without rest.
        const MIN_SLEEP: Duration = Duration::from_millis(10);
        let now = || lock(&self.0).now();
        let end = now().saturating_add(duration);
        while let Some(left) = end.checked_sub(now()) {
            tokio::time::sleep(left.max(MIN_SLEEP)).await;
        }
    }
}

/// Holds a [`Clock`] still.
#[derive(Debug)]
#[must_use = "the clock runs again when this is dropped"]
pub struct Pause(Clock);

impl Drop for Pause {
    fn drop(&mut self) {
        let mut state = lock(&self.0.0);
        state.pauses -= 1;
        state.running_since = Instant::now();
    }
}
