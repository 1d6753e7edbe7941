//! The tools for memory notes.

mod read;
mod write;

pub(crate) use read::MemoryRead;
pub(crate) use write::MemoryWrite;
