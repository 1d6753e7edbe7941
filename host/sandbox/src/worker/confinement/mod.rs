//! Confinement: what the operating system keeps from a worker that a guest has taken over.
//!
//! It has two steps. [`for_loading`] comes before the module is parsed, and leaves at most one cache entry within
//! reach. [`for_running`] comes before anything else of the guest's is looked at, and leaves no file at all.

#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    path = "linux/mod.rs"
)]
mod system;

pub(super) mod probe;

pub(super) use system::{for_loading, for_running};

use crate::Wall;
use crate::protocol::CacheEntry;

/// A worker's state after [`for_loading`].
pub(super) struct Confined {
    /// Its part of the compile cache, if the worker may use it.
    pub cache: Option<CacheEntry>,
    /// Whether each restriction is in force.
    pub walls: Vec<(Wall, bool)>,
}
