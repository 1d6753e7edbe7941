//! Files that people write by hand, in TOML or JSON. Every complaint about one points at its line.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use encoding_rs::UTF_8;
pub use serde;
use serde::de::{DeserializeOwned, Visitor};
use serde_json::value::RawValue;
use toml::de::{DeTable, DeValue};

use crate::text::{clip, escape_line, nearest};
use crate::units::Size;

/// Reads a regular file whole. One over `limit` is refused without being read.
pub fn read_bounded(path: &Path, limit: Size) -> io::Result<Vec<u8>> {
    let too_large = || {
        io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than the limit of {limit}"),
        )
    };
    // Looked at before it is opened, because opening a FIFO waits for a writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    if metadata.len() > limit.0 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(limit.0 + 1).read_to_end(&mut bytes)?;
    if Size::of(bytes.len()) > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// The text of a file: UTF-8, or UTF-16 if its byte order mark says so. The mark is left out.
pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    match UTF_8.decode(&bytes) {
        (_, _, true) => Err(io::Error::new(
            io::ErrorKind::InvalidData,
            "it is not UTF-8 text; save it as UTF-8",
        )),
        // Most files need no copy, which matters for a large recording, and for a key that is to be wiped.
        (Cow::Borrowed(text), ..) if text.len() == bytes.len() => String::from_utf8(bytes).map_err(io::Error::other),
        (text, ..) => Ok(text.into_owned()),
    }
}

/// Like [`decode`], with U+FFFD for what cannot be read, such as a character that is cut short.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// What is wrong with a document, and where.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DocumentError(String);

/// A file's text, kept so that errors can quote it.
#[derive(Clone, Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
}

impl Document {
    /// The largest document that is read.
    pub const LIMIT: Size = Size::mib(1);

    /// Reads the document at `path`.
    pub fn read(path: &Path) -> Result<Self, DocumentError> {
        match read_bounded(path, Self::LIMIT).and_then(decode) {
            Ok(text) => Ok(Self::new(path, text)),
            Err(error) => Err(DocumentError(format!("cannot read {}: {error}", path.display()))),
        }
    }

    /// A document whose text is already known.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        // TOML's parser keeps a file's own line ends in its multi-line strings.
        Self {
            path: path.into(),
            text: text.into().replace("\r\n", "\n"),
        }
    }

    /// Where it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses it as JSON if its name says so, and otherwise as TOML.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, DocumentError> {
        if self.is_json() {
            serde_json::from_str(&self.text).map_err(|error| self.error(Some(error.line()), &json_complaint(&error)))
        } else {
            toml::from_str(&self.text).map_err(|error| {
                let span = error.span().filter(|span| span.end > 0);
                let first = span
                    .as_ref()
                    .and_then(|span| self.text.get(span.start..)?.chars().next());
                let message = match first.filter(|c| c.is_whitespace() && !c.is_ascii()) {
                    Some(space) => format!("U+{:04X} only looks like a space; type a plain one", u32::from(space)),
                    None => with_suggestion(error.message()),
                };
                self.error(span.map(|span| self.line_at(span.start)), &message)
            })
        }
    }

    /// An error found after parsing. It has the line of the value at a JSON pointer, such as `/tools/0/name`.
    pub fn error_at(&self, pointer: &str, message: &str) -> DocumentError {
        let keys = pointer
            .split('/')
            .skip(1)
            .map(|key| key.replace("~1", "/").replace("~0", "~"));
        let offset = if self.is_json() {
            json_offset(&self.text, keys)
        } else {
            toml_offset(&self.text, keys)
        };
        self.error(offset.map(|offset| self.line_at(offset)), message)
    }

    fn is_json(&self) -> bool {
        self.path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
    }

    fn error(&self, line: Option<usize>, message: &str) -> DocumentError {
        let path = self.path.display();
        let message = clip(message.trim(), 500);
        let source = line
            .and_then(|line| self.text.lines().nth(line.checked_sub(1)?))
            .map(|text| clip(text.trim(), 100));
        DocumentError(match (line, source) {
            (Some(line), Some(source)) => format!("{path}:{line}: {message}\n  {line} | {}", escape_line(&source)),
            (Some(line), None) => format!("{path}:{line}: {message}"),
            (None, _) => format!("{path}: {message}"),
        })
    }
}

fn toml_offset(text: &str, mut keys: impl Iterator<Item = String>) -> Option<usize> {
    let root = DeTable::parse(text).ok()?.into_inner();
    let first = root.get(keys.next()?.as_str())?;
    let found = keys.try_fold(first, |value, key| match value.get_ref() {
        DeValue::Array(items) => items.get(key.parse::<usize>().ok()?),
        table => table.get(key.as_str()),
    });
    Some(found?.span().start)
}

