//! Changes to an overlay. Each fails as its system call would, and one that fails leaves the overlay as it was.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use cap_std::fs::FileType;
use nocturn_gate::{RelativePath, Subtree};

use super::{Node, Overlay, OverlayFile, Source};
use crate::disk::{Shape, Stamp};
use crate::file_system::{ENTERABLE, File, ensure_regular, ensure_replaceable, if_found};
use crate::limits::Share;
use crate::{Access, Metadata, Missing, Opening, Times};

impl Overlay {
    /// An empty file for `path`, and its mode. Only the folders on the way are made yet.
    pub(super) fn draft(
        &mut self,
        path: &RelativePath,
        opening: &Opening,
    ) -> io::Result<(Option<u32>, Arc<OverlayFile>)> {
        let folders = self.missing_folders(path, opening.folders)?;
        let mut metadata = self.new_metadata(FileType::file(), opening.mode());
        let mode = match self.existing(path)?.filter(|_| !opening.displaces) {
            Some(old) => {
                ensure_regular(old.kind)?;
                self.ensure_access(path, Access::WRITE_OK)?;
                metadata.mode = old.mode & 0o777;
                self.mode(path)?
            }
            None if opening.file == Missing::Fail => return Err(ErrorKind::NotFound.into()),
            None => (opening.mode() != 0o666).then_some(metadata.mode),
        };
        self.make_room(&folders, [], 0)?;
        Ok((mode, OverlayFile::empty(metadata, Share::of(&self.room.content))))
    }

    /// Puts `file` at `path`, in place of the one that is there.
    pub(super) fn place(
        &mut self,
        path: &RelativePath,
        mode: Option<u32>,
        file: Arc<OverlayFile>,
        displaces: bool,
    ) -> io::Result<()> {
        self.metadata_at(&folder_of(path)?)?;
        self.existing(path)?
            .map(|old| ensure_replaceable(old.kind, displaces))
            .transpose()?;
        let old_content = self.kept_for_undo(path)?;
        self.make_room(&[], [path], old_content)?;
        self.set(path, Some(Node::File { mode, file }));
        Ok(())
    }

    pub(super) fn edit(&mut self, path: &RelativePath, opening: &Opening) -> io::Result<Arc<OverlayFile>> {
        let Some(old) = self.existing(path)? else {
            let (mode, file) = self.draft(path, opening)?;
            return self.place(path, mode, file.clone(), false).map(|()| file);
        };
        if opening.is_exclusive {
            return Err(ErrorKind::AlreadyExists.into());
        }
        ensure_regular(old.kind)?;
        self.ensure_access(path, Access::WRITE_OK)?;
        self.hold(path)
    }

    /// The file at `path`, in memory.
    fn hold(&mut self, path: &RelativePath) -> io::Result<Arc<OverlayFile>> {
        let file = self.open(path)?;
        if let Some((_, stamp)) = self.real(path)? {
            file.hold(Share::of(&self.room.content))?;
            self.place(path, Some(stamp.mode), file.clone(), false)?;
        }
        Ok(file)
    }

    pub(super) fn make_folder(&mut self, path: &RelativePath, parents: Missing, mode: u32) -> io::Result<()> {
        if self.existing(path)?.is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        let folders = self.missing_folders(path, parents)?;
        self.make_room(&folders, [path], 0)?;
        for folder in &folders {
            self.set(folder, Some(self.new_folder(mode | ENTERABLE)));
        }
        self.set(path, Some(self.new_folder(mode)));
        Ok(())
    }

    pub(super) fn set_times(&mut self, path: &RelativePath, times: Times) -> io::Result<()> {
        if self.metadata_at(path)?.kind.is_file() {
            return self.hold(path)?.set_times(times);
        }
        match self.changed.get_mut(path) {
            Some(Some(Node::Folder {
                metadata,
                has_chosen_time,
                ..
            })) => {
                metadata.set_times(times);
                *has_chosen_time |= times.modified.is_some();
                Ok(())
            }
            _ => Err(unsupported(
                "a preview can set only the times of a regular file, or of a folder that it has made",
            )),
        }
    }

    pub(super) fn remove(&mut self, path: &RelativePath) -> io::Result<()> {
        let old = self.metadata_at(path)?;
        self.ensure_access(&folder_of(path)?, Access::WRITE_OK)?;
        if old.kind.is_dir() {
            self.ensure_empty(path)?;
        }
        let old_content = self.kept_for_undo(path)?;
        self.make_room(&[], [path], old_content)?;
        self.set(path, None);
        Ok(())
    }

