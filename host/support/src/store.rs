//! State that nocturn keeps: versioned JSON, replaced atomically, and changed under a lock that holds across processes.
//!
//! A file that cannot be understood is reported and left as it is, because it may be all that the user has.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::marker::PhantomData;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::document::decode;

/// Why a stored file could not be used.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The operating system refused.
    #[error("cannot {verb} {}: {cause}", .path.display())]
    Io {
        /// What was being done.
        verb: &'static str,
        /// The file.
        path: PathBuf,
        /// The refusal.
        cause: io::Error,
    },
    /// The content makes no sense.
    #[error("{} is damaged ({}); it was left as it is, so repair it or move it away", .0.display(), .1)]
    Damaged(PathBuf, String),
    /// A line of a log, which is named, has no end.
    #[error("{} of {} was cut short by a crash or a full disk, and is left out", .1, .0.display())]
    CutShort(PathBuf, String),
    /// A later release wrote it.
    #[error("{} has format version {}, which this nocturn does not know; upgrade nocturn", .0.display(), .1)]
    Newer(PathBuf, u32),
}

impl StoreError {
    /// For `map_err`, on an attempt to `verb` the file at `path`.
    pub fn io<'a>(verb: &'static str, path: &'a Path) -> impl Fn(io::Error) -> Self + Copy + 'a {
        move |cause| Self::Io {
            verb,
            path: path.to_owned(),
            cause,
        }
    }
}

/// The content of a stored file. It is a JSON object, and gains a `version` key on disk.
pub trait Format: Serialize + DeserializeOwned + Default {
    /// The version that this release writes, and the highest that it reads.
    const VERSION: u32;
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

/// One stored file. A missing file reads as `T::default()`.
#[derive(Debug)]
pub struct Store<T> {
    path: PathBuf,
    format: PhantomData<fn() -> T>,
}

impl<T: Format> Store<T> {
    /// The store at `path`, which is not touched yet.
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            format: PhantomData,
        }
    }

    /// The current content. It needs no lock, because writers replace the file whole.
    pub fn read(&self) -> Result<T, StoreError> {
        let Some(bytes) = read_if_present(&self.path)? else {
            return Ok(T::default());
        };
        self.parse(&decode(bytes).map_err(|error| StoreError::Damaged(self.path.clone(), error.to_string()))?)
    }

    /// The content that `text` is, for a caller that has read the file itself.
    pub fn parse(&self, text: &str) -> Result<T, StoreError> {
        let damaged = |error: serde_json::Error| StoreError::Damaged(self.path.clone(), error.to_string());
        let Header { version } = serde_json::from_str(text).map_err(damaged)?;
        if version > T::VERSION {
            return Err(StoreError::Newer(self.path.clone(), version));
        }
        serde_json::from_str(text).map_err(damaged)
    }

    /// Reads, changes and writes back, while no other process does.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R, StoreError> {
        let (staged, result) = self.stage(change)?;
        staged.publish().map(|()| result)
    }

    /// The same, but the file stays as it is until the new content is published.
    pub fn stage<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<(Staged, R), StoreError> {
        let lock = lock_beside(&self.path)?;
        let mut content = self.read()?;
        let result = change(&mut content);
        let staged = Self::encode(content).and_then(|json| Staged::new(&self.path, &[&json], Some(lock)));
        Ok((staged.map_err(StoreError::io("write", &self.path))?, result))
    }

    /// Replaces the content. The caller holds a lock that keeps other writers away.
    pub fn write(&self, content: T) -> Result<(), StoreError> {
        Self::encode(content)
            .and_then(|json| replace(&self.path, &json))
            .map_err(StoreError::io("write", &self.path))
    }

    fn encode(content: T) -> io::Result<Vec<u8>> {
        let json = serde_json::to_string_pretty(&Versioned {
            version: T::VERSION,
            content,
        })?;
        Ok((json + "\n").into_bytes())
    }
}

/// Enough about a file to notice that it has changed: its inode, length and change time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Stamp(u64, u64, i64, i64);

impl Stamp {
    /// The stamp that the file at `path` has now.
    pub fn of(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(|file| Self(file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
    }
}

/// Something built from a stored file, and built again only when the file has been replaced.
#[derive(Debug)]
pub struct Derived<V>(Mutex<Option<(Option<Stamp>, Arc<V>)>>);

impl<V> Default for Derived<V> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<V> Derived<V> {
    /// The value for what `store` holds now.
    pub fn get<T: Format>(&self, store: &Store<T>, build: impl FnOnce(T) -> V) -> Result<Arc<V>, StoreError> {
        let stamp = match Stamp::of(&store.path) {
            Ok(stamp) => Some(stamp),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(StoreError::io("read", &store.path)(error)),
        };
        let mut cached = crate::lock(&self.0);
        match &*cached {
            Some((seen, value)) if *seen == stamp => Ok(value.clone()),
            _ => Ok(cached.insert((stamp, Arc::new(build(store.read()?)))).1.clone()),
        }
    }
}

/// Takes the lock that guards `path`, until the returned file is dropped or the process ends.
pub fn lock_beside(path: &Path) -> Result<File, StoreError> {
    lock_file(path)
        .and_then(|file| file.lock().map(|()| file))
        .map_err(StoreError::io("lock", path))
}

/// Like [`lock_beside`], but gives `None` at once if the lock is taken.
pub fn try_lock_beside(path: &Path) -> Result<Option<File>, StoreError> {
    let taken = lock_file(path).and_then(|file| match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    });
    taken.map_err(StoreError::io("lock", path))
}

fn lock_file(path: &Path) -> io::Result<File> {
    private().write(true).open(hidden_sibling(path, "lock"))
}

/// A file's content, or `None` if there is no such file.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, StoreError> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(StoreError::io("read", path)),
    }
}

