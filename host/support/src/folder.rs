//! Folders that nocturn installs: built aside, then put in place or taken away by one rename.
//!
//! The caller holds [`lock_beside`](crate::store::lock_beside) on the parent, which makes the fixed names here safe.
//! Those names start with a dot, so nothing takes what a crash leaves behind for something installed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

use crate::store;

/// Where a folder waits while its successor takes its place.
const REPLACED: &str = ".replaced";

/// A folder that is not in its place yet. Dropping it removes it.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    destination: PathBuf,
}

impl Draft {
    /// An empty draft of the folder at `destination`.
    pub fn new(destination: &Path) -> io::Result<Self> {
        let path = cleared(destination.with_file_name(".new"))?;
        fs::create_dir_all(&path)?;
        Ok(Self {
            path,
            destination: destination.to_owned(),
        })
    }

    /// The draft of a single file at `destination`, which the caller writes at [`Self::path`].
    pub fn of_file(destination: &Path) -> io::Result<Self> {
        Ok(Self {
            path: cleared(destination.with_file_name(".new-file"))?,
            destination: destination.to_owned(),
        })
    }

    /// Where it is for now.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a file, and the folders above it.
    pub fn write(&self, name: impl AsRef<Path>, content: &[u8]) -> io::Result<()> {
        let path = self.path.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::create_new(path)?;
        file.write_all(content)?;
        file.sync_all()
    }

    /// Puts it in place. A crash leaves the old folder or the new one there, once [`recover`] has run.
    pub fn commit(self) -> io::Result<()> {
        File::open(&self.path)?.sync_all()?;
        if self.destination.symlink_metadata().is_ok() {
            match renameat_with(CWD, &self.path, CWD, &self.destination, RenameFlags::EXCHANGE) {
                Ok(()) => {
                    return self
                        .destination
                        .parent()
                        .map_or(Ok(()), |parent| File::open(parent)?.sync_all());
                }
                // NFS and 9p cannot exchange, so there the folder is missing for a moment.
                Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {
                    fs::rename(&self.destination, cleared(self.destination.with_file_name(REPLACED))?)?;
                }
                Err(error) => return Err(error.into()),
            }
        }
        let renamed = store::rename(&self.path, &self.destination);
        renamed.and(recover(&self.destination))
    }

    /// Leaves it on the disk for [`put`], and returns its own name and its destination's.
    pub fn keep(mut self) -> (PathBuf, PathBuf) {
        let name = |path: &Path| path.file_name().unwrap_or_default().into();
        (name(&std::mem::take(&mut self.path)), name(&self.destination))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // The next draft clears whatever this leaves.
        let _ = cleared(self.path.clone());
    }
}

/// Brings back the folder that a [`Draft::commit`] had set aside when it was cut short, or clears it away.
pub fn recover(destination: &Path) -> io::Result<()> {
    let replaced = destination.with_file_name(REPLACED);
    if destination.symlink_metadata().is_err() && replaced.symlink_metadata().is_ok() {
        return store::rename(&replaced, destination);
    }
    cleared(replaced).map(drop)
}

/// Puts a draft that was kept in the place of what is at `destination`, unless that has been done. It is not atomic.
pub fn put(draft: &Path, destination: &Path) -> io::Result<()> {
    if !draft.exists() {
        return Ok(());
    }
    if draft.is_dir() && destination.symlink_metadata().is_ok() {
        remove(destination)?;
    }
    store::rename(draft, destination)
}

/// Makes a folder for stored files, if it is missing.
pub fn create(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

/// What is in `parent`, in no order. One that cannot be read has nothing.
pub fn entries(parent: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(parent)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// The names of the folders that are installed in `parent`, sorted.
pub fn names(parent: &Path) -> Vec<String> {
    let entries = fs::read_dir(parent)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

/// The entry of `parent` that has this name, or else has it in other letter case.
pub fn file_named(parent: &Path, name: &str) -> Option<PathBuf> {
    let names = fs::read_dir(parent).ok()?.flatten().map(|entry| entry.file_name());
    let found = names
        .filter(|other| other.eq_ignore_ascii_case(name))
        .min_by_key(|other| (other != name, other.clone()));
    Some(parent.join(found?))
}

/// Removes a folder so that a crash leaves it whole or gone.
pub fn remove(folder: &Path) -> io::Result<()> {
    let aside = cleared(folder.with_file_name(".old"))?;
    fs::rename(folder, &aside)?;
    cleared(aside).map(drop)
}

fn cleared(path: PathBuf) -> io::Result<PathBuf> {
    let removed = if path.is_file() {
        fs::remove_file(&path)
    } else {
        fs::remove_dir_all(&path)
    };
    match removed {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(path),
    }
}
