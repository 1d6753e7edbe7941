//! The network tools. A name is ruled on before it is looked up, and a connection goes only to an address that was.

mod client;
mod credentials;
mod dns;
mod dns_resolve;
mod exchange;
mod headers;
mod http_read;
mod http_write;
mod intake;
mod ping;
mod route;

pub(crate) use client::root_cause;
pub use client::{NetSettings, Network};
pub use credentials::Attachment;
pub use dns::NameServer;
pub(crate) use dns_resolve::DnsResolve;
pub use headers::{CredentialHeader, SettableHeader};
pub(crate) use http_read::HttpRead;
pub(crate) use http_write::HttpWrite;
pub use intake::{Intake, Share};
pub(crate) use ping::Ping;
