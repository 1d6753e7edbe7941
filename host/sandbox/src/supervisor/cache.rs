//! Compiled code on disk: one folder for each module and owner, holding a wasmtime cache that only their workers use.
//!
//! All owners share the folder of QuickJS, which a worker has given up before it looks at anything of theirs.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use nocturn_support::digest::digest;
use nocturn_support::store::{lock_beside, replace};
use nocturn_support::units::Size;

use crate::Guest;
use crate::protocol::CacheEntry;

const MAX_SIZE: Size = Size::mib(1024);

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

    pub(super) fn is_filled(&self) -> bool {
        self.0.join(LAST_USED_FILE).exists()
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

    /// The entry for a guest, made if there is none.
    pub(super) fn entry_for(&self, Guest { module, owner, .. }: &Guest) -> io::Result<Entry> {
        let owner = if module.is_quickjs() { "" } else { owner };
        self.entry(&digest(&[module.digest.as_bytes(), owner.as_bytes()]))
    }

    fn entry(&self, digest: &str) -> io::Result<Entry> {
        let entry = Entry(self.folder.join(format!("{}-{digest}", env!("CARGO_PKG_VERSION"))));
        let CacheEntry { config: file, code } = entry.paths();
        let directory = toml::Value::from(code.to_str().ok_or(io::ErrorKind::InvalidFilename)?);
        // With both levels equal, wasmtime never spends a worker's time on compressing an entry again.
        let config = format!(
            "[cache]\ndirectory = {directory}\nbaseline-compression-level = 1\noptimized-compression-level = 1\n"
        );
        if fs::read_to_string(&file).ok().as_ref() != Some(&config) {
            DirBuilder::new().recursive(true).mode(0o700).create(&code)?;
            let _lock = lock_beside(&file).map_err(io::Error::other)?;
            replace(&file, config.as_bytes())?;
        }
        Ok(entry)
    }

    /// Marks an entry as filled and just used. A new one may push the least recently used out.
    pub(super) fn note_use(&self, entry: &Entry) {
        let is_new = !entry.is_filled();
        // A failure here costs a compile or some disk space, which is no reason to fail a call.
        let _ = File::create(entry.0.join(LAST_USED_FILE)).and_then(|file| file.set_modified(SystemTime::now()));
        if is_new {
            let _ = self.trim();
        }
    }

    fn trim(&self) -> io::Result<()> {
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
        assert!(is_shared(crate::Module::quickjs()) && !is_shared(crate::Module::new(*b"(module)")));
    }

    #[test]
    fn the_least_recently_used_entry_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache {
            folder: folder.path().to_owned(),
            max_size: Size(250_000),
        };
        for digest in ["a", "b", "a", "c"] {
            let entry = cache.entry(digest).unwrap();
            fs::write(entry.0.join("code/blob"), [0; 100_000]).unwrap();
            cache.note_use(&entry);
        }
        assert_eq!(
            ["a", "b", "c"].map(|digest| cache.entry(digest).unwrap().is_filled()),
            [true, false, true]
        );
    }
}
