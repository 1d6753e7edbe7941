//! The tools that a runtime has by itself, as members of a tool set.

mod base;
mod code_run;
mod code_types;
mod remote;

pub(crate) use base::BaseTools;
pub use code_run::CODE_RUN;
pub(crate) use code_run::{CodeRun, PRINTED_NOTHING};
pub use code_types::{CODE_TYPES, CodeTypes, declarations_in_brief};
pub use remote::{RemoteTool, RemoteTools};
