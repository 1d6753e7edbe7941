//! What is known of the files that have become private.
//!
//! A path is private until a record ends it, which lasts through an editor's save. A file's content is private under any
//! name, which lasts through a rename and holds for a file that is already open.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Metadata, Time};

/// How long a record is kept after it has ended, for whoever still has that file open.
const GRACE_SECONDS: i64 = 24 * 60 * 60;

/// A path becoming private, or ceasing to be.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    pub(super) path: PathBuf,
    time: Time,
    /// A private file that it was made of. Without one, the record ends the path, and its `content` too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    content: Option<Content>,
}

/// One file, whatever its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    inode: u64,
    /// What tells it from a later file with the same inode.
    created: Time,
    /// Whether it has a name besides the record's path, and so outlasts that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_elsewhere: bool,
}

impl Content {
    fn is(self, other: Self) -> bool {
        (self.inode, self.created) == (other.inode, other.created)
    }
}

impl Record {
    /// `path` is about to get something of the private file `from`.
    pub(crate) fn start(path: PathBuf, from: String) -> Self {
        Self {
            from: Some(from),
            ..Self::end(path)
        }
    }

    /// `path` no longer has anything private.
    pub(super) fn end(path: PathBuf) -> Self {
        Self {
            path,
            time: Time::now(),
            from: None,
            content: None,
        }
    }

    /// The same, of `file` under any name. It `has_moved` if the record's path may no longer lead to it.
    pub(crate) fn of(self, file: &Metadata, has_moved: bool) -> Self {
        let content = Some(Content {
            inode: file.inode,
            created: file.created,
            is_elsewhere: has_moved || file.links > 1,
        });
        Self { content, ..self }
    }

    /// Whether it is of the file that has been open `since` then, and not of an earlier one whose inode that was given.
    fn is_of(&self, inode: u64, created: Time, since: Time) -> bool {
        // Not every disk says when a file was made, but an open file's inode goes to no other.
        self.content
            .is_some_and(|it| it.inode == inode && (it.created == created || self.time >= since))
    }
}

/// The latest record of each path, and of each file.
#[derive(Debug, Default)]
pub(super) struct Records {
    by_path: HashMap<PathBuf, Record>,
    by_inode: HashMap<u64, Record>,
}

impl Records {
    pub(super) fn add(&mut self, record: Record) {
        match (record.content, &record.from) {
            (Some(content), Some(_)) => drop(self.by_inode.insert(content.inode, record.clone())),
            // The inode may have gone to another file since, and not every disk says when a file was made.
            (Some(content), None) => {
                let is_meant =
                    |known: &Record| known.content.is_some_and(|it| it.is(content)) || known.path == record.path;
                if self.by_inode.get(&content.inode).is_some_and(is_meant) {
                    self.by_inode.remove(&content.inode);
                }
            }
            (None, _) => {}
        }
        self.by_path.insert(record.path.clone(), record);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_path.is_empty()
    }

    /// Whether `record` would add nothing. If it is of a file, that has been open `since` then.
    pub(super) fn has(&self, record: &Record, since: Time) -> bool {
        let known = self.by_path.get(&record.path).filter(|known| known.from.is_some());
        known.is_some_and(|known| record.content.is_none_or(|it| known.is_of(it.inode, it.created, since)))
    }

    /// What is known of `path` at any time from `since`: nothing, that it is not private, or what it was made of.
    pub(super) fn of_path(&self, path: &Path, since: Time) -> Option<Option<String>> {
        let record = self.by_path.get(path)?;
        let ended_since = || (record.time >= since).then(|| path.display().to_string());
        Some(record.from.clone().or_else(ended_since))
    }

    /// What `file`, which has been open `since` then, was made of.
    pub(super) fn of_content(&self, file: &Metadata, since: Time) -> Option<String> {
        let record = self.by_inode.get(&file.inode)?;
        record
            .from
            .clone()
            .filter(|_| record.is_of(file.inode, file.created, since))
    }

    /// The paths that are private, with what each was made of.
    pub(super) fn paths(&self) -> impl Iterator<Item = (&PathBuf, &String)> {
        self.by_path
            .iter()
            .filter_map(|(path, record)| Some((path, record.from.as_ref()?)))
    }

    /// The record that ends `path`, and the file that it was last known to have.
    pub(super) fn forgetting(&self, path: &Path) -> Record {
        Record {
            content: self.by_path.get(path).and_then(|record| record.content),
            ..Record::end(path.to_owned())
        }
    }

    /// The records that still matter, in an order that gives the same knowledge.
    pub(super) fn worth_keeping(&self) -> Vec<Record> {
        let now = Time::now().0;
        let is_recent = |record: &Record| now.saturating_sub(record.time.0) < GRACE_SECONDS;
        let outlasts_path = |record: &&Record| {
            let latest = self.by_path.get(&record.path);
            let is_latest = latest.is_some_and(|latest| latest.time == record.time);
            !is_latest && (record.content.is_some_and(|it| it.is_elsewhere) || latest.is_some_and(is_recent))
        };
        let elsewhere: Vec<_> = self.by_inode.values().filter(outlasts_path).collect();
        let superseded: HashSet<_> = elsewhere.iter().map(|record| &record.path).collect();
        let paths = self.by_path.values();
        let paths = paths.filter(|it| it.from.is_some() || is_recent(it) || superseded.contains(&it.path));
        let kept = elsewhere.iter().copied().cloned();
        kept.chain(paths.map(|record| self.without_stale_content(record)))
            .collect()
    }

    /// Read again in another order, what a record says of an inode could displace what is known of a later file with it.
    fn without_stale_content(&self, record: &Record) -> Record {
        let latest = |content: &Content| self.by_inode.get(&content.inode)?.content;
        let is_current = |content: &Content| record.from.is_some() && latest(content).is_some_and(|it| it.is(*content));
        Record {
            content: record.content.filter(is_current),
            ..record.clone()
        }
    }
}
