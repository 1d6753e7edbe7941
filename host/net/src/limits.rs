//! What the requests that one guest has started may take of the host at once: connections, and memory for responses.

use std::sync::{Arc, Mutex};

use nocturn_support::lock;
use nocturn_support::units::Size;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// How many requests may be past the gate and not yet collected.
const MOST_OPEN: usize = 32;

/// What their responses may come to before they are read one at a time.
const ROOM: Size = Size::mib(32);

/// What each response may have besides, so that large ones which stall do not hold up small ones.
const FREE: usize = 256 << 10;

/// The bounds on one guest's started requests. Past them a request waits, and none fails.
#[derive(Clone)]
pub struct RequestLimits {
    open: Arc<Semaphore>,
    room: Arc<Semaphore>,
    /// Lets one response go on when there is no room, or half-read ones could all wait for each other.
    overflow: Arc<Semaphore>,
}

impl Default for RequestLimits {
    fn default() -> Self {
        let [open, room, overflow] = [MOST_OPEN, ROOM.0 as usize, 1].map(|count| Arc::new(Semaphore::new(count)));
        Self { open, room, overflow }
    }
}

impl RequestLimits {
    /// One request's slot, which is empty so far.
    pub fn slot(&self) -> Arc<RequestSlot> {
        Arc::new(RequestSlot {
            limits: self.clone(),
            held: Mutex::default(),
        })
    }
}

/// What one request has taken of the [`RequestLimits`]. Keep it for as long as the response.
pub struct RequestSlot {
    limits: RequestLimits,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    length: usize,
    open: Option<OwnedSemaphorePermit>,
    room: Option<OwnedSemaphorePermit>,
    overflow: Option<OwnedSemaphorePermit>,
}

impl RequestSlot {
    /// Waits until the request may go out.
    pub(crate) async fn open(&self) {
        if lock(&self.held).open.is_none() {
            let permit = self.limits.open.clone().acquire_owned().await.ok();
            lock(&self.held).open = permit;
        }
    }

    /// Waits until the response may grow by `length` bytes.
    pub async fn admit(&self, length: usize) {
        {
            let mut held = lock(&self.held);
            held.length += length;
            if held.length <= FREE || held.overflow.is_some() {
                return;
            }
        }
        tokio::select! {
            biased;
            Ok(more) = self.limits.room.clone().acquire_many_owned(u32::try_from(length).unwrap_or(u32::MAX)) => {
                match &mut lock(&self.held).room {
                    Some(room) => room.merge(more),
                    none => *none = Some(more),
                }
            }
            overflow = self.limits.overflow.clone().acquire_owned() => lock(&self.held).overflow = overflow.ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn once_the_room_is_full_one_response_goes_on_and_the_others_wait_for_a_share_to_be_dropped() {
        let limits = RequestLimits::default();
        let admits = |slot: &RequestSlot| slot.admit(1 << 20).now_or_never().is_some();
        let [first, second, third] = [(); 3].map(|()| limits.slot());
        assert!((0..32).all(|_| admits(&first)));
        assert!((0..16).all(|_| admits(&second)));
        assert!(!admits(&first) && !admits(&third));
        assert!(limits.slot().admit(FREE).now_or_never().is_some());
        drop(first);
        assert!(admits(&third));
    }

    #[test]
    fn a_request_takes_one_place_however_often_it_is_redirected() {
        let limits = RequestLimits::default();
        let opens = |slot: &RequestSlot| slot.open().now_or_never().is_some();
        let mut shares: Vec<_> = (0..MOST_OPEN).map(|_| limits.slot()).collect();
        assert!(shares.iter().all(|slot| opens(slot) && opens(slot)));
        assert!(!opens(&limits.slot()));
        shares.pop();
        assert!(opens(&limits.slot()));
    }
}
