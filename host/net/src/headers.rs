//! The host owns the headers: which ones a guest may send, and which ones it may see.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use nocturn_secrets::Secrets;
use nocturn_support::text::clip;
use nocturn_tool::{Code, ToolError};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, USER_AGENT};

/// Headers as a guest has them.
pub type Headers = BTreeMap<String, String>;

const LONGEST_VALUE: usize = 8 << 10;

/// What a script may set besides `Content-Type` and `If-*`.
const FOR_SCRIPTS: [&str; 3] = ["accept", "accept-language", "cache-control"];

/// Headers that carry or ask for credentials. They pass in neither direction, unless the user names one for their scripts.
const CREDENTIALS: [&str; 12] = [
    "api-key",
    "authentication-info",
    "authorization",
    "cookie",
    "proxy-authenticate",
    "proxy-authentication-info",
    "proxy-authorization",
    "set-cookie",
    "set-cookie2",
    "www-authenticate",
    "x-api-key",
    "x-auth-token",
];

/// Headers that could make a request mean another host, method or length than the gate ruled on.
const FRAMING: [&str; 13] = [
    "accept-encoding",
    "connection",
    "content-length",
    "expect",
    "host",
    "keep-alive",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "x-http-method",
    "x-http-method-override",
    "x-method-override",
];

/// A request header that the host may put a credential in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CredentialHeader(pub(crate) HeaderName);

impl FromStr for CredentialHeader {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name: HeaderName = text.parse().map_err(|_| format!("`{text}` is not a header name"))?;
        if FRAMING.contains(&name.as_str()) {
            Err(format!("`{text}` is set by the host alone"))
        } else {
            Ok(Self(name))
        }
    }
}

impl fmt::Display for CredentialHeader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

nocturn_support::serde_as_text!(CredentialHeader, "a header name");

/// A request header that a manifest may let its plugin set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettableHeader(HeaderName);

impl FromStr for SettableHeader {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let CredentialHeader(name) = text.parse()?;
        if CREDENTIALS.contains(&name.as_str()) {
            Err(format!(
                "`{text}` carries credentials, which only the host attaches; declare it under [[credentials]]"
            ))
        } else {
            Ok(Self(name))
        }
    }
}

impl fmt::Display for SettableHeader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

nocturn_support::serde_as_text!(SettableHeader, "a header name");

impl From<CredentialHeader> for SettableHeader {
    /// The user may let their own scripts set any header that could carry a credential.
    fn from(CredentialHeader(name): CredentialHeader) -> Self {
        Self(name)
    }
}

/// Those of a guest's headers that are sent, and the names of those that it would miss.
#[derive(Debug, Default)]
pub struct Outgoing {
    /// Of two with one name, the later wins.
    pub sent: HeaderMap,
    /// Each with whether it is one that carries credentials.
    pub dropped: Vec<(String, bool)>,
}

impl Outgoing {
    /// What becomes of the headers that a caller `asked` for. If it `is_script`, it may set the usual ones too.
    pub fn of(
        asked: impl Iterator<Item = (String, String)>,
        settable: &[SettableHeader],
        is_script: bool,
    ) -> Result<Self, ToolError> {
        let mut outgoing = Self::default();
        for (name, value) in asked.filter_map(|(name, value)| Some((name.parse::<HeaderName>().ok()?, value))) {
            let text = name.as_str();
            let is_usual = FOR_SCRIPTS.contains(&text) || text.starts_with("if-");
            if name == CONTENT_TYPE || is_script && is_usual || settable.iter().any(|it| it.0 == name) {
                let invalid = || format!("the header {name} has a control character or over {LONGEST_VALUE} bytes");
                let value = HeaderValue::from_str(&value)
                    .ok()
                    .filter(|value| value.len() <= LONGEST_VALUE);
                let value = value.ok_or_else(|| Code::InvalidArgs.because(invalid()))?;
                outgoing
                    .sent
                    .try_insert(name, value)
                    .map_err(|_| Code::TooLarge.because("there are too many headers"))?;
            } else if CREDENTIALS.contains(&text) || is_script && !FRAMING.contains(&text) && name != USER_AGENT {
                outgoing
                    .dropped
                    .push((clip(text, 64).into_owned(), CREDENTIALS.contains(&text)));
            }
        }
        Ok(outgoing)
    }
}

/// Takes out what a script meant for one origin alone.
pub(crate) fn drop_credentials(headers: &mut HeaderMap) {
    for name in CREDENTIALS {
        headers.remove(name);
    }
}

/// Those of a response's headers that a guest sees, with repeated ones joined and without secrets.
pub(crate) fn incoming(headers: &HeaderMap, secrets: &Secrets) -> Headers {
    // Both before and after a value is read as text, since a secret may show in only one of the two.
    let value = |value: &HeaderValue| text_of(&secrets.redact(value.as_bytes()));
    let redact = |text: &str| secrets.redact_text(text).into_owned();
    let joined = |name| Vec::from_iter(headers.get_all(name).iter().map(value)).join(", ");
    let visible = headers.keys().filter(|name| !CREDENTIALS.contains(&name.as_str()));
    visible
        .map(|name| (redact(name.as_str()), redact(&joined(name))))
        .collect()
}

/// Those of them that are not UTF-8, with one character for each byte. Their text alone does not tell their bytes.
pub(crate) fn not_utf8(headers: &HeaderMap, secrets: &Secrets) -> Headers {
    let redact = |text: &str| secrets.redact_text(text).into_owned();
    let visible = headers.keys().filter(|name| !CREDENTIALS.contains(&name.as_str()));
    let as_bytes = |name: &HeaderName| {
        let joined = Vec::from_iter(headers.get_all(name).iter().map(HeaderValue::as_bytes)).join(&b", "[..]);
        let bytes = secrets.redact(&joined);
        str::from_utf8(&bytes)
            .is_err()
            .then(|| (redact(name.as_str()), redact(&text_of(&bytes))))
    };
    visible.filter_map(as_bytes).collect()
}

/// A value that is not UTF-8 has one character for each byte, as in the Fetch standard.
fn text_of(value: &[u8]) -> String {
    str::from_utf8(value).map_or_else(|_| encoding_rs::mem::decode_latin1(value).into_owned(), str::to_owned)
}

/// A `Location`, with escapes for the bytes that are not UTF-8, so that the server gets them back as it sent them.
pub(crate) fn location(value: &HeaderValue) -> String {
    let mut text = String::new();
    for chunk in value.as_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(url::form_urlencoded::byte_serialize(chunk.invalid()));
    }
    text
}
