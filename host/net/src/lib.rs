//! The only code that connects to another host. A name is ruled on before it is looked up, and a connection goes only to
//! an address that was.

mod body;
mod callback;
mod charset;
mod client;
mod credentials;
mod dns;
mod download;
mod exchange;
mod headers;
mod limits;
mod ping;
mod route;

pub use body::LARGEST_BODY;
pub use callback::Callback;
pub use client::{NetSettings, Network, root_cause};
pub use credentials::Attachment;
pub use dns::{NameServer, record_text};
pub use download::is_loopback;
pub use exchange::{Request, Response, first_hop};
pub use headers::{CredentialHeader, Headers, Outgoing, SettableHeader};
pub use hickory_resolver::proto::rr::RecordType;
pub use limits::{RequestLimits, RequestSlot};
use nocturn_gate::Call;
use nocturn_secrets::Vault;
pub use route::bare_host;

/// The network, as one call reaches it.
pub struct Requester<'a> {
    /// The workspace's network.
    pub network: &'a Network,
    /// The call's way to the gate.
    pub call: &'a Call,
    /// The secrets, which may not leave.
    pub vault: &'a Vault,
    /// Those that the host attaches for its caller.
    pub attachments: &'a [Attachment],
    /// Its part of what a guest's requests may take at once, if it runs beside others.
    pub slot: Option<&'a RequestSlot>,
}
