//! What an install may take from the folder that the user named. Any guest with `skill_read` can read what it takes.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

/// Why a symlink is not followed, and what to do about it.
pub(crate) const LEADS_OUT: &str =
    "a symlink that leads out of the folder; install with --follow-links to copy what it points to";

/// Which symlinks an install follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    /// Those that stay inside the folder.
    Inside,
    /// Also those that leave it, unless they lead into `.git` or to nocturn's own data.
    Anywhere,
}

#[derive(Debug)]
pub(crate) struct SourceFolder {
    /// Where the folder really is.
    pub folder: PathBuf,
    /// nocturn's own places.
    private: Vec<PathBuf>,
    links: Links,
}

impl SourceFolder {
    /// All of the real folder `folder`.
    pub(super) fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            private: Vec::new(),
            links: Links::Inside,
        }
    }

    /// The real folder `folder`, without the workspace, the master key or the like, should it hold or link to one of them.
    pub(crate) fn without_own_data(folder: PathBuf, workspace: &Path, links: Links) -> Self {
        Self {
            private: nocturn_support::layout::own_places(workspace).collect(),
            folder,
            links,
        }
    }

    /// `path`, from the folder.
    pub(super) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.folder).unwrap_or(path)
    }

    /// Where `path` really is, or why it may not be taken.
    pub(crate) fn resolve(&self, path: &Path) -> Result<PathBuf, String> {
        let real = path.canonicalize().map_err(|error| unreadable(&error))?;
        let is_inside = real.starts_with(&self.folder);
        // The user may name a folder that is in one of those places, such as the workspace's `mnt/`.
        let forbids = |place: &PathBuf| real.starts_with(place) && !(is_inside && self.folder.starts_with(place));
        if !is_inside && self.links == Links::Inside {
            Err(format!("it is {LEADS_OUT}"))
        } else if self.relative(&real).iter().any(|part| part == ".git") {
            // A clone's configuration can hold the token that it was made with.
            Err("it is a symlink that leads into .git".to_owned())
        } else if self.private.iter().any(forbids) {
            Err("it holds nocturn's own data".to_owned())
        } else {
            Ok(real)
        }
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
