//! Opens one folder, and wires the other crates together for it. It does nothing else.
//!
//! An interface opens a [`Workspace`], and starts a session with an approver for the gate's questions and an observer for
//! everything else that a person should see.

mod config;
mod credentials;
mod listing;
mod mount;
mod options;
mod server_edits;
mod workspace;

pub use listing::{Listing, server_warnings};
pub use mount::AddDir;
pub use options::Options;
pub use server_edits::ServerEdits;
pub use workspace::Workspace;
