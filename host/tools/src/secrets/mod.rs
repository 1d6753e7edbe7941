//! Stored secrets, as the tools know them: values that only the host attaches, that may not leave, and that are cut out
//! of whatever comes back.

mod scanner;
mod unescape;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use nocturn_gate::HostPattern;
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, ToolError};
pub use scanner::SHORTEST_SCANNED;
use scanner::Scanner;
use serde::{Deserialize, Serialize};

const MARK: &str = "[redacted]";

/// Whatever keeps the secrets.
pub trait SecretSource: Send + Sync {
    /// The secrets as they are now. The first call may derive a key.
    fn open(&self) -> Result<Arc<Secrets>, ToolError>;

    /// The secrets, if something has already needed them.
    fn if_open(&self) -> Option<Arc<Secrets>>;

    /// Redacts `text`, if something has already needed the secrets. Until then, the host has sent none anywhere.
    fn censor(&self, text: &mut String) {
        if let Some(Cow::Owned(redacted)) = self.if_open().map(|secrets| secrets.redact_text(text)) {
            *text = redacted;
        }
    }
}

/// One stored secret.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret {
    /// Its name, such as `plugin:github/token`.
    pub name: String,
    /// Its value.
    pub value: String,
    /// The host that it was given for, and the only one that it is sent to.
    pub host: Option<HostPattern>,
    /// The same, for an MCP server that is a command line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

impl Secret {
    /// A secret that goes to `recipient` alone, or else nowhere.
    pub fn new(name: String, value: String, recipient: Option<Recipient>) -> Self {
        match recipient {
            Some(Recipient::Host(host)) => Self { name, value, host: Some(host), command: None },
            Some(Recipient::Command(command)) => Self { name, value, host: None, command: Some(command) },
            None => Self { name, value, host: None, command: None },
        }
    }

    /// Who it was given for.
    pub fn recipient(&self) -> Option<Recipient> {
        self.host.clone().map(Recipient::Host).or_else(|| self.command.clone().map(Recipient::Command))
    }
}

/// Who a secret is sent to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recipient {
    /// A host, in a header.
    Host(HostPattern),
    /// A command line, in its environment.
    Command(String),
}

impl fmt::Display for Recipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host(host) => host.fmt(f),
            Self::Command(command) => write!(f, "`{}`", escape_line(command)),
        }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secret").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A set of secrets, ready to be searched for.
#[derive(Default)]
pub struct Secrets {
    all: Vec<Secret>,
    scanner: Option<Scanner>,
}

impl Secrets {
    /// Gets `all` ready.
    pub fn new(all: Vec<Secret>) -> Result<Self, ToolError> {
        let scanner =
            (!all.is_empty()).then(|| Scanner::new(all.iter().map(|secret| secret.value.as_str()))).transpose();
        Ok(Self {
            scanner: scanner.map_err(|error| Code::Failed.because(format!("cannot scan for secrets: {error}")))?,
            all,
        })
    }

    /// Every secret, by name.
    pub fn all(&self) -> &[Secret] {
        &self.all
    }

    /// Refuses `bytes`, which `what` describes, if a secret is in them.
    pub(crate) fn ensure_absent(&self, what: &str, bytes: &[u8]) -> Result<(), ToolError> {
        let found = self.scanner.as_ref().and_then(|scanner| self.all.get(scanner.first(bytes)?));
        found.map_or(Ok(()), |Secret { name, .. }| {
            Err(Code::Denied
                .because(format!("the secret {name} is in {what}, and nothing permits a stored secret to leave")))
        })
    }

    /// `bytes`, with a mark in place of each secret.
    pub fn redact<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let places = self.scanner.as_ref().map(|scanner| scanner.places(bytes)).unwrap_or_default();
        if places.is_empty() {
            return bytes.into();
        }
        let (mut redacted, mut done) = (Vec::with_capacity(bytes.len()), 0);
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
