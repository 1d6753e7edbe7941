//! The files as the resolver sees them: through file requests, and only where a program may import from.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::RequestFile;

const IMPORTABLE: [&str; 2] = ["/mnt", "/code"];

/// Clones share what they have seen.
#[derive(Clone)]
pub(super) struct Files {
    request: RequestFile,
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    has_looked: bool,
    real_paths: HashMap<PathBuf, String>,
    refusal: Option<String>,
}

#[derive(Deserialize)]
struct Located {
    kind: String,
    path: String,
}

impl Files {
    pub(super) fn by(request: RequestFile) -> Self {
        Self {
            request,
            seen: Arc::default(),
        }
    }

    pub(super) fn has_looked(&self) -> bool {
        self.seen().has_looked
    }

    pub(super) fn forget(&self) {
        *self.seen() = Seen::default();
    }

    pub(super) fn first_refusal(&self) -> Option<String> {
        self.seen().refusal.clone()
    }

    pub(super) fn real_path(&self, path: &Path) -> String {
        let known = self.seen().real_paths.get(path).cloned();
        known.unwrap_or_else(|| path.display().to_string())
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What may not be seen counts as missing, since a search passes many places that have nothing to do with it.
    fn ask(&self, op: &str, path: &Path) -> io::Result<Vec<u8>> {
        if !IMPORTABLE.iter().any(|top| path.starts_with(top)) {
            return Err(ErrorKind::NotFound.into());
        }
        self.seen().has_looked = true;
        (self.request)(&json!({ "op": op, "path": path }).to_string()).map_err(|failure| {
            let kind = failure.split(':').nth(1).unwrap_or_default();
            if !kind
                .split(' ')
                .any(|word| matches!(word, "not_found" | "not_a_folder" | "is_folder"))
            {
                self.seen().refusal.get_or_insert(failure);
            }
            ErrorKind::NotFound.into()
        })
    }
}

impl FileSystem for Files {
    fn new() -> Self {
        Self::by(|_| Err(String::new()))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let response = self.ask("readFile", path)?;
        let mut parts = response.splitn(2, |byte| *byte == b'\n');
        let line: Value = serde_json::from_slice(parts.next().unwrap_or_default())?;
        // It is too large for one response, and so for a package.json.
        if let Some(file) = line.get("file") {
            let _ = (self.request)(&json!({ "op": "close", "file": file }).to_string());
            return Err(ErrorKind::FileTooLarge.into());
        }
        Ok(parts.next().unwrap_or_default().to_owned())
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        String::from_utf8(self.read(path)?).map_err(io::Error::other)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let Located { kind, path: real } = serde_json::from_slice(&self.ask("locate", path)?)?;
        self.seen().real_paths.insert(path.to_owned(), real);
        Ok(FileMetadata::new(kind == "file", kind == "folder", false))
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.metadata(path).map(|_| self.real_path(path).into())
    }
}
