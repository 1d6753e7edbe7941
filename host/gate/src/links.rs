//! The other names that symlinks and added folders give a path. A deny or an ask holds under every one of them.
//!
//! The gate touches no file, so the file system finds the links that a [`PathRule`] names, and hands them over as [`Links`].

use std::collections::HashMap;
use std::sync::Arc;

use crate::pattern::{Haystack, Reading};
use crate::{AddedFolder, Folders, PathPattern, RelativePath};

/// A deny or an ask of some paths, or some private ones.
#[derive(Debug)]
pub struct PathRule {
    /// How it is shown, as in `--deny file:out/**`.
    name: Arc<str>,
    paths: PathPattern,
    folders: Vec<PathPattern>,
    /// Whether it covers what is in a folder that it names, as a rule on reads does.
    covers_contents: bool,
}

impl PathRule {
    pub(crate) fn new(name: String, paths: &PathPattern, covers_contents: bool) -> Self {
        Self {
            name: name.into(),
            paths: paths.clone(),
            folders: paths.folders(),
            covers_contents,
        }
    }

    /// Whether it names `path`, or spells it out as a folder on the way to what it names.
    pub fn names(&self, path: &RelativePath) -> bool {
        let mut patterns = [&self.paths].into_iter().chain(&self.folders);
        patterns.any(|pattern| pattern.covers(path, Reading::Broad)) || self.holds(path)
    }

    /// Whether it could name something inside `folder`.
    pub fn could_name_inside(&self, folder: &RelativePath) -> bool {
        let goes_deeper = || self.paths.depth().is_none_or(|depth| folder.parts().count() < depth);
        self.paths.starts_like(folder) && (goes_deeper() || self.holds(folder))
    }

    fn holds(&self, path: &RelativePath) -> bool {
        let could_match = || self.paths.could_match_in(&Haystack::new(path.as_str().to_owned()));
        self.covers_contents && could_match() && self.paths.covers_or_holds(path, Reading::Broad)
    }
}

/// Some of the symlinks under a root.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// For each real path, the other names that lead to it.
    names: HashMap<RelativePath, Vec<RelativePath>>,
    /// Where each link is that a rule depends on, with that rule.
    needed: HashMap<RelativePath, Arc<str>>,
    folders: Option<Arc<Folders>>,
}

impl Links {
    /// No symlinks yet, in a root that has these folders.
    pub fn among(folders: Arc<Folders>) -> Self {
        Self {
            folders: Some(folders),
            ..Self::default()
        }
    }

    /// Notes that `name` leads to the real path `target`.
    pub fn add_name(&mut self, name: RelativePath, target: RelativePath) {
        self.names.entry(target).or_default().push(name);
    }

    /// Notes that `rule` would cover less without the symlink at `link`.
    pub fn add_needed(&mut self, link: RelativePath, rule: &PathRule) {
        self.needed.entry(link).or_insert_with(|| rule.name.clone());
    }
}

/// What symlinks and added folders add to the ruling on one path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Aliases {
    /// Its other names.
    pub(crate) paths: Vec<RelativePath>,
    /// If it is itself a symlink that a rule depends on, that rule.
    pub(crate) needed_by: Option<Arc<str>>,
    /// Its names in folders that overlap. The user chose those, so an allow reads them too.
    pub(crate) given_names: Vec<RelativePath>,
    /// The root that grants have for it, if it is in an added folder.
    pub(crate) added_root: Option<String>,
    /// The name of an added folder that makes it read-only.
    pub(crate) read_only_in: Option<RelativePath>,
}

impl Aliases {
    /// What all of `links` say of the real path `path`.
    pub fn of(path: &RelativePath, links: &[Arc<Links>]) -> Self {
        let mut aliases = Self::default();
        if let Some(folders) = links.iter().find_map(|links| links.folders.as_ref()) {
            aliases.given_names = folders.all_names(path);
            aliases.added_root = folders.holder(path).map(AddedFolder::root_name);
            aliases.read_only_in = folders.read_only_folder(path).map(|folder| folder.name.clone());
        }
        for links in links {
            for path in [path].into_iter().chain(&aliases.given_names) {
                for above in [path.as_str()].into_iter().chain(path.folders()).chain([""]) {
                    if let Some((target, names)) = links.names.get_key_value(above) {
                        aliases
                            .paths
                            .extend(names.iter().filter_map(|name| path.moved(target, name)));
                    }
                }
                aliases.needed_by = aliases.needed_by.or_else(|| links.needed.get(path).cloned());
            }
        }
        aliases
    }
}
