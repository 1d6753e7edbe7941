//! The names of tools, and of the plugins, servers and agents that they are named after.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use nocturn_support::serde_as_text;
use nocturn_support::text::clip;

/// First words that belong to the host: its own name, and those of the base tools.
const RESERVED: [&str; 14] = [
    "code",
    "dns",
    "file",
    "http",
    "knowledge",
    "memory",
    "nocturn",
    "notify",
    "ping",
    "remind",
    "skill",
    "time",
    "wake",
    "whoami",
];

/// The name of a plugin, a tool or a credential. It is safe as a file name and on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(String);

impl Name {
    /// The longest full tool name, which is what model providers and MCP clients accept.
    pub const LONGEST: usize = 64;

    /// Refuses a name that is the host's. `what` would have had it, as in "a plugin".
    pub fn ensure_free(&self, what: &str) -> Result<(), String> {
        if RESERVED.contains(&self.0.to_lowercase().as_str()) {
            return Err(format!(
                "{what} may not be named `{self}`, because the host's own tools start with that word"
            ));
        }
        Ok(())
    }
}

impl FromStr for Name {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if (1..=Self::LONGEST).contains(&text.len())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        {
            Ok(Self(text.to_owned()))
        } else {
            Err(format!(
                "`{}` is not a name; use 1 to {} ASCII letters, digits, - and _",
                clip(text, 100),
                Self::LONGEST
            ))
        }
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

serde_as_text!(Name, "a name");
