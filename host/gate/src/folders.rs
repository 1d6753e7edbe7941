//! The folders that were added beside the root. Rules see each as a folder of the root, under its name.

use std::path::{Path, PathBuf};

use crate::{Pattern, RelativePath};

/// A folder that the user added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AddedFolder {
    /// Its name in the root, which has one part.
    pub name: RelativePath,
    /// Where it really is.
    pub location: PathBuf,
    /// Whether every change in it is denied.
    pub is_read_only: bool,
}

impl AddedFolder {
    /// What grants and the log have as the root of a path in it. A grant holds for this folder under this name alone.
    pub fn root_name(&self) -> String {
        format!("{}={}", self.name, self.location.display())
    }
}

/// Where a root and the folders that were added to it really are.
#[derive(Debug, Default)]
pub struct Folders {
    root: PathBuf,
    /// Outermost first.
    added: Vec<AddedFolder>,
    /// Whether one of them is inside another, so that some files have two names.
    overlap: bool,
}

impl Folders {
    /// All of these places must be free of symlinks.
    pub fn new(root: PathBuf, mut added: Vec<AddedFolder>) -> Self {
        added.sort_by_key(|folder| folder.location.components().count());
        let mut folders = Self {
            root,
            added,
            overlap: false,
        };
        let has_two_names = |place| folders.names_of(place).nth(1).is_some();
        folders.overlap = has_two_names(&folders.root) || folders.added.iter().any(|it| has_two_names(&it.location));
        folders
    }

    /// The folders besides the root.
    pub fn added(&self) -> &[AddedFolder] {
        &self.added
    }

    /// The added folder that `path` is, or is in.
    pub fn holder(&self, path: &RelativePath) -> Option<&AddedFolder> {
        let first = path.parts().next()?;
        self.added.iter().find(|folder| folder.name.as_str() == first)
    }

    /// The root of a grant of `pattern`, if that starts in an added folder.
    pub fn root_for(&self, pattern: &Pattern) -> Result<Option<String>, String> {
        let (Pattern::File(paths) | Pattern::Read(paths)) = pattern else {
            return Ok(None);
        };
        let start = RelativePath::exact(paths.anchor()).unwrap_or_default();
        let known_as = self.first_name(start.clone());
        if known_as != start {
            return Err(format!("{start} is also {known_as}, and grants go by that name"));
        }
        Ok(self.holder(&start).map(AddedFolder::root_name))
    }

    /// Whether `path` is the root or an added folder itself.
    pub fn is_top(&self, path: &RelativePath) -> bool {
        path.is_root() || self.added.iter().any(|folder| folder.name == *path)
    }

    /// Where `path` really is.
    pub fn location_of(&self, path: &RelativePath) -> PathBuf {
        match self.holder(path) {
            Some(folder) => folder
                .location
                .iter()
                .chain(path.parts().skip(1).map(AsRef::as_ref))
                .collect(),
            None => self.root.iter().chain(path.parts().map(AsRef::as_ref)).collect(),
        }
    }

    /// Every path that leads to `location` through no symlink. The first is the one that the file system knows it by.
    pub fn names_of<'a>(&'a self, location: &'a Path) -> impl Iterator<Item = RelativePath> + use<'a> {
        let added = self.added.iter().map(|folder| (folder.name.clone(), &folder.location));
        let tops = [(RelativePath::default(), &self.root)].into_iter().chain(added);
        tops.filter_map(move |(name, top)| {
            let mut parts = location.strip_prefix(top).ok()?.iter();
            parts.try_fold(name, |path, part| path.join(part.to_str()?))
        })
    }

    /// The one name that the file system knows `path` by.
    pub fn first_name(&self, path: RelativePath) -> RelativePath {
        self.all_names(&path).into_iter().next().unwrap_or(path)
    }

    /// The folder that makes `path` read-only, under any of its names.
    pub fn read_only_folder(&self, path: &RelativePath) -> Option<&AddedFolder> {
        let names = self.all_names(path);
        let mut holders = names.iter().chain([path]).filter_map(|name| self.holder(name));
        holders.find(|folder| folder.is_read_only)
    }

    /// The names of `path`. It is empty if no path has more than its own.
    pub(crate) fn all_names(&self, path: &RelativePath) -> Vec<RelativePath> {
        if self.overlap {
            self.names_of(&self.location_of(path)).collect()
        } else {
            Vec::new()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(added: &[(&str, &str, bool)]) -> Folders {
        let added = added.iter().map(|&(name, location, is_read_only)| AddedFolder {
            name: name.parse().unwrap(),
            location: location.into(),
            is_read_only,
        });
        Folders::new("/work/site".into(), added.collect())
    }

    #[test]
    fn a_file_is_known_by_its_name_in_the_root_or_else_in_the_outermost_folder() {
        let folders = folders(&[
            ("a", "/work/site/x", false),
            ("b", "/data/y", false),
            ("c", "/data", false),
        ]);
        let first = |path: &str| folders.first_name(path.parse().unwrap()).to_string();
        assert_eq!(["a/1", "b/1", "c/1", "ab"].map(first), ["x/1", "c/y/1", "c/1", "ab"]);
    }

    #[test]
    fn a_file_is_read_only_if_any_of_its_names_is() {
        let folders = folders(&[("a", "/work/site/x", true), ("b", "/data", false)]);
        let is_read_only = |path: &str| folders.read_only_folder(&path.parse().unwrap()).is_some();
        assert_eq!(
            ["a/1", "x/1", "xy", "b/x"].map(is_read_only),
            [true, true, false, false]
        );
    }
}
