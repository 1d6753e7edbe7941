use nocturn_gate::{Kind, NetTarget};
use nocturn_net::bare_host;
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ping {
    /// A host name or an address.
    host: String,
}

/// An answer to a ping.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Pong {
    /// The host, as it was given.
    host: String,
    /// The address that answered.
    ip: String,
    /// Always true: no answer within 3 seconds is a failure.
    ok: bool,
    /// The round trip, in milliseconds.
    rtt_ms: f64,
}

impl BaseTool for Ping {
    const NAME: &str = "ping";
    const DESCRIPTION: &str = "Send one ICMP echo to a host, and time the answer";
    const GATE: Option<Kind> = Some(Kind::Net);
    const EFFECTS: Effects = Effects::FETCHES;
    type Output = Json<Pong>;

    fn first_hop(&self) -> Result<Option<NetTarget>, ToolError> {
        bare_host(&self.host).map(Some)
    }

    async fn run(self, context: &Context) -> Result<Json<Pong>, ToolError> {
        let (address, round_trip) = context.network().ping(&self.host).await?;
        let rtt_ms = round_trip.as_micros() as f64 / 1000.0;
        Ok(Json(Pong {
            host: self.host,
            ip: address.to_string(),
            ok: true,
            rtt_ms,
        }))
    }
}
