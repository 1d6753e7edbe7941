//! Bytes inside JSON strings.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use nocturn_tool::{Code, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum Encoding {
    #[default]
    #[serde(alias = "utf-8")]
    Utf8,
    Base64,
}

/// The bytes that `text` stands for.
pub(crate) fn decode(text: String, encoding: Option<Encoding>) -> Result<Vec<u8>, ToolError> {
    match encoding.unwrap_or_default() {
        Encoding::Utf8 => Ok(text.into_bytes()),
        Encoding::Base64 => STANDARD_PAD_INDIFFERENT
            .decode(text)
            .map_err(|error| Code::InvalidArgs.because(format!("the content is not base64: {error}"))),
    }
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}
