//! A recording's first line.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use nocturn_gate::{Endpoint, RelativePath};
use nocturn_support::serde_as_text;
use nocturn_support::text::clip;
use serde::{Deserialize, Serialize};
use url::Url;

use super::payload::Payload;

pub(super) const FORMAT: &str = "nocturn-recording";
pub(super) const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    pub format: String,
    pub version: u32,
    /// When the run began.
    pub time: Timestamp,
    /// What JavaScript's entropy is made from.
    pub seed: String,
    /// The local time zone of a program that has the user's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// Present if the run was of a plugin's tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<PluginCall>,
    /// Everywhere that the gate let the run go, which a redirect makes more than its calls name.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub hosts: BTreeSet<Origin>,
    /// Each path that the gate let it change, which a move or a symlink makes others than its calls name.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub changed: BTreeSet<RelativePath>,
    /// Each path that it or a tool that it called read, listed, found or moved, besides those in `folders`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub read: BTreeSet<RelativePath>,
    /// Those that were folders, which a rule reads differently.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub folders: BTreeSet<RelativePath>,
    /// Whether a secret was cut out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub redacted: bool,
}

/// What `plugin test` needs to make the call again.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PluginCall {
    pub name: String,
    pub tool: String,
    pub args: Payload,
    /// Only what was set on top of the manifest's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub config: BTreeMap<String, String>,
}

/// An endpoint, written with a scheme where that is what gives it a port.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Origin(pub Endpoint);

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.default_port {
            Some(80) => write!(f, "http://{}", self.0),
            Some(_) => write!(f, "https://{}", self.0),
            None => self.0.fmt(f),
        }
    }
}

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Url::parse(&if text.contains("://") {
            text.to_owned()
        } else {
            format!("none://{text}")
        });
        let endpoint = url.ok().and_then(|url| Endpoint::of(&url).ok());
        endpoint.map(Self).ok_or_else(|| {
            format!(
                "`{}` is not a host; write it like https://a.com, a.com:8080 or a.com",
                clip(text, 100)
            )
        })
    }
}

impl Ord for Origin {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.to_string().cmp(&other.to_string())
    }
}

impl PartialOrd for Origin {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

serde_as_text!(Origin, "a host");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_keeps_its_port_and_its_default_port() {
        for url in [
            "https://a.com/x",
            "http://a.com",
            "https://a.com:80",
            "http://[::1]:443",
            "none://a.com",
        ] {
            let origin = Origin(Endpoint::of(&url.parse().unwrap()).unwrap());
            assert_eq!(origin.to_string().parse::<Origin>().unwrap().0, origin.0);
        }
    }
}