    /// `subtree` is all that is at `from`.
    pub(super) fn rename(&mut self, from: &RelativePath, to: &RelativePath, subtree: &Subtree) -> io::Result<()> {
        let moved = self.metadata_at(from)?;
        let is_folder = moved.kind.is_dir();
        let old = self.existing(to)?;
        // Renaming one name of a file to another of its names does nothing.
        if old.is_some_and(|old| old.inode == moved.inode) {
            return Ok(());
        }
        let folders = self.missing_folders(to, Missing::Create)?;
        subtree
            .folders
            .iter()
            .chain([&folder_of(from)?])
            .try_for_each(|folder| self.ensure_access(folder, Access::WRITE_OK))?;
        match old.map(|old| old.kind.is_dir()) {
            Some(true) if is_folder => self.ensure_empty(to)?,
            Some(true) => return Err(ErrorKind::IsADirectory.into()),
            Some(false) if is_folder => return Err(ErrorKind::NotADirectory.into()),
            Some(false) | None => {}
        }
        let mut moves = Vec::new();
        for path in subtree.folders.iter().chain(&subtree.leaves) {
            let on_disk = match self.real(path)? {
                Some((_, stamp)) if stamp.shape == Shape::Folder => Some(Node::Folder {
                    mode: Some(stamp.mode),
                    metadata: self.metadata_at(path)?,
                    has_chosen_time: false,
                }),
                found => found.map(|(real, _)| Node::Moved(real)),
            };
            moves.push((path, path.moved(from, to).ok_or(ErrorKind::InvalidFilename)?, on_disk));
        }
        let old_content = self.kept_for_undo(to)?;
        self.make_room(
            &folders,
            moves.iter().flat_map(|(old, new, _)| [*old, new]),
            old_content,
        )?;
        for (old, new, on_disk) in moves {
            let node = self.set(old, None).or(on_disk);
            self.set(&new, node);
        }
        Ok(())
    }

    fn existing(&self, path: &RelativePath) -> io::Result<Option<Metadata>> {
        if_found(self.metadata_at(path))
    }

    /// What on the disk is seen at `path`, if that is where it comes from.
    fn real(&mut self, path: &RelativePath) -> io::Result<Option<(RelativePath, Stamp)>> {
        let Source::Disk(_, real) = self.source(path)? else {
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
    fn missing_folders(&self, path: &RelativePath, folders: Missing) -> io::Result<Vec<RelativePath>> {
        let mut missing = Vec::new();
        let mut folder = folder_of(path)?;
        loop {
            match self.existing(&folder)? {
                Some(found) if found.kind.is_dir() => {
                    return self.ensure_access(&folder, Access::WRITE_OK).map(|()| missing);
                }
                Some(_) => return Err(ErrorKind::NotADirectory.into()),
                None if folders == Missing::Fail => return Err(ErrorKind::NotFound.into()),
                None => {
                    let above = folder_of(&folder)?;
                    missing.push(std::mem::replace(&mut folder, above));
                }
            }
        }
    }

    fn ensure_empty(&self, folder: &RelativePath) -> io::Result<()> {
        self.entries_at(folder)?
            .next()
            .map_or(Ok(()), |_| Err(ErrorKind::DirectoryNotEmpty.into()))
    }

    /// How much of the disk's content has to be kept, for undo, once what is at `path` has been dropped.
    fn kept_for_undo(&mut self, path: &RelativePath) -> io::Result<u64> {
        if self.existing(path)?.is_none() {
            return Ok(0);
        }
        match self.real(path)? {
            Some((_, stamp)) if stamp.shape == Shape::Special => Err(unsupported(
                "a preview cannot remove a special file, as that could not be undone",
            )),
            found => Ok(found.map_or(0, |(_, stamp)| stamp.length)),
        }
    }

    /// The last step of a change that can fail. It makes `folders`, and sees that `paths` and `old_content` fit.
    fn make_room<'a>(
        &mut self,
        folders: &'a [RelativePath],
        paths: impl IntoIterator<Item = &'a RelativePath>,
        old_content: u64,
    ) -> io::Result<()> {
        let new: Vec<_> = folders
            .iter()
            .chain(paths)
            .filter(|path| !self.changed.contains_key(*path))
            .collect();
        let names = new.iter().map(|path| path.as_str().len() as u64).sum();
        self.room.grow([new.len() as u64, names, old_content])?;
        let found = new.iter().try_for_each(|path| self.first_found(path).map(drop));
        found.inspect_err(|_| self.room.shrink([new.len() as u64, names, old_content]))?;
        for folder in folders {
            self.set(folder, Some(self.new_folder(0o777)));
        }
        Ok(())
    }

    /// Returns what the overlay itself had there.
    fn set(&mut self, path: &RelativePath, node: Option<Node>) -> Option<Node> {
        let folder = folder_of(path).unwrap_or_default();
        if let Some(Some(Node::Folder { has_chosen_time, .. })) = self.changed.get_mut(&folder) {
            *has_chosen_time = false;
        }
        let siblings = self.children.entry(folder.clone()).or_default();
        if node.is_some() {
            siblings.insert(path.clone());
            return self.changed.insert(path.clone(), node).flatten();
        }
        siblings.remove(path);
        if siblings.is_empty() {
            self.children.remove(&folder);
        }
        if self.found.get(path).is_some_and(Option::is_some) {
            return self.changed.insert(path.clone(), None).flatten();
        }
        // It hides nothing on the disk, so temporary files do not use up the room.
        self.found.remove(path);
        self.room.shrink([1, path.as_str().len() as u64, 0]);
        self.changed.remove(path).flatten()
    }
}

fn folder_of(path: &RelativePath) -> io::Result<RelativePath> {
    Ok(path.split().ok_or(ErrorKind::NotFound)?.0)
}

fn unsupported(why: &str) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, why)
}
