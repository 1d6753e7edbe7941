use nocturn_gate::{Call, Kind, Method, NetTarget};
use nocturn_net::{Headers, first_hop};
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
    /// Request headers. A script may send Accept, Accept-Language, Cache-Control and If-*, and a plugin those in its manifest.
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

    fn first_hop(&self) -> Result<Option<NetTarget>, ToolError> {
        first_hop(self.method(), &self.url).map(Some)
    }

    fn note(&self, call: &Call) {
        call.note_written_url(self.method().as_str(), &self.url);
    }

    async fn run(self, context: &Context) -> Result<Json<Response>, ToolError> {
        let method = self.method();
        exchange(context, method, &self.url, self.headers.into_iter().flatten(), None).await
    }
}

impl HttpRead {
    fn method(&self) -> Method {
        match self.method {
            None | Some(ReadMethod::Get) => Method::Get,
            Some(ReadMethod::Head) => Method::Head,
        }
    }
}
