//! Confinement on Linux. All of it but Landlock is required: a worker that cannot apply a part runs no guest.

mod files;
mod syscalls;
mod tuning;

use std::fmt::Display;
use std::io;

use rustix::process::{DumpableBehavior, Resource, Rlimit, getrlimit, set_dumpable_behavior, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::Confined;
use crate::Wall;
use crate::guest::Code;
use crate::protocol::{COMPILE_MEMORY, Load};

const MOST_DESCRIPTORS: u64 = 64;

/// Runs before the worker has a second thread, because capabilities and Landlock bind only a thread and those
/// that it starts.
pub(in crate::worker) fn for_loading(load: &Load) -> io::Result<Confined> {
    let is_built_in = matches!(load.code, Code::BuiltIn(_));
    if !is_built_in {
        tuning::batch_new_threads();
    }
    limit_resources(load.settings.memory).map_err(setup_error(Wall::Limits))?;
    drop_privileges().map_err(setup_error(Wall::Privileges))?;
    let entry = load.cache.as_ref().and_then(|entry| Some((entry, files::open(entry)?)));
    let (entry, allowed) = entry.unzip();
    let has_landlock = files::restrict(allowed);
    // Only Landlock can hold a worker to one folder. Without it, an untrusted module gets no files and so no cache.
    // An interpreter is our own, and is loaded before the worker looks at anything of the guest's.
    let entry = entry.filter(|_| has_landlock || is_built_in);
    syscalls::allow_loading(entry.is_some()).map_err(setup_error(Wall::Seccomp))?;
    let walls = Wall::ALL
        .map(|wall| (wall, wall != Wall::Landlock || has_landlock))
        .into();
    Ok(Confined {
        cache: entry.cloned(),
        walls,
    })
}

/// Makes room for a guest of this much `memory`, and takes away what only loading needed.
pub(in crate::worker) fn for_running(memory: u64) -> io::Result<()> {
    let most = COMPILE_MEMORY.0.saturating_add(memory);
    limit(Resource::Data, most, most).map_err(setup_error(Wall::Limits))?;
    tuning::restore_this_thread();
    syscalls::end_loading().map_err(setup_error(Wall::Seccomp))
}

fn limit_resources(memory: u64) -> rustix::io::Result<()> {
    limit(
        Resource::Data,
        COMPILE_MEMORY.0,
        COMPILE_MEMORY.0.saturating_add(memory),
    )?;
    limit(Resource::Fsize, COMPILE_MEMORY.0, COMPILE_MEMORY.0)?;
    limit(Resource::Rtprio, 0, 0)?;
    limit(Resource::Nofile, MOST_DESCRIPTORS, MOST_DESCRIPTORS)
}

/// Sets a limit, and how far it can be raised later, to no more than the user's own maximum.
fn limit(resource: Resource, now: u64, later: u64) -> rustix::io::Result<()> {
    let within = |wanted: u64| Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    setrlimit(
        resource,
        Rlimit {
            current: within(now),
            maximum: within(later),
        },
    )
}

/// With its capabilities, root could lift the limits again. A process that is not dumpable cannot be traced either.
fn drop_privileges() -> rustix::io::Result<()> {
    let none = CapabilitySet::empty();
    set_capabilities(
        None,
        CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        },
    )?;
    set_dumpable_behavior(DumpableBehavior::NotDumpable)
}

fn setup_error<E: Display>(wall: Wall) -> impl Fn(E) -> io::Error {
    move |error| io::Error::other(format!("{}: {error}", wall.name()))
}
