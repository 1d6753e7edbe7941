//! The flags that would have permitted all that a run was refused, so that one more try is enough.

use nocturn_support::text::shell_word;

use crate::pattern::Cover;
use crate::{Action, Kind, Pattern};

/// How many hosts, and targets of other kinds without paths, are named.
const MOST_OTHERS: usize = 8;

/// What a flag could have permitted in one run.
#[derive(Debug, Default)]
pub(super) struct Hints {
    paths: Vec<(Kind, Cover)>,
    others: Vec<Pattern>,
}

impl Hints {
    pub(super) fn add(&mut self, action: &Action) {
        let Some(path) = action.path() else {
            let pattern = Pattern::exact(action);
            self.others.retain(|other| *other != pattern);
            self.others.push(pattern);
            self.others.drain(..self.others.len().saturating_sub(MOST_OTHERS));
            return;
        };
        if self.paths.iter().all(|(kind, _)| *kind != action.kind()) {
            self.paths.push((action.kind(), Cover::default()));
        }
        // Whoever makes a folder goes on to write in it.
        let is_folder = action.folder().is_some() && action.kind() == Kind::File;
        let covers = self.paths.iter_mut().filter(|(kind, _)| *kind == action.kind());
        covers.for_each(|(_, cover)| cover.add(path, is_folder));
    }

    /// The flags, with the one for `latest` first.
    pub(super) fn flags(&self, latest: &Action) -> String {
        let of_paths = self
            .paths
            .iter()
            .map(|(kind, cover)| Pattern::of_paths(*kind, cover.pattern()));
        let mut patterns: Vec<_> = self.others.iter().rev().cloned().chain(of_paths).collect();
        patterns.sort_by_key(|pattern| pattern.kind() != latest.kind());
        let flags = patterns
            .iter()
            .map(|pattern| format!("--allow {}", shell_word(&pattern.to_string())));
        flags.collect::<Vec<_>>().join(" ")
    }
}
