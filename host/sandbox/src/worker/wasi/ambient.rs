//! WASI's clocks, entropy and sleep, for a guest that must ask the host for them, so that a run can be repeated.

use std::time::Duration;

use serde_bytes::ByteBuf;
use wasmtime::{Caller, Extern, Linker, Result, format_err};

use crate::Ambient;
use crate::protocol::Report;
use crate::worker::channel;
use crate::worker::imports::WASI;

const SUCCESS: i32 = 0;
const NOT_SUPPORTED: i32 = 58;
const REALTIME: u32 = 0;

/// The length of a WASI `subscription`, and where its tag, its timeout and its flags are.
const SUBSCRIPTION: (usize, usize, usize, usize) = (48, 8, 24, 40);

/// The length of a WASI `event`. One for a clock is the subscription's first eight bytes, and then zeros.
const EVENT: usize = 32;

/// Replaces the functions that WASI has already put in `linker`.
pub(super) fn add_to_linker<T: 'static>(linker: &mut Linker<T>) -> Result<()> {
    linker.func_wrap(
        WASI,
        "clock_time_get",
        |mut guest: Caller<'_, T>, clock: u32, _precision: u64, out: u32| {
            let reading = if clock == REALTIME {
                Ambient::Now
            } else {
                Ambient::Uptime
            };
            fill(memory(&mut guest, out, size_of::<u64>())?, reading).map(|()| SUCCESS)
        },
    )?;
    linker.func_wrap(WASI, "random_get", |mut guest: Caller<'_, T>, out: u32, length: u32| {
        let mut pieces = memory(&mut guest, out, length as usize)?.chunks_mut(u16::MAX.into());
        pieces
            .try_for_each(|piece| fill(piece, Ambient::Entropy(piece.len() as u16)))
            .map(|()| SUCCESS)
    })?;
    linker.func_wrap(WASI, "poll_oneoff", poll_oneoff::<T>)?;
    Ok(())
}

/// The guest has nothing to poll, so this serves only what `sleep` sends: one clock, with a relative timeout.
fn poll_oneoff<T: 'static>(
    mut guest: Caller<'_, T>,
    subscription: u32,
    event: u32,
    count: u32,
    events: u32,
) -> Result<i32> {
    let (length, tag, timeout, flags) = SUBSCRIPTION;
    let subscription = memory(&mut guest, subscription, length)?;
    let word = |at: usize| subscription.get(at..).and_then(<[u8]>::first_chunk::<8>).copied();
    let (1, Some(user_data), Some([0, ..]), Some(timeout), Some([0, 0, ..])) =
        (count, word(0), word(tag), word(timeout), word(flags))
    else {
        return Ok(NOT_SUPPORTED);
    };
    fill(
        &mut [],
        Ambient::Sleep(Duration::from_nanos(u64::from_le_bytes(timeout))),
    )?;
    memory(&mut guest, event, EVENT)?.fill(0);
    memory(&mut guest, event, user_data.len())?.copy_from_slice(&user_data);
    memory(&mut guest, events, size_of::<u32>())?.copy_from_slice(&count.to_le_bytes());
    Ok(SUCCESS)
}

fn fill(place: &mut [u8], wanted: Ambient) -> Result<()> {
    channel::send(&Report::Ambient(wanted));
    let answer: ByteBuf = channel::receive();
    wasmtime::ensure!(
        answer.len() == place.len(),
        "the host's answer to {wanted:?} has the wrong length"
    );
    place.copy_from_slice(&answer);
    Ok(())
}

fn memory<'a, T: 'static>(guest: &'a mut Caller<'_, T>, offset: u32, length: usize) -> Result<&'a mut [u8]> {
    let memory = guest.get_export("memory").and_then(Extern::into_memory);
    let place = memory.and_then(|memory| memory.data_mut(guest).get_mut(offset as usize..)?.get_mut(..length));
    place.ok_or_else(|| format_err!("it gave WASI an address outside its memory"))
}
