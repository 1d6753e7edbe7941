//! Tells whether the compiled code in a cache entry is still what a worker wrote.
//!
//! Wasmtime runs whatever it finds there. So the host keeps each file's digest beside the folder that a worker can
//! write to. Hashing megabytes would slow every start, so a start hashes only a file whose [`Stamp`] has changed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use nocturn_support::store::{Stamp, lock_beside, replace};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::cache::MAX_SIZE;
use crate::protocol::INTERPRETER_FILE;

/// Which files are read to see whether they are sound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Check {
    /// Those that the file system says have changed.
    Changed,
    /// All of them, which also finds what a failing disk has done.
    All,
}

/// The checksums of one entry.
pub(super) struct Checksums {
    file: PathBuf,
    code: PathBuf,
}

/// By each file's path within the folder of code.
type Records = BTreeMap<PathBuf, Record>;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Record {
    stamp: Stamp,
    digest: String,
}

/// The files of an entry that must not be loaded.
#[derive(Default)]
pub(super) struct Unsound {
    /// They differ from their checksums.
    pub damaged: Vec<PathBuf>,
    /// They have none, as when a host was killed just after a compile.
    pub unknown: Vec<PathBuf>,
}

impl Checksums {
    pub(super) fn new(entry: &Path, code: PathBuf) -> Self {
        Self {
            file: entry.join("checksums.json"),
            code,
        }
    }

    pub(super) fn check(&self, check: Check) -> Unsound {
        let records = self.read();
        let mut unsound = Unsound::default();
        for (name, stamp) in self.code_files() {
            let path = self.code.join(&name);
            match records.as_ref().map(|records| records.get(&name)) {
                Some(Some(record)) if check == Check::Changed && record.stamp == stamp => {}
                Some(Some(record)) if digest_of(&path).is_ok_and(|digest| digest == record.digest) => {}
                Some(None) => unsound.unknown.push(path),
                // Another host may have just removed it.
                _ if !path.exists() => {}
                _ => unsound.damaged.push(path),
            }
        }
        unsound
    }

    /// Records the files that a worker has just written.
    pub(super) fn update(&self) -> io::Result<()> {
        let is_current = |records: Records| {
            let stamps = records.into_iter().map(|(name, record)| (name, record.stamp));
            stamps.eq(self.code_files())
        };
        if self.read().is_some_and(is_current) {
            return Ok(());
        }
        let _lock = lock_beside(&self.file).map_err(io::Error::other)?;
        let mut old = self.read().unwrap_or_default();
        let mut new = Records::new();
        for (name, stamp) in self.code_files() {
            let digest = match old.remove(&name) {
                Some(record) if record.stamp == stamp => record.digest,
                _ => digest_of(&self.code.join(&name))?,
            };
            new.insert(name, Record { stamp, digest });
        }
        replace(&self.file, &serde_json::to_vec(&new)?)
    }

    /// `None` if the checksums are damaged themselves.
    fn read(&self) -> Option<Records> {
        match fs::read(&self.file) {
            Ok(json) => serde_json::from_slice(&json).ok(),
            Err(error) => (error.kind() == io::ErrorKind::NotFound).then(Records::new),
        }
    }

    fn code_files(&self) -> BTreeMap<PathBuf, Stamp> {
        // Wasmtime names code by a bare hash. Its statistics, its locks and all drafts have a dot in their names.
        let is_code = |name: &str| name == INTERPRETER_FILE || !name.contains('.');
        walkdir::WalkDir::new(&self.code)
            .into_iter()
            .flatten()
            .filter(|file| !file.file_type().is_dir() && file.file_name().to_str().is_some_and(is_code))
            .filter_map(|file| {
                let name = file.path().strip_prefix(&self.code).ok()?;
                Some((name.to_owned(), Stamp::of(file.path()).ok()?))
            })
            .collect()
    }
}

fn digest_of(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?.take(MAX_SIZE.0), &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_that_leaves_the_stamp_alone_is_found_only_by_reading_all() {
        let entry = tempfile::tempdir().unwrap();
        let checksums = Checksums::new(entry.path(), entry.path().to_owned());
        let code = entry.path().join(INTERPRETER_FILE);
        fs::write(&code, "sound").unwrap();
        assert_eq!(checksums.check(Check::Changed).unknown, [code.as_path()]);
        checksums.update().unwrap();
        assert!(checksums.check(Check::All).damaged.is_empty());

        fs::write(&code, "wrong").unwrap();
        let mut records = checksums.read().unwrap();
        records.get_mut(Path::new(INTERPRETER_FILE)).unwrap().stamp = Stamp::of(&code).unwrap();
        fs::write(&checksums.file, serde_json::to_vec(&records).unwrap()).unwrap();
        assert!(checksums.check(Check::Changed).damaged.is_empty());
        assert_eq!(checksums.check(Check::All).damaged, [code]);
    }
}
