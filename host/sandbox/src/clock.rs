//! The time that counts against a guest, which stands still while a human decides or a module first loads.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use nocturn_support::lock;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::Guest;

/// One run's clock. A script and the plugin that it calls share it, so one question pauses both.
#[derive(Clone, Debug)]
pub struct Clock(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    counted: Duration,
    running_since: Instant,
    pauses: usize,
    questions: watch::Sender<Questions>,
    /// The owner and the module of each guest for which a worker has been started.
    started: HashSet<(String, String)>,
}

/// How many of the pauses are for a question.
#[derive(Clone, Copy, Debug, Default)]
struct Questions {
    own: usize,
    /// Those of another run, which has a kept instance that this one needs.
    others: usize,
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
            questions: watch::Sender::default(),
            started: HashSet::new(),
        })))
    }
}

impl Clock {
    /// Stops the clock until the result is dropped. Meanwhile the run's guests count as waiting, and not as running.
    pub async fn pause_for_question(&self) -> Pause {
        let pause = self.pause(Questions { own: 1, others: 0 });
        // A guest for which there is no room to wait is ended here, before anybody sees its question.
        tokio::task::yield_now().await;
        pause
    }

    /// Stops the clock for the start of `guest`'s first worker, which may have to compile it.
    ///
    /// Later starts count, since a guest can cause any number of them by calling a plugin that crashes.
    pub(crate) fn pause_for_first_start(&self, guest: &Guest) -> Option<Pause> {
        let key = (guest.owner.clone(), guest.module.digest.clone());
        let is_first = lock(&self.0).started.insert(key);
        is_first.then(|| self.pause(Questions::default()))
    }

    /// Returns once the run waits for a question or, if `is_asking` is false, once it waits for none.
    pub(crate) async fn until_asking(&self, is_asking: bool) {
        self.until(|open| (open.own + open.others > 0) == is_asking).await;
    }

    /// Stands still whenever the run of `other` has a question of its own open. It never returns.
    pub(crate) async fn follow(&self, other: &Self) {
        loop {
            other.until(|open| open.own > 0).await;
            let _pause = self.pause(Questions { own: 0, others: 1 });
            other.until(|open| open.own == 0).await;
        }
    }

    async fn until(&self, holds: impl FnMut(&Questions) -> bool) {
        let mut questions = lock(&self.0).questions.subscribe();
        // This cannot fail, because `self` keeps the sender.
        let _ = questions.wait_for(holds).await;
    }

    fn pause(&self, questions: Questions) -> Pause {
        let mut state = lock(&self.0);
        state.counted = state.now();
        state.pauses += 1;
        state.questions.send_modify(|open| {
            open.own += questions.own;
            open.others += questions.others;
        });
        Pause {
            clock: self.clone(),
            questions,
        }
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
pub struct Pause {
    clock: Clock,
    questions: Questions,
}

impl Drop for Pause {
    fn drop(&mut self) {
        let mut state = lock(&self.clock.0);
        state.questions.send_modify(|open| {
            open.own -= self.questions.own;
            open.others -= self.questions.others;
        });
        state.pauses -= 1;
        state.running_since = Instant::now();
    }
}
