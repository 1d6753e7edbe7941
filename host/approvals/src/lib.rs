//! Carries the gate's question from a process that has no human to one that has, and the answer back.
//!
//! Whoever can answer attaches an [`ApprovalQueue`], which is a socket in the workspace's `approvers/`. A [`Relay`] connects to
//! every queue, once for each question, and takes the first answer. A question lasts exactly as long as its connection, so
//! however either process ends, the other hears of it. Nothing is stored, and a run that asks nothing touches nothing.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it owns the sockets in `approvers/`"
)]

mod prompt;
mod queue;
mod relay;
mod sockets;
#[cfg(test)]
mod tests;
mod wire;

pub use prompt::{Choice, Offer, Prompt};
pub use queue::{ApprovalQueue, Pending, Receipt, Unanswerable};
pub use relay::Relay;
pub use sockets::{AttachError, ensure_owner};