/// serde_json has no spans, but a raw value is a slice of the text.
fn json_offset(text: &str, mut keys: impl Iterator<Item = String>) -> Option<usize> {
    let found = keys.try_fold(text, |value, key| {
        let inner = match serde_json::from_str::<Vec<&RawValue>>(value) {
            Ok(items) => *items.get(key.parse::<usize>().ok()?)?,
            Err(_) => serde_json::from_str::<HashMap<String, &RawValue>>(value)
                .ok()?
                .remove(&key)?,
        };
        Some(inner.get())
    });
    Some(found?.as_ptr().addr() - text.as_ptr().addr())
}

/// What serde_json has against a text, without the position that it appends.
pub fn json_complaint(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    with_suggestion(&clip(error.to_string().trim_end_matches(&position), 500))
}

/// Replaces serde's list of every valid name with the one that was probably meant.
fn with_suggestion(message: &str) -> String {
    let Some((complaint, expected)) = message
        .split_once(", expected ")
        .filter(|_| message.starts_with("unknown "))
    else {
        return message.to_owned();
    };
    let quoted = |text| str::split(text, '`').skip(1).step_by(2);
    match quoted(complaint)
        .next()
        .and_then(|word| nearest(word, quoted(expected)))
    {
        Some(meant) => format!("{complaint}; did you mean `{meant}`?"),
        None => message.to_owned(),
    }
}

/// Parses a string while the deserializer still stands on it, which is what gives an error its line.
#[doc(hidden)]
pub struct TextVisitor<T>(pub &'static str, pub PhantomData<T>);

impl<T: FromStr<Err: fmt::Display>> Visitor<'_> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

/// Implements `Serialize` through `Display`, and `Deserialize` through `FromStr`.
#[macro_export]
macro_rules! serde_as_text {
    ($type:ty, $expected:literal) => {
        impl $crate::document::serde::Serialize for $type {
            fn serialize<S: $crate::document::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> $crate::document::serde::Deserialize<'de> for $type {
            fn deserialize<D: $crate::document::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str($crate::document::TextVisitor(
                    $expected,
                    ::std::marker::PhantomData,
                ))
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        sizes: Vec<Size>,
    }

    fn complaint(name: &str, text: &str) -> String {
        Document::new(name, text).parse::<Sample>().unwrap_err().to_string()
    }

    #[test]
    fn an_unknown_key_is_named_with_its_line_and_nearest_spelling() {
        let expected = "unknown field `sises`; did you mean `sizes`?";
        assert_eq!(
            complaint("a.toml", "\r\nsises = []\r\n"),
            format!("a.toml:2: {expected}\n  2 | sises = []")
        );
        assert_eq!(
            complaint("a.json", "{\n\"sises\": []}"),
            format!("a.json:2: {expected}\n  2 | \"sises\": []}}")
        );
    }

    #[test]
    fn a_pasted_space_that_toml_does_not_know_is_named() {
        assert!(complaint("a.toml", "sizes =\u{a0}'1MiB'").starts_with("a.toml:1: U+00A0 only looks like a space"));
    }

    #[test]
    fn a_bad_value_in_a_list_is_found_on_its_own_line() {
        assert!(complaint("a.toml", "sizes = [\n'1MiB',\n'big',\n]").starts_with("a.toml:3: `big` is not a size"));
        assert!(complaint("a.json", "{\"sizes\": [\n\"1MiB\",\n\"big\"\n]}").starts_with("a.json:3: `big` is not"));
    }

    #[test]
    fn an_error_after_parsing_points_at_its_value_wherever_else_the_same_text_is() {
        for (name, text) in [
            ("a.toml", "[[list]]\n[[list]]\n'a/b' = 'x'\nother = 'x' # 'x'"),
            ("a.json", "{\"list\": [{},\n{\n\"a/b\": \"x\",\n\"other\": \"x\"}]}"),
        ] {
            let error = |pointer| Document::new(name, text).error_at(pointer, "wrong").to_string();
            assert!(error("/list/1/a~1b").starts_with(&format!("{name}:3: wrong")));
            assert_eq!(error("/list/2"), format!("{name}: wrong"));
        }
    }

    #[test]
    fn a_byte_order_mark_is_obeyed_and_another_encoding_is_named() {
        let text = decode("\u{feff}sizes = ['1MiB']".into()).unwrap();
        assert_eq!(
            Document::new("a.toml", text).parse::<Sample>().unwrap().sizes,
            [Size::mib(1)]
        );
        assert_eq!(decode(vec![0xff, 0xfe, b'a', 0]).unwrap(), "a");
        assert!(decode(vec![b'a', 0xe9]).unwrap_err().to_string().contains("UTF-8"));
    }
}
