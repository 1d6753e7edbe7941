//! The part of Extism's kernel that the interpreters import, with its bookkeeping out of the guest's reach.
//!
//! A script could take the interpreter over, so no handle or offset is trusted.

use std::ops::Range;

use nocturn_builtins::Builtins;
use wasmtime::{Caller, Extern, Linker, Memory, Result, format_err};

use super::State;
use crate::protocol::Report;
use crate::worker::channel;
use crate::worker::imports::{EXTISM, NOCTURN};
use crate::{Failure, Level};

/// What each block costs besides its bytes. It also keeps handles distinct, and away from 0, which means none.
const GAP: usize = size_of::<Range<usize>>();

/// The ABI moves eight bytes with each call of the host, so a response of this length takes a shorter way.
const LARGE: usize = 1 << 10;

/// The export that returns the address for a response of a given length.
const MAKE_ROOM: &str = "make_room";

#[derive(Default)]
pub(super) struct Kernel {
    bytes: Vec<u8>,
    /// In order.
    blocks: Vec<Range<usize>>,
    /// The most that `bytes` has held, which has been charged to the guest.
    charged: usize,
    input: Range<usize>,
    output: Range<usize>,
    error: Range<usize>,
    /// What `nocturn.compute` remembers, which lasts as long as the instance.
    pub builtins: Builtins,
}

impl Kernel {
    /// The output and the error that the guest has set.
    pub(super) fn results(&self) -> (&[u8], &[u8]) {
        let part = |range: &Range<usize>| self.bytes.get(range.clone()).unwrap_or_default();
        (part(&self.output), part(&self.error))
    }

    fn reset(&mut self) {
        self.bytes.clear();
        self.blocks.clear();
        (self.input, self.output, self.error) = Default::default();
    }

    /// The block that starts at `handle`, or else an empty one.
    fn block(&self, handle: u64) -> Range<usize> {
        let found = self
            .blocks
            .binary_search_by_key(&(handle as usize), |block| block.start);
        found
            .ok()
            .and_then(|index| self.blocks.get(index))
            .cloned()
            .unwrap_or_default()
    }

    /// A copy of a block, or `None` if it is over the limit for a message.
    fn message(&self, handle: u64) -> Option<Vec<u8>> {
        self.bytes
            .get(self.block(handle))
            .filter(|bytes| channel::fits(bytes.len()))
            .map(<[u8]>::to_vec)
    }

    fn at<const N: usize>(&mut self, offset: u64) -> Result<&mut [u8; N]> {
        let place = self.bytes.get_mut(offset as usize..).and_then(<[u8]>::first_chunk_mut);
        place.ok_or_else(|| format_err!("it reached outside the Extism kernel's memory"))
    }

    fn in_input<const N: usize>(&mut self, offset: u64) -> Result<[u8; N]> {
        self.at(offset.saturating_add(self.input.start as u64)).copied()
    }
}

impl State {
    /// Empties the kernel, and puts a call's input in it.
    pub(super) fn set_input(&mut self, input: &[u8]) {
        self.abi.reset();
        self.abi.input = self.allocate(input.len(), input);
    }

    /// A new block of `length` bytes, which start as `content` and go on as zeros.
    fn allocate(&mut self, length: usize, content: &[u8]) -> Range<usize> {
        if length == 0 {
            return 0..0;
        }
        let Kernel {
            bytes, blocks, charged, ..
        } = &mut self.abi;
        let start = bytes.len() + GAP;
        let end = start.saturating_add(length);
        self.limiter.charge(end.saturating_sub(*charged) as u64);
        *charged = end.max(*charged);
        bytes.reserve(end - bytes.len());
        bytes.resize(start, 0);
        bytes.extend_from_slice(content);
        bytes.resize(end, 0);
        blocks.push(start..end);
        start..end
    }
}

