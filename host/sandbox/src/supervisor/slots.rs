//! Bounds the number of workers, in such a way that guests which wait for a human hold up no others.

use tokio::sync::{Semaphore, SemaphorePermit};

use super::Nesting;
use crate::protocol::MAX_WAITING;
use crate::{Clock, Failure};

/// How many guests run at once at each depth of nesting. Further calls wait, with their clocks not yet started.
const MAX_RUNNING: usize = 32;

#[derive(Debug)]
pub(super) struct Slots {
    outer: Semaphore,
    inner: Semaphore,
    waiting: Semaphore,
}

/// One guest's right to a worker. It counts either as running or as waiting.
pub(super) struct Slot<'a> {
    running: &'a Semaphore,
    waiting: &'a Semaphore,
    /// Always present, since nothing closes the semaphores.
    permit: Option<SemaphorePermit<'a>>,
}

impl Slots {
    pub(super) fn new() -> Self {
        Self {
            outer: Semaphore::new(MAX_RUNNING),
            inner: Semaphore::new(MAX_RUNNING),
            waiting: Semaphore::new(MAX_WAITING),
        }
    }

    pub(super) async fn take(&self, nesting: Nesting) -> Slot<'_> {
        let running = match nesting {
            Nesting::Outer => &self.outer,
            Nesting::Inner => &self.inner,
        };
        Slot {
            running,
            waiting: &self.waiting,
            permit: running.acquire().await.ok(),
        }
    }
}

impl Slot<'_> {
    /// Counts the guest as waiting whenever its run has a question open. Returns only if there is no room for that.
    pub(super) async fn follow_questions(&mut self, clock: &Clock) -> Failure {
        loop {
            clock.until_asking(true).await;
            let Ok(waiting) = self.waiting.try_acquire() else {
                return Failure::TooManyWaiting;
            };
            self.permit = Some(waiting);
            // The guest goes on as soon as it has its answer, and counts as waiting until a running slot is free.
            loop {
                clock.until_asking(false).await;
                tokio::select! {
                    biased;
                    () = clock.until_asking(true) => {}
                    running = self.running.acquire() => {
                        self.permit = running.ok();
                        break;
                    }
                }
            }
        }
    }
}
