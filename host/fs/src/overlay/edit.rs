//! Changes to an overlay. Each fails as its system call would, and one that fails leaves the overlay as it was.

use std::io::{self, ErrorKind};

use cap_std::fs::MetadataExt;
use nocturn_gate::{RelativePath, Subtree};
use nocturn_support::units::Size;
use rustix::fs::{Access, AtFlags, accessat};
use rustix::io::Errno;

use super::{Node, Overlay, Source};
use crate::Metadata;
use crate::disk::{Shape, Stamp};
use crate::file_system::ensure_regular;

const MOST_PATHS: usize = 50_000;
const MOST_NAMES: Size = Size::mib(8);
const MOST_CONTENT: Size = Size::mib(256);

impl Overlay {
    pub(super) fn replace(&mut self, path: &RelativePath, content: &[u8]) -> io::Result<()> {
        let folders = self.missing_folders(path)?;
        let old = self.existing(path)?.map(|old| ensure_regular(old.kind)).transpose()?;
        let mode = if old.is_some() { self.mode(path)? } else { None };
        let total = self.content_without(path)? + content.len() as u64;
        self.make_room(&folders, [path], total)?;
        self.set(
            path,
            Some(Node::File {
                mode,
                content: content.to_owned(),
            }),
        );
        Ok(())
    }

    pub(super) fn append(&mut self, path: &RelativePath, more: &[u8]) -> io::Result<()> {
        let Some(old) = self.existing(path)? else {
            return self.replace(path, more);
        };
        ensure_regular(old.kind)?;
        let total = self
            .content_without(path)?
            .saturating_add(old.length)
            .saturating_add(more.len() as u64);
        ensure_fits(total)?;
        if let Some(Some(Node::File { content, .. })) = self.changed.get_mut(path) {
            content.extend_from_slice(more);
            self.content = total;
            return Ok(());
        }
        self.ensure_writable(path)?;
        let (real, stamp) = self.real(path)?.ok_or(ErrorKind::NotFound)?;
        let mut content = Vec::new();
        self.disk.load(&real, stamp.length.min(old.length), &mut content)?;
        content.extend_from_slice(more);
        self.replace(path, &content)
    }

    pub(super) fn remove(&mut self, path: &RelativePath) -> io::Result<()> {
        let old = self.metadata_at(path)?;
        self.ensure_writable(&folder_of(path)?)?;
        if old.kind.is_dir() {
            self.ensure_empty(path)?;
        }
        let total = self.content_without(path)?;
        self.make_room(&[], [path], total)?;
        self.set(path, None);
        Ok(())
    }

    /// `subtree` is all that is at `from`.
    pub(super) fn rename(&mut self, from: &RelativePath, to: &RelativePath, subtree: &Subtree) -> io::Result<()> {
        let is_folder = self.metadata_at(from)?.kind.is_dir();
        if from == to || self.are_hard_links(from, to) {
            return Ok(());
        }
        let folders = self.missing_folders(to)?;
        subtree
            .folders
            .iter()
            .chain([&folder_of(from)?])
            .try_for_each(|folder| self.ensure_writable(folder))?;
        match self.existing(to)?.map(|old| old.kind.is_dir()) {
            Some(true) if is_folder || from.moved(to, to).is_some() => self.ensure_empty(to)?,
            Some(true) => return Err(ErrorKind::IsADirectory.into()),
            Some(false) if is_folder => return Err(ErrorKind::NotADirectory.into()),
            Some(false) | None => {}
        }
        let mut moves = Vec::new();
        for path in subtree.folders.iter().chain(&subtree.leaves) {
            let on_disk = self.real(path)?.map(|(real, stamp)| match stamp.shape {
                Shape::Folder => Node::Folder { mode: Some(stamp.mode) },
                _ => Node::Moved(real),
            });
            moves.push((path, path.moved(from, to).ok_or(ErrorKind::InvalidFilename)?, on_disk));
        }
        let total = self.content_without(to)?;
        self.make_room(&folders, moves.iter().flat_map(|(old, new, _)| [*old, new]), total)?;
        for (old, new, on_disk) in moves {
            let node = self.set(old, None).or(on_disk);
            self.set(&new, node);
        }
        Ok(())
    }

    /// Renaming one name of a file to another of its names does nothing.
    fn are_hard_links(&self, one: &RelativePath, other: &RelativePath) -> bool {
        let identity = |path| {
            let Ok(Source::Disk(real)) = self.source(path) else {
                return None;
            };
            let file = self
                .disk
                .dir
                .symlink_metadata(real.as_str())
                .ok()
                .filter(|it| !it.is_dir() && it.nlink() > 1)?;
            Some((file.dev(), file.ino()))
        };
        identity(one).is_some_and(|file| identity(other) == Some(file))
    }

    fn existing(&self, path: &RelativePath) -> io::Result<Option<Metadata>> {
        match self.metadata_at(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            found => found.map(Some),
        }
    }

