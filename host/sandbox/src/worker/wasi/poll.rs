//! `poll_oneoff`, which is how a guest sleeps. A descriptor is always ready, as a regular file is in POSIX.
//!
//! The subscriptions are read twice where they lie, so that any number of them takes no memory here.

use std::time::Duration;

use wiggle::{GuestMemory, GuestPtr};

use super::ambient::Surroundings;
use super::types::{
    Clockid, Errno, Event, EventFdReadwrite, Eventrwflags, Eventtype, Size, Subclockflags, Subscription,
    SubscriptionClock, SubscriptionU, Timestamp,
};
use super::{Result, Wasi};

/// Waits for the first of `subscriptions`, writes an event for each that is due then, and returns their number.
pub(super) fn poll(
    wasi: &Wasi,
    memory: &mut GuestMemory<'_>,
    subscriptions: GuestPtr<[Subscription]>,
    events: GuestPtr<Event>,
) -> Result<Size> {
    let mut start = Start {
        surroundings: &wasi.surroundings,
        realtime: None,
        monotonic: None,
    };
    let mut shortest = None;
    for subscription in subscriptions.iter() {
        let wait = start.wait_for(&memory.read(subscription?)?.u)?;
        shortest = Some(wait.min(shortest.unwrap_or(wait)));
    }
    let shortest = shortest.ok_or(Errno::Inval)?;
    wasi.surroundings.sleep(Duration::from_nanos(shortest))?;

    let mut count = 0;
    for subscription in subscriptions.iter() {
        let Subscription { userdata, u: wanted } = memory.read(subscription?)?;
        if start.wait_for(&wanted)? > shortest {
            continue;
        }
        let (type_, fd) = match wanted {
            SubscriptionU::Clock(_) => (Eventtype::Clock, None),
            SubscriptionU::FdRead(it) => (Eventtype::FdRead, Some(it.file_descriptor)),
            SubscriptionU::FdWrite(it) => (Eventtype::FdWrite, Some(it.file_descriptor)),
        };
        let is_closed = fd.is_some_and(|fd| wasi.descriptors.get(fd).is_err());
        let event = Event {
            userdata,
            error: if is_closed { Errno::Badf } else { Errno::Success },
            type_,
            fd_readwrite: EventFdReadwrite {
                nbytes: fd.is_some().into(),
                flags: Eventrwflags::empty(),
            },
        };
        memory.write(events.add(count)?, event)?;
        count += 1;
    }
    Ok(count)
}

/// The moment of the call. A clock is read only if a deadline needs it, because a recording holds each reading.
struct Start<'a> {
    surroundings: &'a Surroundings,
    realtime: Option<Timestamp>,
    monotonic: Option<Timestamp>,
}

impl Start<'_> {
    /// In nanoseconds.
    fn wait_for(&mut self, wanted: &SubscriptionU) -> Result<u64> {
        let SubscriptionU::Clock(SubscriptionClock { id, timeout, flags, .. }) = wanted else {
            return Ok(0);
        };
        if !flags.contains(Subclockflags::SUBSCRIPTION_CLOCK_ABSTIME) {
            return Ok(*timeout);
        }
        let reading = match id {
            Clockid::Realtime => &mut self.realtime,
            Clockid::Monotonic => &mut self.monotonic,
            Clockid::ProcessCputimeId | Clockid::ThreadCputimeId => return Err(Errno::Inval.into()),
        };
        let now = match reading {
            Some(now) => now,
            None => reading.insert(self.surroundings.time(*id)?),
        };
        Ok(timeout.saturating_sub(*now))
    }
}
