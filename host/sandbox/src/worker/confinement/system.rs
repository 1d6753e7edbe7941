//! A system on which a worker cannot be confined. The worker is still a process of its own that dumps no core.

use std::io;

use super::Confined;
use crate::Wall;
use crate::protocol::Load;

pub(in crate::worker) fn for_loading(load: &Load) -> io::Result<Confined> {
    Ok(Confined {
        cache: load.cache.clone(),
        walls: Wall::ALL.map(|wall| (wall, false)).into(),
    })
}

pub(in crate::worker) fn for_running(_memory: u64) -> io::Result<()> {
    Ok(())
}
