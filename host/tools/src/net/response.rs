//! A response as a guest gets it.

use nocturn_net::{Headers, Request};
use nocturn_support::document::serde;
use nocturn_tool::ToolError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Context;
use crate::content::{Encoding, base64};
use crate::definition::Json;
/// An HTTP response, of any status.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Response {
    /// The status code.
    status: u16,
    /// The code's usual name.
    status_text: String,
    /// Where it came from, after redirects.
    url: String,
    /// Its headers in lower case, without cookies and authentication.
    headers: Headers,
    /// Its body, decompressed.
    body: String,
    /// `base64` if the body is not UTF-8 text.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
}

/// Sends `request`, and returns its response.
pub(super) async fn exchange(context: &Context, url: &str, request: Request) -> Result<Json<Response>, ToolError> {
    let nocturn_net::Response {
        status,
        url,
        headers,
        body,
    } = context.network().exchange(url, request).await?;
    let received = body.len();
    let (body, encoding) = match String::from_utf8(body) {
        Ok(text) if !text.contains('\0') => (text, None),
        Ok(text) => (base64(text.as_bytes()), Some(Encoding::Base64)),
        Err(binary) => (base64(binary.as_bytes()), Some(Encoding::Base64)),
    };
    if let Some(slot) = &context.slot {
        // It is kept as JSON, where a control character takes up to six bytes.
        let escapes = 5 * body.bytes().filter(|byte| *byte < b' ').count();
        slot.admit((body.len() + escapes).saturating_sub(received)).await;
    }
    let status_text = status.canonical_reason().unwrap_or_default().to_owned();
    Ok(Json(Response {
        status: status.as_u16(),
        status_text,
        url: url.into(),
        headers,
        body,
        encoding,
    }))
}
