//! The tools that a runtime has by itself, as members of a tool set.

mod base;
mod code_run;
mod remote;

pub(crate) use base::BaseTools;
pub(crate) use code_run::{CODE_RUN, CodeRun};
pub use remote::{RemoteTool, RemoteTools};
