//! Stored secrets: values that only the host attaches, that may not leave, and that are cut out of whatever comes back.
//!
//! This is the only code that touches the vault. A value gets out only for a [`Credential`] that it was stored for.

#![expect(clippy::disallowed_methods, reason = "it owns the vault and the master key")]

mod credential;
mod scanning;
mod secret;
mod vault;

pub use credential::{Credential, Withheld};
pub use scanning::{MARK, SHORTEST_SCANNED, Secrets};
pub use secret::{Recipient, Secret, SecretName};
pub use vault::{SecretEdits, Vault};
