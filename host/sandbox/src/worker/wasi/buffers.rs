//! The places in a guest's memory that one read or write names, taken as one run of bytes.

use wiggle::{GuestError, GuestMemory, GuestPtr};

use super::Result;
use super::types::{CiovecArray, Errno, IovecArray, Size};

/// A call that names more places than this, or more bytes than its result can count, is a short read or write.
const MOST_PLACES: usize = 1 << 16;
const MOST_BYTES: Size = i32::MAX as Size;

/// What is left of them. None is empty, and all are inside the memory.
pub(super) struct Buffers {
    /// The next one is last.
    places: Vec<GuestPtr<[u8]>>,
    length: Size,
}

impl Buffers {
    pub(super) fn to_fill(memory: &GuestMemory<'_>, iovecs: IovecArray) -> Result<Self> {
        let places = iovecs.iter().map(|iovec| memory.read(iovec?));
        Self::new(memory, places.map(|it| it.map(|it| it.buf.as_array(it.buf_len))))
    }

    pub(super) fn to_drain(memory: &GuestMemory<'_>, iovecs: CiovecArray) -> Result<Self> {
        let places = iovecs.iter().map(|iovec| memory.read(iovec?));
        Self::new(memory, places.map(|it| it.map(|it| it.buf.as_array(it.buf_len))))
    }

    fn new(
        memory: &GuestMemory<'_>,
        named: impl Iterator<Item = std::result::Result<GuestPtr<[u8]>, GuestError>>,
    ) -> Result<Self> {
        let mut places = Vec::new();
        let mut length = 0;
        for place in named {
            let place = place?;
            let taken = place.len().min(MOST_BYTES - length);
            if taken > 0 {
                memory.as_slice(place)?;
                places.push(place.as_ptr().as_array(taken));
                length += taken;
            }
            if places.len() == MOST_PLACES || length == MOST_BYTES {
                break;
            }
        }
        places.reverse();
        Ok(Self { places, length })
    }

    pub(super) fn length(&self) -> usize {
        self.length as usize
    }

    /// Copies out the next `most` bytes, or all that are left.
    pub(super) fn drain(&mut self, memory: &GuestMemory<'_>, most: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(most.min(self.length()));
        while let Some(place) = self.advance(most - bytes.len()) {
            bytes.extend_from_slice(&memory.as_cow(place)?);
        }
        Ok(bytes)
    }

    /// Copies `bytes` in. They must fit.
    pub(super) fn fill(&mut self, memory: &mut GuestMemory<'_>, mut bytes: &[u8]) -> Result<()> {
        while let Some(place) = self.advance(bytes.len()) {
            let piece = bytes.split_off(..place.len() as usize).unwrap_or_default();
            memory.copy_from_slice(piece, place)?;
        }
        if bytes.is_empty() {
            Ok(())
        } else {
            Err(Errno::Io.into())
        }
    }

    /// Takes up to `most` bytes off the next place.
    fn advance(&mut self, most: usize) -> Option<GuestPtr<[u8]>> {
        let next = *self.places.last().filter(|_| most > 0)?;
        let taken = next.len().min(most.try_into().unwrap_or(Size::MAX));
        self.places.pop();
        if taken < next.len() {
            self.places.extend(next.get_range(taken..next.len()));
        }
        self.length -= taken;
        Some(next.as_ptr().as_array(taken))
    }
}

/// Copies as much of `bytes` as fits into the `room` at `place`, and says how much that was.
pub(super) fn copy_what_fits(
    memory: &mut GuestMemory<'_>,
    bytes: &[u8],
    place: GuestPtr<u8>,
    room: Size,
) -> Result<Size> {
    let bytes = bytes.get(..room as usize).unwrap_or(bytes);
    let length = bytes.len().try_into()?;
    memory.copy_from_slice(bytes, place.as_array(length))?;
    Ok(length)
}