    /// What on the disk is seen at `path`, if that is where it comes from.
    fn real(&mut self, path: &RelativePath) -> io::Result<Option<(RelativePath, Stamp)>> {
        let Source::Disk(real) = self.source(path)? else {
            return Ok(None);
        };
        let real = real.clone();
        let stamp = self.first_found(&real)?;
        let lost = || io::Error::other("a file has gone meanwhile, or its name is not UTF-8");
        Ok(Some((real, stamp.ok_or_else(lost)?)))
    }

    fn mode(&mut self, path: &RelativePath) -> io::Result<Option<u32>> {
        match self.changed.get(path) {
            Some(Some(Node::File { mode, .. })) => Ok(*mode),
            _ => Ok(self.real(path)?.map(|(_, stamp)| stamp.mode)),
        }
    }

    /// The folders that have to be made for `path`.
    fn missing_folders(&self, path: &RelativePath) -> io::Result<Vec<RelativePath>> {
        let mut missing = Vec::new();
        let mut folder = folder_of(path)?;
        loop {
            match self.existing(&folder)? {
                Some(found) if found.kind.is_dir() => return self.ensure_writable(&folder).map(|()| missing),
                Some(_) => return Err(ErrorKind::NotADirectory.into()),
                None => {
                    let above = folder_of(&folder)?;
                    missing.push(std::mem::replace(&mut folder, above));
                }
            }
        }
    }

    fn ensure_writable(&self, path: &RelativePath) -> io::Result<()> {
        match (self.source(path)?, self.changed.get(path)) {
            (Source::Disk(real), _) => Ok(accessat(
                &*self.disk.dir,
                real.to_string(),
                Access::WRITE_OK,
                AtFlags::empty(),
            )?),
            (_, Some(Some(Node::Folder { mode: Some(mode) }))) if mode & 0o200 == 0 => Err(Errno::ACCESS.into()),
            _ => Ok(()),
        }
    }

    fn ensure_empty(&self, folder: &RelativePath) -> io::Result<()> {
        self.entries_at(folder)?
            .next()
            .map_or(Ok(()), |_| Err(ErrorKind::DirectoryNotEmpty.into()))
    }

    /// The content that is held once what is at `path` has been dropped. A real file is then kept, for undo.
    fn content_without(&mut self, path: &RelativePath) -> io::Result<u64> {
        let Some(old) = self.existing(path)? else {
            return Ok(self.content);
        };
        Ok(match self.real(path)? {
            None => self.content.saturating_sub(old.length),
            Some((
                _,
                Stamp {
                    shape: Shape::Special, ..
                },
            )) => {
                return Err(io::Error::other(
                    "a preview cannot remove a special file, as that could not be undone",
                ));
            }
            Some((_, stamp)) => self.content.saturating_add(stamp.length),
        })
    }

    /// The last step of a change that can fail. It makes `folders`, and sees that `paths` and `content` fit.
    fn make_room<'a>(
        &mut self,
        folders: &'a [RelativePath],
        paths: impl IntoIterator<Item = &'a RelativePath>,
        content: u64,
    ) -> io::Result<()> {
        ensure_fits(content)?;
        let new: Vec<_> = folders
            .iter()
            .chain(paths)
            .filter(|path| !self.changed.contains_key(*path))
            .collect();
        let names = self.names + new.iter().map(|path| path.as_str().len() as u64).sum::<u64>();
        if self.changed.len() + new.len() > MOST_PATHS || names > MOST_NAMES.0 {
            return Err(too_much(&format!("{MOST_PATHS} paths, of {MOST_NAMES} in all")));
        }
        new.into_iter().try_for_each(|path| self.first_found(path).map(drop))?;
        self.names = names;
        self.content = content;
        for folder in folders {
            self.set(folder, Some(Node::Folder { mode: None }));
        }
        Ok(())
    }

    /// Returns what the overlay itself had there.
    fn set(&mut self, path: &RelativePath, node: Option<Node>) -> Option<Node> {
        let siblings = self.children.entry(folder_of(path).unwrap_or_default()).or_default();
        if node.is_some() {
            siblings.insert(path.clone());
        } else {
            siblings.remove(path);
        }
        self.changed.insert(path.clone(), node).flatten()
    }
}

fn folder_of(path: &RelativePath) -> io::Result<RelativePath> {
    Ok(path.split().ok_or(ErrorKind::NotFound)?.0)
}

fn ensure_fits(content: u64) -> io::Result<()> {
    if content > MOST_CONTENT.0 {
        Err(too_much(&format!("{MOST_CONTENT} of new and old content")))
    } else {
        Ok(())
    }
}

fn too_much(limit: &str) -> io::Error {
    io::Error::new(
        ErrorKind::FileTooLarge,
        format!("a preview holds at most {limit}; split the work"),
    )
}
