//! Kinds, times and metadata, between the host's forms and WASI's.

use serde::{Deserialize, Serialize};

use super::Result;
use super::ambient::Surroundings;
use super::types::{Clockid, Errno, Filestat, Filetype, Fstflags, Timestamp};

const NANOSECONDS: u64 = 1_000_000_000;

/// The host's inodes tell all files apart, so every file is on this device.
const DEVICE: u64 = 1;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    File,
    Folder,
    Link,
    Other,
}

impl From<Kind> for Filetype {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::File => Self::RegularFile,
            Kind::Folder => Self::Directory,
            Kind::Link => Self::SymbolicLink,
            Kind::Other => Self::Unknown,
        }
    }
}

/// Seconds since 1970, and nanoseconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Time(i64, u64);

impl Time {
    fn of(timestamp: Timestamp) -> Self {
        Self((timestamp / NANOSECONDS).cast_signed(), timestamp % NANOSECONDS)
    }

    /// The nearest that WASI can say. Its times run from 1970 to 2554.
    fn timestamp(self) -> Timestamp {
        let Self(seconds, nanoseconds) = self;
        u64::try_from(seconds).map_or(0, |it| it.saturating_mul(NANOSECONDS).saturating_add(nanoseconds))
    }
}

/// The times to set.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Times {
    #[serde(skip_serializing_if = "Option::is_none")]
    accessed: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modified: Option<Time>,
}

impl Times {
    pub(super) fn new(
        accessed: Timestamp,
        modified: Timestamp,
        flags: Fstflags,
        clocks: &Surroundings,
    ) -> Result<Self> {
        let choose = |time, given, now| match (flags.contains(given), flags.contains(now)) {
            (true, true) => Err(Errno::Inval.into()),
            (true, false) => Ok(Some(Time::of(time))),
            (false, true) => clocks.time(Clockid::Realtime).map(|now| Some(Time::of(now))),
            (false, false) => Ok(None),
        };
        Ok(Self {
            accessed: choose(accessed, Fstflags::ATIM, Fstflags::ATIM_NOW)?,
            modified: choose(modified, Fstflags::MTIM, Fstflags::MTIM_NOW)?,
        })
    }
}

#[derive(Deserialize)]
pub(super) struct Metadata {
    kind: Kind,
    size: u64,
    inode: u64,
    mode: u32,
    links: u64,
    accessed: Time,
    modified: Time,
    changed: Time,
}

impl From<Metadata> for Filestat {
    fn from(metadata: Metadata) -> Self {
        Self {
            dev: DEVICE,
            ino: metadata.inode,
            filetype: metadata.kind.into(),
            nlink: metadata.links,
            size: metadata.size,
            atim: metadata.accessed.timestamp(),
            mtim: metadata.modified.timestamp(),
            ctim: metadata.changed.timestamp(),
        }
    }
}

impl Metadata {
    /// WASI has no field for a mode, so an interpreter gets it in the upper half of the device's number.
    pub(super) fn with_mode(self) -> Filestat {
        Filestat {
            dev: DEVICE | u64::from(self.mode) << 32,
            ..self.into()
        }
    }
}
