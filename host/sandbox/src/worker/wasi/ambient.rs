//! Clocks, entropy and sleep. They are the system's, unless the guest must ask the host so that its run can be repeated.

use std::time::{Duration, Instant, SystemTime};

use serde_bytes::ByteBuf;
use wasi_common::{Error, RngCore};
use wasmtime::format_err;

use super::Result;
use super::types::{Clockid, Errno, Timestamp};
use crate::Ambient;
use crate::protocol::Report;
use crate::worker::channel;

pub(super) enum Surroundings {
    System {
        started: Instant,
        random: Box<dyn RngCore + Send + Sync>,
    },
    Host,
}

impl Surroundings {
    pub(super) fn new(asks_host: bool) -> Self {
        if asks_host {
            return Self::Host;
        }
        Self::System {
            started: Instant::now(),
            random: wasi_common::sync::random_ctx(),
        }
    }

    /// In nanoseconds. A recording keeps the time of day in milliseconds, and the other clock in microseconds.
    pub(super) fn resolution(&self, clock: Clockid) -> Result<Timestamp> {
        Ok(match (self, reading_of(clock)?) {
            (Self::System { .. }, _) => 1,
            (Self::Host, Ambient::Now) => 1_000_000,
            (Self::Host, _) => 1_000,
        })
    }

    pub(super) fn time(&self, clock: Clockid) -> Result<Timestamp> {
        let time = match (self, reading_of(clock)?) {
            (Self::System { .. }, Ambient::Now) => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            (Self::System { started, .. }, _) => started.elapsed(),
            (Self::Host, reading) => {
                let mut time = [0; size_of::<Timestamp>()];
                ask(reading, &mut time)?;
                return Ok(Timestamp::from_le_bytes(time));
            }
        };
        Ok(time.as_nanos().try_into()?)
    }

    pub(super) fn fill_randomly(&mut self, place: &mut [u8]) -> Result<()> {
        match self {
            Self::System { random, .. } => Ok(random.try_fill_bytes(place)?),
            Self::Host => place
                .chunks_mut(u16::MAX.into())
                .try_for_each(|piece| ask(Ambient::Entropy(piece.len() as u16), piece)),
        }
    }

    pub(super) fn sleep(&self, duration: Duration) -> Result<()> {
        match self {
            Self::System { .. } => std::thread::sleep(duration),
            Self::Host => ask(Ambient::Sleep(duration), &mut [])?,
        }
        Ok(())
    }
}

fn reading_of(clock: Clockid) -> Result<Ambient> {
    match clock {
        Clockid::Realtime => Ok(Ambient::Now),
        Clockid::Monotonic => Ok(Ambient::Uptime),
        Clockid::ProcessCputimeId | Clockid::ThreadCputimeId => Err(Errno::Inval.into()),
    }
}

fn ask(wanted: Ambient, place: &mut [u8]) -> Result<()> {
    channel::send(&Report::Ambient(wanted));
    let answer: ByteBuf = channel::receive();
    if answer.len() != place.len() {
        return Err(Error::trap(format_err!(
            "the host's answer to {wanted:?} has the wrong length"
        )));
    }
    place.copy_from_slice(&answer);
    Ok(())
}
