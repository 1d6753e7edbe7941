//! The files that have become private, because a marked run wrote them or because they are a private file's copy or new
//! name. A workspace keeps them for all of its processes, by where they really are. A preview has a layer of its own
//! over those, and so has `/tmp` over nothing.

mod file;
mod records;
mod sources;
#[cfg(test)]
mod tests;
mod tracking;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use file::RecordFile;
use nocturn_support::lock;
use nocturn_support::store::lock_beside;
pub(crate) use records::Record;
use records::Records;
pub(crate) use tracking::Tracking;

use crate::{Metadata, Time};

/// The files that have become private.
#[derive(Debug, Default)]
pub struct PrivateFiles {
    state: Mutex<State>,
    below: Option<Arc<Self>>,
}

#[derive(Debug, Default)]
struct State {
    records: Records,
    /// `None` if they are only in memory.
    file: Option<RecordFile>,
}

impl PrivateFiles {
    /// Those of the workspace in this folder, which are not read yet.
    pub fn of_workspace(folder: &Path) -> Arc<Self> {
        let state = State {
            records: Records::default(),
            file: Some(RecordFile::in_workspace(folder)),
        };
        Arc::new(Self {
            state: state.into(),
            below: None,
        })
    }

    /// The same files, with changes kept in memory.
    pub(crate) fn layered(self: &Arc<Self>) -> Arc<Self> {
        Arc::new(Self {
            state: Mutex::default(),
            below: Some(self.clone()),
        })
    }

    /// What lies under a layer.
    pub(crate) fn stored(&self) -> &Self {
        self.below.as_deref().unwrap_or(self)
    }

    /// Each path that is private, with a private file that it was made of, in order.
    pub fn list(&self) -> io::Result<Vec<(PathBuf, String)>> {
        let mut all =
            self.with(|records| Vec::from_iter(records.paths().map(|(path, from)| (path.clone(), from.clone()))))?;
        all.sort();
        Ok(all)
    }

    /// The private file that the file at `location` was made of, if it was.
    pub fn origin_at(&self, location: &Path) -> io::Result<Option<String>> {
        self.origin(location, on_disk(location).as_ref(), Time::now())
    }

    /// Has `write` replace the file at `location`, with content that is made of the private file `from` or of none.
    pub fn replace(
        &self,
        location: &Path,
        from: Option<String>,
        write: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        let ends = from.is_none().then(|| location.to_owned());
        let starts = from.map(|from| Record::start(location.to_owned(), from));
        self.around(starts.into_iter().collect(), ends.into_iter().collect(), || {
            write().map(|()| true)
        })
    }

    /// Ends the files at and below `top`, under all their names, and says how many there were.
    pub fn forget(&self, top: &Path) -> io::Result<usize> {
        let _lock = self.lock()?;
        let mut paths: Vec<_> = self
            .list()?
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| path.starts_with(top))
            .collect();
        if paths.is_empty() && self.origin_at(top)?.is_some() {
            paths.push(top.to_owned());
        }
        let ends = self.with(|records| {
            let of_path = |path: &PathBuf| {
                let present = on_disk(path).map(|file| Record::end(path.clone()).of(&file, false));
                [records.forgetting(path)].into_iter().chain(present)
            };
            paths.iter().flat_map(of_path).collect()
        })?;
        self.add(ends).map(|()| paths.len())
    }

    /// Whether no file has ever been. This is all that most reads and writes need to know.
    pub(crate) fn is_empty(&self) -> io::Result<bool> {
        Ok(self.with(Records::is_empty)? && self.below.as_ref().map_or(Ok(true), |below| below.is_empty())?)
    }

    /// The private file that the path `location`, or else `file`, has been made of at any time from `since`.
    pub(crate) fn origin(&self, location: &Path, file: Option<&Metadata>, since: Time) -> io::Result<Option<String>> {
        let mut of_path = None;
        for layer in std::iter::successors(Some(self), |layer| layer.below.as_deref()) {
            let (known, of_content) = layer.with(|all| {
                (
                    all.of_path(location, since),
                    file.and_then(|file| all.of_content(file, since)),
                )
            })?;
            if of_content.is_some() {
                return Ok(of_content);
            }
            of_path = of_path.or(known);
        }
        Ok(of_path.flatten())
    }

    /// The same for the content of `file` alone.
    fn origin_of_content(&self, file: &Metadata, since: Time) -> io::Result<Option<String>> {
        self.with(|records| records.of_content(file, since))
    }

    /// Stores `starts`, makes a `change`, and then ends the paths in `ends` if the change says that it was made.
    ///
    /// No other process changes a private file in between, so none of its marks can be ended in this one's place.
    pub(crate) fn around(
        &self,
        mut starts: Vec<Record>,
        mut ends: Vec<PathBuf>,
        change: impl FnOnce() -> io::Result<bool>,
    ) -> io::Result<()> {
        let now = Time::now();
        ends.retain(|path| !matches!(self.origin(path, None, now), Ok(None)));
        if starts.is_empty() && ends.is_empty() {
            return change().map(drop);
        }
        let _lock = self.lock()?;
        self.with(|records| starts.retain(|start| !records.has(start, now)))?;
        self.add(starts)?;
        if change()? {
            self.add(ends.into_iter().map(Record::end).collect())?;
        }
        Ok(())
    }

    /// Stores `start`, of a file that has been open `since` then, unless that has been done.
    fn ensure(&self, start: Record, since: Time) -> io::Result<()> {
        if self.with(|records| records.has(&start, since))? {
            return Ok(());
        }
        self.around(vec![start], Vec::new(), || Ok(false))
    }

    fn lock(&self) -> io::Result<Option<std::fs::File>> {
        let path = lock(&self.state).file.as_ref().map(|file| file.path().to_owned());
        path.as_deref().map(lock_beside).transpose().map_err(io::Error::other)
    }

    /// The caller holds the lock.
    fn add(&self, new: Vec<Record>) -> io::Result<()> {
        let State { records, file } = &mut *lock(&self.state);
        match file {
            Some(file) if !new.is_empty() => {
                let stored = file.refresh(records).and_then(|()| file.append(&new, records));
                stored.map_err(io::Error::other)
            }
            _ => {
                new.into_iter().for_each(|record| records.add(record));
                Ok(())
            }
        }
    }

    fn with<T>(&self, look: impl FnOnce(&Records) -> T) -> io::Result<T> {
        let State { records, file } = &mut *lock(&self.state);
        file.iter_mut()
            .try_for_each(|file| file.refresh(records))
            .map_err(io::Error::other)?;
        Ok(look(records))
    }
}

fn on_disk(location: &Path) -> Option<Metadata> {
    let folder = cap_std::fs::Dir::open_ambient_dir(location.parent()?, cap_std::ambient_authority()).ok()?;
    folder.symlink_metadata(location.file_name()?).ok().map(Metadata::from)
}
