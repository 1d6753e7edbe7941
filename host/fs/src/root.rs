//! A folder that nothing can lead out of, and the changes that can be made in it.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Arc, Mutex};

use nocturn_gate::{MoveTarget, Permit, RootId, WriteTarget};
use nocturn_tool::ToolError;

use crate::disk::Disk;
use crate::error::failed;
use crate::overlay::Overlay;
use crate::targets::LinkScan;
use crate::{FileSystem, Pack, Reader, Transition};

/// A folder, held open.
#[derive(Clone, Debug)]
pub struct Root {
    pub(crate) disk: Disk,
    /// The disk itself, or an overlay on it.
    pub(crate) system: Arc<dyn FileSystem>,
    pub(crate) last_scan: Arc<Mutex<Option<LinkScan>>>,
}

impl Root {
    /// Opens a folder that the user named. The gate knows it as `id`.
    pub fn open_ambient(folder: &Path, id: RootId) -> io::Result<Self> {
        Disk::open_ambient(folder, id).map(Self::on)
    }

    pub(crate) fn on(disk: Disk) -> Self {
        Self {
            system: Arc::new(disk.clone()),
            disk,
            last_scan: Arc::default(),
        }
    }

    /// The same, for a folder that is made if it is missing.
    pub fn create_ambient(folder: &Path, id: RootId) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        Self::open_ambient(folder, id)
    }

    /// The same folder, with changes kept in an overlay.
    pub fn overlaid(&self) -> Self {
        Self {
            disk: self.disk.clone(),
            system: Arc::new(Mutex::new(Overlay::over(self.disk.clone()))),
            last_scan: self.last_scan.clone(),
        }
    }

    /// Takes the changes in its overlay, with their content in `pack`.
    pub fn take_transition(&self, pack: &mut Pack) -> Result<Transition, ToolError> {
        self.system.take_transition(pack)
    }

    /// What the gate knows it as.
    pub fn id(&self) -> &RootId {
        &self.disk.id
    }

    /// Replaces a file in one step, keeping its mode.
    pub fn replace(&self, permit: &Permit<WriteTarget>, content: &[u8]) -> Result<(), ToolError> {
        permit
            .checked(self.id())
            .and_then(|path| self.system.replace(path, content))
            .map_err(failed("write", &permit.path))
    }

    /// Adds to the end of a file.
    pub fn append(&self, permit: &Permit<WriteTarget>, content: &[u8]) -> Result<(), ToolError> {
        permit
            .checked(self.id())
            .and_then(|path| self.system.append(path, content))
            .map_err(failed("write", &permit.path))
    }

    /// Removes a file, a symlink or an empty folder.
    pub fn remove(&self, permit: &Permit<WriteTarget>) -> Result<(), ToolError> {
        permit
            .checked(self.id())
            .and_then(|path| self.system.remove(path))
            .map_err(failed("remove", &permit.path))
    }

    /// Renames a file or a folder, provided that it still holds exactly what was permitted.
    pub fn rename(&self, permit: &Permit<MoveTarget>, reader: &Reader) -> Result<(), ToolError> {
        let MoveTarget { from, to, subtree, .. } = &**permit;
        // A human may have taken minutes to answer.
        if reader.subtree(from)?.leaves != subtree.leaves {
            return Err(failed("move", from)(io::Error::other(
                "its contents changed while the move was being ruled on",
            )));
        }
        permit
            .checked(self.id())
            .and_then(|target| self.system.rename(target))
            .map_err(|error| match error.kind() {
                ErrorKind::IsADirectory | ErrorKind::DirectoryNotEmpty => failed("replace", to)(error),
                _ => failed("move", from)(error),
            })
    }
}
