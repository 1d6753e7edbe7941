use nocturn_gate::{Call, Kind, Method, NetTarget};
use nocturn_net::{Headers, first_hop};
use nocturn_tool::ToolError;
use schemars::JsonSchema;
use serde::Deserialize;

use super::response::{Response, exchange};
use crate::Context;
use crate::content::{Encoding, decode};
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HttpWrite {
    /// An http or https URL.
    url: String,
    /// POST by default.
    method: Option<WriteMethod>,
    /// What to send.
    body: Option<String>,
    /// How `body` is encoded; utf8 by default.
    encoding: Option<Encoding>,
    /// The body's media type.
    content_type: Option<String>,
    /// Request headers. Those of http_read are sent, and Content-Type.
    headers: Option<Headers>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
enum WriteMethod {
    #[serde(alias = "post")]
    Post,
    #[serde(alias = "put")]
    Put,
    #[serde(alias = "patch")]
    Patch,
    #[serde(alias = "delete")]
    Delete,
}

impl BaseTool for HttpWrite {
    const NAME: &str = "http_write";
    const DESCRIPTION: &str = "Send a POST, PUT, PATCH or DELETE request, following redirects";
    const GATE: Option<Kind> = Some(Kind::Net);
    type Output = Json<Response>;

    fn first_hop(&self) -> Result<Option<NetTarget>, ToolError> {
        first_hop(self.method(), &self.url).map(Some)
    }

    fn note(&self, call: &Call) {
        call.note_written_url(self.method().as_str(), &self.url);
    }

    async fn run(self, context: &Context) -> Result<Json<Response>, ToolError> {
        let method = self.method();
        let content_type = self.content_type.map(|value| ("content-type".to_owned(), value));
        let headers = self.headers.into_iter().flatten().chain(content_type);
        let body = decode(self.body.unwrap_or_default(), self.encoding)?;
        exchange(context, method, &self.url, headers, Some(body)).await
    }
}

impl HttpWrite {
    fn method(&self) -> Method {
        match self.method {
            None | Some(WriteMethod::Post) => Method::Post,
            Some(WriteMethod::Put) => Method::Put,
            Some(WriteMethod::Patch) => Method::Patch,
            Some(WriteMethod::Delete) => Method::Delete,
        }
    }
}
