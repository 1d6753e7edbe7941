//! Writes a stranger's entries into an empty folder, and nowhere else.
//!
//! Links are made last, when every file and folder exists, so nothing is ever written through one.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use nocturn_support::text::{clip, escape_line};
use nocturn_support::units::Size;
use nocturn_tool::ToolError;

/// The most that is downloaded of one source.
pub(super) const LARGEST_DOWNLOAD: Size = Size::mib(256);
/// The most that it unpacks to.
pub(super) const LARGEST_CONTENT: Size = Size::mib(512);
pub(super) const MOST_ENTRIES: usize = 50_000;
/// For an entry's name, and for a link's target.
pub(super) const LONGEST_PATH: usize = 1024;

/// Folders that hold no content: a repository's own, and the metadata that macOS adds to a zip file.
const LEFT_OUT: [&str; 2] = [".git", "__MACOSX"];

/// Counts entries and their bytes against the limits.
#[derive(Default)]
pub(super) struct Budget {
    entries: usize,
    bytes: u64,
}

impl Budget {
    pub(super) fn add(&mut self, size: u64) -> Result<(), ToolError> {
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(size);
        if self.entries > MOST_ENTRIES {
            Err(ToolError::limit(format!(
                "it has more than the limit of {MOST_ENTRIES} entries"
            )))
        } else if self.bytes > LARGEST_CONTENT.0 {
            Err(ToolError::limit(format!(
                "it unpacks to more than the limit of {LARGEST_CONTENT}"
            )))
        } else {
            Ok(())
        }
    }
}

pub(super) struct Unpacker {
    root: PathBuf,
    budget: Budget,
    folders: HashSet<PathBuf>,
    /// Each link's path from the root, and its target.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Unpacker {
    /// One that writes in `root`, which is the real path of an empty folder.
    pub(super) fn new(root: PathBuf) -> Self {
        Self {
            root,
            budget: Budget::default(),
            folders: HashSet::from([PathBuf::new()]),
            links: Vec::new(),
        }
    }

    pub(super) fn folder(&mut self, name: &[u8]) -> Result<(), ToolError> {
        match self.admit(name, 0)? {
            Some(path) if self.folders.insert(path.clone()) => {
                fs::create_dir_all(self.root.join(&path)).map_err(|error| unwritable(&path, &error))
            }
            _ => Ok(()),
        }
    }

    /// Writes a plain file that cannot be executed. `size` is what its entry claims, and no more than that is taken.
    pub(super) fn file(&mut self, name: &[u8], size: u64, content: impl Read) -> Result<(), ToolError> {
        let Some(path) = self.admit(name, size)? else {
            return Ok(());
        };
        let mut file = File::create_new(self.root.join(&path)).map_err(|error| unwritable(&path, &error))?;
        match io::copy(&mut content.take(size + 1), &mut file) {
            Ok(length) if length == size => Ok(()),
            Ok(_) => Err(refused(&path, "does not have the size that it claims")),
            Err(error) => Err(unwritable(&path, &error)),
        }
    }

    /// Copies the earlier file `original`, which is what a hard link comes to.
    pub(super) fn copy(&mut self, name: &[u8], original: &[u8]) -> Result<(), ToolError> {
        let astray = || refused(as_path(name), "is a hard link to no earlier file of the folder");
        let original = inside(original).map_err(|_| astray())?;
        let file = File::open(self.root.join(original)).map_err(|_| astray())?;
        let metadata = file.metadata().ok().filter(fs::Metadata::is_file).ok_or_else(astray)?;
        self.file(name, metadata.len(), file)
    }

    pub(super) fn link(&mut self, name: &[u8], target: impl Read) -> Result<(), ToolError> {
        let Some(path) = self.admit(name, 0)? else {
            return Ok(());
        };
        let mut bytes = Vec::new();
        let read = target.take(LONGEST_PATH as u64 + 1).read_to_end(&mut bytes);
        if read.map_err(|error| unwritable(&path, &error))? > LONGEST_PATH {
            return Err(refused(&path, "is a link with too long a target"));
        }
        if leads_out(&path, as_path(&bytes)) {
            return Err(refused(&path, LEADS_OUT));
        }
        self.links.push((path, as_path(&bytes).to_owned()));
        Ok(())
    }

