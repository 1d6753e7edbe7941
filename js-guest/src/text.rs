//! JavaScript strings as UTF-8.
//!
//! A JavaScript string may hold half of a surrogate pair, which UTF-8 cannot express and the host would refuse. Each
//! becomes U+FFFD here. Well-formed text, which is nearly all text, is lent as QuickJS holds it and not copied again.

use std::borrow::Cow;

use rquickjs::{CString, Result};

const REPLACEMENT: &str = "\u{FFFD}";

/// Lends `string` to `use_text` as UTF-8.
pub fn with_utf8<T>(string: rquickjs::String<'_>, use_text: impl FnOnce(&str) -> T) -> Result<T> {
    let string = CString::from_string(string)?;
    Ok(match str::from_utf8(string.as_bytes()) {
        Ok(text) => use_text(text),
        Err(_) => use_text(&replace_surrogates(string.as_bytes())),
    })
}

/// Lends the result of `JSON.stringify` to `use_text`, as JSON that any parser accepts.
pub fn with_json<T>(json: rquickjs::String<'_>, use_text: impl FnOnce(&str) -> T) -> Result<T> {
    with_utf8(json, |json| use_text(&well_formed_json(json)))
}

/// What `JSON.stringify` wrote, as JSON that any parser accepts.
pub fn well_formed_json(json: &str) -> Cow<'_, str> {
    if json.contains(r"\ud") {
        Cow::Owned(replace_escapes(json))
    } else {
        Cow::Borrowed(json)
    }
}

/// QuickJS writes a lone surrogate as three bytes, of which only the first is 0xED.
fn replace_surrogates(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        if chunk.invalid().starts_with(&[0xED]) {
            text.push_str(REPLACEMENT);
        }
    }
    text
}

/// `JSON.stringify` writes a whole pair as its character, so every `\udxxx` escape in its result is a lone surrogate.
fn replace_escapes(mut json: &str) -> String {
    let mut repaired = String::with_capacity(json.len());
    while let Some((before, escape)) = json.split_once('\\') {
        repaired.push_str(before);
        json = if let Some(rest) = escape.strip_prefix("ud").and_then(|digits| digits.get(3..)) {
            repaired.push_str(REPLACEMENT);
            rest
        } else if let Some(rest) = escape.strip_prefix('\\') {
            // Taken whole, so that its second backslash does not start an escape.
            repaired.push_str(r"\\");
            rest
        } else {
            repaired.push('\\');
            escape
        };
    }
    repaired + json
}
