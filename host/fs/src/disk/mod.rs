//! A real folder and those that were added to it, through cap-std.
//!
//! A path had no symlink in it when the gate ruled, and nothing here follows one. So a folder that has been swapped for
//! a link since then makes an operation fail instead of land somewhere else.

mod draft;
mod file;
mod shortcuts;
mod stamp;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, DirBuilder, DirBuilderExt, FileType};
pub(crate) use draft::keep_owner;
use file::DiskFile;
use nocturn_gate::{AddedFolder, Checked, Folders, MakeFolder, MoveTarget, Read, RelativePath, RootId, Write};
use nocturn_tool::ToolError;
use rustix::fs::{AtFlags, accessat, utimensat};
pub(crate) use shortcuts::copy_range;
pub(crate) use stamp::{Shape, Stamp, leads_nowhere};

use crate::file_system::{Draft, ENTERABLE, Entries, File};
use crate::{Access, FileSystem, Metadata, Missing, Opening, Pack, Times, Transition};

/// Its own methods take no permit. They are for the overlay and for transitions, which have checked theirs.
#[derive(Clone, Debug)]
pub(crate) struct Disk {
    pub id: RootId,
    pub folders: Arc<Folders>,
    root: Arc<Dir>,
    /// Each added folder, after its name.
    added: Arc<[(RelativePath, Arc<Dir>)]>,
}

impl Disk {
    pub(crate) fn open_ambient(folder: &Path, id: RootId, added: Vec<AddedFolder>) -> io::Result<Self> {
        let open = |location: &Path| Dir::open_ambient_dir(location, cap_std::ambient_authority()).map(Arc::new);
        let location = folder.canonicalize()?;
        let opened = added.iter().map(|it| Ok((it.name.clone(), open(&it.location)?)));
        Ok(Self {
            id,
            root: open(&location)?,
            added: opened.collect::<io::Result<_>>()?,
            folders: Arc::new(Folders::new(location, added)),
        })
    }

    pub(crate) fn metadata_at(&self, path: &RelativePath) -> io::Result<Metadata> {
        self.in_folder_of(path, Missing::Fail, |folder, name| folder.symlink_metadata(name))
            .map(Metadata::from)
    }

    pub(crate) fn link_at(&self, path: &RelativePath) -> Option<PathBuf> {
        self.in_folder_of(path, Missing::Fail, |folder, name| folder.read_link_contents(name))
            .ok()
    }

    pub(crate) fn ensure_access_at(&self, path: &RelativePath, access: Access) -> io::Result<()> {
        self.in_folder_of(path, Missing::Fail, |folder, name| {
            Ok(accessat(folder, name, access, AtFlags::empty())?)
        })
    }

    pub(crate) fn open_at(&self, path: &RelativePath) -> io::Result<Arc<dyn File>> {
        self.in_folder_of(path, Missing::Fail, |folder, name| DiskFile::open(folder, name, None))
    }

    pub(crate) fn entries_at(&self, folder: &RelativePath) -> io::Result<Entries> {
        let (top, rest) = self.locate(folder);
        let entries = open_folder(top, rest, Missing::Fail)?.entries()?;
        let names = self.added.iter().filter(|_| folder.is_root());
        let added: Vec<_> = names.map(|(name, _)| name.clone()).collect();
        let folder = folder.clone();
        let entries = entries.map(move |entry| {
            let entry = entry?;
            let path = folder
                .join(&entry.file_name().to_string_lossy())
                .ok_or(ErrorKind::InvalidFilename)?;
            Ok((path, entry.file_type()?))
        });
        let hidden = added.clone();
        let own = entries.filter(move |entry| !entry.as_ref().is_ok_and(|(path, _)| hidden.contains(path)));
        Ok(Box::new(
            own.chain(added.into_iter().map(|name| Ok((name, FileType::dir())))),
        ))
    }

    /// Does `work` with the folder that `path` is in, and its name there. The root and an added folder are their own `.`.
    pub(crate) fn in_folder_of<T>(
        &self,
        path: &RelativePath,
        missing: Missing,
        work: impl FnOnce(&Arc<Dir>, &str) -> io::Result<T>,
    ) -> io::Result<T> {
        let (top, rest) = self.locate(path);
        let (folders, name) = rest.rsplit_once('/').unwrap_or(("", rest));
        work(
            &open_folder(top, folders, missing)?,
            if name.is_empty() { "." } else { name },
        )
    }