    /// Makes the links, and returns where the folder that is to be installed from is. `choose` names it, from the root.
    pub(super) fn finish(self, choose: impl FnOnce(&Path) -> PathBuf) -> Result<PathBuf, ToolError> {
        for (path, target) in &self.links {
            std::os::unix::fs::symlink(target, self.root.join(path)).map_err(|error| unwritable(path, &error))?;
        }
        let chosen = choose(&self.root);
        if !self.folders.contains(&chosen) {
            return Err(ToolError::usage(format!("it has no folder `{}`", shown(&chosen))));
        }
        let folder: PathBuf = self.root.iter().chain(&chosen).collect();
        // Links that each stay inside can lead out together, and only following them shows that.
        for (path, _) in &self.links {
            match self.root.join(path).canonicalize() {
                Ok(real) if !real.starts_with(&self.root) => return Err(refused(path, LEADS_OUT)),
                Ok(real) if path.starts_with(&chosen) && !real.starts_with(&folder) => {
                    return Err(refused(path, LEAVES_PATH));
                }
                _ => {}
            }
        }
        Ok(folder)
    }

    /// Counts an entry, and makes the folders above it. Returns its path from the root, unless it is left out.
    fn admit(&mut self, name: &[u8], size: u64) -> Result<Option<PathBuf>, ToolError> {
        self.budget.add(size)?;
        let path = inside(name)?;
        if path
            .iter()
            .any(|part| LEFT_OUT.iter().any(|name| part.eq_ignore_ascii_case(name)))
        {
            return Ok(None);
        }
        for above in path.ancestors().skip(1) {
            if !self.folders.insert(above.to_owned()) {
                break;
            }
            self.budget.add(0)?;
            fs::create_dir_all(self.root.join(above)).map_err(|error| unwritable(above, &error))?;
        }
        Ok(Some(path))
    }
}

const LEADS_OUT: &str = "is a link that leads out of the folder";

/// Why a link that stays in its source is refused all the same.
pub(super) const LEAVES_PATH: &str =
    "is a link that leads out of the folder of --path; name a folder that holds both ends";

pub(super) fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Whether a link at `path` names a place outside the folder that `path` starts from.
pub(super) fn leads_out(path: &Path, target: &Path) -> bool {
    let start = path.iter().count().saturating_sub(1);
    let end = target.components().try_fold(start, |depth, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    end.is_none()
}

fn inside(name: &[u8]) -> Result<PathBuf, ToolError> {
    let path = as_path(name);
    if name.len() > LONGEST_PATH {
        return Err(refused(
            path,
            format!("has a name over the limit of {LONGEST_PATH} bytes"),
        ));
    }
    let plain = |part| match part {
        Component::Normal(name) => Some(Ok(name)),
        Component::CurDir => None,
        _ => Some(Err(refused(path, "is outside the folder"))),
    };
    path.components().filter_map(plain).collect()
}

/// A refusal of the whole source, for what one of its entries is.
pub(super) fn refused(entry: &Path, reason: impl Display) -> ToolError {
    ToolError::usage(format!("its entry `{}` {reason}", shown(entry)))
}

fn unwritable(entry: &Path, error: &io::Error) -> ToolError {
    match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
            refused(entry, "clashes with another of that name")
        }
        io::ErrorKind::InvalidData => refused(entry, format!("is damaged: {error}")),
        _ => ToolError::failed(format!("its entry `{}` cannot be unpacked: {error}", shown(entry))),
    }
}

pub(super) fn shown(entry: &Path) -> String {
    escape_line(&clip(&entry.to_string_lossy(), 200)).into_owned()
}
