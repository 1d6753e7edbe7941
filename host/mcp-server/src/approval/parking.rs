//! Calls that wait for a client of 2026-07-28 to come back with an answer.
//!
//! Such a client repeats the whole call, but the guest stays where it was, so nothing that it did happens twice. The
//! client holds only a random ticket: there is nothing in it to forge, and redeeming it removes it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use nocturn_support::digest::random_name;
use nocturn_support::lock;
use tokio::task::JoinSet;

/// Half of the guests that can run at once, so that abandoned questions cannot hold up other calls.
pub(crate) const MOST_PARKED: usize = 16;

pub(crate) struct Parking<T> {
    /// Oldest first.
    places: Arc<Mutex<VecDeque<Place<T>>>>,
    lifetime: Duration,
}

struct Place<T> {
    ticket: String,
    parked: T,
    /// Ends when this is dropped.
    _expiry: JoinSet<()>,
}

impl<T: Send + 'static> Parking<T> {
    pub(crate) fn new(lifetime: Duration) -> Self {
        Self { places: Arc::default(), lifetime }
    }

    /// Keeps `parked`, and returns its ticket. With no room, the oldest goes, being the likeliest to be forgotten.
    pub(crate) fn park(&self, parked: T) -> String {
        let (ticket, mut expiry) = (random_name(32), JoinSet::new());
        let mut places = lock(&self.places);
        let (all, own, lifetime) = (Arc::downgrade(&self.places), ticket.clone(), self.lifetime);
        expiry.spawn(async move {
            tokio::time::sleep(lifetime).await;
            if let Some(all) = all.upgrade() {
                lock(&all).retain(|place| place.ticket != own);
            }
        });
        if places.len() >= MOST_PARKED {
            places.pop_front();
        }
        places.push_back(Place { ticket: ticket.clone(), parked, _expiry: expiry });
        ticket
    }

    /// Hands back what was parked under `ticket`, if it is still here and is what the bearer says that it is.
    pub(crate) fn redeem(&self, ticket: &str, is_meant: impl Fn(&T) -> bool) -> Option<T> {
        let mut places = lock(&self.places);
        let index = places.iter().position(|place| same(&place.ticket, ticket) && is_meant(&place.parked))?;
        Some(places.remove(index)?.parked)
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
        let (parking, (held, dropped)) = (Parking::new(Duration::from_millis(1)), oneshot::channel::<()>());
        let ticket = parking.park(held);
        dropped.await.unwrap_err();
        assert!(parking.redeem(&ticket, |_| true).is_none());
    }
}
