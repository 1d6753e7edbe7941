//! The paths that recorded calls read or changed, and the few patterns that cover them.

use std::collections::{BTreeMap, HashMap, HashSet};

use nocturn_gate::{PathPattern, RelativePath};

/// A folder with more needed entries than this is needed whole.
const MOST_IN_FOLDER: usize = 8;

/// No manifest may have more.
const MOST_PATTERNS: usize = 1000;

/// How much of what is at a path is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    /// The path itself.
    Own,
    /// All that is in the folder.
    Inside,
}

#[derive(Default)]
pub(super) struct NeededPaths(BTreeMap<RelativePath, Extent>);

impl NeededPaths {
    pub(super) fn add(&mut self, path: RelativePath, extent: Extent) {
        if !path.is_root() || extent == Extent::Inside {
            let known = self.0.entry(path).or_insert(extent);
            *known = extent.max(*known);
        }
    }

    /// Adds a path as a guest wrote it, if that is under the root.
    pub(super) fn add_written(&mut self, written: &str, extent: Extent) {
        under_root(written).into_iter().for_each(|path| self.add(path, extent));
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        other
            .0
            .iter()
            .for_each(|(path, extent)| self.add(path.clone(), *extent));
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &RelativePath> {
        self.0.keys()
    }

    /// Patterns that cover them all. A folder on the way to another path needs none.
    pub(super) fn patterns(&self) -> Vec<PathPattern> {
        let mut entries = HashMap::<_, usize>::new();
        for folder in self.paths().filter_map(|path| path.folders().next()) {
            *entries.entry(folder).or_default() += 1;
        }
        let crowded = entries.into_iter().filter(|(_, count)| *count > MOST_IN_FOLDER);
        let mut all: BTreeMap<_, _> = self.0.iter().map(|(path, extent)| (path.as_str(), *extent)).collect();
        all.extend(crowded.map(|(folder, _)| (folder, Extent::Inside)));
        let on_the_way: HashSet<_> = self.paths().flat_map(RelativePath::folders).collect();
        let pattern = |(path, extent): (&&str, &Extent)| {
            let path = RelativePath::exact(path)?;
            match extent {
                _ if path.folders().any(|folder| all.get(folder) == Some(&Extent::Inside)) => None,
                Extent::Inside => Some(PathPattern::inside(&path)),
                Extent::Own => (!on_the_way.contains(path.as_str())).then(|| PathPattern::exact(&path)),
            }
        };
        let patterns: Vec<_> = all.iter().filter_map(pattern).collect();
        let root = RelativePath::default();
        if self.0.contains_key(&root) || patterns.len() > MOST_PATTERNS {
            return vec![PathPattern::exact(&root)];
        }
        patterns
    }
}

/// Where `written` leads, if no part of it is a symlink.
fn under_root(written: &str) -> Option<RelativePath> {
    let mut parts = written.split('/').filter(|part| !matches!(*part, "" | "."));
    if written.starts_with('/') && parts.next() != Some("mnt") {
        return None;
    }
    parts.try_fold(RelativePath::default(), |path, part| match part {
        ".." => path.split().map(|(folder, _)| folder),
        name => path.join(name),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patterns(own: &[&str], inside: &[&str]) -> String {
        let mut needed = NeededPaths::default();
        own.iter().for_each(|path| needed.add_written(path, Extent::Own));
        inside.iter().for_each(|path| needed.add_written(path, Extent::Inside));
        Vec::from_iter(needed.patterns().iter().map(ToString::to_string)).join(" ")
    }

    #[test]
    fn each_path_is_named_once_and_as_narrowly_as_it_was_used() {
        assert_eq!(
            patterns(&["/mnt/a/./b", "a", "x/../[c]", ".", "/tmp/d", "../e"], &[]),
            r"\[c\] a/b"
        );
        assert_eq!(patterns(&["a/b/c", "ab"], &["a"]), "a/** ab");
        assert_eq!(patterns(&["a"], &["."]), "*");
        let many = ["a/1", "a/2", "a/3", "a/4", "a/5", "a/6", "a/7", "a/8", "a/9", "b/1"];
        assert_eq!(patterns(&many, &[]), "a/** b/1");
    }
}
