//! The file tools. They see one folder. Reading it is free, and each change goes to the gate.

mod list;
mod r#move;
mod read;
mod remove;
mod search;
mod stat;
mod write;

pub(crate) use list::FileList;
pub(crate) use r#move::FileMove;
pub(crate) use read::FileRead;
pub(crate) use remove::FileRemove;
pub(crate) use search::FileSearch;
pub(crate) use stat::FileStat;
pub(crate) use write::{FileWrite, Written};
