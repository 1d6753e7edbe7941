//! The ways to look at what is under a root.

use std::io;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use cap_std::fs::FileType;
use nocturn_gate::{Checked, Permit, Read, ReadTarget, RelativePath, WriteTarget};
use nocturn_tool::ToolError;

use crate::error::failed;
use crate::file_system::if_found;
use crate::{Access, Last, Metadata, OpenFile, Opening, PAGE, Root, Work, blocking};

/// A root, with the gate's permit to look into it.
#[derive(Clone, Debug)]
pub struct Reader(Arc<(Root, Arc<Permit<ReadTarget>>)>);

impl Reader {
    /// A reader of `root`. With a permit for another root, everything that it does fails.
    pub fn new(root: Root, permit: Permit<ReadTarget>) -> Self {
        Self(Arc::new((root, Arc::new(permit))))
    }

    /// The root, which has to be given another permit for each change.
    pub fn root(&self) -> &Root {
        &self.0.0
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

    /// Opens a file for writing, as [`Root::open`] does, if its run has room for what that makes.
    pub fn open_to_write(&self, permit: &Permit<WriteTarget>, opening: &Opening) -> Result<OpenFile, ToolError> {
        self.charge_for_making(&permit.path)?;
        self.root().open(permit, opening)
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

    /// Opens a regular file for reading.
    pub fn open(&self, path: &RelativePath) -> Result<OpenFile, ToolError> {
        let open = || {
            let checked = self.checked(path)?;
            let own = self.root().replacements.file_at(path)?;
            own.map_or_else(|| self.root().system.open(checked), Ok)
        };
        Ok(OpenFile::for_reading(path, open().map_err(failed("read", path))?))
    }

    /// Up to `length` bytes of a regular file, from `offset`. More than a [`PAGE`] is an error.
    pub fn read(&self, path: &RelativePath, offset: u64, length: Option<u64>) -> Result<Vec<u8>, ToolError> {
        let mut file = self.open(path)?;
        let size = file.metadata()?.length;
        let wanted = length.unwrap_or(u64::MAX).min(PAGE.0 + 1);
        let bytes = file.read(Some(offset.min(size)), wanted as usize)?;
        if bytes.len() as u64 > PAGE.0 {
            let advice = format!("it has {size} bytes and one call reads at most {PAGE}; pass `offset` and `length`");
            return Err(failed("read", path)(io::Error::new(ErrorKind::FileTooLarge, advice)));
        }
        Ok(bytes)
    }

    /// The entries of a folder, in no order. Symlinks among them are not followed.
    pub fn entries<'a>(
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
        let (root, permit) = &*self.0;
        Some(Self(Arc::new((Root::on(root.disk.clone()?), permit.clone()))))
    }

    pub(crate) fn is_free_of_links(&self, path: &RelativePath) -> bool {
        self.checked(path)
            .is_ok_and(|path| self.root().system.is_free_of_links(path))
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
        let (root, permit) = &*self.0;
        permit.checked(root.id(), path)
    }
}
