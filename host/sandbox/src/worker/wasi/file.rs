//! A file that the host has open. Its position is the host's too, and nothing of it is kept here, so that two descriptors
//! of one file always agree.

use serde::Deserialize;
use wiggle::GuestMemory;

use super::Result;
use super::buffers::Buffers;
use super::metadata::Kind;
use super::requests::{Handle, PIECE, Request};
use super::types::{Errno, Fdflags, Fdstat, Filesize, Rights, Size, Whence};

/// What can be done with a file however it was opened.
pub(super) const COMMON_RIGHTS: Rights = Rights::FD_DATASYNC
    .union(Rights::FD_SEEK)
    .union(Rights::FD_FDSTAT_SET_FLAGS)
    .union(Rights::FD_SYNC)
    .union(Rights::FD_TELL)
    .union(Rights::FD_ADVISE)
    .union(Rights::FD_ALLOCATE)
    .union(Rights::FD_FILESTAT_GET)
    .union(Rights::FD_FILESTAT_SET_SIZE)
    .union(Rights::FD_FILESTAT_SET_TIMES)
    .union(Rights::POLL_FD_READWRITE);

pub(super) struct File {
    pub handle: Handle,
    pub kind: Kind,
    /// Those that were asked for. Only the rights to read and to write count.
    pub rights: Rights,
    pub flags: Fdflags,
}

impl File {
    pub(super) fn status(&self) -> Fdstat {
        Fdstat {
            fs_filetype: self.kind.into(),
            fs_flags: self.flags,
            fs_rights_base: COMMON_RIGHTS | self.rights & (Rights::FD_READ | Rights::FD_WRITE),
            fs_rights_inheriting: Rights::empty(),
        }
    }

    /// Fills `buffers` from `at`, or else from the file's position.
    pub(super) fn read(
        &self,
        memory: &mut GuestMemory<'_>,
        mut buffers: Buffers,
        at: Option<Filesize>,
    ) -> Result<Size> {
        self.ensure(Rights::FD_READ)?;
        in_pieces(buffers.length(), at, |length, at| {
            let file = self.handle;
            let bytes = Request::Read { file, length, at }.ask_for_bytes()?;
            buffers.fill(memory, &bytes).map(|()| bytes.len())
        })
    }

    /// Writes `buffers` at `at`, or else at the file's position or its end.
    pub(super) fn write(&self, memory: &GuestMemory<'_>, mut buffers: Buffers, at: Option<Filesize>) -> Result<Size> {
        self.ensure(Rights::FD_WRITE)?;
        let file = self.handle;
        let append = at.is_none() && self.flags.contains(Fdflags::APPEND);
        let written = in_pieces(buffers.length(), at, |length, at| {
            let bytes = buffers.drain(memory, length)?;
            Request::Write { file, at, append }.send_with(&bytes).map(|()| length)
        })?;
        if self.flags.intersects(Fdflags::SYNC | Fdflags::DSYNC) {
            Request::Sync { file }.send()?;
        }
        Ok(written)
    }

    pub(super) fn seek(&self, offset: i64, whence: Whence) -> Result<Filesize> {
        #[derive(Deserialize)]
        struct Response {
            position: Filesize,
        }
        let file = self.handle;
        let from = match whence {
            Whence::Set => "start",
            Whence::Cur => "here",
            Whence::End => "end",
        };
        Ok(Request::Seek { file, offset, from }.ask::<Response>()?.position)
    }

    fn ensure(&self, right: Rights) -> Result<()> {
        if self.rights.contains(right) {
            Ok(())
        } else {
            Err(Errno::Badf.into())
        }
    }
}

/// Has `transfer` move `total` bytes, a piece at a time, until it moves fewer than it was asked to.
///
/// As in POSIX, a failure after some bytes have moved gives their count, and the guest's next call meets it again.
fn in_pieces(
    total: usize,
    at: Option<Filesize>,
    mut transfer: impl FnMut(usize, Option<Filesize>) -> Result<usize>,
) -> Result<Size> {
    let mut done = 0;
    while done < total {
        let length = PIECE.min(total - done);
        let moved = match transfer(length, at.map(|at| at.saturating_add(done as u64))) {
            Ok(moved) => moved,
            Err(error) if done == 0 => return Err(error),
            Err(_) => break,
        };
        done += moved;
        if moved < length {
            break;
        }
    }
    Ok(done.try_into()?)
}
