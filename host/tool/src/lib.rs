//! A tool as its callers see it: a name, a schema, and a result or an error with a code.
//!
//! This layer has no notion of permission. Whatever a tool needs in order to act travels in a context type `C` that
//! this crate never looks into.

mod cage;
mod effects;
mod error;
mod name;
pub mod schema;
mod tool;
mod tool_set;
pub mod typescript;

pub use cage::{Cage, admits, admitted, smallest_cage};
pub use effects::Effects;
pub use error::{Cause, Code, Fault, ToolError};
pub use name::Name;
pub use tool::{Tool, parse_args};
pub use tool_set::{ToolSet, ToolSource, matches_name};
