//! One secret, its name, and who it is for.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use nocturn_gate::HostPattern;
use nocturn_support::document::serde;
use nocturn_support::text::escape_line;
use serde::{Deserialize, Serialize};

const LONGEST_NAME: usize = 200;

/// One stored secret.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret {
    /// Its name, such as `plugin:github/token`.
    pub name: String,
    /// Only the scanner and [`Secrets::provide`](crate::Secrets::provide) read it.
    pub(crate) value: String,
    /// The host that it was given for, and the only one that it is sent to.
    host: Option<HostPattern>,
    /// The same, for an MCP server that is a command line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    command: Option<String>,
}

impl Secret {
    /// A secret that goes to `recipient` alone, or else nowhere.
    pub fn new(name: String, value: String, recipient: Option<Recipient>) -> Self {
        match recipient {
            Some(Recipient::Host(host)) => Self {
                name,
                value,
                host: Some(host),
                command: None,
            },
            Some(Recipient::Command(command)) => Self {
                name,
                value,
                host: None,
                command: Some(command),
            },
            None => Self {
                name,
                value,
                host: None,
                command: None,
            },
        }
    }

    /// Who it was given for.
    pub fn recipient(&self) -> Option<Recipient> {
        self.host
            .clone()
            .map(Recipient::Host)
            .or_else(|| self.command.clone().map(Recipient::Command))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secret")
            .field("name", &self.name)
            .finish_non_exhaustive()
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

/// The name of a secret.
#[derive(Clone, Debug)]
pub struct SecretName(String);

impl FromStr for SecretName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if (1..=LONGEST_NAME).contains(&text.len())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:/".contains(c))
        {
            Ok(Self(text.to_owned()))
        } else {
            Err("a secret's name has only ASCII letters, digits and -_.:/, as in plugin:github/token".to_owned())
        }
    }
}

impl Deref for SecretName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SecretName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
