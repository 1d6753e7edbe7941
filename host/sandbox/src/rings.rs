//! The memory that a host and one worker share: a ring of bytes for each direction. While both are awake, a frame crosses
//! with no system call. One that has gone to sleep is woken by a byte on a socket, which is called the doorbell.
//!
//! A worker may write anything here at any time. So each side keeps its own counts in private memory, holds the other's to
//! the ring's size, and copies bytes out before it looks at them.
#![expect(unsafe_code, reason = "std cannot map memory, or share it with another process")]

use std::cell::UnsafeCell;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;

use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};

/// The only byte that is sent on the doorbell. No text has it, so a program that is no worker gives itself away.
pub(crate) const WAKE: u8 = 0;

/// A longer frame passes through in pieces. It is a power of two, so the counts may wrap.
const CAPACITY: usize = 128 << 10;

const LENGTH: usize = size_of::<[Half; 2]>();

/// What one side writes, and the other reads. Any bytes are valid for it.
#[repr(C)]
struct Half {
    state: State,
    bytes: UnsafeCell<[u8; CAPACITY]>,
}

/// It has a cache line to itself, because the other side spins on it.
#[repr(C, align(128))]
struct State {
    written: AtomicU32,
    read: AtomicU32,
    /// What it is to be woken for, or 0.
    wanted: AtomicU32,
}

/// What a side can wait for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Want {
    /// Something to read.
    Bytes = 1,
    /// Room to write.
    Room = 2,
}

/// One side's view of the rings.
#[derive(Debug)]
pub(crate) struct Rings {
    memory: NonNull<[Half; 2]>,
    is_host: bool,
    written: u32,
    read: u32,
}

// SAFETY: the mapping belongs to no thread, and through `&self` only its atomics are used.
unsafe impl Send for Rings {}
// SAFETY: as above.
unsafe impl Sync for Rings {}

impl Rings {
    /// New rings as the host sees them, and the file that its worker is to [open](Self::open).
    pub(crate) fn create() -> io::Result<(Self, OwnedFd)> {
        let file = fixed_memory(LENGTH as u64)?;
        Ok((Self::map(&file, true)?, file))
    }

    /// The worker's side of the rings in `file`.
    pub(crate) fn open(file: impl AsFd) -> io::Result<Self> {
        if rustix::fs::fstat(&file)?.st_size < LENGTH as _ {
            return Err(io::Error::other("it was not started by a host"));
        }
        Self::map(file, false)
    }

    fn map(file: impl AsFd, is_host: bool) -> io::Result<Self> {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the kernel chooses the address, so no other mapping is replaced.
        let memory = unsafe { mmap(ptr::null_mut(), LENGTH, access, MapFlags::SHARED, file, 0) }?;
        Ok(Self {
            memory: NonNull::new(memory.cast()).ok_or(io::ErrorKind::OutOfMemory)?,
            is_host,
            written: 0,
            read: 0,
        })
    }

    /// This side's half, and the other's.
    fn halves(&self) -> (&Half, &Half) {
        // SAFETY: it is mapped and aligned while `self` lives, and all that is in it may change behind a shared reference.
        let [hosts, workers] = unsafe { self.memory.as_ref() };
        if self.is_host {
            (hosts, workers)
        } else {
            (workers, hosts)
        }
    }

    /// Whether there is some of what is wanted.
    pub(crate) fn has(&self, want: Want) -> bool {
        0 < match want {
            Want::Bytes => self.readable(),
            Want::Room => self.writable(),
        }
    }

    /// How many bytes can be read now.
    pub(crate) fn readable(&self) -> usize {
        let written = self.halves().1.state.written.load(SeqCst);
        CAPACITY.min(written.wrapping_sub(self.read) as usize)
    }

    fn writable(&self) -> usize {
        let read = self.halves().1.state.read.load(SeqCst);
        CAPACITY.saturating_sub(self.written.wrapping_sub(read) as usize)
    }

    /// Fills as much of `into` as it can at once, and says how much that was.
    pub(crate) fn read(&mut self, into: &mut [u8]) -> usize {
        let start = self.read as usize % CAPACITY;
        let length = into.len().min(self.readable()).min(CAPACITY - start);
        self.read = self.read.wrapping_add(length as u32);
        let (own, other) = self.halves();
        // SAFETY: `start + length` is within the ring, and `length` within `into`. A peer that writes meanwhile garbles only
        // its own message.
        unsafe { ptr::copy_nonoverlapping(other.bytes.get().cast::<u8>().add(start), into.as_mut_ptr(), length) };
        own.state.read.store(self.read, SeqCst);
        length
    }

