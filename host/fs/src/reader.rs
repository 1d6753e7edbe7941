//! The ways to look at what is under a root.

use std::io;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use cap_std::fs::FileType;
use nocturn_gate::{Checked, Mark, Permit, Read, ReadTarget, RelativePath, View, WriteTarget};
use nocturn_tool::ToolError;

use crate::error::failed;
use crate::file_system::{File, if_found};
use crate::{Access, Last, Metadata, OpenFile, Opening, Root, Work, blocking};

/// A root, as one caller may see it.
///
/// Its own methods are the host's, for resolving paths and finding out what to put to the gate. A guest is told only what
/// those in `reads.rs` give, which take a permit.
#[derive(Clone, Debug)]
pub struct Reader(Arc<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    root: Root,
    view: View,
    mark: Mark,
    /// Another root, whose rules hold for the files that are under both.
    ruled_under: Option<Reader>,
}

impl Reader {
    /// A reader of `root`. With a view of another root, everything that it does fails.
    pub fn new(root: Root, view: View) -> Self {
        Self(Arc::new(Parts {
            root,
            mark: view.mark().clone(),
            view,
            ruled_under: None,
        }))
    }

    /// The same reader, under the rules of `other` wherever the two overlap.
    pub fn also_under(self, other: Self) -> Self {
        let matters = other.is_ruled() || other.view().is_watched();
        self.with(|parts| parts.ruled_under = matters.then_some(other))
    }

    /// The same reader, whose reads of private files go to `mark` and not to its run.
    pub fn marking(self, mark: &Mark) -> Self {
        self.with(|parts| parts.mark = mark.clone())
    }

    fn with(self, change: impl FnOnce(&mut Parts)) -> Self {
        let mut parts = Arc::unwrap_or_clone(self.0);
        change(&mut parts);
        Self(Arc::new(parts))
    }

    /// The root, which has to be given another permit for each change.
    pub fn root(&self) -> &Root {
        &self.0.root
    }

    /// What its caller may see.
    pub fn view(&self) -> &View {
        &self.0.view
    }

    pub(crate) fn mark(&self) -> &Mark {
        &self.0.mark
    }

    pub(crate) fn ruled_under(&self) -> Option<&Self> {
        self.0.ruled_under.as_ref()
    }

