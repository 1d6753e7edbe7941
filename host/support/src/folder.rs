//! Folders that nocturn installs: built aside, then put in place or taken away by one rename.
//!
//! The caller holds [`lock_beside`](crate::store::lock_beside) on the parent, which makes the fixed names here safe.
//! Those names start with a dot, so nothing takes what a crash leaves behind for something installed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};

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

    /// Puts it in place. A crash leaves the old folder or the new one there, and never neither.
    pub fn commit(self) -> io::Result<()> {
        File::open(&self.path)?.sync_all()?;
        if self.destination.symlink_metadata().is_ok() {
            renameat_with(CWD, &self.path, CWD, &self.destination, RenameFlags::EXCHANGE)?;
        } else {
            fs::rename(&self.path, &self.destination)?;
        }
        self.destination
            .parent()
            .map_or(Ok(()), |parent| File::open(parent)?.sync_all())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // The next draft clears whatever this leaves.
        let _ = cleared(self.path.clone());
    }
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
    match if path.is_file() {
        fs::remove_file(&path)
    } else {
        fs::remove_dir_all(&path)
    } {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(path),
    }
}
