//! The bytes of a file request in a recording: a string if they are plain text, and otherwise `{"base64": …}`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "bytes are a string, or {\"base64\": …}")]
pub(super) enum Data {
    Text(String),
    Binary { base64: String },
}

impl Data {
    /// `None` if there are no bytes. They take at most twice their length.
    pub(super) fn of(bytes: Vec<u8>) -> Option<Self> {
        let is_plain = |text: &String| !text.bytes().any(|byte| byte < b' ' && !b"\t\n\r".contains(&byte));
        let binary = |bytes: &[u8]| Self::Binary {
            base64: STANDARD.encode(bytes),
        };
        match String::from_utf8(bytes) {
            Ok(text) if text.is_empty() => None,
            Ok(text) if is_plain(&text) => Some(Self::Text(text)),
            Ok(text) => Some(binary(text.as_bytes())),
            Err(error) => Some(binary(error.as_bytes())),
        }
    }

    pub(super) fn bytes(data: Option<Self>) -> Result<Vec<u8>, &'static str> {
        match data {
            None => Ok(Vec::new()),
            Some(Self::Text(text)) => Ok(text.into_bytes()),
            Some(Self::Binary { base64 }) => STANDARD.decode(base64).map_err(|_| "`base64` is not base64"),
        }
    }
}
