//! A folder that nothing can lead out of, and the ways to look at what is in it.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use cap_fs_ext::OpenOptionsSyncExt;
use cap_std::fs::{Dir, FileType, Metadata, OpenOptions};
use nocturn_gate::{FileTarget, RelativePath};
use nocturn_support::lock;
use nocturn_support::text::escape_line;
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};

use super::overlay::Overlay;
use super::resolve::Last;
use super::transition::{Pack, Transition};

/// The most that one call reads.
pub(crate) const PAGE: Size = Size::mib(1);

/// A folder, held open.
#[derive(Clone, Debug)]
pub struct Root {
    pub(super) dir: Arc<Dir>,
    /// Where it really is, for absolute symlinks that point back into it.
    pub(super) location: Arc<PathBuf>,
    name: Arc<str>,
    /// In a preview, where changes go instead.
    overlay: Option<Arc<Mutex<Overlay>>>,
}

/// What is at a path.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    pub kind: FileType,
    pub length: u64,
}

pub(super) type Entries = Box<dyn Iterator<Item = io::Result<(RelativePath, FileType)>>>;

impl Root {
    /// Opens a folder that the user named. The gate knows it as `name`.
    pub fn open_ambient(folder: &Path, name: &str) -> io::Result<Self> {
        let location = folder.canonicalize()?;
        let dir = Dir::open_ambient_dir(&location, cap_std::ambient_authority())?;
        Ok(Self { dir: Arc::new(dir), location: Arc::new(location), name: name.into(), overlay: None })
    }

    /// The same folder, with changes kept in an overlay.
    pub(crate) fn overlaid(&self) -> Self {
        Self { overlay: Some(Arc::new(Mutex::new(Overlay::over(self.clone())))), ..self.clone() }
    }

    pub(super) fn overlay(&self) -> Option<MutexGuard<'_, Overlay>> {
        self.overlay.as_deref().map(lock)
    }

    /// Takes the changes in its overlay, with their content in `pack`.
    pub(crate) fn take_transition(&self, pack: &mut Pack) -> Result<Transition, ToolError> {
        self.overlay().map_or_else(|| Ok(Transition::under(&self.name)), |mut overlay| overlay.take_transition(pack))
    }

    /// The name that grants and the audit log have for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn target(&self, path: RelativePath) -> FileTarget {
        FileTarget { root: self.name.clone(), path }
    }

    /// Does some work on it without holding up the runtime. `work` is given a way to ask whether its result is still
    /// wanted, which long work should do.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self, &dyn Fn() -> bool) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let (root, (sender, receiver)) = (self.clone(), tokio::sync::oneshot::channel());
        tokio::task::spawn_blocking(move || {
            let result = work(&root, &|| !sender.is_closed());
            sender.send(result).ok();
        });
        receiver.await.unwrap_or_else(|_| Err(Code::Failed.because("the host is shutting down")))
    }

    /// What is at `path`, not following a symlink there. `None` if nothing is.
    pub(crate) fn metadata(&self, path: &RelativePath) -> Result<Option<Facts>, ToolError> {
        match self.look(path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            found => found.map(Some).map_err(failed("look at", path)),
        }
    }

    /// What an entry of a folder is, or what it points at if it is a symlink that stays under the root.
    pub(crate) fn metadata_behind(&self, entry: &RelativePath, kind: FileType) -> Option<Facts> {
        let target = kind.is_symlink().then(|| self.resolve(entry.as_str(), Last::Follow)).transpose().ok()?;
        self.metadata(target.as_ref().unwrap_or(entry)).ok()?
    }

    /// Up to `length` bytes of a regular file, from `offset`.
    pub(crate) fn read(&self, path: &RelativePath, offset: u64, length: Option<u64>) -> Result<Vec<u8>, ToolError> {
        self.page(path, offset, length).map_err(failed("read", path))
    }

    /// The entries of a folder, in no order. Symlinks among them are not followed.
    pub(crate) fn entries<'a>(
        &self,
        folder: &'a RelativePath,
    ) -> Result<impl Iterator<Item = Result<(RelativePath, FileType), ToolError>> + use<'a>, ToolError> {
        let failed = failed("list", folder);
        Ok(self.list(folder).map_err(failed)?.map(move |entry| entry.map_err(failed)))
    }
}

