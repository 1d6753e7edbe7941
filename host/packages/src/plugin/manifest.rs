//! `plugin.toml`, or `plugin.json`: what a plugin offers, and all that it may reach.

use std::collections::{BTreeMap, HashSet};

use nocturn_gate::{HostPattern, NetPattern, PathPattern};
use nocturn_net::{CredentialHeader, SettableHeader};
use nocturn_runtime::LimitSettings;
use nocturn_secrets::{Credential, Recipient};
use nocturn_support::document::{Document, DocumentError};
use nocturn_tool::Name;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::names::Use;

/// The most hosts, paths, headers or credentials. Each is compared with each, in the host and with no deadline.
const MOST_ENTRIES: usize = 1000;

/// A plugin's manifest.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The first part of its tools' names.
    pub name: Name,
    /// Any text.
    pub version: String,
    /// What it is for.
    #[serde(default)]
    pub description: String,
    /// Its cage.
    #[serde(default)]
    pub uses: Vec<Use>,
    /// The only hosts that it may reach, or `None` for whichever the gate allows.
    pub hosts: Option<Vec<NetPattern>>,
    /// The same for the paths that it reads.
    pub reads: Option<Vec<PathPattern>>,
    /// The same for those that it changes.
    pub writes: Option<Vec<PathPattern>>,
    /// The request headers that it may set.
    #[serde(default)]
    pub headers: Vec<SettableHeader>,
    /// Whether an instance outlives a call.
    #[serde(default)]
    pub instance: Instance,
    /// Whether its JavaScript runs in Node mode.
    #[serde(default)]
    pub node: bool,
    /// Limits below the host's.
    #[serde(default)]
    pub limits: LimitSettings,
    /// Its Extism config.
    #[serde(default, deserialize_with = "config")]
    pub config: BTreeMap<String, String>,
    /// What it offers.
    pub tools: Vec<ToolSpec>,
    /// The secrets that the host attaches to its requests.
    #[serde(default)]
    pub credentials: Vec<CredentialSpec>,
}

/// How long a plugin's instance lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Instance {
    /// For one call.
    #[default]
    Fresh,
    /// For successive calls in one host process.
    Kept,
}

/// One of a plugin's tools.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolSpec {
    /// Its short name, which is also its export's.
    pub name: Name,
    /// What it does.
    #[serde(default)]
    pub description: String,
    /// The JSON Schema of its arguments.
    #[serde(default = "any_object")]
    pub parameters: Map<String, Value>,
}

/// A secret that goes in a header of the plugin's requests to one host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CredentialSpec {
    /// Its name in the vault, after `plugin:<plugin>/`.
    pub name: Name,
    /// Where it may go.
    pub host: HostPattern,
    /// The header that carries it.
    pub header: CredentialHeader,
    /// What goes in front of it.
    #[serde(default)]
    pub prefix: String,
    /// Whether requests go ahead without it when it is not set.
    #[serde(default)]
    pub optional: bool,
}

impl CredentialSpec {
    /// What the names of all of a plugin's secrets start with.
    pub fn prefix_of(plugin: &str) -> String {
        format!("plugin:{plugin}/")
    }

    /// The claim that it makes on the vault, when it is `plugin`'s.
    pub fn of_plugin(&self, plugin: &str) -> Credential {
        Credential {
            secret: Self::prefix_of(plugin) + &self.name,
            recipient: Recipient::Host(self.host.clone()),
            prefix: self.prefix.clone(),
            is_optional: self.optional,
        }
    }
}

impl Manifest {
    /// Parses and checks a manifest.
    pub fn parse(document: &Document) -> Result<Self, DocumentError> {
        let manifest: Self = document.parse()?;
        manifest
            .check()
            .map_err(|(pointer, message)| document.error_at(&pointer, &message))?;
        Ok(manifest)
    }

    /// The name that callers have for one of its tools.
    pub fn full_name(&self, tool: &ToolSpec) -> String {
        format!("{}_{}", self.name, tool.name)
    }

    /// The rules that span fields. An error is a JSON pointer, and what is wrong with the value there.
    fn check(&self) -> Result<(), (String, String)> {
        if self.tools.is_empty() {
            return Err((
                "/name".to_owned(),
                "it declares no tools; add a [[tools]] table".to_owned(),
            ));
        }
        let hosts = self.hosts.as_ref().map_or(0, Vec::len);
        let lists = [
            ("hosts", hosts),
            ("reads", self.reads.as_ref().map_or(0, Vec::len)),
            ("writes", self.writes.as_ref().map_or(0, Vec::len)),
            ("headers", self.headers.len()),
            ("credentials", self.credentials.len()),
        ];
        if let Some((list, _)) = lists.iter().find(|(_, length)| *length > MOST_ENTRIES) {
            return Err((
                format!("/{list}"),
                format!("`{list}` has more than the limit of {MOST_ENTRIES} entries"),
            ));
        }
        ensure_distinct("tools", self.tools.iter().map(|tool| &tool.name))?;
        ensure_distinct(
            "credentials",
            self.credentials.iter().map(|credential| &credential.name),
        )?;
        if let Some((index, tool)) = self
            .tools
            .iter()
            .enumerate()
            .find(|(_, tool)| self.full_name(tool).len() > Name::LONGEST)
        {
            let message = format!(
                "the full name `{}` is longer than {} characters",
                self.full_name(tool),
                Name::LONGEST
            );
            return Err((format!("/tools/{index}/name"), message));
        }
        for (
            index,
            CredentialSpec {
                name,
                host,
                header,
                prefix,
                ..
            },
        ) in self.credentials.iter().enumerate()
        {
            let complaint = if host.is_wildcard() {
                "must be for one host, not a wildcard"
            } else if self
                .hosts
                .as_ref()
                .is_some_and(|hosts| !hosts.iter().any(|ceiling| ceiling.hosts().includes(host)))
            {
                "is for a host that is not in `hosts`"
            } else if self
                .headers
                .iter()
                .any(|settable| settable.to_string() == header.to_string())
            {
                "goes in a header that `headers` lets the plugin set"
            } else if prefix.contains(char::is_control) {
                "has a control character in its prefix"
            } else {
                continue;
            };
            return Err((
                format!("/credentials/{index}/name"),
                format!("the credential `{name}` {complaint}"),
            ));
        }
        Ok(())
    }
}

fn ensure_distinct<'a>(what: &str, names: impl Iterator<Item = &'a Name>) -> Result<(), (String, String)> {
    let mut seen = HashSet::new();
    match names.enumerate().find(|(_, name)| !seen.insert(*name)) {
        Some((index, name)) => Err((
            format!("/{what}/{index}/name"),
            format!("two {what} are named `{name}`"),
        )),
        None => Ok(()),
    }
}

fn any_object() -> Map<String, Value> {
    Map::from_iter([("type".to_owned(), "object".into())])
}

/// Extism's config holds only text, so a number or a boolean becomes its text.
pub(super) fn config<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, String>, D::Error> {
    let as_text = |(key, value): (String, Value)| match value {
        Value::String(text) => Ok((key, text)),
        Value::Number(_) | Value::Bool(_) => Ok((key, value.to_string())),
        _ => Err(D::Error::custom(format!(
            "the config value `{key}` must be a string, a number or a boolean"
        ))),
    };
    Map::deserialize(deserializer)?.into_iter().map(as_text).collect()
}
