//! A workspace as an MCP server, for clients of 2025-11-25 and earlier and for those of 2026-07-28.
//!
//! It is an interface: every call goes to a [`Session`](nocturn_runtime::Session), and the gate's questions are only
//! carried to a human and back. No tool here grants, installs or approves.

mod approval;
mod call;
mod changes;
mod log;
mod message;
mod options;
mod presence;
mod server;
mod skills;
mod stdio;
mod tools;
mod upstream;

pub use message::{LARGEST_MESSAGE, read_message};
pub use options::Options;
pub use presence::{Connected, Presence, WeakPresence};
pub use server::Server;
