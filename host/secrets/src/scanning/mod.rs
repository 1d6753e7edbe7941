//! A set of secrets that may not leave, and that are cut out of whatever comes back.

mod scanner;
mod unescape;

use std::borrow::Cow;
use std::ops::Range;

use nocturn_tool::{Cause, Code, ToolError};
pub use scanner::SHORTEST_SCANNED;
use scanner::Scanner;

use crate::Secret;

/// What stands in place of a secret.
pub const MARK: &str = "[redacted]";

/// A set of secrets, ready to be searched for.
#[derive(Default)]
pub struct Secrets {
    pub(crate) all: Vec<Secret>,
    scanner: Option<Scanner>,
}

impl Secrets {
    /// Gets `all` ready.
    pub fn new(all: Vec<Secret>) -> Result<Self, ToolError> {
        let scanner = (!all.is_empty())
            .then(|| Scanner::new(all.iter().map(|secret| secret.value.as_str())))
            .transpose();
        Ok(Self {
            scanner: scanner.map_err(|error| Code::Failed.because(format!("cannot scan for secrets: {error}")))?,
            all,
        })
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Refuses `bytes`, which `what` describes, if a secret is in them.
    pub fn ensure_absent(&self, what: &str, bytes: &[u8]) -> Result<(), ToolError> {
        let found = self
            .scanner
            .as_ref()
            .and_then(|scanner| self.all.get(scanner.first(bytes)?));
        found.map_or(Ok(()), |Secret { name, .. }| {
            let message = format!("the secret {name} is in {what}, and nothing permits a stored secret to leave");
            Err(Code::Denied.because(message).caused_by(Cause::Secret))
        })
    }

    /// Where in `bytes` the secrets are, in order.
    pub fn places(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let scanner = self.scanner.as_ref();
        scanner.map(|scanner| scanner.places(bytes)).unwrap_or_default()
    }

    /// `bytes`, with a mark in place of each secret.
    pub fn redact<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let places = self.places(bytes);
        if places.is_empty() {
            return bytes.into();
        }
        let mut redacted = Vec::with_capacity(bytes.len());
        let mut done = 0;
        for place in places {
            redacted.extend(bytes.get(done..place.start).unwrap_or_default());
            redacted.extend(MARK.as_bytes());
            done = place.end;
        }
        redacted.extend(bytes.get(done..).unwrap_or_default());
        redacted.into()
    }

    /// `text`, with a mark in place of each secret. It is borrowed if it has none.
    pub fn redact_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.redact(text.as_bytes()) {
            Cow::Borrowed(_) => text.into(),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }
}

#[cfg(test)]
mod tests;
