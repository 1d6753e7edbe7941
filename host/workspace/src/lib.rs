//! The composition root for one folder: it puts sandbox, tools and gate together, and decides who is caged how.
//!
//! It knows nothing of terminals or protocols. An interface opens a [`Workspace`], and starts a [`Session`] with an
//! approver for the gate's questions and an [`Observer`] for everything else that a person should see.

pub mod agents;
mod base;
pub mod chat;
mod config;
mod guest;
mod mcp_servers;
mod models;
mod mount;
mod observer;
pub mod plugin;
mod preview;
mod recording;
mod script;
mod session;
pub mod skill;

mod workspace;

// For the fuzzer.
#[doc(hidden)]
pub use guest::Request;
pub use observer::{Called, Channel, Observer};
pub use preview::{Description, Proposal};
pub use recording::Recording;
pub use script::Script;
pub use session::{Context, Session};
pub use workspace::{Listing, Options, Workspace};
