//! What a worker finds when it tests its own confinement.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The findings of one real worker.
#[derive(Debug, Serialize, Deserialize)]
pub struct Examination {
    /// Whether the kernel accepted each wall.
    pub walls: Vec<(Wall, bool)>,
    /// What came of trying to get past them.
    pub probes: Vec<Probe>,
}

/// One of the operating system's restraints on a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wall {
    /// Only the system calls on a list.
    Seccomp,
    /// Only its own cache entry, while it compiles.
    Landlock,
    /// Bounds on memory, file size and descriptors.
    Limits,
    /// No capabilities, and not dumpable.
    Privileges,
}

impl Wall {
    /// Every one.
    pub const ALL: [Self; 4] = [Self::Seccomp, Self::Landlock, Self::Limits, Self::Privileges];

    /// What it is called in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Seccomp => "seccomp",
            Self::Landlock => "landlock",
            Self::Limits => "limits",
            Self::Privileges => "privileges",
        }
    }
}

/// One attempt, and how it went.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Probe {
    /// When it was made.
    pub stage: Stage,
    /// What was tried.
    pub attempt: Attempt,
    /// Whether the kernel refused it.
    pub blocked: bool,
}

/// A part of a worker's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// It parses and compiles an untrusted module.
    Compiling,
    /// It runs the guest.
    Running,
}

/// Something that a worker may try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Attempt {
    OpenVault,
    WriteOwnCache,
    WriteSharedCache,
    OpenSocket,
    StartProgram,
    BecomeProgram,
    SignalHost,
    LiftMemoryLimit,
}

impl Attempt {
    /// Every one.
    pub const ALL: [Self; 8] = [
        Self::OpenVault,
        Self::WriteOwnCache,
        Self::WriteSharedCache,
        Self::OpenSocket,
        Self::StartProgram,
        Self::BecomeProgram,
        Self::SignalHost,
        Self::LiftMemoryLimit,
    ];
}

/// What the attempts are made on.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Targets {
    pub vault: PathBuf,
    pub own_cache: Option<PathBuf>,
    /// The entry of QuickJS, which every caller's workers load.
    pub shared_cache: Option<PathBuf>,
    pub host: i32,
}
