//! Calls that wait for a client of 2026-07-28 to come back with an answer.
//!
//! Such a client repeats the whole call, but the guest stays where it was, so nothing that it did happens twice. The
//! client holds only a random ticket: there is nothing in it to forge, and using it removes it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use nocturn_support::digest::random_name;
use nocturn_support::lock;
use tokio::task::JoinSet;

/// A small share of the guests that may wait at once, so that abandoned questions cannot keep other calls from asking.
pub(crate) const MOST_SUSPENDED: usize = 16;

pub(crate) struct SuspendedCalls<T> {
    /// Oldest first.
    entries: Arc<Mutex<VecDeque<Entry<T>>>>,
    lifetime: Duration,
}

struct Entry<T> {
    ticket: String,
    waiting: T,
    /// Ends when this is dropped.
    _expiry: JoinSet<()>,
}

impl<T: Send + 'static> SuspendedCalls<T> {
    pub(crate) fn new(lifetime: Duration) -> Self {
        Self {
            entries: Arc::default(),
            lifetime,
        }
    }

    /// Keeps `waiting`, and returns its ticket. With no room, the oldest goes, being the likeliest to be forgotten.
    pub(crate) fn suspend(&self, waiting: T) -> String {
        let ticket = random_name(32);
        let mut expiry = JoinSet::new();
        let mut entries = lock(&self.entries);
        let all = Arc::downgrade(&self.entries);
        let own = ticket.clone();
        let lifetime = self.lifetime;
        expiry.spawn(async move {
            tokio::time::sleep(lifetime).await;
            if let Some(all) = all.upgrade() {
                lock(&all).retain(|entry| entry.ticket != own);
            }
        });
        if entries.len() >= MOST_SUSPENDED {
            entries.pop_front();
        }
        entries.push_back(Entry {
            ticket: ticket.clone(),
            waiting,
            _expiry: expiry,
        });
        ticket
    }

    /// Hands back what was waiting under `ticket`, if it is still here and is what the bearer says that it is.
    pub(crate) fn resume(&self, ticket: &str, is_meant: impl Fn(&T) -> bool) -> Option<T> {
        let mut entries = lock(&self.entries);
        let index = entries
            .iter()
            .position(|entry| same(&entry.ticket, ticket) && is_meant(&entry.waiting))?;
        Some(entries.remove(index)?.waiting)
    }
}

/// Takes no longer for a guess that is nearly right.
fn same(a: &str, b: &str) -> bool {
    subtle::ConstantTimeEq::ct_eq(a.as_bytes(), b.as_bytes()).into()
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn what_is_parked_is_dropped_when_its_ticket_expires() {
        let suspended = SuspendedCalls::new(Duration::from_millis(1));
        let (held, dropped) = oneshot::channel::<()>();
        let ticket = suspended.suspend(held);
        dropped.await.unwrap_err();
        assert!(suspended.resume(&ticket, |_| true).is_none());
    }
}
