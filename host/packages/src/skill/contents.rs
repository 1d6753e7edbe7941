//! The files of one skill, listed before any is copied.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use nocturn_support::folder::Draft;
use nocturn_support::units::Size;
use walkdir::{DirEntry, WalkDir};

use super::{FILE_NAME, SourceFolder};
use crate::installer::MARKER;

const MOST_ENTRIES: usize = 10_000;
const LARGEST: Size = Size::mib(128);

/// Folders that are never searched or copied.
pub(super) const IGNORED: [&str; 2] = [".git", "node_modules"];

#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// Each file's path in the skill, where it really is, and its length.
    files: Vec<(PathBuf, PathBuf, u64)>,
    /// What is not copied and why, and what is copied from outside the folder.
    pub warnings: Vec<String>,
}

impl Contents {
    /// Lists the skill whose main file is `main`, without the top-level entries that `excludes` picks.
    ///
    /// A symlink is followed only as far as `source` lets it be.
    pub(crate) fn list(main: &Path, source: &SourceFolder, excludes: &dyn Fn(&str) -> bool) -> Result<Self, String> {
        let folder = main.parent().unwrap_or(main);
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !(IGNORED.contains(&&*name)
                    || entry.depth() == 1 && entry.path() != main && (name == MARKER || excludes(&name)))
        };
        let mut walk = WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted);
        let mut contents = Self::default();
        let mut entries = 0;
        let mut size = 0;
        while let Some(entry) = walk.next() {
            let path = entry
                .as_ref()
                .map_or_else(|error| error.path().unwrap_or(folder), DirEntry::path);
            let name = if path == main {
                FILE_NAME.into()
            } else {
                path.strip_prefix(folder).unwrap_or(path).to_owned()
            };
            // A stranger's link may lead to any file of the user's, who should see that before they agree.
            if path.is_symlink()
                && let Ok(real) = source.resolve(path)
                && !real.starts_with(&source.folder)
            {
                let name = if name.as_os_str().is_empty() {
                    Path::new("it")
                } else {
                    &name
                };
                contents
                    .warnings
                    .push(format!("{} is copied from {}", name.display(), real.display()));
            }
            match source.locate(&entry) {
                Ok(Some((real, length))) => {
                    size += length;
                    contents.files.push((name, real, length));
                }
                Ok(None) => {}
                Err(reason) => {
                    contents
                        .warnings
                        .push(format!("{} is left out, because {reason}", name.display()));
                    if entry.is_ok_and(|entry| entry.file_type().is_dir()) {
                        walk.skip_current_dir();
                    }
                }
            }
            entries += 1;
            if entries > MOST_ENTRIES || size > LARGEST.0 {
                return Err(format!(
                    "its folder is over the limit of {MOST_ENTRIES} entries and {LARGEST}"
                ));
            }
        }
        Ok(contents)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(name, ..)| name.as_path())
    }

    /// Each file's path in the skill, and where it really is.
    pub(super) fn places(&self) -> Vec<(String, PathBuf)> {
        self.files
            .iter()
            .map(|(name, real, _)| (name.display().to_string(), real.clone()))
            .collect()
    }

    /// Where the files really are.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(_, real, _)| real.as_path())
    }

    pub(crate) fn size(&self) -> Size {
        Size(self.files.iter().map(|(.., length)| length).sum())
    }

    /// Copies the files to `folder` in `draft`, as plain files that cannot be executed.
    pub(crate) fn copy(&self, draft: &Draft, folder: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(name, real, length)| {
            let mut content = Vec::new();
            File::open(real)?.take(length + 1).read_to_end(&mut content)?;
            if content.len() as u64 != *length {
                return Err(io::Error::other(format!(
                    "{} has changed since it was listed",
                    name.display()
                )));
            }
            draft.write(folder.join(name), &content)
        })
    }
}