pub(super) fn add_to_linker(linker: &mut Linker<State>) -> Result<()> {
    /// Links each function, with the kernel as its first parameter.
    macro_rules! link {
        ($($name:literal: |$kernel:ident $(, $parameter:ident: $type:ty)*| $body:expr;)*) => {$(
            linker.func_wrap(EXTISM, $name, |mut guest: Caller<'_, State> $(, $parameter: $type)*| {
                let $kernel = &mut guest.data_mut().abi;
                $body
            })?;
        )*};
    }
    link! {
        "reset": |kernel| kernel.reset();
        "length": |kernel, handle: u64| kernel.block(handle).len() as u64;
        "load_u8": |kernel, offset: u64| kernel.at(offset).map(|byte| u32::from(u8::from_le_bytes(*byte)));
        "load_u64": |kernel, offset: u64| kernel.at(offset).map(|word| u64::from_le_bytes(*word));
        "store_u8": |kernel, offset: u64, value: u32| kernel.at(offset).map(|byte| *byte = [value as u8]);
        "store_u64": |kernel, offset: u64, value: u64| kernel.at(offset).map(|word| *word = value.to_le_bytes());
        "input_length": |kernel| kernel.input.len() as u64;
        "input_load_u8": |kernel, offset: u64| kernel.in_input(offset).map(|[byte]| u32::from(byte));
        "input_load_u64": |kernel, offset: u64| kernel.in_input(offset).map(u64::from_le_bytes);
        "output_set": |kernel, offset: u64, length: u64| kernel.output = offset as usize..offset.saturating_add(length) as usize;
        "error_set": |kernel, handle: u64| kernel.error = kernel.block(handle);
        "log_info": |kernel, handle: u64| log(Level::Info, kernel.message(handle));
        "log_error": |kernel, handle: u64| log(Level::Error, kernel.message(handle));
    }
    linker.func_wrap(EXTISM, "alloc", |mut guest: Caller<'_, State>, length: u64| {
        guest.data_mut().allocate(length as usize, &[]).start as u64
    })?;
    linker.func_wrap(NOCTURN, "call", |mut guest: Caller<'_, State>, handle: u64| {
        let response = channel::call_for_extism("call", guest.data().abi.message(handle));
        if response.len() >= LARGE {
            return place(&mut guest, &response).map(|()| 0);
        }
        Ok(guest.data_mut().allocate(response.len(), &response).start as u64)
    })?;
    Ok(())
}

/// Copies a response straight into the guest's own memory, where the guest has made room for it.
pub(super) fn place(guest: &mut Caller<'_, State>, response: &[u8]) -> Result<()> {
    let Some(Extern::Func(make_room)) = guest.get_export(MAKE_ROOM) else {
        return Err(format_err!("it cannot take a large response"));
    };
    let address = make_room
        .typed::<u32, u32>(&*guest)?
        .call(&mut *guest, response.len().try_into()?)?;
    Ok(memory(guest)?.write(guest, address as usize, response)?)
}

pub(super) fn memory(guest: &mut Caller<'_, State>) -> Result<Memory> {
    let memory = guest.get_export("memory").and_then(Extern::into_memory);
    memory.ok_or_else(|| format_err!("it has no memory"))
}

/// The bytes at an address that the guest gave.
pub(super) fn part(memory: &[u8], address: u32, length: u32) -> Result<&[u8]> {
    memory
        .get(address as usize..)
        .and_then(|rest| rest.get(..length as usize))
        .ok_or_else(|| format_err!("it reached outside its memory"))
}

fn log(level: Level, message: Option<Vec<u8>>) {
    channel::send(&Report::Log(
        level,
        message
            .unwrap_or_else(|| channel::fail_and_exit(Failure::Output))
            .into(),
    ));
}

#[cfg(test)]
mod tests {
    use super::part;

    #[test]
    fn a_range_that_leaves_the_memory_is_refused() {
        let memory = [1, 2, 3, 4];
        assert_eq!(part(&memory, 1, 3).unwrap(), [2, 3, 4]);
        assert!(part(&memory, 4, 0).unwrap().is_empty());
        for (address, length) in [(1, 4), (5, 0), (u32::MAX, 2), (2, u32::MAX)] {
            assert!(part(&memory, address, length).is_err(), "{address} {length}");
        }
    }
}
