//! Looking at exactly one path on the disk, through no symlink, to learn whether it is still what it was.

use std::io::{self, ErrorKind};

use cap_std::fs::{Metadata, MetadataExt};
use nocturn_gate::RelativePath;
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

use super::Disk;
use crate::{Missing, Time};

/// Enough about a file to tell it from any other, and from itself after an edit. A rename leaves it the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub(crate) shape: Shape,
    pub(crate) mode: u32,
    inode: u64,
    pub(crate) length: u64,
    modified: (i64, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    File,
    Folder,
    Link,
    Special,
}

impl Stamp {
    pub(crate) fn modified(&self) -> Time {
        Time(self.modified.0, self.modified.1 as u32)
    }
}

impl From<Metadata> for Stamp {
    fn from(found: Metadata) -> Self {
        let shape = match found.file_type() {
            // What happens inside a folder is no change to the folder.
            kind if kind.is_dir() => {
                return Self {
                    shape: Shape::Folder,
                    mode: found.mode() & 0o7777,
                    inode: 0,
                    length: 0,
                    modified: (0, 0),
                };
            }
            kind if kind.is_file() => Shape::File,
            kind if kind.is_symlink() => Shape::Link,
            _ => Shape::Special,
        };
        let modified = (found.mtime(), found.mtime_nsec());
        Self {
            shape,
            mode: found.mode() & 0o777,
            inode: found.ino(),
            length: found.len(),
            modified,
        }
    }
}

impl Disk {
    /// `None` if nothing is there.
    pub(crate) fn stamp(&self, path: &RelativePath) -> io::Result<Option<Stamp>> {
        match self.in_folder_of(path, Missing::Fail, |folder, name| folder.symlink_metadata(name)) {
            Err(error) if leads_nowhere(&error) => Ok(None),
            found => Ok(Some(found?.into())),
        }
    }

    /// Adds a regular file's content to `bytes`. `length` is what its stamp says, and no more is read.
    pub(crate) fn load(&self, path: &RelativePath, length: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.open_at(path)?.read_at(0, length as usize, bytes)
    }

    /// What a symlink points at.
    pub(crate) fn link_text(&self, path: &RelativePath) -> io::Result<String> {
        let target = self.in_folder_of(path, Missing::Fail, |folder, name| folder.read_link_contents(name))?;
        target
            .into_os_string()
            .into_string()
            .map_err(|_| io::Error::other("it leads to a name that is not UTF-8"))
    }
}

/// Whether a part of the path was missing, or was a file or a symlink instead of a folder.
pub(crate) fn leads_nowhere(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        || Errno::from_io_error(error) == Some(Errno::LOOP)
}
