//! Other programs' tools, over the Model Context Protocol.
//!
//! The user chose each server, but nothing that it sends is trusted: all of it is bounded, and redacted before anyone
//! sees it. Inside this crate an error's message completes the sentence "the MCP server … ".

mod catalogue;
mod child;
mod connection;
mod credentials;
mod http;
mod import;
mod limits;
mod oauth;
mod progress;
mod reply;
mod server;
mod servers;
mod settings;
mod stdio;
mod tolerance;

pub use catalogue::{Catalogue, McpTool};
pub use import::{NewServer, read_server_list};
use nocturn_tool::{Code, ToolError};
pub use oauth::{LoginOptions, PendingLogin};
pub use progress::Progress;
pub use reply::McpResult;
pub use server::{Completion, McpCall, McpServer};
pub use servers::{Servers, ServersSettings, usable_name};
pub use settings::McpSettings;
pub use tolerance::mended;

fn failed(what: impl std::fmt::Display) -> ToolError {
    Code::Failed.because(what)
}