    /// The root or the added folder that `path` is in, and the way from there.
    fn locate<'a>(&self, path: &'a RelativePath) -> (&Arc<Dir>, &'a str) {
        let (first, rest) = path.as_str().split_once('/').unwrap_or((path.as_str(), ""));
        let added = self.added.iter().find(|(name, _)| name.as_str() == first);
        added.map_or((&self.root, path.as_str()), |(_, folder)| (folder, rest))
    }
}

/// Opens the folder at `path` below `top`, through no symlink.
fn open_folder(top: &Arc<Dir>, path: &str, missing: Missing) -> io::Result<Arc<Dir>> {
    if path.is_empty() {
        return Ok(top.clone());
    }
    if let Ok(folder) = shortcuts::open_folder(top, path) {
        return Ok(Arc::new(folder));
    }
    path.split('/').try_fold(top.clone(), |parent, part| {
        let opened = match parent.open_dir_nofollow(part) {
            Err(error) if error.kind() == ErrorKind::NotFound && missing == Missing::Create => {
                match parent.create_dir(part) {
                    Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
                    _ => parent.open_dir_nofollow(part),
                }
            }
            other => other,
        };
        opened.map(Arc::new)
    })
}

impl FileSystem for Disk {
    fn metadata(&self, path: Checked<'_, Read>) -> io::Result<Metadata> {
        self.metadata_at(&path)
    }

    fn read_link(&self, path: Checked<'_, Read>) -> Option<PathBuf> {
        self.link_at(&path)
    }

    fn is_free_of_links(&self, path: Checked<'_, Read>) -> bool {
        let (top, rest) = self.locate(&path);
        shortcuts::is_free_of_links(top, rest)
    }

    fn is_folder_without_links(&self, path: Checked<'_, Read>) -> Option<bool> {
        let (top, rest) = self.locate(&path);
        shortcuts::is_folder_without_links(top, rest)
    }

    fn ensure_access(&self, path: Checked<'_, Read>, access: Access) -> io::Result<()> {
        self.ensure_access_at(&path, access)
    }

    fn list(&self, folder: Checked<'_, Read>) -> io::Result<Entries> {
        self.entries_at(&folder)
    }

    fn open(&self, path: Checked<'_, Read>) -> io::Result<Arc<dyn File>> {
        self.open_at(&path)
    }

    fn edit(&self, path: Checked<'_, Write>, opening: &Opening) -> io::Result<Arc<dyn File>> {
        self.in_folder_of(&path, opening.folders, |folder, name| {
            DiskFile::open(folder, name, Some(opening))
        })
    }

    fn draft(&self, path: Checked<'_, Write>, opening: &Opening) -> io::Result<Draft> {
        self.in_folder_of(&path, opening.folders, |folder, name| {
            draft::start(folder, name, opening)
        })
    }

    fn make_folder(&self, path: Checked<'_, MakeFolder>, parents: Missing, mode: u32) -> io::Result<()> {
        let make = |path: &RelativePath, mode| {
            self.in_folder_of(path, Missing::Fail, |folder, name| {
                folder.create_dir_with(name, DirBuilder::new().mode(mode))
            })
        };
        let above = path.folders().filter_map(RelativePath::exact);
        let is_missing = |folder: &RelativePath| parents == Missing::Create && self.metadata_at(folder).is_err();
        for folder in above.take_while(is_missing).collect::<Vec<_>>().iter().rev() {
            match make(folder, mode | ENTERABLE) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => made?,
            }
        }
        make(&path, mode)
    }

    fn set_times(&self, path: Checked<'_, Write>, times: Times) -> io::Result<()> {
        self.in_folder_of(&path, Missing::Fail, |folder, name| {
            Ok(utimensat(folder, name, &times.into(), AtFlags::SYMLINK_NOFOLLOW)?)
        })
    }

    fn remove(&self, path: Checked<'_, Write>) -> io::Result<()> {
        self.in_folder_of(&path, Missing::Fail, |folder, name| {
            if folder.symlink_metadata(name)?.is_dir() {
                folder.remove_dir(name)
            } else {
                folder.remove_file(name)
            }
        })
    }

    fn rename(&self, target: Checked<'_, Write, MoveTarget>) -> io::Result<()> {
        self.in_folder_of(&target.from, Missing::Fail, |old_folder, old_name| {
            self.in_folder_of(&target.to, Missing::Create, |folder, name| {
                old_folder.rename(old_name, folder, name)
            })
        })
    }

    fn take_transition(&self, _: &mut Pack) -> Result<Transition, ToolError> {
        Ok(Transition::under(&self.id))
    }
}
