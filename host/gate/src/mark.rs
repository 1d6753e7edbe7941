//! The mark of having read a private file.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use nocturn_support::lock;

/// No question names more.
const MOST_KEPT: usize = 64;

/// The private files whose content something may hold: a run, a chat, a client or a kept instance. Its clones are the
/// same mark, and nothing takes a file off it.
#[derive(Clone, Debug, Default)]
pub struct Mark(Arc<Mutex<BTreeSet<String>>>);

impl Mark {
    /// Notes that these private files have been read.
    pub fn add(&self, files: impl IntoIterator<Item = String>) {
        let mut all = lock(&self.0);
        let room = MOST_KEPT.saturating_sub(all.len());
        all.extend(files.into_iter().take(room));
    }

    /// Gives each of the two what the other has, because data can pass between their holders.
    pub fn share_with(&self, other: &Self) {
        self.add(other.files());
        other.add(self.files());
    }

    /// Whether any private file has been read.
    pub fn is_set(&self) -> bool {
        !lock(&self.0).is_empty()
    }

    /// Some of their names, and at least one if there is any.
    pub fn files(&self) -> Vec<String> {
        lock(&self.0).iter().cloned().collect()
    }

    /// One of them, to say what a file was made of.
    pub fn first(&self) -> Option<String> {
        lock(&self.0).first().cloned()
    }
}
