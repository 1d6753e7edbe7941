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
pub struct Intake {
    open: Arc<Semaphore>,
    room: Arc<Semaphore>,
    /// Lets one response go on when there is no room, or half-read ones could all wait for each other.
    overdraft: Arc<Semaphore>,
}

impl Default for Intake {
    fn default() -> Self {
        let [open, room, overdraft] = [MOST_OPEN, ROOM.0 as usize, 1].map(|count| Arc::new(Semaphore::new(count)));
        Self { open, room, overdraft }
    }
}

impl Intake {
    /// One request's share, which is empty so far.
    pub fn share(&self) -> Arc<Share> {
        Arc::new(Share { intake: self.clone(), held: Mutex::default() })
    }
}

/// What one request has taken of an [`Intake`]. Keep it for as long as the response.
pub struct Share {
    intake: Intake,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    length: usize,
    open: Option<OwnedSemaphorePermit>,
    room: Option<OwnedSemaphorePermit>,
    overdraft: Option<OwnedSemaphorePermit>,
}

impl Share {
    /// Waits until the request may go out.
    pub(super) async fn open(&self) {
        if lock(&self.held).open.is_none() {
            let permit = self.intake.open.clone().acquire_owned().await.ok();
            lock(&self.held).open = permit;
        }
    }

    /// Waits until the response may grow by `length` bytes.
    pub(super) async fn admit(&self, length: usize) {
        {
            let mut held = lock(&self.held);
            held.length += length;
            if held.length <= FREE || held.overdraft.is_some() {
                return;
            }
        }
        tokio::select! {
            biased;
            Ok(more) = self.intake.room.clone().acquire_many_owned(u32::try_from(length).unwrap_or(u32::MAX)) => {
                match &mut lock(&self.held).room {
                    Some(room) => room.merge(more),
                    none => *none = Some(more),
                }
            }
            overdraft = self.intake.overdraft.clone().acquire_owned() => lock(&self.held).overdraft = overdraft.ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn once_the_room_is_full_one_response_goes_on_and_the_others_wait_for_a_share_to_be_dropped() {
        let intake = Intake::default();
        let admits = |share: &Share| share.admit(1 << 20).now_or_never().is_some();
        let [first, second, third] = [(); 3].map(|()| intake.share());
        assert!((0..32).all(|_| admits(&first)));
        assert!((0..16).all(|_| admits(&second)));
        assert!(!admits(&first) && !admits(&third));
        assert!(intake.share().admit(FREE).now_or_never().is_some());
        drop(first);
        assert!(admits(&third));
    }

    #[test]
    fn a_request_takes_one_place_however_often_it_is_redirected() {
        let intake = Intake::default();
        let opens = |share: &Share| share.open().now_or_never().is_some();
        let mut shares: Vec<_> = (0..MOST_OPEN).map(|_| intake.share()).collect();
        assert!(shares.iter().all(|share| opens(share) && opens(share)));
        assert!(!opens(&intake.share()));
        shares.pop();
        assert!(opens(&intake.share()));
    }
}
