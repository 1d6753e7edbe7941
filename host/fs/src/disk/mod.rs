//! A real folder, through cap-std.
//!
//! A path had no symlink in it when the gate ruled, and no change follows one. So a folder that has been swapped for a
//! link since then makes the change fail instead of land somewhere else.

mod stamp;

use std::io::{self, ErrorKind, Write as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions, Permissions, PermissionsExt};
use cap_tempfile::TempFile;
use nocturn_gate::{Checked, MoveTarget, Read, RelativePath, RootId, Write};
use nocturn_tool::ToolError;
pub(crate) use stamp::{Shape, Stamp, leads_nowhere};

use crate::file_system::{ensure_regular, page};
use crate::{Entries, FileSystem, Metadata, Pack, Transition};

/// Its own methods take no permit. They are for the overlay and for transitions, which have checked theirs.
#[derive(Clone, Debug)]
pub(crate) struct Disk {
    pub id: RootId,
    pub dir: Arc<Dir>,
    /// Where it really is, for absolute symlinks that point back into it.
    pub location: Arc<PathBuf>,
}

/// What to do about a folder on the way that does not exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Missing {
    Create,
    Fail,
}

impl Disk {
    pub(crate) fn open_ambient(folder: &Path, id: RootId) -> io::Result<Self> {
        let location = folder.canonicalize()?;
        let dir = Dir::open_ambient_dir(&location, cap_std::ambient_authority())?;
        Ok(Self {
            id,
            dir: Arc::new(dir),
            location: Arc::new(location),
        })
    }

    pub(crate) fn metadata_at(&self, path: &RelativePath) -> io::Result<Metadata> {
        self.dir.symlink_metadata(path.to_string()).map(|found| Metadata {
            kind: found.file_type(),
            length: found.len(),
        })
    }

    pub(crate) fn link_at(&self, path: &RelativePath) -> Option<PathBuf> {
        self.dir.read_link_contents(path.as_str()).ok()
    }

    pub(crate) fn page_at(&self, path: &RelativePath, offset: u64, length: Option<u64>) -> io::Result<Vec<u8>> {
        // Merely opening a FIFO or a device has effects. `nonblock` and the second look are for one that comes meanwhile.
        ensure_regular(self.dir.metadata(path.to_string())?.file_type())?;
        let file = self
            .dir
            .open_with(path.to_string(), OpenOptions::new().read(true).nonblock(true))?;
        let size = length_of_regular(&file)?;
        page(file, size, offset, length)
    }

    pub(crate) fn entries_at(&self, folder: &RelativePath) -> io::Result<Entries> {
        let entries = self.dir.read_dir(folder.to_string())?;
        let folder = folder.clone();
        Ok(Box::new(entries.map(move |entry| {
            let entry = entry?;
            let path = folder
                .join(&entry.file_name().to_string_lossy())
                .ok_or(ErrorKind::InvalidFilename)?;
            Ok((path, entry.file_type()?))
        })))
    }

    pub(crate) fn in_folder_of<T>(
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

impl FileSystem for Disk {
    fn metadata(&self, path: Checked<'_, Read>) -> io::Result<Metadata> {
        self.metadata_at(&path)
    }

    fn read_link(&self, path: Checked<'_, Read>) -> Option<PathBuf> {
        self.link_at(&path)
    }

    fn read(&self, path: Checked<'_, Read>, offset: u64, length: Option<u64>) -> io::Result<Vec<u8>> {
        self.page_at(&path, offset, length)
    }

    fn list(&self, folder: Checked<'_, Read>) -> io::Result<Entries> {
        self.entries_at(&folder)
    }

    fn replace(&self, path: Checked<'_, Write>, content: &[u8]) -> io::Result<()> {
        self.in_folder_of(&path, Missing::Create, |folder, name| {
            let mut draft = TempFile::new(folder)?;
            let old = folder.symlink_metadata(name).ok();
            if let Some(old) = &old {
                ensure_regular(old.file_type())?;
                // New content must not inherit set-user-ID, just as it does not when written in place.
                let mode = old.permissions().mode() & 0o777;
                draft.as_file().set_permissions(Permissions::from_mode(mode))?;
            }
            draft.write_all(content)?;
            if old.is_some() {
                // Otherwise a power cut could take the old content without leaving the new.
                draft.as_file().sync_data()?;
            }
            draft.replace(name)
        })
    }

    fn append(&self, path: Checked<'_, Write>, content: &[u8]) -> io::Result<()> {
        self.in_folder_of(&path, Missing::Create, |folder, name| {
            // Merely opening a FIFO or a device has effects.
            if let Ok(old) = folder.symlink_metadata(name) {
                ensure_regular(old.file_type())?;
            }
            let mut options = OpenOptions::new();
            options
                .append(true)
                .create(true)
                .follow(FollowSymlinks::No)
                .nonblock(true);
            let mut file = folder.open_with(name, &options)?;
            let length = length_of_regular(&file)?;
            file.write_all(content).inspect_err(|_| drop(file.set_len(length)))
        })
    }

    fn remove(&self, path: Checked<'_, Write>) -> io::Result<()> {
        self.in_folder_of(&path, Missing::Fail, |folder, name| {
            if folder.symlink_metadata(name)?.is_dir() {
                folder.remove_dir(name)
            } else {
                folder.remove_file(name)
            }
        })
    }

    fn rename(&self, target: Checked<'_, Write, MoveTarget>) -> io::Result<()> {
        self.in_folder_of(&target.from, Missing::Fail, |old_folder, old_name| {
            self.in_folder_of(&target.to, Missing::Create, |folder, name| {
                old_folder.rename(old_name, folder, name)
            })
        })
    }

    fn take_transition(&self, _: &mut Pack) -> Result<Transition, ToolError> {
        Ok(Transition::under(&self.id))
    }
}

fn length_of_regular(file: &cap_std::fs::File) -> io::Result<u64> {
    let found = file.metadata()?;
    ensure_regular(found.file_type()).map(|()| found.len())
}
