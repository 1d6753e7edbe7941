//! Who is asking. Grants belong to one caller each.

use std::fmt;
use std::str::FromStr;

/// The party that a call is made for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Caller {
    /// The command line, a script, a model or an MCP client.
    Direct,
    /// An installed plugin, by name.
    Plugin(String),
    /// A plugin that is run without being installed, by the digest of its content.
    Local(String),
    /// A skill's script, by the skill's name.
    Skill(String),
    /// An agent, by name.
    Agent(String),
    /// A named client of `nocturn serve`, or a user of an application.
    Client(String),
}

impl fmt::Display for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Direct => f.write_str("direct"),
            Self::Plugin(name) => write!(f, "plugin:{name}"),
            Self::Local(digest) => write!(f, "local:{digest}"),
            Self::Skill(name) => write!(f, "skill:{name}"),
            Self::Agent(name) => write!(f, "agent:{name}"),
            Self::Client(name) => write!(f, "client:{name}"),
        }
    }
}

impl FromStr for Caller {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        match text.split_once(':').filter(|(_, name)| is_name(name)) {
            None if text == "direct" => Ok(Self::Direct),
            Some(("plugin", name)) => Ok(Self::Plugin(name.to_owned())),
            Some(("local", digest)) => Ok(Self::Local(digest.to_owned())),
            Some(("skill", name)) => Ok(Self::Skill(name.to_owned())),
            Some(("agent", name)) => Ok(Self::Agent(name.to_owned())),
            Some(("client", name)) => Ok(Self::Client(name.to_owned())),
            _ => Err(format!(
                "`{text}` is not a caller; use direct, plugin:NAME, local:DIGEST, skill:NAME, agent:NAME or client:NAME"
            )),
        }
    }
}

nocturn_support::serde_as_text!(Caller, "a caller");
