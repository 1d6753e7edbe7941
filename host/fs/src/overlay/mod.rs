//! A root whose changes are held in memory. Over the disk it is a preview, which reads the disk and never writes to it.
//! Over nothing it is a run's scratch space.
//!
//! It stands in only for the system calls. Paths, arguments, results and messages stay the work of the file tools.

mod edit;
mod file;
mod room;
mod shared;
mod steps;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Weak};

use cap_std::fs::FileType;
use file::OverlayFile;
use nocturn_gate::RelativePath;
use room::Room;
pub(crate) use shared::SharedOverlay;

use crate::disk::{Disk, Stamp};
use crate::file_system::{Entries, File};
use crate::{Access, Metadata};

#[derive(Debug)]
struct Overlay {
    disk: Option<Disk>,
    /// Each path that has been changed, with `None` if it is gone. Moving a folder changes every path in it.
    changed: BTreeMap<RelativePath, Option<Node>>,
    /// Those of them that are not gone, by folder.
    children: HashMap<RelativePath, HashSet<RelativePath>>,
    /// What was on the disk when the run first read or changed a path.
    found: HashMap<RelativePath, Option<Stamp>>,
    /// The disk's files that are open, by their paths there, so that a reader sees a later edit.
    opened: HashMap<RelativePath, Weak<OverlayFile>>,
    room: Room,
}

/// A mode of `None` is whatever a new file or folder gets.
#[derive(Debug)]
enum Node {
    Folder {
        mode: Option<u32>,
        metadata: Metadata,
        /// Whether the time of its last change is one that the run chose, which a preview then has to apply.
        has_chosen_time: bool,
    },
    File {
        mode: Option<u32>,
        file: Arc<OverlayFile>,
    },
    /// What the disk has at another path, and is not a folder.
    Moved(RelativePath),
}

/// Where to look for what a path has now.
enum Source<'a> {
    Disk(&'a Disk, &'a RelativePath),
    Folder(&'a Metadata),
    File(&'a Arc<OverlayFile>),
}

impl Overlay {
    fn over(disk: Option<Disk>) -> Self {
        let mut overlay = Self {
            room: if disk.is_some() {
                Room::for_preview()
            } else {
                Room::for_scratch()
            },
            disk,
            changed: Default::default(),
            children: Default::default(),
            found: Default::default(),
            opened: Default::default(),
        };
        if overlay.disk.is_none() {
            let top = overlay.new_folder(0o700);
            overlay.changed.insert(RelativePath::default(), Some(top));
        }
        overlay
    }

    fn source<'a>(&'a self, path: &'a RelativePath) -> io::Result<Source<'a>> {
        let on_disk = |path| Ok(Source::Disk(self.disk.as_ref().ok_or(ErrorKind::NotFound)?, path));
        let mut is_gone = match self.changed.get(path) {
            Some(Some(Node::Folder { metadata, .. })) => return Ok(Source::Folder(metadata)),
            Some(Some(Node::File { file, .. })) => return Ok(Source::File(file)),
            Some(Some(Node::Moved(origin))) => return on_disk(origin),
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
            on_disk(path)
        }
    }

    fn metadata_at(&self, path: &RelativePath) -> io::Result<Metadata> {
        match self.source(path)? {
            Source::Disk(disk, path) => disk.metadata_at(path),
            Source::Folder(metadata) => Ok(*metadata),
            Source::File(file) => file.metadata(),
        }
    }

    fn link_at(&self, path: &RelativePath) -> Option<PathBuf> {
        if let Source::Disk(disk, path) = self.source(path).ok()? {
            disk.link_at(path)
        } else {
            None
        }
    }

    fn ensure_access(&self, path: &RelativePath, access: Access) -> io::Result<()> {
        match self.source(path)? {
            Source::Disk(disk, path) => disk.ensure_access_at(path, access),
            Source::Folder(_) | Source::File(_) => self.metadata_at(path)?.ensure_access(access),
        }
    }

    fn open(&mut self, path: &RelativePath) -> io::Result<Arc<OverlayFile>> {
        let (file, real) = match self.source(path)? {
            Source::Disk(disk, real) => (disk.open_at(real)?, real.clone()),
            Source::Folder(_) => return Err(ErrorKind::IsADirectory.into()),
            Source::File(file) => return Ok(file.clone()),
        };
        // What the run writes later may rest on this, and must not replace an edit that it has not seen.
        self.first_found(&real)?;
        let opened = self.opened.entry(real).or_default();
        let file = opened.upgrade().unwrap_or_else(|| OverlayFile::on_disk(file));
        *opened = Arc::downgrade(&file);
        Ok(file)
    }

    fn entries_at(&self, folder: &RelativePath) -> io::Result<Entries> {
        let mut entries = Vec::new();
        match self.source(folder)? {
            Source::Disk(disk, real) => {
                let is_changed = |entry: &io::Result<(RelativePath, FileType)>| {
                    entry.as_ref().is_ok_and(|(path, _)| self.changed.contains_key(path))
                };
                entries.extend(disk.entries_at(real)?.filter(|entry| !is_changed(entry)));
            }
            Source::Folder(_) => {}
            Source::File(_) => return Err(ErrorKind::NotADirectory.into()),
        }
        let children = self.children.get(folder).into_iter().flatten();
        entries.extend(children.map(|path| Ok((path.clone(), self.metadata_at(path)?.kind))));
        Ok(Box::new(entries.into_iter()))
    }

    fn first_found(&mut self, path: &RelativePath) -> io::Result<Option<Stamp>> {
        let Some(disk) = &self.disk else { return Ok(None) };
        if let Some(stamp) = self.found.get(path) {
            return Ok(*stamp);
        }
        let stamp = disk.stamp(path)?;
        self.found.insert(path.clone(), stamp);
        Ok(stamp)
    }

    /// `mode` is before the umask.
    fn new_folder(&self, mode: u32) -> Node {
        let metadata = self.new_metadata(FileType::dir(), mode);
        Node::Folder {
            mode: (mode != 0o777).then_some(metadata.mode),
            metadata,
            has_chosen_time: false,
        }
    }

    fn new_metadata(&self, kind: FileType, mode: u32) -> Metadata {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let allowed = if self.disk.is_some() { *NEW_MODE } else { USUAL_NEW_MODE };
        Metadata::new(kind, mode & allowed, MADE.fetch_add(1, Ordering::Relaxed))
    }
}

const USUAL_NEW_MODE: u32 = 0o755;

/// The bits that the umask leaves. It cannot be read without setting it for every thread, so this tries it out.
static NEW_MODE: LazyLock<u32> = LazyLock::new(|| {
    use std::os::unix::fs::PermissionsExt;
    let made = tempfile::Builder::new()
        .permissions(PermissionsExt::from_mode(0o777))
        .tempfile();
    let found = made.and_then(|file| file.as_file().metadata());
    found.map_or(USUAL_NEW_MODE, |found| found.permissions().mode() & 0o777)
});
