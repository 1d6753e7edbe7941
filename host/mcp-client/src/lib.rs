//! Other programs' tools, over the Model Context Protocol.
//!
//! The user chose each server, but nothing that it sends is trusted: all of it is bounded, and redacted before anyone
//! sees it. Inside this crate an error's message completes the sentence "the MCP server … ".

mod catalogue;
mod child;
mod connection;
mod credentials;
mod http;
mod limits;
mod reply;
mod server;
mod servers;
mod settings;
mod stdio;

pub use catalogue::{Catalogue, McpTool};
use nocturn_tool::{Code, ToolError};
pub use server::{Completion, McpServer};
pub use servers::{Servers, ServersSettings};
pub use settings::McpSettings;

fn failed(what: impl std::fmt::Display) -> ToolError {
    Code::Failed.because(what)
}
