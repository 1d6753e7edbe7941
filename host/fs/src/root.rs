//! A folder that nothing can lead out of, and the changes that can be made in it.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use nocturn_gate::{
    AddedFolder, Checked, FolderTarget, Folders, MoveTarget, Permit, RelativePath, RootId, TreeTarget, Write,
    WriteTarget,
};
use nocturn_tool::ToolError;

use crate::disk::Disk;
use crate::error::failed;
use crate::file_system::if_found;
use crate::limits::Allowance;
use crate::overlay::SharedOverlay;
use crate::private::{Record, Tracking};
use crate::replacements::Replacements;
use crate::targets::LinkScan;
use crate::{FileSystem, Missing, OpenFile, Opening, Pack, PrivateFiles, Reader, Time, Times, Transition};

/// A folder, held open.
#[derive(Clone, Debug)]
pub struct Root {
    pub(crate) id: RootId,
    /// `None` for scratch space.
    pub(crate) disk: Option<Disk>,
    /// The disk itself, or an overlay on it.
    pub(crate) system: Arc<dyn FileSystem>,
    pub(crate) last_scan: Arc<Mutex<Option<LinkScan>>>,
    pub(crate) replacements: Arc<Replacements>,
    /// What may still be written to it.
    pub(crate) allowance: Option<Allowance>,
    pub(crate) private: Arc<PrivateFiles>,
}

impl Root {
    /// Opens a folder that the user named. The gate knows it as `id`.
    pub fn open_ambient(folder: &Path, id: RootId) -> io::Result<Self> {
        Self::open_ambient_with(folder, id, Vec::new())
    }

    /// The same, with more folders in it under their names.
    pub fn open_ambient_with(folder: &Path, id: RootId, added: Vec<AddedFolder>) -> io::Result<Self> {
        Disk::open_ambient(folder, id, added).map(Self::on)
    }