/// The four ways to look, each of which asks the overlay if there is one.
impl Root {
    pub(super) fn look(&self, path: &RelativePath) -> io::Result<Facts> {
        if let Some(overlay) = self.overlay() {
            return overlay.look(path);
        }
        self.dir.symlink_metadata(path.to_string()).map(|found| Facts { kind: found.file_type(), length: found.len() })
    }

    /// What `path` points at, if it is a symlink.
    pub(super) fn link(&self, path: &RelativePath) -> Option<PathBuf> {
        self.overlay().map_or_else(|| self.dir.read_link_contents(path.as_str()).ok(), |overlay| overlay.link(path))
    }

    pub(super) fn page(&self, path: &RelativePath, offset: u64, length: Option<u64>) -> io::Result<Vec<u8>> {
        if let Some(mut overlay) = self.overlay() {
            return overlay.page(path, offset, length);
        }
        // Merely opening a FIFO or a device has effects. `nonblock` and the second look are for one that comes meanwhile.
        ensure_regular(&self.dir.metadata(path.to_string())?)?;
        let file = self.dir.open_with(path.to_string(), OpenOptions::new().read(true).nonblock(true))?;
        let size = ensure_regular(&file.metadata()?)?.len();
        page(file, size, offset, length)
    }

    pub(super) fn list(&self, folder: &RelativePath) -> io::Result<Entries> {
        if let Some(overlay) = self.overlay() {
            return overlay.list(folder);
        }
        let (entries, folder) = (self.dir.read_dir(folder.to_string())?, folder.clone());
        Ok(Box::new(entries.map(move |entry| {
            let entry = entry?;
            let path = folder.join(&entry.file_name().to_string_lossy()).ok_or(ErrorKind::InvalidFilename)?;
            Ok((path, entry.file_type()?))
        })))
    }
}

/// A part of a file that has `size` bytes.
pub(super) fn page(mut file: impl Read + Seek, size: u64, offset: u64, length: Option<u64>) -> io::Result<Vec<u8>> {
    let wanted = length.unwrap_or(u64::MAX);
    let mut bytes = Vec::with_capacity(wanted.min(size.saturating_sub(offset)).min(PAGE.0) as usize + 1);
    file.seek(SeekFrom::Start(offset.min(size)))?;
    file.take(wanted.min(PAGE.0 + 1)).read_to_end(&mut bytes)?;
    if Size::of(bytes.len()) > PAGE {
        let advice = format!("it has {size} bytes and one call reads at most {PAGE}; pass `offset` and `length`");
        return Err(io::Error::new(ErrorKind::FileTooLarge, advice));
    }
    Ok(bytes)
}

pub(super) fn ensure_regular(metadata: &Metadata) -> io::Result<&Metadata> {
    ensure_regular_kind(metadata.file_type()).map(|()| metadata)
}

pub(super) fn ensure_regular_kind(kind: FileType) -> io::Result<()> {
    match kind {
        kind if kind.is_file() => Ok(()),
        kind if kind.is_dir() => Err(ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

/// For `map_err`, on an attempt to `verb` `path`. The JavaScript prelude maps these reasons to Node's error codes.
pub(super) fn failed<'a>(verb: &'static str, path: &'a RelativePath) -> impl Fn(io::Error) -> ToolError + Copy + 'a {
    move |error| {
        let (code, reason) = match error.kind() {
            // A listing spells such a name with this character, and nothing on the disk has that spelling.
            ErrorKind::NotFound if path.as_str().contains(char::REPLACEMENT_CHARACTER) => {
                (Code::NotFound, "its name on the disk may not be UTF-8, and then it must be renamed".to_owned())
            }
            ErrorKind::NotFound => (Code::NotFound, "no such file or folder".to_owned()),
            ErrorKind::IsADirectory => (Code::Failed, "it is a folder".to_owned()),
            ErrorKind::NotADirectory => (Code::Failed, "a part of the path is not a folder".to_owned()),
            ErrorKind::DirectoryNotEmpty => (Code::Failed, "the folder is not empty".to_owned()),
            ErrorKind::FileTooLarge => (Code::TooLarge, error.to_string()),
            _ => (Code::Failed, error.to_string()),
        };
        code.because(format!("cannot {verb} {}: {reason}", escape_line(&path.to_string())))
    }
}
