//! The one file system. File tools, open files, memory notes, knowledge search and previews all reach the user's files
//! through it.
//!
//! A [`Root`] is a folder with a [`FileSystem`] behind it, which is the disk or an overlay. Looking into it takes a
//! [`Reader`], and each read and each change takes a permit of its own. All content passes through an [`OpenFile`]. An overlay ends
//! as a [`Transition`], which can be performed on the disk, and reversed.

#![expect(clippy::disallowed_methods, reason = "it owns the user's files")]

mod blocking;
mod disk;
mod entry_kind;
mod error;
mod file_system;
mod kept_file;
mod limits;
mod metadata;
mod open_file;
mod overlay;
mod private;
mod reader;
mod reads;
mod replacements;
mod resolve;
mod root;
mod run_files;
mod seen;
mod targets;
#[cfg(test)]
mod tests;
mod transition;
mod walk;

pub use blocking::{Work, blocking};
pub use cap_std::fs::FileType;
pub use entry_kind::kind_at;
pub use error::refusal;
pub use file_system::{Access, FileSystem, Missing, Opening, PAGE};
pub use limits::OpenFileSlot;
pub use metadata::{Metadata, Time, Times};
pub use open_file::OpenFile;
pub use private::PrivateFiles;
pub use reader::Reader;
pub use resolve::Last;
pub use root::Root;
pub use run_files::RunFiles;
pub use transition::{Pack, State, Step, Transition, changed_meanwhile};
