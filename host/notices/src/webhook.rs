//! `[notify] webhook`: a POST to an address that the user chose. It is often a secret, so no error repeats it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nocturn_net::{Network, root_cause};
use reqwest::header::CONTENT_TYPE;
use url::Url;

use crate::Notice;

pub(crate) async fn post(network: &Network, url: &Url, notice: &Notice, json: bool) -> Result<(), String> {
    let request = network
        .client_for_settings(url)
        .map_err(|error| error.to_string())?
        .post(url.clone());
    let request = if json {
        request
            .header(CONTENT_TYPE, "application/json")
            .body(serde_json::json!(notice).to_string())
    } else {
        let request = request
            .header(CONTENT_TYPE, "text/plain; charset=utf-8")
            .body(notice.message.clone());
        if notice.title.is_empty() {
            request
        } else {
            request.header("Title", header_text(&notice.title))
        }
    };
    let status = request
        .send()
        .await
        .map_err(|error| root_cause(&error.without_url()))?
        .status();
    if status.is_success() {
        Ok(())
    } else {
        Err(format!("it answered {status}"))
    }
}

/// Text for a header: as it is if it is plain, and otherwise an RFC 2047 encoded word, which ntfy reads.
fn header_text(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("=?") {
        text.to_owned()
    } else {
        format!("=?UTF-8?B?{}?=", STANDARD.encode(text))
    }
}
