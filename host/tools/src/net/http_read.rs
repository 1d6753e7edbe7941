use nocturn_gate::{Access, Endpoint, Kind};
use nocturn_net::{Headers, Method, Request, first_hop, outgoing};
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::response::{Response, exchange};
use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HttpRead {
    /// An http or https URL.
    url: String,
    /// GET by default.
    method: Option<ReadMethod>,
    /// Request headers. Only those that the caller's manifest lists are sent.
    headers: Option<Headers>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
enum ReadMethod {
    #[serde(alias = "get")]
    Get,
    #[serde(alias = "head")]
    Head,
}

impl BaseTool for HttpRead {
    const NAME: &str = "http_read";
    const DESCRIPTION: &str = "Fetch a URL with GET or HEAD, following redirects";
    const GATE: Option<Kind> = Some(Kind::Net);
    const EFFECTS: Effects = Effects::FETCHES;
    type Output = Json<Response>;

    fn endpoint(&self) -> Result<Option<Endpoint>, ToolError> {
        first_hop(&self.url).map(Some)
    }

    async fn run(self, context: &Context) -> Result<Json<Response>, ToolError> {
        let method = match self.method {
            None | Some(ReadMethod::Get) => Method::GET,
            Some(ReadMethod::Head) => Method::HEAD,
        };
        let headers = outgoing(self.headers.into_iter().flatten(), &context.terms.headers)?;
        exchange(
            context,
            &self.url,
            Request {
                access: Access::Read,
                method,
                headers,
                body: None,
            },
        )
        .await
    }
}
