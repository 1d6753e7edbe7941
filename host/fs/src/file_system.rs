//! What stands behind a root: the disk, or an overlay on it.

use std::fmt;
use std::io::{self, ErrorKind, Read as _, Seek, SeekFrom};
use std::path::PathBuf;

use cap_std::fs::FileType;
use nocturn_gate::{Checked, MoveTarget, Read, RelativePath, Write};
use nocturn_support::units::Size;
use nocturn_tool::ToolError;

use crate::{Pack, Transition};

/// The most that one call reads.
pub const PAGE: Size = Size::mib(1);

/// What is at a path.
#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    /// A file, a folder, a symlink or something else.
    pub kind: FileType,
    /// Its length in bytes.
    pub length: u64,
}

/// The entries of a folder, in no order.
pub type Entries = Box<dyn Iterator<Item = io::Result<(RelativePath, FileType)>>>;

/// The operations on one folder. Each fails as its system call would, and takes a path that only the gate can make.
///
/// Symlinks have been resolved by then, so a change follows none.
pub trait FileSystem: fmt::Debug + Send + Sync {
    /// What is at `path`, not following a symlink there.
    fn metadata(&self, path: Checked<'_, Read>) -> io::Result<Metadata>;

    /// What `path` points at, if it is a symlink.
    fn read_link(&self, path: Checked<'_, Read>) -> Option<PathBuf>;

    /// Up to `length` bytes of a regular file, from `offset`. More than a [`PAGE`] is an error.
    fn read(&self, path: Checked<'_, Read>, offset: u64, length: Option<u64>) -> io::Result<Vec<u8>>;

    /// The entries of a folder.
    fn list(&self, folder: Checked<'_, Read>) -> io::Result<Entries>;

    /// Replaces a file in one step, keeping its mode, and makes the folders on the way.
    fn replace(&self, path: Checked<'_, Write>, content: &[u8]) -> io::Result<()>;

    /// Adds to the end of a file, which is made if it is missing.
    fn append(&self, path: Checked<'_, Write>, content: &[u8]) -> io::Result<()>;

    /// Removes a file, a symlink or an empty folder.
    fn remove(&self, path: Checked<'_, Write>) -> io::Result<()>;

    /// Renames a file or a folder, and makes the folders on the way.
    fn rename(&self, target: Checked<'_, Write, MoveTarget>) -> io::Result<()>;

    /// Takes the changes that have not reached the disk, with their content in `pack`.
    fn take_transition(&self, pack: &mut Pack) -> Result<Transition, ToolError>;
}

/// A part of a file that has `size` bytes.
pub(crate) fn page(mut file: impl io::Read + Seek, size: u64, offset: u64, length: Option<u64>) -> io::Result<Vec<u8>> {
    let wanted = length.unwrap_or(u64::MAX);
    let mut bytes = Vec::with_capacity(wanted.min(size.saturating_sub(offset)).min(PAGE.0) as usize + 1);
    file.seek(SeekFrom::Start(offset.min(size)))?;
    file.take(wanted.min(PAGE.0 + 1)).read_to_end(&mut bytes)?;
    if Size::of(bytes.len()) > PAGE {
        let advice = format!("it has {size} bytes and one call reads at most {PAGE}; pass `offset` and `length`");
        return Err(io::Error::new(ErrorKind::FileTooLarge, advice));
    }
    Ok(bytes)
}

pub(crate) fn ensure_regular(kind: FileType) -> io::Result<()> {
    match kind {
        kind if kind.is_file() => Ok(()),
        kind if kind.is_dir() => Err(ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}
