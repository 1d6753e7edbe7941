//! Gets a page, and refuses what is not one.

use mime::Mime;
use nocturn_pdk::tools::{HttpReadArgs, Response, http_read};
use nocturn_pdk::{Code, Result};
use url::Url;

use crate::charset;

const HTML_TYPES: [&str; 2] = ["text/html", "application/xhtml+xml"];
const LARGEST_PAGE_MIB: usize = 4;

/// Where the page was found, after redirects, and its text.
pub fn html(url: &str) -> Result<(Url, String)> {
    let response =
        http_read(HttpReadArgs::new(url).headers([("Accept", "text/html, application/xhtml+xml, */*;q=0.1")]))?;
    ensure_success(&response)?;
    let url = Url::parse(&response.url)?;
    let media_type = response
        .headers
        .get("content-type")
        .and_then(|value| value.parse::<Mime>().ok());
    if let Some(other) = media_type
        .as_ref()
        .map(Mime::essence_str)
        .filter(|name| !HTML_TYPES.contains(name))
    {
        return Err(Code::Failed.because(format!("{url} is {other}, not HTML; fetch it with http_read")));
    }
    let bytes = response.into_bytes()?;
    if bytes.len() > LARGEST_PAGE_MIB << 20 {
        return Err(Code::TooLarge.because(format!("{url} is larger than {LARGEST_PAGE_MIB} MiB")));
    }
    let text = charset::decode(&bytes, media_type.as_ref());
    if media_type.is_none() && !text.trim_start().starts_with('<') {
        return Err(Code::Failed.because(format!(
            "{url} has no media type and is not HTML; fetch it with http_read"
        )));
    }
    Ok((url, text))
}

fn ensure_success(
    Response {
        status,
        status_text,
        url,
        ..
    }: &Response,
) -> Result<()> {
    let code = match status {
        200..300 => return Ok(()),
        404 | 410 => Code::NotFound,
        _ => Code::Failed,
    };
    Err(code.because(format!("{url} answered {status} {status_text}").trim_end()))
}