    /// The same, for a folder that is made if it is missing.
    pub fn create_ambient(folder: &Path, id: RootId) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        Self::open_ambient(folder, id)
    }

    pub(crate) fn on(disk: Disk) -> Self {
        Self::new(disk.id.clone(), Some(disk.clone()), Arc::new(disk))
    }

    /// An empty folder that is only in memory.
    pub(crate) fn scratch() -> Self {
        Self::new(RootId::Scratch, None, Arc::new(SharedOverlay::over(None)))
    }

    fn new(id: RootId, disk: Option<Disk>, system: Arc<dyn FileSystem>) -> Self {
        Self {
            id,
            disk,
            system,
            last_scan: Arc::default(),
            replacements: Arc::default(),
            allowance: None,
            private: Arc::default(),
        }
    }

    /// The same folder, in a workspace that has these private files.
    pub fn knowing(self, private: &Arc<PrivateFiles>) -> Self {
        Self {
            private: private.clone(),
            ..self
        }
    }

    /// The files that have become private, as far as it is concerned.
    pub fn private_files(&self) -> &Arc<PrivateFiles> {
        &self.private
    }

    /// Where `path` really is.
    pub fn location_of(&self, path: &RelativePath) -> PathBuf {
        self.folders()
            .map_or_else(|| self.name_of(path).into(), |folders| folders.location_of(path))
    }

    /// What the user is told that `path` is.
    pub fn name_of(&self, path: &RelativePath) -> String {
        match &self.id {
            RootId::Files(_) => path.to_string(),
            RootId::Memory => format!("memory:{path}"),
            top if path.is_root() => top.to_string(),
            top => format!("{top}/{path}"),
        }
    }

    /// The same folder, with changes kept in an overlay.
    pub fn overlaid(&self) -> Self {
        Self {
            system: Arc::new(SharedOverlay::over(self.disk.clone())),
            replacements: Arc::default(),
            private: self.private.layered(),
            ..self.clone()
        }
    }

    /// Takes the changes in its overlay, with their content in `pack`.
    pub fn take_transition(&self, pack: &mut Pack) -> Result<Transition, ToolError> {
        let mut transition = self.system.take_transition(pack)?;
        for step in &mut transition.steps {
            let noted = step.note_privacy(&self.location_of(&step.path), &self.private);
            noted.map_err(failed("preview the change to", &step.path))?;
        }
        Ok(transition)
    }

    /// What the gate knows it as.
    pub fn id(&self) -> &RootId {
        &self.id
    }

    /// Where it and the folders that were added to it are, unless it is scratch space.
    pub fn folders(&self) -> Option<&Arc<Folders>> {
        self.disk.as_ref().map(|disk| &disk.folders)
    }

    pub(crate) fn open(
        &self,
        permit: &Permit<WriteTarget>,
        opening: &Opening,
        tracking: Tracking,
    ) -> Result<OpenFile, ToolError> {
        let open = || {
            let path = permit.checked(self.id())?;
            if self.replacements.file_at(&path)?.is_some() && opening.is_exclusive {
                return Err(ErrorKind::AlreadyExists.into());
            }
            // An exclusive file claims its name, which others must see. Nobody else sees scratch space.
            let is_replaced = opening.truncates && !opening.is_exclusive && (self.disk.is_some() || opening.displaces);
            let (file, replacement, is_empty) = match self.replacements.join(&path) {
                Some(writer) => (writer.file(), Some(writer), false),
                None if is_replaced => {
                    let writer = self
                        .replacements
                        .begin(&permit.path, self.system.draft(path, opening)?)?;
                    (writer.file(), Some(writer), true)
                }
                None => (self.system.edit(path, opening)?, None, opening.is_exclusive),
            };
            if opening.truncates && !is_empty {
                file.resize(0)?;
                if self.disk.is_none() {
                    self.private.forget(&self.location_of(&permit.path))?;
                }
            }
            let allowance = self.allowance.as_ref().map(|allowance| allowance.bytes.clone());
            Ok(OpenFile::for_writing(
                &permit.path,
                file,
                opening,
                replacement,
                allowance,
                tracking,
            ))
        };
        let file = open().map_err(failed("write", &permit.path))?;
        if opening.truncates {
            file.before_write(None)?;
        }
        Ok(file)
    }

    /// Fails if its run has a file open for writing at or below `top`. What it wrote after a copy would be lost.
    pub fn ensure_closed_under(&self, top: &RelativePath) -> Result<(), ToolError> {
        self.replacements.kept.writable_under(top).map_or(Ok(()), |path| {
            let why = "it is open for writing, so it cannot be moved between the root, an added folder and /tmp";
            Err(failed("move", &path)(io::Error::new(ErrorKind::Unsupported, why)))
        })
    }

    /// Makes a folder. `mode` is before the umask.
    pub fn make_folder(
        &self,
        permit: &Permit<FolderTarget>,
        parents: Missing,
        mode: Option<u32>,
    ) -> Result<(), ToolError> {
        let make = || {
            let path = permit.checked(self.id())?;
            if self.replacements.file_at(&path)?.is_some() {
                return Err(ErrorKind::AlreadyExists.into());
            }
            self.system.make_folder(path, parents, mode.unwrap_or(0o777) & 0o777)
        };
        let FolderTarget(target) = &**permit;
        make().map_err(failed("make the folder", &target.path))
    }

    /// Sets the times of a file, a folder or a symlink.
    pub fn set_times(&self, permit: &Permit<WriteTarget>, times: Times) -> Result<(), ToolError> {
        let set = || {
            let path = permit.checked(self.id())?;
            match self.replacements.file_at(&path)? {
                Some(file) => file.set_times(times),
                None => self.system.set_times(path, times),
            }
        };
        set().map_err(failed("set the times of", &permit.path))
    }

    /// Removes a file, a symlink or an empty folder.
    pub fn remove(&self, permit: &Permit<WriteTarget>) -> Result<(), ToolError> {
        permit
            .checked(self.id())
            .and_then(|path| self.remove_checked(path))
            .map_err(failed("remove", &permit.path))
    }

    /// Removes what a tree held when it was ruled on. A folder that has gained something since then stays.
    pub fn remove_tree(&self, permit: &Permit<TreeTarget>, is_wanted: &dyn Fn() -> bool) -> Result<(), ToolError> {
        let paths = permit.checked(self.id()).map_err(failed("remove", &permit.top))?;
        for path in paths.take_while(|_| is_wanted()) {
            let name = path.clone();
            if_found(self.remove_checked(path)).map_err(failed("remove", &name))?;
        }
        Ok(())
    }

    fn remove_checked(&self, path: Checked<'_, Write>) -> io::Result<()> {
        if self.replacements.has_inside(&path) {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        let name = path.clone();
        self.private.replace(&self.location_of(&name), None, || {
            if self.replacements.file_at(&name)?.is_none() {
                return self.system.remove(path);
            }
            if_found(self.system.remove(path))?;
            self.replacements.forget(&name);
            Ok(())
        })
    }

    /// Renames a file or a folder, provided that it still holds exactly what was permitted.
    pub fn rename(&self, permit: &Permit<MoveTarget>, reader: &Reader) -> Result<(), ToolError> {
        let MoveTarget { from, to, subtree, .. } = &**permit;
        // A human may have taken minutes to answer.
        if reader.subtree_to_move(from)?.leaves != subtree.leaves {
            return Err(failed("move", from)(io::Error::other(
                "its contents changed while the move was being ruled on",
            )));
        }
        if from == to {
            return Ok(());
        }
        // A folder cannot be replaced by something that it holds, whatever that is.
        let is_folder = reader.look(from)?.kind.is_dir() || from.moved(to, to).is_some();
        reader.ensure_replaceable(to, is_folder)?;
        let rename = || {
            let target = permit.checked(self.id())?;
            self.replacements.publish_under(from)?;
            self.system.rename(target)?;
            self.replacements.forget(to);
            self.replacements.kept.follow_move(from, to);
            Ok(true)
        };
        let (starts, ends) = self.privacy_of_move(permit, reader).map_err(failed("move", from))?;
        self.private
            .around(starts, ends, rename)
            .map_err(|error: io::Error| match error.kind() {
                ErrorKind::IsADirectory | ErrorKind::DirectoryNotEmpty => failed("replace", to)(error),
                _ => failed("move", from)(error),
            })
    }

    /// The paths that a move makes private, and those that it leaves without what was private in them.
    fn privacy_of_move(&self, target: &MoveTarget, reader: &Reader) -> io::Result<(Vec<Record>, Vec<PathBuf>)> {
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        if !reader.is_ruled() && self.private.is_empty()? {
            return Ok((starts, ends));
        }
        for old in &target.subtree.leaves {
            let Some(found) = reader.look(old).ok().filter(|found| found.kind.is_file()) else {
                continue;
            };
            let new = self.location_of(&old.moved(&target.from, &target.to).unwrap_or_default());
            let by_rule = reader
                .view()
                .private_by(&reader.target_at(old.clone(), target.links.clone(), false));
            let stored = self.private.origin(&self.location_of(old), Some(&found), Time::now())?;
            match stored.or(by_rule.map(|_| self.name_of(old))) {
                Some(from) => starts.push(Record::start(new, from).of(&found, false)),
                None => ends.push(new),
            }
            ends.push(self.location_of(old));
        }
        Ok((starts, ends))
    }
}
