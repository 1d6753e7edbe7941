//! A file that a guest keeps open. If its own run replaces that file, it goes on with the new one, as it would have if
//! the old one had been truncated. Otherwise what it appended afterwards would be lost.

use std::io;
use std::sync::{Arc, Mutex, Weak};

use nocturn_gate::RelativePath;
use nocturn_support::lock;

use crate::file_system::File;
use crate::{Metadata, Times};

/// A file, after its inode.
type Identified = (u64, Arc<dyn File>);

#[derive(Debug)]
pub(crate) struct KeptFile {
    file: Mutex<Identified>,
    /// Where it is, after the moves that its own run has made.
    path: Mutex<RelativePath>,
    is_writable: bool,
}

/// All that one run keeps open.
#[derive(Debug, Default)]
pub(crate) struct KeptFiles(Mutex<Vec<Weak<KeptFile>>>);

/// The kept files that were turned to a replacement, each with what it was before.
#[derive(Debug, Default)]
pub(crate) struct Redirected(Vec<(Weak<KeptFile>, Identified)>);

impl KeptFiles {
    /// What stands for `file` from now on.
    pub(crate) fn add(&self, file: Arc<dyn File>, path: &RelativePath, is_writable: bool) -> io::Result<Arc<KeptFile>> {
        let kept = Arc::new(KeptFile {
            file: Mutex::new((file.metadata()?.inode, file)),
            path: path.clone().into(),
            is_writable,
        });
        let mut all = lock(&self.0);
        all.retain(|kept| kept.strong_count() > 0);
        all.push(Arc::downgrade(&kept));
        Ok(kept)
    }

    /// Notes that what was at `from` is now at `to`.
    pub(crate) fn follow_move(&self, from: &RelativePath, to: &RelativePath) {
        for kept in lock(&self.0).iter().filter_map(Weak::upgrade) {
            let mut path = lock(&kept.path);
            if let Some(moved) = path.moved(from, to) {
                *path = moved;
            }
        }
    }

    /// The path of one at or below `top` that is open for writing.
    pub(crate) fn writable_under(&self, top: &RelativePath) -> Option<RelativePath> {
        let all = lock(&self.0);
        let writable = all.iter().filter_map(Weak::upgrade).filter(|kept| kept.is_writable);
        writable
            .map(|kept| kept.path())
            .find(|path| path.moved(top, top).is_some())
    }

    /// Turns those at `path` that have the inode `old` to `new`. The file's other hard links keep the old content.
    pub(crate) fn redirect(&self, path: &RelativePath, old: u64, new: &Arc<dyn File>) -> io::Result<Redirected> {
        let mut redirected = Vec::new();
        for kept in lock(&self.0).iter().filter_map(Weak::upgrade) {
            let mut current = lock(&kept.file);
            if current.0 == old && kept.path() == *path {
                let before = std::mem::replace(&mut *current, (new.metadata()?.inode, new.clone()));
                redirected.push((Arc::downgrade(&kept), before));
            }
        }
        Ok(Redirected(redirected))
    }
}

impl Redirected {
    /// Turns them back, because the old file stays.
    pub(crate) fn revert(self) {
        for (kept, before) in self.0 {
            kept.upgrade().inspect(|kept| *lock(&kept.file) = before);
        }
    }
}

impl KeptFile {
    pub(crate) fn path(&self) -> RelativePath {
        lock(&self.path).clone()
    }

    fn current(&self) -> Arc<dyn File> {
        lock(&self.file).1.clone()
    }
}

impl File for KeptFile {
    fn metadata(&self) -> io::Result<Metadata> {
        self.current().metadata()
    }

    fn read_at(&self, offset: u64, length: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.current().read_at(offset, length, bytes)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.current().write_at(offset, bytes)
    }

    fn append(&self, bytes: &[u8]) -> io::Result<u64> {
        self.current().append(bytes)
    }

    fn resize(&self, length: u64) -> io::Result<()> {
        self.current().resize(length)
    }

    fn set_times(&self, times: Times) -> io::Result<()> {
        self.current().set_times(times)
    }

    fn sync(&self) -> io::Result<()> {
        self.current().sync()
    }
}
