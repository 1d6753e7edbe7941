//! A response as a guest gets it.

use nocturn_gate::Method;
use nocturn_net::{Headers, LARGEST_BODY, Outgoing, Request};
use nocturn_support::document::serde;
use nocturn_support::units::Size;
use nocturn_tool::ToolError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::content::{Encoding, base64};
use crate::definition::Json;
use crate::{Audience, Context};

/// The most that a body may take as a JSON string. With more escapes it would fill a guest's memory, so it goes as base64.
const LARGEST_ESCAPED: Size = Size(2 * LARGEST_BODY.0);

/// The most text beyond ASCII that `fetch` is given as text. One such character doubles every copy of a JavaScript string.
const LARGEST_WIDE: usize = 4 << 20;

/// The most that the result of an HTTP tool may have: that, and room for its headers.
pub const LARGEST_HTTP_RESULT: Size = Size(LARGEST_ESCAPED.0 + (4 << 20));

const MOST_WARNINGS: usize = 10;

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
    /// For `fetch` alone, those that are not UTF-8.
    #[serde(skip_serializing_if = "Headers::is_empty")]
    #[schemars(skip)]
    byte_headers: Headers,
    /// Its body, decompressed.
    body: String,
    /// `base64` if the body is not UTF-8 text.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
}

/// Sends a request with those of `headers` that its caller may set, and returns its response.
pub(super) async fn exchange(
    context: &Context,
    method: Method,
    url: &str,
    headers: impl Iterator<Item = (String, String)> + Send,
    body: Option<Vec<u8>>,
) -> Result<Json<Response>, ToolError> {
    let Outgoing { sent, dropped } = Outgoing::of(headers, &context.terms.headers, context.terms.is_script)?;
    // Otherwise all that the caller sees is a 401.
    for (name, is_credential) in dropped.into_iter().take(MOST_WARNINGS) {
        let advice = match (context.terms.is_script, is_credential) {
            (true, true) => format!("attach it with [[credentials]] in nocturn.toml, or pass --header {name}"),
            (true, false) => format!("pass --header {name} to let your own scripts set it"),
            (false, _) => "only the host attaches credentials, from [[credentials]] in a plugin's manifest".to_owned(),
        };
        context.warn(format!("the header {name} is not sent: {advice}"));
    }
    let request = Request {
        method,
        headers: sent,
        body,
    };
    let response = context.network().exchange(url, request).await?;
    let declared = (context.audience == Audience::Model).then(|| response.declared_text());
    let nocturn_net::Response {
        status,
        url,
        headers,
        byte_headers,
        body,
    } = response;
    let received = body.len();
    let (body, encoding) = match declared.flatten().filter(|text| goes_as_text(text)) {
        Some(text) => (context.world.secrets.open()?.redact_text(&text).into_owned(), None),
        None if context.is_for_fetch && received > LARGEST_WIDE && !body.is_ascii() => {
            (base64(&body), Some(Encoding::Base64))
        }
        None => exactly(body),
    };
    if let Some(slot) = &context.slot {
        slot.admit(escaped_length(&body).saturating_sub(received)).await;
    }
    let status_text = status.canonical_reason().unwrap_or_default().to_owned();
    Ok(Json(Response {
        status: status.as_u16(),
        status_text,
        url: url.into(),
        headers,
        byte_headers: if context.is_for_fetch {
            byte_headers
        } else {
            Headers::new()
        },
        body,
        encoding,
    }))
}

/// A string that has all of `body`, and how it is encoded.
fn exactly(body: Vec<u8>) -> (String, Option<Encoding>) {
    match String::from_utf8(body) {
        Ok(text) if goes_as_text(&text) => (text, None),
        Ok(text) => (base64(text.as_bytes()), Some(Encoding::Base64)),
        Err(binary) => (base64(binary.as_bytes()), Some(Encoding::Base64)),
    }
}

fn goes_as_text(text: &str) -> bool {
    !text.contains('\0') && Size::of(escaped_length(text)) <= LARGEST_ESCAPED
}

/// The bytes that `text` takes in a JSON string.
fn escaped_length(text: &str) -> usize {
    let length = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 2,
        ..b' ' => 6,
        _ => 1,
    };
    text.bytes().map(length).sum()
}
