//! A folder's entries at one moment, in the form that `fd_readdir` gives.
//!
//! A guest reads them a few at a time, and may remove each as it goes. One request serves all of those reads, so a large
//! folder takes linear time, and no entry is skipped.

use serde::Deserialize;

use super::Result;
use super::folder::Folder;
use super::metadata::Kind;
use super::requests::Request;
use super::types::{Dircookie, Filestat, Filetype, Inode};

/// Stands in for a folder's own inode if the guest may not ask for it. For 0, wasi-libc would ask, and give up.
const UNKNOWN_INODE: Inode = Inode::MAX;

#[derive(Default)]
pub(super) struct Listing {
    dirents: Vec<u8>,
    /// Where each entry starts. A cookie is an index into this.
    starts: Vec<usize>,
}

impl Listing {
    pub(super) fn of(folder: &Folder, may_stat: bool) -> Result<Self> {
        #[derive(Deserialize)]
        struct Response {
            entries: Vec<(String, Kind, Inode)>,
        }
        let path = folder.path();
        let Response { entries } = Request::List { path, inodes: true }.ask()?;
        let own = may_stat.then(|| folder.metadata().ok()).flatten();
        let own = own.map_or(UNKNOWN_INODE, |metadata| Filestat::from(metadata).ino);
        let mut listing = Self::default();
        // A path cannot climb out of the folder, so it is its own parent, as a file system's root is.
        listing.push(".", Kind::Folder, own)?;
        listing.push("..", Kind::Folder, own)?;
        for (name, kind, inode) in entries {
            listing.push(&name, kind, inode)?;
        }
        Ok(listing)
    }

    /// The entries from `cookie` on.
    pub(super) fn rest(&self, cookie: Dircookie) -> &[u8] {
        let start = usize::try_from(cookie).ok().and_then(|index| self.starts.get(index));
        start.and_then(|start| self.dirents.get(*start..)).unwrap_or_default()
    }

    /// The memory that it takes.
    pub(super) fn size(&self) -> usize {
        self.dirents.len() + size_of_val(self.starts.as_slice())
    }

    fn push(&mut self, name: &str, kind: Kind, inode: Inode) -> Result<()> {
        self.starts.push(self.dirents.len());
        let next = Dircookie::try_from(self.starts.len())?;
        self.dirents.extend(next.to_le_bytes());
        self.dirents.extend(inode.to_le_bytes());
        self.dirents.extend(u32::try_from(name.len())?.to_le_bytes());
        self.dirents.extend([Filetype::from(kind) as u8, 0, 0, 0]);
        self.dirents.extend_from_slice(name.as_bytes());
        Ok(())
    }
}
