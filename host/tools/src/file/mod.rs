//! The file tools. They see one folder, through cap-std. Reading it is free, and each change goes to the gate.

mod change;
mod documents;
mod list;
mod r#move;
mod overlay;
mod read;
mod remove;
mod resolve;
mod root;
mod search;
mod stamp;
mod stat;
mod transition;
mod write;

pub(crate) use list::FileList;
pub(crate) use r#move::FileMove;
pub(crate) use read::FileRead;
pub(crate) use remove::FileRemove;
pub(crate) use resolve::Last;
pub(crate) use root::PAGE;
pub use root::Root;
pub(crate) use search::FileSearch;
pub(crate) use stat::FileStat;
pub(crate) use transition::{Pack, State, Step, Transition, changed_meanwhile};
pub(crate) use write::{FileWrite, Written};
