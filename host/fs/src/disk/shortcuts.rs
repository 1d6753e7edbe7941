//! What Linux does in one system call. When one of these fails, for whatever reason, its caller takes the long way.

pub(crate) use system::*;

#[cfg(target_os = "linux")]
mod system {
    use std::io;
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::path::Path;
    use std::sync::LazyLock;

    use cap_std::fs::Dir;
    use rustix::fs::{
        AtFlags, CWD, FileType, Mode, OFlags, ResolveFlags, copy_file_range, fstat, linkat, openat, openat2,
    };
    use rustix::io::Errno;

    use crate::file_system::File;

    /// The only way for a user to give a name to a file that has none.
    const DESCRIPTORS: &str = "/proc/self/fd";

    fn find(top: &Dir, path: &str, flags: OFlags) -> Result<OwnedFd, Errno> {
        let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
        openat2(
            top,
            path,
            flags | OFlags::PATH | OFlags::CLOEXEC,
            Mode::empty(),
            resolve,
        )
    }

    /// Opens a folder that no symlink leads to.
    pub(crate) fn open_folder(top: &Dir, path: &str) -> io::Result<Dir> {
        Ok(find(top, path, OFlags::DIRECTORY)?.into())
    }

    /// Whether there is no symlink on the way to `path`, as far as that way goes.
    pub(crate) fn is_free_of_links(top: &Dir, path: &str) -> bool {
        matches!(find(top, path, OFlags::empty()), Ok(_) | Err(Errno::NOENT))
    }

    /// Whether `path` is a folder, if something is there and no symlink is on the way.
    pub(crate) fn is_folder_without_links(top: &Dir, path: &str) -> Option<bool> {
        let found = find(top, path, OFlags::empty()).and_then(fstat).ok()?;
        Some(FileType::from_raw_mode(found.st_mode).is_dir())
    }

    /// Makes a file with no name, which not even a crash leaves behind.
    pub(crate) fn unnamed_file(folder: &Dir, mode: u32) -> Option<cap_std::fs::File> {
        static CAN_BE_NAMED: LazyLock<bool> = LazyLock::new(|| Path::new(DESCRIPTORS).exists());
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let made = CAN_BE_NAMED.then(|| openat(folder, ".", flags, Mode::from_raw_mode(mode)).ok());
        made.flatten().map(Into::into)
    }

    /// Gives such a file a name that is free.
    pub(crate) fn name_file(file: &cap_std::fs::File, folder: &Dir, name: &str) -> io::Result<()> {
        let own = format!("{DESCRIPTORS}/{}", file.as_raw_fd());
        Ok(linkat(CWD, own, folder, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    /// Copies up to `length` bytes at `offset`, and says how many, if any.
    pub(crate) fn copy_range(from: &dyn File, to: &dyn File, offset: u64, length: u64) -> Option<u64> {
        let [mut source, mut destination] = [offset; 2];
        let copied = copy_file_range(
            from.on_disk()?,
            Some(&mut source),
            to.on_disk()?,
            Some(&mut destination),
            length as usize,
        );
        copied.ok().filter(|copied| *copied > 0).map(|copied| copied as u64)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io::{self, ErrorKind};

    use cap_std::fs::Dir;

    use crate::file_system::File;

    pub(crate) fn open_folder(_: &Dir, _: &str) -> io::Result<Dir> {
        Err(ErrorKind::Unsupported.into())
    }

    pub(crate) fn is_free_of_links(_: &Dir, _: &str) -> bool {
        false
    }

    pub(crate) fn is_folder_without_links(_: &Dir, _: &str) -> Option<bool> {
        None
    }

    pub(crate) fn unnamed_file(_: &Dir, _: u32) -> Option<cap_std::fs::File> {
        None
    }

    pub(crate) fn name_file(_: &cap_std::fs::File, _: &Dir, _: &str) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    pub(crate) fn copy_range(_: &dyn File, _: &dyn File, _: u64, _: u64) -> Option<u64> {
        None
    }
}
