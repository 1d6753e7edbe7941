//! What changes when a model makes a session's calls, whether in a chat or through an MCP client.

mod choice;
mod conversation;
mod instances;
mod interceptor;
mod offers;
mod outputs;
mod preview;

pub use choice::ToolChoice;
pub use conversation::{Answered, Conversation, OnProgress};
pub(crate) use interceptor::ModelsCall;
