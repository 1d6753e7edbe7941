//! One workspace over HTTP: MCP for clients, and a page for the human who approves.
//!
//! | Path | Needs | Is |
//! |---|---|---|
//! | `/` and its files | nothing | The page, which holds no data |
//! | `/api/…` | the approver's token | Questions, grants and the audit log |
//! | `/mcp` | an MCP token | Streamable HTTP |
//!
//! Questions reach the page as they reach `nocturn approvals`, through a queue, so nothing here can make a grant. It
//! can only put back one that it has just revoked.

mod api;
mod connection_limit;
mod connections;
mod guard;
mod listener;
mod mcp;
mod origin;
mod page;
mod problem;
mod sessions;
mod site;
mod tokens;

pub use listener::Transport;
pub use origin::Origin;
pub use site::{Settings, Site, StartError};
pub use tokens::{Holder, Role, Tokens};
