//! The files that a run is replacing. It sees each at its path at once, and others do when it has been closed.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use cap_std::fs::FileType;
use nocturn_gate::RelativePath;
use nocturn_support::lock;

use crate::file_system::{Draft, Entries, File, Publish};
use crate::kept_file::{KeptFiles, Redirected};

/// One run's unfinished replacements under one root.
#[derive(Debug, Default)]
pub(crate) struct Replacements {
    by_path: Mutex<HashMap<RelativePath, Arc<Replacement>>>,
    pub kept: KeptFiles,
}

struct Replacement {
    file: Arc<dyn File>,
    spare_name: Option<String>,
    is_flushed: bool,
    progress: Mutex<Progress>,
}

struct Progress {
    writers: usize,
    stage: Stage,
    redirected: Redirected,
}

enum Stage {
    /// It is being written, and this puts it in its place.
    Open(Publish),
    /// It has taken its place, or the run has removed it.
    Settled,
    /// It lacks something, for this reason, so the old file stays.
    Abandoned(String),
}

impl fmt::Debug for Replacement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.fmt(f)
    }
}

impl Replacement {
    /// Returns how to publish it, if it was still open.
    fn settle(&self) -> Option<Publish> {
        let stage = &mut lock(&self.progress).stage;
        match std::mem::replace(stage, Stage::Settled) {
            Stage::Open(publish) => Some(publish),
            ended => {
                *stage = ended;
                None
            }
        }
    }

    /// Says whether it was still open.
    fn publish(&self) -> io::Result<bool> {
        let published = self.settle().map(|publish| publish()).transpose();
        let published = published.inspect_err(|error| self.abandon(error))?;
        lock(&self.progress).redirected = Redirected::default();
        Ok(published.is_some())
    }

    fn abandon(&self, why: impl fmt::Display) {
        let mut progress = lock(&self.progress);
        progress.stage = Stage::Abandoned(why.to_string());
        std::mem::take(&mut progress.redirected).revert();
    }
}

impl Replacements {
    /// The new file at `path`. It fails if one is where `path` needs a folder.
    pub(crate) fn file_at(&self, path: &RelativePath) -> io::Result<Option<Arc<dyn File>>> {
        let all = lock(&self.by_path);
        if path.folders().any(|folder| all.contains_key(folder)) {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(all.get(path).map(|it| it.file.clone()))
    }

    /// Whether one is below `folder`.
    pub(crate) fn has_inside(&self, folder: &RelativePath) -> bool {
        let is_inside = |path: &RelativePath| path.folders().any(|above| above == folder.as_str());
        lock(&self.by_path).keys().any(is_inside)
    }

    /// The entries that others see in `folder`, as the run sees them.
    pub(crate) fn among(&self, folder: &RelativePath, entries: Entries) -> Entries {
        let mut own = Vec::new();
        let mut hidden = HashSet::new();
        for (path, replacement) in lock(&self.by_path).iter() {
            if path.folders().next().unwrap_or_default() == folder.as_str() {
                own.push(Ok((path.clone(), FileType::file())));
                hidden.insert(path.clone());
                hidden.extend(replacement.spare_name.iter().filter_map(|name| folder.join(name)));
            }
        }
        if own.is_empty() {
            return entries;
        }
        let others = entries.filter(move |entry| !entry.as_ref().is_ok_and(|(path, _)| hidden.contains(path)));
        Box::new(others.chain(own))
    }

    /// Starts replacing `path` with `draft`.
    pub(crate) fn begin(self: &Arc<Self>, path: &RelativePath, draft: Draft) -> io::Result<Writer> {
        let redirected = draft
            .replaces
            .map(|old| self.kept.redirect(path, old, &draft.file))
            .transpose()?;
        let replacement = Arc::new(Replacement {
            file: draft.file,
            spare_name: draft.spare_name,
            is_flushed: draft.replaces.is_some(),
            progress: Mutex::new(Progress {
                writers: 0,
                stage: Stage::Open(draft.publish),
                redirected: redirected.unwrap_or_default(),
            }),
        });
        lock(&self.by_path).insert(path.clone(), replacement.clone());
        Ok(Writer::new(self, path, replacement))
    }

    /// One more writer of the replacement at `path`, if there is one.
    pub(crate) fn join(self: &Arc<Self>, path: &RelativePath) -> Option<Writer> {
        let replacement = lock(&self.by_path).get(path)?.clone();
        Some(Writer::new(self, path, replacement))
    }

    /// Gives up the replacement at `path`, whose name the run has removed. Its writers go on, to no effect.
    pub(crate) fn forget(&self, path: &RelativePath) {
        if let Some(replacement) = lock(&self.by_path).remove(path) {
            replacement.settle();
        }
    }

    /// Puts those at and below `top` in their places now, so that they can be moved. Later writes to them are direct.
    pub(crate) fn publish_under(&self, top: &RelativePath) -> io::Result<()> {
        let mut paths: Vec<_> = lock(&self.by_path).keys().cloned().collect();
        paths.retain(|path| path.moved(top, top).is_some());
        for path in paths {
            let Some(replacement) = lock(&self.by_path).remove(&path) else {
                continue;
            };
            replacement.publish()?;
        }
        Ok(())
    }

    fn remove(&self, path: &RelativePath, replacement: &Arc<Replacement>) {
        let mut all = lock(&self.by_path);
        if all.get(path).is_some_and(|listed| Arc::ptr_eq(listed, replacement)) {
            all.remove(path);
        }
    }
}

/// One open file's part in a replacement. Dropping it unfinished abandons the replacement.
#[derive(Debug)]
pub(crate) struct Writer {
    all: Arc<Replacements>,
    path: RelativePath,
    replacement: Arc<Replacement>,
    is_finished: bool,
}

impl Writer {
    fn new(all: &Arc<Replacements>, path: &RelativePath, replacement: Arc<Replacement>) -> Self {
        lock(&replacement.progress).writers += 1;
        Self {
            all: all.clone(),
            path: path.clone(),
            replacement,
            is_finished: false,
        }
    }

    pub(crate) fn file(&self) -> Arc<dyn File> {
        self.replacement.file.clone()
    }

    /// Whether finishing may wait for the disk.
    pub(crate) fn is_flushed(&self) -> bool {
        self.replacement.is_flushed
    }

    /// Leaves the old file in place, whatever the writers do from now on.
    pub(crate) fn abandon(&self, why: impl fmt::Display) {
        if self.replacement.settle().is_some() {
            self.replacement.abandon(why);
        }
        self.all.remove(&self.path, &self.replacement);
    }

    /// Fails if nothing that is written can take effect any more.
    pub(crate) fn ensure_wanted(&self) -> io::Result<()> {
        match &lock(&self.replacement.progress).stage {
            Stage::Abandoned(why) => Err(io::Error::other(format!(
                "an earlier write to it failed, so it is left as it was: {why}"
            ))),
            Stage::Open(_) | Stage::Settled => Ok(()),
        }
    }

    /// The last writer to finish puts the file in its place, and says so.
    pub(crate) fn finish(mut self) -> io::Result<bool> {
        self.is_finished = true;
        self.ensure_wanted()?;
        let mut progress = lock(&self.replacement.progress);
        progress.writers -= 1;
        if progress.writers > 0 {
            return Ok(false);
        }
        drop(progress);
        let published = self.replacement.publish();
        self.all.remove(&self.path, &self.replacement);
        published
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if !self.is_finished {
            self.abandon("one of its writers did not close it");
        }
    }
}