    /// Writes as much of `bytes` as it can at once, and returns the rest.
    pub(crate) fn write<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let start = self.written as usize % CAPACITY;
        // Half at most, so that the other side copies one piece out while this one copies the next in.
        let most = self.writable().min(CAPACITY - start).min(CAPACITY / 2);
        let (piece, rest) = bytes.split_at(bytes.len().min(most));
        self.written = self.written.wrapping_add(piece.len() as u32);
        let (own, _) = self.halves();
        // SAFETY: the piece fits in the ring after `start`.
        unsafe { ptr::copy_nonoverlapping(piece.as_ptr(), own.bytes.get().cast::<u8>().add(start), piece.len()) };
        own.state.written.store(self.written, SeqCst);
        rest
    }

    /// Asks to be woken when that comes. Look at the rings once more before sleeping, because it may just have come.
    pub(crate) fn ask_to_be_woken(&self, want: Want) {
        self.halves().0.state.wanted.store(want as u32, SeqCst);
    }

    /// Whether to ring the doorbell, after giving the other side that. It says so once for each time that it was asked.
    pub(crate) fn must_wake_peer(&self, given: Want) -> bool {
        let (wanted, given) = (&self.halves().1.state.wanted, given as u32);
        wanted.load(SeqCst) == given && wanted.compare_exchange(given, 0, SeqCst, SeqCst).is_ok()
    }
}

impl Drop for Rings {
    fn drop(&mut self) {
        // SAFETY: nothing that borrows from the mapping outlives `self`.
        let _ = unsafe { munmap(self.memory.as_ptr().cast(), LENGTH) };
    }
}

/// A file in memory that cannot be cut short. If a worker could do that, the host's next look at it would be a `SIGBUS`.
#[cfg(target_os = "linux")]
fn fixed_memory(length: u64) -> io::Result<OwnedFd> {
    use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, ftruncate, memfd_create};
    use rustix::process::{Resource, getrlimit};
    // The kernel would send SIGXFSZ too, which nothing may be handling yet.
    if getrlimit(Resource::Fsize).current.is_some_and(|most| most < length) {
        return Err(rustix::io::Errno::FBIG.into());
    }
    let file = memfd_create("nocturn-channel", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
    ftruncate(&file, length)?;
    fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
    Ok(file)
}

/// On macOS the length of shared memory can be set only once, and its name has at most 31 characters.
#[cfg(not(target_os = "linux"))]
fn fixed_memory(length: u64) -> io::Result<OwnedFd> {
    use rustix::shm::{self, Mode, OFlags};
    let name = format!("/nocturn-{}", nocturn_support::digest::random_name(16));
    let file = shm::open(
        &name,
        OFlags::CREATE | OFlags::EXCL | OFlags::RDWR,
        Mode::RUSR | Mode::WUSR,
    )?;
    shm::unlink(&name)?;
    rustix::fs::ftruncate(&file, length)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair() -> (Rings, Rings, OwnedFd) {
        let (host, file) = Rings::create().unwrap();
        (host, Rings::open(&file).unwrap(), file)
    }

    #[test]
    fn bytes_arrive_in_order_however_the_pieces_fall_and_the_counts_wrap() {
        let (mut host, mut worker, _) = pair();
        let start = u32::MAX - 1000;
        (host.written, worker.read) = (start, start);
        host.halves().0.state.written.store(start, SeqCst);
        worker.halves().0.state.read.store(start, SeqCst);
        let sent: Vec<_> = (0..5 * CAPACITY).map(|n| (n % 251) as u8).collect();
        let (mut rest, mut received) = (&sent[..], Vec::<u8>::new());
        for step in (1..).map(|n| n * 7919 % 50_000).take(1000) {
            rest = host.write(rest);
            let mut piece = vec![0; step];
            let length = worker.read(&mut piece);
            received.extend(&piece[..length]);
        }
        assert!(received == sent);
        assert_eq!((worker.readable(), host.writable(), host.readable()), (0, CAPACITY, 0));
    }

    #[test]
    fn forged_counts_never_lead_outside_a_ring() {
        let (mut host, worker, _) = pair();
        let mut buffer = vec![0; 4 * CAPACITY];
        for forged in [1, CAPACITY as u32 + 1, 3 * CAPACITY as u32, 1 << 31, u32::MAX] {
            for state in [&worker.halves().0.state, &worker.halves().1.state] {
                state.written.store(forged, SeqCst);
                state.read.store(forged, SeqCst);
            }
            let [read, written] = [host.read, host.written].map(|count| count as usize % CAPACITY);
            assert!(read + host.read(&mut buffer) <= CAPACITY);
            assert!(written + buffer.len() - host.write(&buffer).len() <= CAPACITY);
        }
    }

    #[test]
    fn a_sleeper_is_woken_once_and_only_for_what_it_wants() {
        let (host, worker, _) = pair();
        assert!(!host.must_wake_peer(Want::Bytes));
        worker.ask_to_be_woken(Want::Bytes);
        let given = [Want::Room, Want::Bytes, Want::Bytes];
        assert_eq!(given.map(|given| host.must_wake_peer(given)), [false, true, false]);
    }

    #[test]
    fn the_memory_cannot_be_cut_short() {
        let (.., file) = pair();
        assert!(rustix::fs::ftruncate(file, 0).is_err());
    }
}
