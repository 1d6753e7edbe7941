//! One HTTP request, and the redirects that follow it. Each hop meets the gate as if the guest had asked for it.

use std::borrow::Cow;
use std::error::Error;
use std::io;

use nocturn_gate::{Endpoint, HttpRequest, Method, NetTarget};
use nocturn_secrets::Secrets;
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Code, ToolError};
use reqwest::StatusCode;
use reqwest::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, LOCATION};
use url::Url;

use crate::body::{self, LARGEST_BODY};
use crate::credentials::{self, is_private_channel};
use crate::headers::{Headers, drop_credentials, incoming, location, not_utf8};
use crate::route::Route;
use crate::{RequestSlot, Requester, root_cause};

const MOST_REDIRECTS: usize = 10;
const LONGEST_URL: usize = 32 << 10;

/// An HTTP request, without its URL.
pub struct Request {
    /// Its method.
    pub method: Method,
    /// Those of its caller's headers that are [sent](crate::Outgoing).
    pub headers: HeaderMap,
    /// Its body.
    pub body: Option<Vec<u8>>,
}

/// An HTTP response, without the secrets that it had.
pub struct Response {
    /// Its status.
    pub status: StatusCode,
    /// Where it came from, after redirects.
    pub url: Url,
    /// Its headers in lower case, without cookies and authentication.
    pub headers: Headers,
    /// Those of them that are not UTF-8, with one character for each byte.
    pub byte_headers: Headers,
    /// Its body, decompressed.
    pub body: Vec<u8>,
}

impl Requester<'_> {
    /// Sends `request` to `url`, and follows its redirects.
    pub async fn exchange(&self, url: &str, mut request: Request) -> Result<Response, ToolError> {
        let (mut url, mut endpoint) = destination(url, None).map_err(|reason| Code::InvalidArgs.because(reason))?;
        let secrets = self.vault.open()?;
        secrets.ensure_absent("the request's body", request.body.as_deref().unwrap_or_default())?;
        for hop in 0..=MOST_REDIRECTS {
            secrets.ensure_absent("the URL", url.as_str().as_bytes())?;
            let described = HttpRequest {
                method: request.method,
                url: url.clone(),
                body: request.body.as_ref().map(|body| body.len() as u64),
            };
            if hop == 0 {
                self.call.note_request(&described);
            }
            let route = Route::to(NetTarget::of(described).map_err(ToolError::failed)?, self).await?;
            let method = request.method.as_str().parse().map_err(ToolError::failed)?;
            let failed = |error: &(dyn Error + 'static)| {
                Code::Failed.because(format!("the request to {endpoint} failed: {}", root_cause(error)))
            };
            let client = self.network.client(&route, &url).map_err(|error| failed(&*error))?;
            let mut builder = client
                .request(method, url.clone())
                .headers(request.headers.clone())
                .header(ACCEPT_ENCODING, body::ACCEPTED);
            if is_private_channel(url.scheme(), route.addresses(), self.network.has_proxy()) {
                builder = builder.headers(credentials::headers(self.attachments, &secrets, &endpoint)?);
            }
            if let Some(body) = &request.body {
                // Left to itself, hyper sends no length for an empty body, and some servers insist on one.
                builder = builder.header(CONTENT_LENGTH, body.len()).body(body.clone());
            }
            let response = builder.send().await.map_err(|error| failed(&error))?;
            let Some(location) = request.redirect(&response) else {
                return receive(response, &url, &secrets, self.slot)
                    .await
                    .map_err(|error| match error.kind() {
                        io::ErrorKind::FileTooLarge => {
                            Code::TooLarge.because(format!("the response's body is larger than {LARGEST_BODY}"))
                        }
                        _ => failed(&error),
                    });
            };
            // A server that was sent a credential could put it here. This comes before any error can quote a part of it.
            secrets.ensure_absent("a redirect", location.as_bytes())?;
            let origin = url.origin();
            (url, endpoint) = destination(&location, Some(&url))
                .map_err(|reason| Code::Failed.because(format!("{endpoint} redirected, but {reason}")))?;
            if url.origin() != origin {
                drop_credentials(&mut request.headers);
            }
        }
        Err(Code::Failed.because(format!(
            "the request to {endpoint} was redirected more than {MOST_REDIRECTS} times"
        )))
    }
}

/// Where a request for `url` starts.
pub fn first_hop(method: Method, url: &str) -> Result<NetTarget, ToolError> {
    destination(url, None)
        .and_then(|(url, _)| {
            NetTarget::of(HttpRequest {
                method,
                url,
                body: None,
            })
        })
        .map_err(|reason| Code::InvalidArgs.because(reason))
}

fn destination(text: &str, base: Option<&Url>) -> Result<(Url, Endpoint), String> {
    let too_long = || format!("the URL is longer than {LONGEST_URL} bytes");
    if text.len() > LONGEST_URL {
        return Err(too_long());
    }
    let parsed = Url::options().base_url(base).parse(text);
    let mut url = parsed.map_err(|error| format!("`{}` is not a URL: {error}", escape_line(&clip(text, 200))))?;
    url.set_fragment(None);
    if !matches!(url.scheme(), "http" | "https") {
        return Err("only http and https URLs can be fetched".to_owned());
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err("a URL with a user or password is refused; only the host attaches credentials".to_owned());
    }
    let endpoint = Endpoint::of(&url)?;
    if url.as_str().len() > LONGEST_URL {
        Err(too_long())
    } else {
        Ok((url, endpoint))
    }
}

impl Request {
    /// If `response` redirects, becomes the next request as the Fetch standard has it, and says where to.
    fn redirect(&mut self, response: &reqwest::Response) -> Option<String> {
        let location = location(response.headers().get(LOCATION)?);
        let becomes_get = match response.status() {
            StatusCode::MOVED_PERMANENTLY | StatusCode::FOUND => self.method == Method::Post,
            StatusCode::SEE_OTHER => self.method != Method::Head,
            StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT => false,
            _ => return None,
        };
        if becomes_get {
            self.method = Method::Get;
            self.body = None;
            self.headers.remove(CONTENT_TYPE);
        }
        Some(location)
    }
}

async fn receive(
    response: reqwest::Response,
    url: &Url,
    secrets: &Secrets,
    slot: Option<&RequestSlot>,
) -> io::Result<Response> {
    let status = response.status();
    let codings = body::codings(response.headers());
    let byte_headers = not_utf8(response.headers(), secrets);
    let mut headers = incoming(response.headers(), secrets);
    // Without a body, as after a HEAD, they describe the one that a GET would have.
    if !codings.is_empty() && response.content_length() != Some(0) {
        headers.remove(CONTENT_ENCODING.as_str());
        headers.remove(CONTENT_LENGTH.as_str());
    }
    let mut body = body::read(response, &codings, slot).await?;
    // The body is whole by now, so no secret can hide across two chunks.
    if let Cow::Owned(redacted) = secrets.redact(&body) {
        body = redacted;
    }
    Ok(Response {
        status,
        url: url.clone(),
        headers,
        byte_headers,
        body,
    })
}