/// Adds to a file after its first `end` bytes, in place of whatever a crash left there, and syncs it.
pub fn append_at(path: &Path, end: u64, content: &[u8]) -> Result<(), StoreError> {
    let appended = private().append(true).open(path).and_then(|mut file| {
        file.set_len(end)?;
        file.write_all(content)?;
        file.sync_data()
    });
    appended.map_err(StoreError::io("write", path))
}

/// Replaces a file so that a crash leaves the old content or the new. The caller holds [`lock_beside`].
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    replace_with_parts(path, &[content])
}

/// The same, for content that is too large to be joined first.
pub fn replace_with_parts(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    rename(&Staged::new(path, parts, None)?.draft, path)
}

/// A file's next content, which is on the disk and needs only a rename. Dropping it changes nothing.
#[derive(Debug)]
#[must_use = "nothing changes until it is published"]
pub struct Staged {
    draft: PathBuf,
    path: PathBuf,
    _lock: Option<File>,
}

impl Staged {
    /// Writes `parts` beside `path`. `lock` is its [`lock_beside`], unless the caller keeps holding that.
    pub fn new(path: &Path, parts: &[&[u8]], lock: Option<File>) -> io::Result<Self> {
        // The lock makes a fixed name safe, and a fixed name means that crashes cannot pile up drafts.
        let staged = Self {
            draft: hidden_sibling(path, "new"),
            path: path.to_owned(),
            _lock: lock,
        };
        let mut file = private().write(true).truncate(true).open(&staged.draft)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        file.sync_all().map(|()| staged)
    }

    /// Replaces the file.
    pub fn publish(self) -> Result<(), StoreError> {
        rename(&self.draft, &self.path).map_err(StoreError::io("write", &self.path))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // There is nothing left to remove once it has been published.
        let _ = fs::remove_file(&self.draft);
    }
}

/// Renames a file within its folder, and syncs that.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    to.parent().map_or(Ok(()), |folder| File::open(folder)?.sync_all())
}

/// Writes a file whole, unless anything is at `path` already.
pub fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = private().write(true).create_new(true).open(path)?;
    file.write_all(content).inspect_err(|_| drop(fs::remove_file(path)))
}

/// Removes a file.
pub fn remove(path: &Path) -> Result<(), StoreError> {
    fs::remove_file(path).map_err(StoreError::io("remove", path))
}

/// Options that create a file which only its owner can read.
pub fn private() -> fs::OpenOptions {
    let mut options = File::options();
    options.create(true).mode(0o600);
    options
}

fn hidden_sibling(path: &Path, suffix: &str) -> PathBuf {
    path.with_file_name(format!(".{}.{suffix}", path.file_name().unwrap_or_default().display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, Serialize, Deserialize)]
    struct Counter {
        count: u32,
    }

    impl Format for Counter {
        const VERSION: u32 = 1;
    }

    fn counter() -> (tempfile::TempDir, Store<Counter>) {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path().join("counter.json"));
        (folder, store)
    }

    #[test]
    fn concurrent_updates_are_all_kept() {
        let (_folder, store) = counter();
        std::thread::scope(|scope| {
            for _ in 0..16 {
                scope.spawn(|| store.update(|counter| counter.count += 1).unwrap());
            }
        });
        assert_eq!(store.read().unwrap().count, 16);
    }

    #[test]
    fn a_damaged_or_newer_file_is_named_and_kept() {
        let (_folder, store) = counter();
        for (content, complaint) in [("{ half", "damaged"), ("", "damaged"), (r#"{"version": 2}"#, "upgrade")] {
            fs::write(&store.path, content).unwrap();
            let error = store.update(|counter| counter.count += 1).unwrap_err().to_string();
            assert!(error.contains("counter.json") && error.contains(complaint), "{error}");
            assert_eq!(fs::read_to_string(&store.path).unwrap(), content);
        }
    }

    #[test]
    fn a_derived_value_follows_the_file() {
        let (_folder, store) = counter();
        let derived = Derived::default();
        for expected in 0..3 {
            assert_eq!(*derived.get(&store, |counter| counter.count).unwrap(), expected);
            assert_eq!(*derived.get(&store, |_| panic!("built twice")).unwrap(), expected);
            store.update(|counter| counter.count += 1).unwrap();
        }
    }
}
