//! What an install may take from the folder that the user named. Any guest with `skill_read` can read what it takes.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

#[derive(Debug)]
pub(crate) struct SourceFolder {
    /// Where the folder really is.
    pub folder: PathBuf,
    /// nocturn's own places inside it.
    private: Vec<PathBuf>,
}

impl SourceFolder {
    /// All of the real folder `folder`.
    pub(super) fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            private: Vec::new(),
        }
    }

    /// The real folder `folder`, without the workspace, the master key or the like, should one of them be in it.
    pub(crate) fn without_own_data(folder: PathBuf, workspace: &Path) -> Self {
        let is_inside = |place: &PathBuf| place.starts_with(&folder) && *place != folder;
        Self {
            private: nocturn_support::layout::own_places(workspace)
                .filter(is_inside)
                .collect(),
            folder,
        }
    }

    /// `path`, from the folder.
    pub(super) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.folder).unwrap_or(path)
    }

    /// Where `path` really is, or why it may not be taken.
    pub(super) fn resolve(&self, path: &Path) -> Result<PathBuf, String> {
        let real = path.canonicalize().map_err(|error| unreadable(&error))?;
        let reason = match real.strip_prefix(&self.folder) {
            Err(_) => "it is a symlink that leads out of the folder",
            // A clone's configuration can hold the token that it was made with.
            Ok(inside) if inside.iter().any(|part| part == ".git") => "it is a symlink that leads into .git",
            Ok(_) if self.private.iter().any(|place| real.starts_with(place)) => "it holds nocturn's own data",
            Ok(_) => return Ok(real),
        };
        Err(reason.to_owned())
    }

    /// Where a file really is and its length, `None` for a folder, or why the entry cannot be used.
    pub(super) fn locate(&self, entry: &walkdir::Result<DirEntry>) -> Result<Option<(PathBuf, u64)>, String> {
        let entry = entry.as_ref().map_err(|error| {
            error
                .io_error()
                .map_or_else(|| "it is a symlink to a folder that holds it".to_owned(), unreadable)
        })?;
        let real = self.resolve(entry.path())?;
        match real.metadata().map_err(|error| unreadable(&error))? {
            metadata if metadata.is_file() => Ok(Some((real, metadata.len()))),
            metadata if metadata.is_dir() => Ok(None),
            _ => Err("it is not a regular file".to_owned()),
        }
    }
}

/// Why an entry that its folder lists cannot be opened.
fn unreadable(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "it is a symlink to nothing".to_owned(),
        _ => format!("it cannot be read: {error}"),
    }
}
