//! The ways to look at what is under a root.

use std::io;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use cap_std::fs::FileType;
use nocturn_gate::{Checked, Permit, Read, ReadTarget, RelativePath};
use nocturn_tool::{Code, ToolError};

use crate::error::failed;
use crate::{Last, Metadata, Root};

/// A root, with the gate's permit to look into it.
#[derive(Clone, Debug)]
pub struct Reader {
    root: Root,
    permit: Arc<Permit<ReadTarget>>,
}

impl Reader {
    /// A reader of `root`. With a permit for another root, everything that it does fails.
    pub fn new(root: &Root, permit: Permit<ReadTarget>) -> Self {
        Self {
            root: root.clone(),
            permit: Arc::new(permit),
        }
    }

    /// The root, which has to be given another permit for each change.
    pub fn root(&self) -> &Root {
        &self.root
    }

    /// Does some work on it without holding up the runtime. `work` is given a way to ask whether its result is still
    /// wanted, which long work should do.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self, &dyn Fn() -> bool) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let reader = self.clone();
        let (sender, receiver) = tokio::sync::oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let result = work(&reader, &|| !sender.is_closed());
            sender.send(result).ok();
        });
        receiver
            .await
            .unwrap_or_else(|_| Err(Code::Failed.because("the host is shutting down")))
    }

    /// What is at `path`, not following a symlink there. `None` if nothing is.
    pub fn metadata(&self, path: &RelativePath) -> Result<Option<Metadata>, ToolError> {
        match self.checked(path).and_then(|path| self.root.system.metadata(path)) {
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

    /// Up to `length` bytes of a regular file, from `offset`.
    pub fn read(&self, path: &RelativePath, offset: u64, length: Option<u64>) -> Result<Vec<u8>, ToolError> {
        self.checked(path)
            .and_then(|path| self.root.system.read(path, offset, length))
            .map_err(failed("read", path))
    }

    /// The entries of a folder, in no order. Symlinks among them are not followed.
    pub fn entries<'a>(
        &self,
        folder: &'a RelativePath,
    ) -> Result<impl Iterator<Item = Result<(RelativePath, FileType), ToolError>> + use<'a>, ToolError> {
        let failed = failed("list", folder);
        let entries = self
            .checked(folder)
            .and_then(|folder| self.root.system.list(folder))
            .map_err(failed)?;
        Ok(entries.map(move |entry| entry.map_err(failed)))
    }

    /// The same root, without its overlay.
    pub(crate) fn on_disk(&self) -> Self {
        Self {
            root: Root::on(self.root.disk.clone()),
            permit: self.permit.clone(),
        }
    }

    /// What `path` points at, if it is a symlink.
    pub(crate) fn read_link(&self, path: &RelativePath) -> Option<PathBuf> {
        self.root.system.read_link(self.checked(path).ok()?)
    }

    fn checked<'a>(&self, path: &'a RelativePath) -> io::Result<Checked<'a, Read>> {
        self.permit.checked(self.root.id(), path)
    }
}
