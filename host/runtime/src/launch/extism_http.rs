//! Extism's own `http_request`, as a call of `http_read` or `http_write`.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nocturn_sandbox::HttpReply;
use nocturn_tool::{Code, ToolError, parse_args};
use serde::Deserialize;
use serde_json::json;

/// Room for the longest URL and many headers.
const LONGEST_REQUEST: usize = 1 << 20;

#[derive(Deserialize)]
struct Request {
    url: String,
    method: Option<String>,
    /// Older PDKs spell it in the singular.
    #[serde(alias = "header")]
    headers: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
struct Response {
    status: u16,
    headers: BTreeMap<String, String>,
    body: String,
    encoding: Option<String>,
}

/// The tool that does what `request` asks, and its arguments.
pub(super) fn to_call(request: &[u8], body: &[u8]) -> Result<(&'static str, String), ToolError> {
    if request.len() > LONGEST_REQUEST {
        return Err(Code::TooLarge.because("the request's URL and headers are larger than 1 MiB"));
    }
    let Request { url, method, headers } = parse_args("http_request", &String::from_utf8_lossy(request))?;
    let method = method
        .filter(|method| !method.is_empty())
        .map_or("GET".to_owned(), |method| method.to_uppercase());
    let (tool, args) = match method.as_str() {
        "GET" | "HEAD" if body.is_empty() => ("http_read", json!({ "url": url, "method": method, "headers": headers })),
        "GET" | "HEAD" => return Err(Code::InvalidArgs.because(format!("a {method} request cannot have a body"))),
        _ => {
            let (body, encoding) = str::from_utf8(body)
                .map_or_else(|_| (STANDARD.encode(body), "base64"), |text| (text.to_owned(), "utf8"));
            (
                "http_write",
                json!({ "url": url, "method": method, "headers": headers, "body": body, "encoding": encoding }),
            )
        }
    };
    Ok((tool, args.to_string()))
}

/// The result of either tool, as Extism gives a response.
pub(super) fn to_reply(result: &str) -> Result<HttpReply, ToolError> {
    let unreadable =
        |error: &dyn ToString| Code::Failed.because(format!("the response is unreadable: {}", error.to_string()));
    let Response {
        status,
        headers,
        body,
        encoding,
    } = serde_json::from_str(result).map_err(|error| unreadable(&error))?;
    let body = match encoding.as_deref() {
        Some("base64") => STANDARD.decode(body).map_err(|error| unreadable(&error))?,
        _ => body.into_bytes(),
    };
    Ok(HttpReply { status, headers, body })
}
