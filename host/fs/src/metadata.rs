//! What is known of a file besides its content.

use std::io;
use std::time::{SystemTime, UNIX_EPOCH};

use cap_std::fs::{FileType, MetadataExt};
use rustix::fs::{Access, Timespec, Timestamps, UTIME_OMIT};
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

/// What is at a path.
#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    /// A file, a folder, a symlink or something else.
    pub kind: FileType,
    /// Its length in bytes.
    pub length: u64,
    /// Its permission bits.
    pub mode: u32,
    /// What tells it from other files, on any disk. JSON holds it exactly.
    pub inode: u64,
    /// How many names it has.
    pub links: u64,
    /// When it was last read.
    pub accessed: Time,
    /// When its content last changed.
    pub modified: Time,
    /// When anything about it last changed.
    pub changed: Time,
    /// When it was made, or else when it was modified.
    pub created: Time,
}

impl Metadata {
    /// That of something which is made now, and is on no disk.
    pub(crate) fn new(kind: FileType, mode: u32, number: u64) -> Self {
        let now = Time::now();
        Self {
            kind,
            length: 0,
            mode,
            inode: inode(u64::MAX, number),
            links: 1,
            accessed: now,
            modified: now,
            changed: now,
            created: now,
        }
    }

    /// Fails as the operating system would, if the user owns it.
    pub(crate) fn ensure_access(&self, access: Access) -> io::Result<()> {
        let mut has = self.mode >> 6;
        if rustix::process::geteuid().is_root() {
            has |= 0o6 | u32::from(self.kind.is_dir() || self.mode & 0o111 != 0);
        }
        let needs = [(Access::READ_OK, 0o4), (Access::WRITE_OK, 0o2), (Access::EXEC_OK, 0o1)];
        if needs
            .iter()
            .any(|(wanted, bit)| access.contains(*wanted) && has & bit == 0)
        {
            return Err(Errno::ACCESS.into());
        }
        Ok(())
    }

    pub(crate) fn set_times(&mut self, times: Times) {
        self.accessed = times.accessed.unwrap_or(self.accessed);
        self.modified = times.modified.unwrap_or(self.modified);
        self.changed = Time::now();
    }
}

impl From<cap_std::fs::Metadata> for Metadata {
    fn from(found: cap_std::fs::Metadata) -> Self {
        let modified = Time(found.mtime(), found.mtime_nsec() as u32);
        Self {
            kind: found.file_type(),
            length: found.len(),
            mode: found.mode() & 0o7777,
            inode: inode(found.dev(), found.ino()),
            links: found.nlink(),
            accessed: Time(found.atime(), found.atime_nsec() as u32),
            modified,
            changed: Time(found.ctime(), found.ctime_nsec() as u32),
            created: found.created().map_or(modified, |time| time.into_std().into()),
        }
    }
}

/// One number below 2⁵³ for a file on a device. Two files of one device share it only if their own numbers are larger.
fn inode(device: u64, number: u64) -> u64 {
    let spread = |bits: u64| bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 11;
    (number ^ spread(device) ^ spread(number >> 53)) & ((1 << 53) - 1)
}

/// Seconds since 1970, and nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub i64, pub u32);

impl Time {
    pub(crate) fn now() -> Self {
        SystemTime::now().into()
    }

    /// Whole milliseconds since 1970.
    pub fn milliseconds(self) -> i64 {
        self.0
            .saturating_mul(1000)
            .saturating_add(i64::from(self.1 / 1_000_000))
    }
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        Self(since.as_secs().cast_signed(), since.subsec_nanos())
    }
}

/// New times for a file. One that is `None` stays as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    /// When it was last read.
    pub accessed: Option<Time>,
    /// When its content last changed.
    pub modified: Option<Time>,
}

impl From<Times> for Timestamps {
    fn from(times: Times) -> Self {
        let spec = |time: Option<Time>| Timespec {
            tv_sec: time.map_or(0, |time| time.0),
            tv_nsec: time.map_or(UTIME_OMIT, |time| time.1.into()),
        };
        Self {
            last_access: spec(times.accessed),
            last_modification: spec(times.modified),
        }
    }
}
