//! An open file on the disk.

use std::io::{self, ErrorKind, Seek, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use cap_fs_ext::{FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, FileExt, OpenOptions, OpenOptionsExt};
use nocturn_support::lock;
use rustix::buffer::spare_capacity;
use rustix::fs::{OFlags, fcntl_setfl, futimens};
use rustix::io::{pread, retry_on_intr};

use crate::file_system::{File, ensure_regular, if_found};
use crate::{Metadata, Missing, Opening, Times};

const FIRST_READ: usize = 16 << 10;

#[derive(Debug)]
pub(super) struct DiskFile {
    pub file: cap_std::fs::File,
    /// Whether it has `O_APPEND`, which alone keeps the appends of two processes apart.
    appends: Mutex<bool>,
}

impl DiskFile {
    pub(super) fn new(file: cap_std::fs::File, appends: bool) -> Self {
        Self {
            file,
            appends: Mutex::new(appends),
        }
    }

    /// Opens a regular file, for reading unless there is an `opening`.
    pub(super) fn open(folder: &Dir, name: &str, opening: Option<&Opening>) -> io::Result<Arc<dyn File>> {
        let mut options = OpenOptions::new();
        options.read(opening.is_none_or(|opening| opening.reads));
        if let Some(opening) = opening {
            options.write(true).append(opening.appends).mode(opening.mode());
            options
                .create(opening.file == Missing::Create)
                .create_new(opening.is_exclusive);
        }
        // Merely opening a FIFO or a device has effects. `nonblock` and the second look are for one that comes meanwhile.
        if !opening.is_some_and(|opening| opening.is_exclusive)
            && let Some(found) = if_found(folder.symlink_metadata(name))?
        {
            ensure_regular(found.file_type())?;
        }
        let file = folder.open_with(name, options.follow(FollowSymlinks::No).nonblock(true))?;
        ensure_regular(file.metadata()?.file_type())?;
        Ok(Arc::new(Self::new(
            file,
            opening.is_some_and(|opening| opening.appends),
        )))
    }

    fn appending(&self, wanted: bool) -> io::Result<MutexGuard<'_, bool>> {
        let mut appends = lock(&self.appends);
        if *appends != wanted {
            fcntl_setfl(&self.file, if wanted { OFlags::APPEND } else { OFlags::empty() })?;
            *appends = wanted;
        }
        Ok(appends)
    }
}

impl File for DiskFile {
    fn metadata(&self) -> io::Result<Metadata> {
        self.file.metadata().map(Metadata::from)
    }

    fn read_at(&self, offset: u64, length: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        let start = bytes.len();
        while let done = bytes.len() - start
            && done < length
        {
            // Most files are far shorter than what is asked for.
            bytes.reserve(
                if done < FIRST_READ {
                    length.min(FIRST_READ)
                } else {
                    length
                } - done,
            );
            if retry_on_intr(|| pread(&self.file, spare_capacity(bytes), offset + done as u64))? == 0 {
                break;
            }
        }
        bytes.truncate(start + length);
        Ok(())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let _appends = self.appending(false)?;
        self.file.write_all_at(bytes, offset)
    }

    fn append(&self, bytes: &[u8]) -> io::Result<u64> {
        let _appends = self.appending(true)?;
        let mut file = &self.file;
        let mut rest = bytes;
        while !rest.is_empty() {
            match file.write(rest) {
                Ok(written @ 1..) => rest = rest.get(written..).unwrap_or_default(),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                failed => {
                    let written = (bytes.len() - rest.len()) as u64;
                    if written > 0 {
                        let _ = file
                            .stream_position()
                            .and_then(|end| file.set_len(end.saturating_sub(written)));
                    }
                    return failed.and(Err(ErrorKind::WriteZero.into()));
                }
            }
        }
        file.stream_position()
    }

    fn resize(&self, length: u64) -> io::Result<()> {
        self.file.set_len(length)
    }

    fn set_times(&self, times: Times) -> io::Result<()> {
        Ok(futimens(&self.file, &times.into())?)
    }

    fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }

    fn on_disk(&self) -> Option<&cap_std::fs::File> {
        Some(&self.file)
    }
}
