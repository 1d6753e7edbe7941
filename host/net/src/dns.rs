//! Asking a name server. Each function takes a permit for the name, because a lookup is itself a channel.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::time::Duration;

use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolverConfig};
use hickory_resolver::net::NetError;
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::proto::rr::{Name, RData, RecordType};
use nocturn_gate::{Host, NetTarget, Permit};
use nocturn_tool::{Code, ToolError};

use crate::Network;

/// How long each of the tries at a question waits.
const TIMEOUT: Duration = Duration::from_secs(3);

/// A name server's address, on port 53 unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct NameServer(SocketAddr);

impl FromStr for NameServer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let address = text.parse().or_else(|_| text.parse().map(|ip: IpAddr| (ip, 53).into()));
        address
            .map(Self)
            .map_err(|_| format!("`{text}` is not an address; write it like 9.9.9.9 or 127.0.0.1:5353"))
    }
}

impl fmt::Display for NameServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

nocturn_support::serde_as_text!(NameServer, "a name server's address");

impl Network {
    /// The records of one type for a name, or for an address's reverse name.
    pub async fn records(&self, permit: &Permit<NetTarget>, kind: RecordType) -> Result<Vec<RData>, ToolError> {
        let host = &permit.endpoint.host;
        let failed = |error: &dyn fmt::Display| Code::Failed.because(format!("cannot look up {host}: {error}"));
        let name = match host {
            // With its final dot, no search domain can turn it into a name that was not ruled on.
            Host::Name(name) => Name::from_ascii(format!("{name}.")).map_err(|error| failed(&error))?,
            Host::Address(address) => Name::from(*address),
        };
        let resolver = self
            .resolver
            .get_or_init(|| resolver(self.settings.nameserver).map_err(|error| error.to_string()));
        match resolver
            .as_ref()
            .map_err(|error| failed(error))?
            .lookup(name, kind)
            .await
        {
            Ok(found) => Ok(found
                .answers()
                .iter()
                .map(|record| &record.data)
                .filter(|data| data.record_type() == kind)
                .cloned()
                .collect()),
            Err(error) if error.is_nx_domain() => {
                Err(Code::NotFound.because(format!("the name server knows no {host}")))
            }
            Err(error) if error.is_no_records_found() => Ok(Vec::new()),
            Err(error) => Err(failed(&error)),
        }
    }

    /// A name's A records, then its AAAA records.
    pub async fn address_records(&self, permit: &Permit<NetTarget>) -> Result<Vec<RData>, ToolError> {
        let (old, new) = tokio::join!(
            self.records(permit, RecordType::A),
            self.records(permit, RecordType::AAAA)
        );
        match (old, new) {
            (Ok(old), Ok(new)) => Ok([old, new].concat()),
            // Some servers take a name with addresses of one kind only for one that does not exist.
            (Ok(some), Err(error)) | (Err(error), Ok(some)) if error.code == Code::NotFound => Ok(some),
            (Err(error), _) | (_, Err(error)) => Err(error),
        }
    }

    /// The addresses to connect to for a name: from the configured name server, or else as the system has them.
    pub(crate) async fn addresses(&self, permit: &Permit<NetTarget>) -> Result<Vec<IpAddr>, ToolError> {
        let host = &permit.endpoint.host;
        let found: Result<Vec<_>, _> = if self.settings.nameserver.is_some() {
            let records = self.address_records(permit).await.map_err(|error| error.message);
            records.map(|records| records.iter().filter_map(RData::ip_addr).collect())
        } else {
            let found = tokio::net::lookup_host((host.to_string(), 0))
                .await
                .map_err(|error| error.to_string());
            found.map(|found| found.map(|address| address.ip()).collect())
        };
        found
            .and_then(|found| {
                if found.is_empty() {
                    Err("it has no address".to_owned())
                } else {
                    Ok(found)
                }
            })
            .map_err(|reason| Code::Failed.because(format!("cannot find {host}: {reason}")))
    }
}

fn resolver(server: Option<NameServer>) -> Result<TokioResolver, NetError> {
    let mut builder = match server {
        None => TokioResolver::builder_tokio()?,
        Some(NameServer(address)) => {
            let mut server = NameServerConfig::udp_and_tcp(address.ip());
            server
                .connections
                .iter_mut()
                .for_each(|connection| connection.port = address.port());
            TokioResolver::builder_with_config(
                ResolverConfig::from_name_servers(vec![server]),
                TokioRuntimeProvider::default(),
            )
        }
    };
    builder.options_mut().timeout = TIMEOUT;
    builder.build()
}

/// A record as a zone file would have it.
pub fn record_text(record: &RData) -> String {
    let host = |name: &Name| {
        if name.is_root() {
            ".".to_owned()
        } else {
            name.to_ascii().trim_end_matches('.').to_owned()
        }
    };
    match record {
        RData::MX(mx) => format!("{} {}", mx.preference, host(&mx.exchange)),
        RData::SRV(srv) => format!("{} {} {} {}", srv.priority, srv.weight, srv.port, host(&srv.target)),
        // One record's strings are one text, cut into pieces of 255 bytes.
        RData::TXT(txt) => String::from_utf8_lossy(&txt.txt_data.concat()).into_owned(),
        RData::CNAME(name) => host(name),
        RData::NS(name) => host(name),
        RData::PTR(name) => host(name),
        address => address.to_string(),
    }
}