    /// Does long work on it, as [`blocking`] does.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self, &dyn Fn() -> bool) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let reader = self.clone();
        blocking(Work::Long, move |is_wanted| work(&reader, is_wanted)).await
    }

    /// Does work on it that cannot be stopped halfway.
    pub async fn run_whole<T: Send + 'static>(
        &self,
        length: Work,
        work: impl FnOnce(&Self) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let reader = self.clone();
        blocking(length, move |_| work(&reader)).await
    }

    /// What is at `path`, not following a symlink there.
    pub fn look(&self, path: &RelativePath) -> Result<Metadata, ToolError> {
        self.metadata_at(path).map_err(failed("look at", path))
    }

    /// The same, with `None` if nothing is.
    pub fn metadata(&self, path: &RelativePath) -> Result<Option<Metadata>, ToolError> {
        match self.metadata_at(path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            found => found.map(Some).map_err(failed("look at", path)),
        }
    }

    /// What an entry of a folder is, or what it points at if it is a symlink that stays under the root.
    pub fn metadata_following(&self, entry: &RelativePath, kind: FileType) -> Option<Metadata> {
        let target = kind
            .is_symlink()
            .then(|| self.resolve(entry.as_str(), Last::Follow))
            .transpose()
            .ok()?;
        self.metadata(target.as_ref().unwrap_or(entry)).ok()?
    }

    /// Fails unless the operating system gives the user this access to `path`, and no folder makes it read-only.
    pub fn ensure_access(&self, path: &RelativePath, access: Access) -> Result<(), ToolError> {
        let root = self.root();
        let ensure = || {
            match root.replacements.file_at(path)? {
                Some(file) => file.metadata()?.ensure_access(access)?,
                None => root.system.ensure_access(self.checked(path)?, access)?,
            }
            let is_read_only = root.folders().is_some_and(|all| all.read_only_folder(path).is_some());
            if is_read_only && access.contains(Access::WRITE_OK) {
                return Err(ErrorKind::ReadOnlyFilesystem.into());
            }
            Ok(())
        };
        ensure().map_err(failed("use", path))
    }

    /// Fails unless a folder, or else a file, could be moved to `path`.
    pub fn ensure_replaceable(&self, path: &RelativePath, by_folder: bool) -> Result<(), ToolError> {
        let failed = failed("replace", path);
        let Some(old) = if_found(self.metadata_at(path)).map_err(failed)? else {
            return Ok(());
        };
        match (old.kind.is_dir(), by_folder) {
            (true, true) if self.entries(path)?.next().is_some() => Err(failed(ErrorKind::DirectoryNotEmpty.into())),
            (true, false) => Err(failed(ErrorKind::IsADirectory.into())),
            (false, true) => Err(failed(ErrorKind::NotADirectory.into())),
            (false, false)
                if old.kind.is_file() && self.root().replacements.file_at(path).is_ok_and(|new| new.is_none()) =>
            {
                let writable = |path| self.root().system.ensure_access(path, Access::WRITE_OK);
                self.checked(path).and_then(writable).map_err(failed)
            }
            _ => Ok(()),
        }
    }

    /// Opens a file for writing, if its run has room for what that makes, and for reading too if there is a permit to.
    /// One that is truncated is replaced in one step when it is closed.
    pub fn open_to_write(
        &self,
        permit: &Permit<WriteTarget>,
        reading: Option<&Permit<ReadTarget>>,
        opening: &Opening,
    ) -> Result<OpenFile, ToolError> {
        if reading.is_some_and(|reading| reading.path != permit.path || reading.is_folder()) {
            return Err(failed("open", &permit.path)(ErrorKind::IsADirectory.into()));
        }
        self.charge_for_making(&permit.path)?;
        let opening = Opening {
            reads: reading.is_some(),
            ..*opening
        };
        self.root().open(permit, &opening, self.tracking(reading))
    }

    /// Replaces a file in one step, and makes the folders on the way.
    pub fn replace(&self, permit: &Permit<WriteTarget>, content: &[u8]) -> Result<(), ToolError> {
        let mut file = self.open_to_write(permit, None, &Opening::REPLACE)?;
        file.write(None, None, content)?;
        file.close()
    }

    /// Counts what making `path` and the folders on the way adds to the disk against what its run may write.
    pub fn charge_for_making(&self, path: &RelativePath) -> Result<(), ToolError> {
        let Some(allowance) = &self.root().allowance else {
            return Ok(());
        };
        let upwards = std::iter::successors(Some(path.clone()), |path| Some(path.split()?.0));
        let is_missing = |path: &RelativePath| self.metadata_at(path).is_err_and(|it| it.kind() == ErrorKind::NotFound);
        let missing = upwards.take_while(is_missing).count();
        allowance.entries.take(missing as u64).map_err(failed("make", path))
    }

    /// Opens a regular file for a check of the host's own. Nothing that is read of it may reach a guest.
    pub fn inspect(&self, path: &RelativePath) -> Result<OpenFile, ToolError> {
        let file = self.checked(path).and_then(|path| self.open_checked(path));
        Ok(OpenFile::for_reading(path, file.map_err(failed("read", path))?, None))
    }

    pub(crate) fn open_checked(&self, path: Checked<'_, Read>) -> io::Result<Arc<dyn File>> {
        let own = self.root().replacements.file_at(&path)?;
        own.map_or_else(|| self.root().system.open(path), Ok)
    }

    /// The entries of a folder, in no order. Symlinks among them are not followed.
    pub(crate) fn entries<'a>(
        &self,
        folder: &'a RelativePath,
    ) -> Result<impl Iterator<Item = Result<(RelativePath, FileType), ToolError>> + use<'a>, ToolError> {
        let failed = failed("list", folder);
        let Root {
            system, replacements, ..
        } = self.root();
        if replacements.file_at(folder).map_err(failed)?.is_some() {
            return Err(failed(ErrorKind::NotADirectory.into()));
        }
        let entries = self.checked(folder).and_then(|it| system.list(it)).map_err(failed)?;
        let entries = replacements.among(folder, entries);
        Ok(entries.map(move |entry| entry.map_err(failed)))
    }

    /// What `path` points at, if it is a symlink.
    pub fn read_link(&self, path: &RelativePath) -> Option<PathBuf> {
        self.root().system.read_link(self.checked(path).ok()?)
    }

    /// The same root, without its overlay.
    pub(crate) fn on_disk(&self) -> Option<Self> {
        Some(Self::new(Root::on(self.root().disk.clone()?), self.view().clone()))
    }

    pub(crate) fn is_free_of_links(&self, path: &RelativePath) -> bool {
        self.checked(path)
            .is_ok_and(|path| self.root().system.is_free_of_links(path))
    }

    pub(crate) fn is_folder_without_links(&self, path: &RelativePath) -> Option<bool> {
        self.root().system.is_folder_without_links(self.checked(path).ok()?)
    }

    fn metadata_at(&self, path: &RelativePath) -> io::Result<Metadata> {
        let checked = self.checked(path)?;
        match self.root().replacements.file_at(path)? {
            // It has no name yet.
            Some(file) => file.metadata().map(|found| Metadata { links: 1, ..found }),
            None => self.root().system.metadata(checked),
        }
    }

    fn checked<'a>(&self, path: &'a RelativePath) -> io::Result<Checked<'a, Read>> {
        self.view().checked(self.root().id(), path)
    }
}
