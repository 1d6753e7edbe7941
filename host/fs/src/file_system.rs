//! What stands behind a root: the disk, or an overlay on it.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;

use cap_std::fs::FileType;
use nocturn_gate::{Checked, MakeFolder, MoveTarget, Read, RelativePath, Write};
use nocturn_support::units::Size;
use nocturn_tool::ToolError;
pub use rustix::fs::Access;

use crate::{Metadata, Pack, Times, Transition};

/// The most that one call reads.
pub const PAGE: Size = Size::mib(1);

/// What a folder on the way to a new one has, whatever mode was asked for, so that the next can be made in it.
pub(crate) const ENTERABLE: u32 = 0o300;

/// The entries of a folder, in no order.
pub type Entries = Box<dyn Iterator<Item = io::Result<(RelativePath, FileType)>>>;

/// What to do about a file or a folder that does not exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Missing {
    /// Make it.
    Create,
    /// Fail.
    #[default]
    Fail,
}

impl Missing {
    /// [`Self::Create`] if `create` is set.
    pub fn create_if(create: bool) -> Self {
        if create { Self::Create } else { Self::Fail }
    }
}

/// How a file is opened for writing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opening {
    /// Whether it is to be read too, which follows from there being a permit for that.
    pub reads: bool,
    /// Whether writes go to its end.
    pub appends: bool,
    /// Whether its content is replaced.
    pub truncates: bool,
    /// What to do if it does not exist.
    pub file: Missing,
    /// Whether it must not exist.
    pub is_exclusive: bool,
    /// What to do if its folder does not exist.
    pub folders: Missing,
    /// The mode that it gets if it is new, before the umask.
    pub mode: Option<u32>,
    /// Whether it takes the place of what is there as a moved file does, and so counts as new. That may be a symlink.
    pub displaces: bool,
}

impl Opening {
    /// For replacing a file, or for making it and the folders on the way.
    pub const REPLACE: Self = Self {
        reads: false,
        appends: false,
        truncates: true,
        file: Missing::Create,
        is_exclusive: false,
        folders: Missing::Create,
        mode: None,
        displaces: false,
    };

    /// A guest sets no special bit.
    pub(crate) fn mode(&self) -> u32 {
        self.mode.unwrap_or(0o666) & 0o777
    }
}

/// The operations on one folder. Each fails as its system call would, and takes a path that only the gate can make.
///
/// Symlinks have been resolved by then, so none is followed.
pub trait FileSystem: fmt::Debug + Send + Sync {
    /// What is at `path`.
    fn metadata(&self, path: Checked<'_, Read>) -> io::Result<Metadata>;

    /// What `path` points at, if it is a symlink.
    fn read_link(&self, path: Checked<'_, Read>) -> Option<PathBuf>;

    /// Whether no part of `path` is a symlink, if that can be told faster than by looking at each.
    fn is_free_of_links(&self, _path: Checked<'_, Read>) -> bool {
        false
    }

    /// Whether `path` is a folder, if it can be told as fast that something is there and that no part of it is a symlink.
    fn is_folder_without_links(&self, _path: Checked<'_, Read>) -> Option<bool> {
        None
    }

    /// Fails unless the user has this access to `path`.
    fn ensure_access(&self, path: Checked<'_, Read>, access: Access) -> io::Result<()>;

    /// The entries of a folder.
    fn list(&self, folder: Checked<'_, Read>) -> io::Result<Entries>;

    /// Opens a regular file for reading.
    fn open(&self, path: Checked<'_, Read>) -> io::Result<Arc<dyn File>>;

    /// Opens a regular file to be changed in place. It is not truncated.
    fn edit(&self, path: Checked<'_, Write>, opening: &Opening) -> io::Result<Arc<dyn File>>;

    /// Starts an empty file that is to replace the one at `path`, with that one's mode and owner.
    fn draft(&self, path: Checked<'_, Write>, opening: &Opening) -> io::Result<Draft>;

    /// Makes a folder. `mode` is before the umask.
    fn make_folder(&self, path: Checked<'_, MakeFolder>, parents: Missing, mode: u32) -> io::Result<()>;

    /// Sets the times of whatever is at `path`.
    fn set_times(&self, path: Checked<'_, Write>, times: Times) -> io::Result<()>;

    /// Removes a file, a symlink or an empty folder.
    fn remove(&self, path: Checked<'_, Write>) -> io::Result<()>;

    /// Renames a file or a folder, and makes the folders on the way.
    fn rename(&self, target: Checked<'_, Write, MoveTarget>) -> io::Result<()>;

    /// Takes the changes that have not reached the disk, with their content in `pack`.
    fn take_transition(&self, pack: &mut Pack) -> Result<Transition, ToolError>;
}

/// A regular file, whatever becomes of its name.
pub trait File: fmt::Debug + Send + Sync {
    /// What it is now.
    fn metadata(&self) -> io::Result<Metadata>;

    /// Adds up to `length` bytes from `offset` to `bytes`, and fewer only at its end.
    fn read_at(&self, offset: u64, length: usize, bytes: &mut Vec<u8>) -> io::Result<()>;

    /// Writes all of `bytes` at `offset`.
    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()>;

    /// Adds all of `bytes` to its end or none of them, and says where they end.
    fn append(&self, bytes: &[u8]) -> io::Result<u64>;

    /// Cuts it short, or extends it with zeros.
    fn resize(&self, length: u64) -> io::Result<()>;

    /// Sets its times.
    fn set_times(&self, times: Times) -> io::Result<()>;

    /// Waits until it is on the disk.
    fn sync(&self) -> io::Result<()> {
        Ok(())
    }

    /// Its descriptor, if the operating system has it.
    fn on_disk(&self) -> Option<&cap_std::fs::File> {
        None
    }
}

/// A file that nobody else sees yet. Dropping it leaves nothing behind.
pub struct Draft {
    /// Its content.
    pub file: Arc<dyn File>,
    /// The inode of the file that it is to replace.
    pub replaces: Option<u64>,
    /// The name that it has in its folder meanwhile, where a file cannot do without one.
    pub spare_name: Option<String>,
    /// What finishes it.
    pub publish: Publish,
}

/// Puts a draft in its place, in one step.
pub type Publish = Box<dyn FnOnce() -> io::Result<()> + Send>;

/// Fails unless a file can take the place of something of this kind. It `displaces` a symlink only when it is moved.
pub(crate) fn ensure_replaceable(kind: FileType, displaces: bool) -> io::Result<()> {
    if displaces && kind.is_symlink() {
        Ok(())
    } else {
        ensure_regular(kind)
    }
}

pub(crate) fn ensure_regular(kind: FileType) -> io::Result<()> {
    match kind {
        kind if kind.is_file() => Ok(()),
        kind if kind.is_dir() => Err(ErrorKind::IsADirectory.into()),
        kind if kind.is_symlink() => Err(rustix::io::Errno::LOOP.into()),
        _ => Err(io::Error::new(ErrorKind::Unsupported, "it is not a regular file")),
    }
}

/// `None` in place of the error that says that nothing is there.
pub(crate) fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}
