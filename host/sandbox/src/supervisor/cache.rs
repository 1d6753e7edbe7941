//! Compiled code on disk: one folder for each module and owner, holding a wasmtime cache that only their workers use.
//!
//! All owners share the folder of an interpreter, which a worker has given up before it looks at anything of theirs.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use nocturn_support::digest::digest;
use nocturn_support::store::{lock_beside, replace};
use nocturn_support::units::Size;

use super::checksums::{Check, Checksums};
use crate::Guest;
use crate::protocol::CacheEntry;

pub(super) const MAX_SIZE: Size = Size::mib(1024);

/// The file whose presence says that an entry is filled, and whose time says when it was last used.
const LAST_USED_FILE: &str = "used";

#[derive(Debug)]
pub(super) struct Cache {
    folder: PathBuf,
    max_size: Size,
}

/// One module's folder.
pub(super) struct Entry(PathBuf);

impl Entry {
    pub(super) fn paths(&self) -> CacheEntry {
        CacheEntry {
            config: self.0.join("wasmtime.toml"),
            code: self.0.join("code"),
        }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.0
    }

    /// Marks it as filled and just used.
    pub(super) fn touch(&self) -> io::Result<()> {
        File::create(self.0.join(LAST_USED_FILE))?.set_modified(SystemTime::now())
    }

    pub(super) fn is_filled(&self) -> bool {
        self.0.join(LAST_USED_FILE).exists()
    }

    /// Reads all of its code, and says whether any was damaged. That code is removed.
    pub(super) fn repair(&self) -> bool {
        let damaged = self.checksums().check(Check::All).damaged;
        // What cannot be removed keeps the entry from being used, if its stamp has changed.
        let _ = self.remove(&damaged);
        !damaged.is_empty()
    }

    /// Makes what a worker needs of it, where that is missing or wrong.
    fn create(self) -> io::Result<Self> {
        let CacheEntry { config: file, code } = self.paths();
        let directory = toml::Value::from(code.to_str().ok_or(io::ErrorKind::InvalidFilename)?);
        // With both levels equal, wasmtime never spends a worker's time on compressing an entry again.
        let config = format!(
            "[cache]\ndirectory = {directory}\nbaseline-compression-level = 1\noptimized-compression-level = 1\n"
        );
        if fs::read_to_string(&file).ok().as_ref() != Some(&config) || !code.is_dir() {
            DirBuilder::new().recursive(true).mode(0o700).create(&code)?;
            let _lock = lock_beside(&file).map_err(io::Error::other)?;
            replace(&file, config.as_bytes())?;
        }
        Ok(self)
    }

    fn checksums(&self) -> Checksums {
        Checksums::new(&self.0, self.paths().code)
    }

    fn remove(&self, code: &[PathBuf]) -> io::Result<()> {
        for file in code {
            remove_if_present(file)?;
            remove_if_present(&self.0.join(LAST_USED_FILE))?;
        }
        Ok(())
    }
}

impl Cache {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            max_size: MAX_SIZE,
        }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The entry for a guest, made if there is none, and rid of any code that is not known to be sound.
    pub(super) fn entry_for(&self, guest: &Guest) -> io::Result<Entry> {
        let entry = self.find(guest).create()?;
        let unsound = entry.checksums().check(Check::Changed);
        entry.remove(&[unsound.damaged, unsound.unknown].concat())?;
        Ok(entry)
    }

    /// The entry for a guest, as it is.
    pub(super) fn find(&self, Guest { module, owner, .. }: &Guest) -> Entry {
        let owner = if module.is_interpreter() { "" } else { owner };
        self.named(&digest(&[module.digest.as_bytes(), owner.as_bytes()]))
    }

    /// Repairs every entry, and returns the folders of those that needed it.
    pub(super) fn repair(&self) -> Vec<PathBuf> {
        let folders = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let entries = folders.map(|folder| Entry(folder.path()));
        entries.filter(Entry::repair).map(|entry| entry.0).collect()
    }

    pub(super) fn named(&self, digest: &str) -> Entry {
        Entry(self.folder.join(format!("{}-{digest}", env!("CARGO_PKG_VERSION"))))
    }

    /// Marks an entry as filled and just used. A new one may push the least recently used out.
    pub(super) fn note_use(&self, entry: &Entry) {
        let is_new = !entry.is_filled();
        // A failure here costs a compile or some disk space, which is no reason to fail a call.
        let _ = entry.checksums().update();
        let _ = entry.touch();
        if is_new {
            let _ = self.trim();
        }
    }

    /// Removes the least recently used entries until the rest fit.
    pub(super) fn trim(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            let used = fs::metadata(path.join(LAST_USED_FILE))
                .or_else(|_| fs::metadata(&path))?
                .modified()?;
            entries.push((used, path));
        }
        entries.sort();
        let mut total = 0;
        for (_, path) in entries.iter().rev() {
            total += size_on_disk(path);
            if total > self.max_size.0 {
                fs::remove_dir_all(path)?;
            }
        }
        Ok(())
    }
}

fn remove_if_present(file: &Path) -> io::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

fn size_on_disk(folder: &Path) -> u64 {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len()))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn owners_share_only_the_entry_of_quickjs() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().to_owned());
        let is_shared = |module: crate::Module| {
            let guest = |owner: &str| Guest::new(String::new(), owner.to_owned(), module.clone(), Default::default());
            cache.entry_for(&guest("a")).unwrap().0 == cache.entry_for(&guest("b")).unwrap().0
        };
        assert!(is_shared(crate::Interpreter::QuickJs.into()) && !is_shared(crate::Module::new(*b"(module)")));
    }

    #[test]
    fn the_least_recently_used_entry_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache {
            folder: folder.path().to_owned(),
            max_size: Size(250_000),
        };
        for digest in ["a", "b", "a", "c"] {
            let entry = cache.named(digest).create().unwrap();
            fs::write(entry.0.join("code/blob"), [0; 100_000]).unwrap();
            cache.note_use(&entry);
        }
        assert_eq!(
            ["a", "b", "c"].map(|digest| cache.named(digest).create().unwrap().is_filled()),
            [true, false, true]
        );
    }
}
