//! The text of arguments and results in a recording: a string, or written in place if it is a JSON object or array.
//!
//! It is worked on as text, since a tree of values would turn each byte that a guest sends into dozens of the host's.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nocturn_secrets::Secrets;
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// The most that is parsed into a tree, to see whether two payloads differ only in the order of their keys.
const LARGEST_TREE: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Payload(pub String);

impl Payload {
    /// Arguments, whose spacing and escapes mean nothing.
    pub(super) fn args(text: &str) -> Self {
        Self(if is_structure(text.trim_start()) {
            compact(text)
        } else {
            text.to_owned()
        })
    }

    pub(super) fn means_the_same(&self, other: &Self) -> bool {
        let tree = |Self(text): &Self| text.parse::<Value>().ok();
        self == other
            || self.0.len().max(other.0.len()) <= LARGEST_TREE && tree(self).is_some_and(|it| Some(it) == tree(other))
    }
}

impl Serialize for Payload {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = &self.0;
        // In place only if that reads back as the very same text.
        let raw = (is_structure(text) && compact(text) == *text).then(|| serde_json::from_str::<&RawValue>(text));
        match raw {
            Some(Ok(raw)) => raw.serialize(serializer),
            _ => serializer.serialize_str(text),
        }
    }
}

impl<'de> Deserialize<'de> for Payload {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        if json.starts_with('"') {
            serde_json::from_str(json)
                .map(Self)
                .map_err(|_| D::Error::custom("a string has half a surrogate pair"))
        } else {
            Ok(Self(compact(json)))
        }
    }
}

/// Cuts the stored secrets out of `text`, and tells whether there were any.
pub(super) fn redact(text: &mut String, secrets: &Secrets) -> bool {
    if secrets.is_empty() {
        return false;
    }
    // The scanner undoes one layer of escapes, and a JSON file inside a JSON string has two.
    let in_string = |piece: &str| Some(quote(&cut(&unquote(piece)?, secrets)?));
    let redacted: String = pieces(text)
        .map(|piece| in_string(piece).map_or(Cow::Borrowed(piece), Cow::Owned))
        .collect();
    let redacted = cut(&redacted, secrets).unwrap_or(redacted);
    std::mem::replace(text, redacted) != *text
}

/// `text` without its secrets, if it has any. Base64 stays base64, so that the rest of a file still replays.
fn cut(text: &str, secrets: &Secrets) -> Option<String> {
    let recoded = STANDARD
        .decode(text)
        .ok()
        .and_then(|bytes| match secrets.redact(&bytes) {
            Cow::Owned(redacted) => Some(STANDARD.encode(redacted)),
            Cow::Borrowed(_) => None,
        });
    match secrets.redact_text(recoded.as_deref().unwrap_or(text)) {
        Cow::Owned(redacted) => Some(redacted),
        Cow::Borrowed(_) => recoded,
    }
}

fn is_structure(text: &str) -> bool {
    text.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// `json` without its spacing, and with only the escapes that it needs.
fn compact(json: &str) -> String {
    let mut compacted = String::with_capacity(json.len());
    for piece in pieces(json) {
        if piece.starts_with('"') {
            let plain = piece.contains('\\').then(|| unquote(piece)).flatten();
            compacted += plain.as_deref().map(quote).as_deref().unwrap_or(piece);
        } else {
            compacted.extend(piece.split_ascii_whitespace());
        }
    }
    compacted
}

fn unquote(piece: &str) -> Option<String> {
    piece.starts_with('"').then(|| serde_json::from_str(piece).ok())?
}

fn quote(text: &str) -> String {
    Value::from(text).to_string()
}

/// Cuts any text into what JSON would read as strings, with their quotes, and what is between them.
fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = if rest.starts_with('"') {
            // The opening quote is passed over as if it were escaped.
            let mut is_escaped = true;
            let closing = rest.bytes().position(|byte| {
                let closes = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            });
            closing.map(|at| at + 1)
        } else {
            rest.find('"')
        };
        let piece;
        (piece, rest) = rest.split_at_checked(end.unwrap_or(rest.len()))?;
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use nocturn_secrets::Secret;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;

    const TRICKY: &str = r#"(\{|\}|\[|\]|"|\\|\\u00e9|\\ud800|é|/|:|,|1|"a"| |\n){0,8}"#;

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_is_written_on_one_line_and_read_back_exactly(text in TRICKY) {
            for text in [format!("[{text}]"), format!("[\"{text}\"]"), json!({ &text: [&text] }).to_string(), text] {
                let line = serde_json::to_string(&Payload(text.clone())).unwrap();
                prop_assert!(!line.contains('\n'));
                prop_assert_eq!(serde_json::from_str::<Payload>(&line).unwrap().0, text);
            }
        }
    }

    #[test]
    fn arguments_mean_the_same_however_they_are_spaced_escaped_or_ordered() {
        let plain = Payload::args(r#"{"a":"é /","b":1}"#);
        assert_eq!(Payload::args(" {\n\"a\": \"\\u00e9 \\/\", \"b\": 1}"), plain);
        assert!(Payload::args(r#"{"b":1,"a":"é /"}"#).means_the_same(&plain));
        assert!(!Payload::args(r#"{"a":"é/","b":1}"#).means_the_same(&plain));
    }

    #[test]
    fn a_secret_is_found_in_json_inside_json() {
        let secret = r#"open"sesame\"#;
        let secrets = Secrets::new(vec![Secret::new("key".to_owned(), secret.to_owned(), None)]).unwrap();
        let holding = |value| json!({ "content": json!({ "key": value }).to_string() }).to_string();
        let mut text = holding(secret);
        assert!(redact(&mut text, &secrets));
        assert_eq!(text, holding("[redacted]"));
        assert!(!redact(&mut text, &secrets));
    }
}
