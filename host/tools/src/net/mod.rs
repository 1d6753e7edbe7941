//! The network tools.

mod dns_resolve;
mod http_read;
mod http_write;
mod ping;
mod response;

pub(crate) use dns_resolve::DnsResolve;
pub(crate) use http_read::HttpRead;
pub(crate) use http_write::HttpWrite;
pub(crate) use ping::Ping;
pub use response::LARGEST_HTTP_RESULT;
