use nocturn_gate::{Host, Kind, NetTarget};
use nocturn_net::{RecordType, bare_host, record_text};
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DnsResolve {
    /// A host name, or an address for PTR.
    host: String,
    /// A by default. IP is A and AAAA together.
    r#type: Option<Wanted>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
#[schemars(inline)]
enum Wanted {
    #[default]
    #[serde(alias = "a")]
    A,
    #[serde(alias = "aaaa")]
    Aaaa,
    #[serde(alias = "ip")]
    Ip,
    #[serde(alias = "mx")]
    Mx,
    #[serde(alias = "txt")]
    Txt,
    #[serde(alias = "cname")]
    Cname,
    #[serde(alias = "ns")]
    Ns,
    #[serde(alias = "ptr")]
    Ptr,
    #[serde(alias = "srv")]
    Srv,
}

/// What a name server said.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Resolved {
    /// The host that was looked up.
    host: String,
    /// The type that was asked for.
    r#type: Wanted,
    /// The records, perhaps none. MX is `preference host`, and SRV is `priority weight port host`.
    records: Vec<String>,
}

impl BaseTool for DnsResolve {
    const NAME: &str = "dns_resolve";
    const DESCRIPTION: &str = "Look up a host's DNS records";
    const GATE: Option<Kind> = Some(Kind::Net);
    const EFFECTS: Effects = Effects::FETCHES;
    type Output = Json<Resolved>;

    fn first_hop(&self) -> Result<Option<NetTarget>, ToolError> {
        bare_host(&self.host).map(Some)
    }

    async fn run(self, context: &Context) -> Result<Json<Resolved>, ToolError> {
        let target = context.network().scanned_host(&self.host)?;
        let wanted = self.r#type.unwrap_or_default();
        let host = match &target.endpoint.host {
            Host::Name(name) => name.clone(),
            Host::Address(address) if wanted == Wanted::Ptr => address.to_string(),
            Host::Address(_) => {
                return Err(Code::InvalidArgs.because("an address has only PTR records; pass that `type`"));
            }
        };
        let permit = context.call.check(target).await?;
        let network = &context.world.network;
        let of = |kind| network.records(&permit, kind);
        let records = match wanted {
            Wanted::A => of(RecordType::A).await,
            Wanted::Aaaa => of(RecordType::AAAA).await,
            Wanted::Ip => network.address_records(&permit).await,
            Wanted::Mx => of(RecordType::MX).await,
            Wanted::Txt => of(RecordType::TXT).await,
            Wanted::Cname => of(RecordType::CNAME).await,
            Wanted::Ns => of(RecordType::NS).await,
            Wanted::Ptr => of(RecordType::PTR).await,
            Wanted::Srv => of(RecordType::SRV).await,
        };
        let secrets = context.world.secrets.open()?;
        let records = records?
            .iter()
            .map(|record| secrets.redact_text(&record_text(record)).into_owned())
            .collect();
        Ok(Json(Resolved {
            host,
            r#type: wanted,
            records,
        }))
    }
}
