//! The file tools, and the file requests that do the same work on open files and bytes. Each read and each change
//! goes to the gate.

mod copy;
mod list;
mod mkdir;
mod r#move;
mod place;
mod read;
mod remove;
mod requests;
mod search;
mod stat;
mod write;

pub(crate) use copy::FileCopy;
pub(crate) use list::FileList;
pub(crate) use mkdir::FileMkdir;
pub(crate) use r#move::FileMove;
pub(crate) use place::Place;
pub(crate) use read::FileRead;
pub(crate) use remove::FileRemove;
pub use requests::{FileRequest, OpenFiles, Reply};
pub(crate) use search::FileSearch;
pub(crate) use stat::FileStat;
pub(crate) use write::{FileWrite, Written};
