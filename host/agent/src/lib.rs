//! Tools as a caller sees them: a name, a schema, and a result or an error. And the loop in which a model calls them.
//!
//! This layer has no notion of permission. Whatever a tool needs in order to act travels in a context type `C` that
//! this crate never looks into.

mod effects;
mod error;
mod message;
mod model;
mod tool;
mod tool_set;
mod turn;
pub mod typescript;

pub use effects::Effects;
pub use error::{Code, Fault, ToolError};
pub use message::{Message, Reply, ToolCall};
pub use model::{Model, Offer, Progress, Prompt, Show};
pub use tool::{Tool, parse_args};
pub use tool_set::{Cage, ToolSet, ToolSource};
pub use turn::{Budget, Toolbox, Transcript, Turn, settle};
