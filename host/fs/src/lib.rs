//! The one file system. File tools, memory notes, knowledge search and previews all reach the user's files through it.
//!
//! A [`Root`] is a folder with a [`FileSystem`] behind it, which is the disk or an overlay. Looking into it takes a
//! [`Reader`], and each change takes a permit of its own. An overlay ends as a [`Transition`], which can be performed on
//! the disk, and reversed.

#![expect(clippy::disallowed_methods, reason = "it owns the user's files")]

mod disk;
mod entry_kind;
mod error;
mod file_system;
mod overlay;
mod reader;
mod resolve;
mod root;
mod targets;
#[cfg(test)]
mod tests;
mod transition;
mod walk;

pub use entry_kind::kind_at;
pub use file_system::{Entries, FileSystem, Metadata, PAGE};
pub use reader::Reader;
pub use resolve::Last;
pub use root::Root;
pub use transition::{Pack, State, Step, Transition, changed_meanwhile};
