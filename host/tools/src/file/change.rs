//! How the tools change what is under a root, or in its overlay. Each function takes a permit, and acts on the path inside it.
//!
//! That path had no symlink in it when the gate ruled, and none is followed here. So a folder that has been swapped
//! for a link since then makes the change fail instead of land somewhere else.

use std::io::{self, ErrorKind, Write};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions, Permissions, PermissionsExt};
use cap_tempfile::TempFile;
use nocturn_gate::{FileTarget, Permit, RelativePath};
use nocturn_tool::ToolError;

use super::Root;
use super::root::{ensure_regular, failed};

/// A move, with a permit for both ends of everything that it carries.
pub(super) struct PermittedMove {
    pub from: RelativePath,
    pub to: RelativePath,
    pub permits: Vec<[Permit<FileTarget>; 2]>,
}

impl Root {
    /// Replaces a file in one step, keeping its mode.
    pub(crate) fn replace(&self, permit: &Permit<impl AsRef<RelativePath>>, content: &[u8]) -> Result<(), ToolError> {
        if let Some(mut overlay) = self.overlay() {
            return overlay.replace(permit.as_ref(), content).map_err(failed("write", permit.as_ref()));
        }
        self.in_folder_of(permit.as_ref(), Missing::Create, |folder, name| {
            let mut draft = TempFile::new(folder)?;
            let old = folder.symlink_metadata(name).ok();
            if let Some(old) = &old {
                // New content must not inherit set-user-ID, just as it does not when written in place.
                let mode = ensure_regular(old)?.permissions().mode() & 0o777;
                draft.as_file().set_permissions(Permissions::from_mode(mode))?;
            }
            draft.write_all(content)?;
            if old.is_some() {
                // Otherwise a power cut could take the old content without leaving the new.
                draft.as_file().sync_data()?;
            }
            draft.replace(name)
        })
        .map_err(failed("write", permit.as_ref()))
    }

    /// Adds to the end of a file.
    pub(super) fn append(&self, permit: &Permit<FileTarget>, content: &[u8]) -> Result<(), ToolError> {
        if let Some(mut overlay) = self.overlay() {
            return overlay.append(&permit.path, content).map_err(failed("write", &permit.path));
        }
        self.in_folder_of(&permit.path, Missing::Create, |folder, name| {
            // Merely opening a FIFO or a device has effects.
            if let Ok(old) = folder.symlink_metadata(name) {
                ensure_regular(&old)?;
            }
            let mut options = OpenOptions::new();
            options.append(true).create(true).follow(FollowSymlinks::No).nonblock(true);
            let mut file = folder.open_with(name, &options)?;
            let length = ensure_regular(&file.metadata()?)?.len();
            file.write_all(content).inspect_err(|_| drop(file.set_len(length)))
        })
        .map_err(failed("write", &permit.path))
    }

    /// Removes a file, a symlink or an empty folder.
    pub(super) fn remove(&self, permit: &Permit<FileTarget>) -> Result<(), ToolError> {
        if let Some(mut overlay) = self.overlay() {
            return overlay.remove(&permit.path).map_err(failed("remove", &permit.path));
        }
        self.in_folder_of(&permit.path, Missing::Fail, |folder, name| {
            if folder.symlink_metadata(name)?.is_dir() { folder.remove_dir(name) } else { folder.remove_file(name) }
        })
        .map_err(failed("remove", &permit.path))
    }

    /// Renames a file or a folder, provided that it still holds exactly what was permitted.
    pub(super) fn rename(&self, permitted: &PermittedMove) -> Result<(), ToolError> {
        let PermittedMove { from, to, permits } = permitted;
        // A human may have taken minutes to answer.
        let contents = self.contents(from)?;
        if !contents.leaves.iter().eq(permits.iter().map(|[source, _]| &source.path)) {
            return Err(failed("move", from)(io::Error::other(
                "its contents changed while the move was being ruled on",
            )));
        }
        let renamed = match self.overlay() {
            Some(mut overlay) => overlay.rename(from, to, &contents),
            None => self.in_folder_of(from, Missing::Fail, |old_folder, old_name| {
                self.in_folder_of(to, Missing::Create, |folder, name| old_folder.rename(old_name, folder, name))
            }),
        };
        renamed.map_err(|error| match error.kind() {
            ErrorKind::IsADirectory | ErrorKind::DirectoryNotEmpty => failed("replace", to)(error),
            _ => failed("move", from)(error),
        })
    }

    pub(super) fn in_folder_of<T>(
        &self,
        path: &RelativePath,
        missing: Missing,
        change: impl FnOnce(&Dir, &str) -> io::Result<T>,
    ) -> io::Result<T> {
        let (folders, name) = path.split().ok_or(ErrorKind::IsADirectory)?;
        let mut opened = None;
        for part in folders.parts() {
            let parent = opened.as_ref().unwrap_or(&*self.dir);
            opened = Some(match parent.open_dir_nofollow(part) {
                Err(error) if error.kind() == ErrorKind::NotFound && missing == Missing::Create => {
                    match parent.create_dir(part) {
                        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
                        _ => parent.open_dir_nofollow(part),
                    }
                }
                other => other,
            }?);
        }
        change(opened.as_ref().unwrap_or(&self.dir), name)
    }
}

/// What to do about a folder on the way that does not exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Missing {
    Create,
    Fail,
}
