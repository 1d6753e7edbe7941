//! A file that a guest keeps open. If its own run replaces that file, it goes on with the new one, as it would have if
//! the old one had been truncated. Otherwise what it appended afterwards would be lost.

use std::io;
use std::sync::{Arc, Mutex, Weak};

use nocturn_support::lock;

use crate::file_system::File;
use crate::{Metadata, Times};

/// A file, after its inode.
type Identified = (u64, Arc<dyn File>);

#[derive(Debug)]
struct KeptFile(Mutex<Identified>);

/// All that one run keeps open.
#[derive(Debug, Default)]
pub(crate) struct KeptFiles(Mutex<Vec<Weak<KeptFile>>>);

/// The kept files that were turned to a replacement, each with what it was before.
#[derive(Debug, Default)]
pub(crate) struct Redirected(Vec<(Weak<KeptFile>, Identified)>);

impl KeptFiles {
    /// What stands for `file` from now on.
    pub(crate) fn add(&self, file: Arc<dyn File>) -> io::Result<Arc<dyn File>> {
        let kept = Arc::new(KeptFile(Mutex::new((file.metadata()?.inode, file))));
        let mut all = lock(&self.0);
        all.retain(|kept| kept.strong_count() > 0);
        all.push(Arc::downgrade(&kept));
        Ok(kept)
    }

    /// Turns those that have the inode `old` to `new`.
    pub(crate) fn redirect(&self, old: u64, new: &Arc<dyn File>) -> io::Result<Redirected> {
        let mut redirected = Vec::new();
        for kept in lock(&self.0).iter().filter_map(Weak::upgrade) {
            let mut current = lock(&kept.0);
            if current.0 == old {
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
            kept.upgrade().inspect(|kept| *lock(&kept.0) = before);
        }
    }
}

impl KeptFile {
    fn current(&self) -> Arc<dyn File> {
        lock(&self.0).1.clone()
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
