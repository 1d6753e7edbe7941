//! A root as it would be after a preview's changes, which are held in memory. It reads the disk, and never writes to it.
//!
//! It stands in only for the system calls. Paths, arguments, results and messages stay the work of the file tools.

mod edit;
mod steps;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Cursor, ErrorKind};
use std::path::PathBuf;
use std::sync::Mutex;

use cap_std::fs::FileType;
use nocturn_gate::{Checked, MoveTarget, Read, RelativePath, Write};
use nocturn_support::lock;
use nocturn_tool::ToolError;

use crate::disk::{Disk, Stamp};
use crate::file_system::page;
use crate::{Entries, FileSystem, Metadata, Pack, Transition};

#[derive(Debug)]
pub(crate) struct Overlay {
    disk: Disk,
    /// Each path that has been changed, with `None` if it is gone. Moving a folder changes every path in it.
    changed: BTreeMap<RelativePath, Option<Node>>,
    /// Those of them that are not gone, by folder.
    children: HashMap<RelativePath, HashSet<RelativePath>>,
    /// What was on the disk when the run first read or changed a path.
    found: HashMap<RelativePath, Option<Stamp>>,
    /// The length of all the changed paths.
    names: u64,
    /// The bytes that are held, and those that will be, of the files that are replaced or removed.
    content: u64,
}

/// A mode of `None` is whatever a new file or folder gets.
#[derive(Debug)]
enum Node {
    Folder {
        mode: Option<u32>,
    },
    File {
        mode: Option<u32>,
        content: Vec<u8>,
    },
    /// What the disk has at another path, and is not a folder.
    Moved(RelativePath),
}

/// Where to look for what a path has now.
enum Source<'a> {
    Disk(&'a RelativePath),
    Folder,
    File(&'a [u8]),
}

impl Overlay {
    pub(crate) fn over(disk: Disk) -> Self {
        Self {
            disk,
            changed: Default::default(),
            children: Default::default(),
            found: Default::default(),
            names: 0,
            content: 0,
        }
    }

    fn source<'a>(&'a self, path: &'a RelativePath) -> io::Result<Source<'a>> {
        let mut is_gone = match self.changed.get(path) {
            Some(Some(Node::Folder { .. })) => return Ok(Source::Folder),
            Some(Some(Node::File { content, .. })) => return Ok(Source::File(content)),
            Some(Some(Node::Moved(origin))) => return Ok(Source::Disk(origin)),
            other => other.is_some(),
        };
        for folder in path.folders() {
            match self.changed.get(folder) {
                Some(Some(Node::Folder { .. })) => return Err(ErrorKind::NotFound.into()),
                Some(Some(_)) => return Err(ErrorKind::NotADirectory.into()),
                other => is_gone |= other.is_some(),
            }
        }
        if is_gone {
            Err(ErrorKind::NotFound.into())
        } else {
            Ok(Source::Disk(path))
        }
    }

    fn metadata_at(&self, path: &RelativePath) -> io::Result<Metadata> {
        match self.source(path)? {
            Source::Disk(path) => self.disk.metadata_at(path),
            Source::Folder => Ok(Metadata {
                kind: FileType::dir(),
                length: 0,
            }),
            Source::File(content) => Ok(Metadata {
                kind: FileType::file(),
                length: content.len() as u64,
            }),
        }
    }

    fn link_at(&self, path: &RelativePath) -> Option<PathBuf> {
        if let Source::Disk(path) = self.source(path).ok()? {
            self.disk.link_at(path)
        } else {
            None
        }
    }

    fn page_at(&mut self, path: &RelativePath, offset: u64, length: Option<u64>) -> io::Result<Vec<u8>> {
        let real = match self.source(path)? {
            Source::Disk(path) => path.clone(),
            Source::Folder => return Err(ErrorKind::IsADirectory.into()),
            Source::File(content) => return page(Cursor::new(content), content.len() as u64, offset, length),
        };
        // What the run writes later may rest on this, and must not replace an edit that it has not seen.
        if self.disk.metadata_at(&real)?.kind.is_file() {
            self.first_found(&real)?;
        }
        self.disk.page_at(&real, offset, length)
    }

    fn entries_at(&self, folder: &RelativePath) -> io::Result<Entries> {
        let mut entries = Vec::new();
        match self.source(folder)? {
            Source::Disk(real) => {
                let is_changed = |entry: &io::Result<(RelativePath, FileType)>| {
                    entry.as_ref().is_ok_and(|(path, _)| self.changed.contains_key(path))
                };
                entries.extend(self.disk.entries_at(real)?.filter(|entry| !is_changed(entry)));
            }
            Source::Folder => {}
            Source::File(_) => return Err(ErrorKind::NotADirectory.into()),
        }
        let children = self.children.get(folder).into_iter().flatten();
        entries.extend(children.map(|path| Ok((path.clone(), self.metadata_at(path)?.kind))));
        Ok(Box::new(entries.into_iter()))
    }

    fn first_found(&mut self, path: &RelativePath) -> io::Result<Option<Stamp>> {
        if let Some(stamp) = self.found.get(path) {
            return Ok(*stamp);
        }
        let stamp = self.disk.stamp(path)?;
        self.found.insert(path.clone(), stamp);
        Ok(stamp)
    }
}

impl FileSystem for Mutex<Overlay> {
    fn metadata(&self, path: Checked<'_, Read>) -> io::Result<Metadata> {
        lock(self).metadata_at(&path)
    }

    fn read_link(&self, path: Checked<'_, Read>) -> Option<PathBuf> {
        lock(self).link_at(&path)
    }

    fn read(&self, path: Checked<'_, Read>, offset: u64, length: Option<u64>) -> io::Result<Vec<u8>> {
        lock(self).page_at(&path, offset, length)
    }

    fn list(&self, folder: Checked<'_, Read>) -> io::Result<Entries> {
        lock(self).entries_at(&folder)
    }

    fn replace(&self, path: Checked<'_, Write>, content: &[u8]) -> io::Result<()> {
        lock(self).replace(&path, content)
    }

    fn append(&self, path: Checked<'_, Write>, content: &[u8]) -> io::Result<()> {
        lock(self).append(&path, content)
    }

    fn remove(&self, path: Checked<'_, Write>) -> io::Result<()> {
        lock(self).remove(&path)
    }

    fn rename(&self, target: Checked<'_, Write, MoveTarget>) -> io::Result<()> {
        lock(self).rename(&target.from, &target.to, &target.subtree)
    }

    fn take_transition(&self, pack: &mut Pack) -> Result<Transition, ToolError> {
        lock(self).take_transition(pack)
    }
}
