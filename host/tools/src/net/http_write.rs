use nocturn_gate::{Access, Endpoint, Kind};
use nocturn_net::{Headers, Method, Request, first_hop, outgoing};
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
    /// Request headers. Only Content-Type and those that the caller's manifest lists are sent.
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

    fn endpoint(&self) -> Result<Option<Endpoint>, ToolError> {
        first_hop(&self.url).map(Some)
    }

    async fn run(self, context: &Context) -> Result<Json<Response>, ToolError> {
        let method = match self.method {
            None | Some(WriteMethod::Post) => Method::POST,
            Some(WriteMethod::Put) => Method::PUT,
            Some(WriteMethod::Patch) => Method::PATCH,
            Some(WriteMethod::Delete) => Method::DELETE,
        };
        let content_type = self.content_type.map(|value| ("content-type".to_owned(), value));
        let headers = outgoing(
            self.headers.into_iter().flatten().chain(content_type),
            &context.terms.headers,
        )?;
        let body = Some(decode(self.body.unwrap_or_default(), self.encoding)?);
        exchange(
            context,
            &self.url,
            Request {
                access: Access::Write,
                method,
                headers,
                body,
            },
        )
        .await
    }
}
