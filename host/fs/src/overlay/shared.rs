//! An overlay as a file system, which the calls of a run and its open files share.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use nocturn_gate::{Checked, MakeFolder, MoveTarget, Read, Write};
use nocturn_support::lock;
use nocturn_tool::ToolError;

use super::Overlay;
use crate::disk::Disk;
use crate::file_system::{Draft, Entries, File};
use crate::{Access, FileSystem, Metadata, Missing, Opening, Pack, Times, Transition};

#[derive(Debug)]
pub(crate) struct SharedOverlay(Arc<Mutex<Overlay>>);

impl SharedOverlay {
    pub(crate) fn over(disk: Option<Disk>) -> Self {
        Self(Arc::new(Mutex::new(Overlay::over(disk))))
    }
}

impl FileSystem for SharedOverlay {
    fn metadata(&self, path: Checked<'_, Read>) -> io::Result<Metadata> {
        lock(&self.0).metadata_at(&path)
    }

    fn read_link(&self, path: Checked<'_, Read>) -> Option<PathBuf> {
        lock(&self.0).link_at(&path)
    }

    fn ensure_access(&self, path: Checked<'_, Read>, access: Access) -> io::Result<()> {
        lock(&self.0).ensure_access(&path, access)
    }

    fn list(&self, folder: Checked<'_, Read>) -> io::Result<Entries> {
        lock(&self.0).entries_at(&folder)
    }

    fn open(&self, path: Checked<'_, Read>) -> io::Result<Arc<dyn File>> {
        Ok(lock(&self.0).open(&path)?)
    }

    fn edit(&self, path: Checked<'_, Write>, opening: &Opening) -> io::Result<Arc<dyn File>> {
        Ok(lock(&self.0).edit(&path, opening)?)
    }

    fn draft(&self, path: Checked<'_, Write>, opening: &Opening) -> io::Result<Draft> {
        let mut overlay = lock(&self.0);
        let replaces = overlay
            .metadata_at(&path)
            .ok()
            .filter(|_| !opening.displaces)
            .map(|old| old.inode);
        let (mode, file) = overlay.draft(&path, opening)?;
        let overlay = self.0.clone();
        let path = path.clone();
        let displaces = opening.displaces;
        Ok(Draft {
            file: file.clone(),
            replaces,
            spare_name: None,
            publish: Box::new(move || lock(&overlay).place(&path, mode, file, displaces)),
        })
    }

    fn make_folder(&self, path: Checked<'_, MakeFolder>, parents: Missing, mode: u32) -> io::Result<()> {
        lock(&self.0).make_folder(&path, parents, mode)
    }

    fn set_times(&self, path: Checked<'_, Write>, times: Times) -> io::Result<()> {
        lock(&self.0).set_times(&path, times)
    }

    fn remove(&self, path: Checked<'_, Write>) -> io::Result<()> {
        lock(&self.0).remove(&path)
    }

    fn rename(&self, target: Checked<'_, Write, MoveTarget>) -> io::Result<()> {
        lock(&self.0).rename(&target.from, &target.to, &target.subtree)
    }

    fn take_transition(&self, pack: &mut Pack) -> Result<Transition, ToolError> {
        lock(&self.0).take_transition(pack)
    }
}
