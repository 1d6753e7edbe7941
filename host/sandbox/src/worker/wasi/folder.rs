//! A folder that a guest has open, and the paths that start from it.

use wiggle::{GuestMemory, GuestPtr};

use super::Result;
use super::file::COMMON_RIGHTS;
use super::listing::Listing;
use super::metadata::{Metadata, Times};
use super::requests::{Handle, Request};
use super::streams::Stream;
use super::types::{Errno, Fdflags, Fdstat, Filetype, Rights};

/// The name under which the root is preopened.
pub(super) const ROOT_NAME: &str = "/";

/// Linux's `PATH_MAX`.
const LONGEST_PATH: usize = 4096;

/// A C library asks only for rights that are offered, so these are the usual ones. The cage and the gate decide what works.
const RIGHTS: Rights = Rights::PATH_CREATE_DIRECTORY
    .union(Rights::PATH_CREATE_FILE)
    .union(Rights::PATH_LINK_SOURCE)
    .union(Rights::PATH_LINK_TARGET)
    .union(Rights::PATH_OPEN)
    .union(Rights::PATH_READLINK)
    .union(Rights::PATH_RENAME_SOURCE)
    .union(Rights::PATH_RENAME_TARGET)
    .union(Rights::PATH_SYMLINK)
    .union(Rights::PATH_REMOVE_DIRECTORY)
    .union(Rights::PATH_UNLINK_FILE)
    .union(Rights::PATH_FILESTAT_GET)
    .union(Rights::PATH_FILESTAT_SET_TIMES)
    .union(Rights::FD_READDIR)
    .union(Rights::FD_FILESTAT_GET)
    .union(Rights::FD_FILESTAT_SET_TIMES);

/// Only an interpreter can name it, and the host does not know of it.
pub(super) const TOP: &str = "/";

pub(super) struct Folder {
    /// From the root, which is `.` itself, or else absolute. The folder above `/mnt` and `/tmp` is empty.
    path: String,
    /// `None` is the preopened root, which costs no request until it is used.
    pub handle: Option<Handle>,
    /// Whether the guest has moved it. The host still has the old path for its handle.
    was_moved: bool,
    /// What it held when the guest last began to read it.
    pub listing: Option<Listing>,
}

impl Folder {
    pub(super) fn root() -> Self {
        Self {
            path: ".".to_owned(),
            handle: None,
            was_moved: false,
            listing: None,
        }
    }

    /// What an interpreter has preopened, so that its program's paths are the absolute ones of file requests.
    pub(super) fn above_all() -> Self {
        Self {
            path: String::new(),
            ..Self::root()
        }
    }

    /// `real` is the host's path for `asked`, which has no links in it and starts from the same top folder.
    pub(super) fn opened(handle: Handle, asked: &str, real: &str) -> Self {
        let top = parts(asked).next().filter(|_| asked.starts_with('/'));
        Self {
            path: top.map_or_else(|| tidy(real), |top| tidy(&format!("/{top}/{real}"))),
            handle: Some(handle),
            was_moved: false,
            listing: None,
        }
    }

    pub(super) fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn status() -> Fdstat {
        Fdstat {
            fs_filetype: Filetype::Directory,
            fs_flags: Fdflags::empty(),
            fs_rights_base: RIGHTS,
            fs_rights_inheriting: RIGHTS | COMMON_RIGHTS | Rights::FD_READ | Rights::FD_WRITE,
        }
    }

    /// The host's path for a guest's. Only an interpreter's is absolute, and so can name `/tmp` or `/code`.
    ///
    /// WASI does not let a path climb out of its folder. Where links lead is for the host to find out.
    pub(super) fn join(&self, memory: &GuestMemory<'_>, path: GuestPtr<str>) -> Result<String> {
        if path.len() as usize > LONGEST_PATH {
            return Err(Errno::Nametoolong.into());
        }
        let path = memory.as_cow_str(path)?;
        if path.is_empty() {
            return Err(Errno::Noent.into());
        }
        if path.contains('\0') {
            return Err(Errno::Inval.into());
        }
        let depth = parts(&path).try_fold(0_usize, |depth, part| match part {
            ".." => depth.checked_sub(1),
            _ => Some(depth + 1),
        });
        if depth.is_none() || path.starts_with('/') {
            return Err(Errno::Perm.into());
        }
        Ok(match self.path.as_str() {
            "." => path.into_owned(),
            "" => from_last_top_folder(&path)?,
            folder => format!("{folder}/{path}"),
        })
    }

    /// Keeps up with the guest's own move of this folder, or of one that holds it.
    pub(super) fn follow_move(&mut self, from: &str, to: &str) {
        if let Some(rest) = self.path.strip_prefix(&tidy(from))
            && (rest.is_empty() || rest.starts_with('/'))
            && self.path != "."
        {
            self.path = tidy(to) + rest;
            self.was_moved = true;
        }
    }

    pub(super) fn metadata(&self) -> Result<Metadata> {
        let path = &self.path;
        match self.handle.filter(|_| !self.was_moved) {
            Some(file) => Request::FileStat { file }.ask(),
            None => Request::Stat { path, follow: true }.ask(),
        }
    }

    pub(super) fn set_times(&self, times: Times) -> Result<()> {
        let path = &self.path;
        let follow = true;
        match self.handle.filter(|_| !self.was_moved) {
            Some(file) => Request::SetFileTimes { file, times }.send(),
            None => Request::SetTimes { path, follow, times }.send(),
        }
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !["", "."].contains(part))
}

/// The host keeps a path inside the top folder that it starts in, so one that climbs to another must start there.
///
/// Scripts look for fonts, settings and programs all over a system, and must be told that those are missing.
fn from_last_top_folder(path: &str) -> Result<String> {
    let names: Vec<_> = path.split('/').collect();
    let mut start = 0;
    let mut depth = 0_usize;
    for (index, name) in names.iter().enumerate().filter(|(_, name)| !["", "."].contains(name)) {
        start = if depth == 0 { index } else { start };
        depth = if *name == ".." {
            depth.saturating_sub(1)
        } else {
            depth + 1
        };
    }
    let path = format!("/{}", names.get(start..).unwrap_or_default().join("/"));
    match parts(&path).next() {
        _ if depth == 0 => Ok(TOP.to_owned()),
        Some("mnt" | "tmp" | "code" | "packages") => Ok(path.clone()),
        _ if Stream::at(&path).is_some() => Ok(path.clone()),
        _ => Err(Errno::Noent.into()),
    }
}

fn tidy(path: &str) -> String {
    match parts(path).collect::<Vec<_>>().as_slice() {
        parts if path.starts_with('/') => format!("/{}", parts.join("/")),
        [] => ".".to_owned(),
        parts => parts.join("/"),
    }
}
