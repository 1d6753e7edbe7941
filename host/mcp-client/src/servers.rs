//! The servers of `nocturn.toml`.
//!
//! A server owns every name that starts with its own and `_`, so finding one of its tools starts nothing.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use futures_util::future::join_all;
use nocturn_net::Network;
use nocturn_secrets::{Credential, Vault};
use nocturn_support::document::serde;
use nocturn_support::text::{escape_line, suggestion};
use nocturn_support::units::Span;
use nocturn_tool::{Name, ToolError};
use serde::Deserialize;

use crate::{McpServer, McpSettings};

/// It leaves room for a tool's own name.
const LONGEST_NAME: usize = 32;

/// It is checked as it is parsed, so that an error points at its line.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "Name")]
pub struct ServerName(Name);

impl TryFrom<Name> for ServerName {
    type Error = String;

    fn try_from(name: Name) -> Result<Self, String> {
        name.ensure_free("an MCP server")?;
        if name.len() > LONGEST_NAME {
            return Err(format!(
                "the name of the MCP server `{name}` is longer than {LONGEST_NAME} characters"
            ));
        }
        Ok(Self(name))
    }
}

/// All of `[mcp]`.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<ServerName, McpSettings>")]
pub struct ServersSettings(BTreeMap<Name, McpSettings>);

impl TryFrom<BTreeMap<ServerName, McpSettings>> for ServersSettings {
    type Error = String;

    fn try_from(servers: BTreeMap<ServerName, McpSettings>) -> Result<Self, String> {
        let servers: BTreeMap<_, _> = servers.into_iter().map(|(ServerName(name), it)| (name, it)).collect();
        for name in servers.keys() {
            let prefix = format!("{name}_");
            if let Some(other) = servers.keys().find(|other| other.starts_with(&prefix)) {
                return Err(format!(
                    "the tools of the MCP servers `{name}` and `{other}` could collide; rename one"
                ));
            }
        }
        Ok(Self(servers))
    }
}

/// A workspace's servers, none of which runs until it is needed.
pub struct Servers(Vec<Arc<McpServer>>);

impl Servers {
    /// The servers in `settings`, whose paths start from `folder`.
    pub fn new(settings: ServersSettings, folder: &Path, network: &Arc<Network>, vault: &Arc<Vault>) -> Self {
        let server = |(name, settings): (Name, _)| {
            Arc::new(McpServer::new(
                name.to_string(),
                settings,
                folder,
                network.clone(),
                vault.clone(),
            ))
        };
        Self(settings.0.into_iter().map(server).collect())
    }

    /// Each of them, by name.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<McpServer>> {
        self.0.iter()
    }

    /// The server that a tool with this full name would belong to.
    pub fn owner_of(&self, tool: &str) -> Option<&Arc<McpServer>> {
        let owns = |server: &&Arc<McpServer>| tool.strip_prefix(server.name()).is_some_and(|it| it.starts_with('_'));
        self.0.iter().find(owns).filter(|_| tool.parse::<Name>().is_ok())
    }

    /// The one with this name.
    pub fn get(&self, name: &str) -> Result<&Arc<McpServer>, ToolError> {
        self.0.iter().find(|server| server.name() == name).ok_or_else(|| {
            let meant = suggestion(name, self.0.iter().map(|server| server.name()));
            ToolError::usage(format!("there is no MCP server named `{}`{meant}", escape_line(name)))
        })
    }

    /// The secrets that they are given.
    pub fn credentials(&self) -> impl Iterator<Item = Credential> {
        self.0.iter().flat_map(|server| server.credentials())
    }

    /// Asks them for their tools, all at once. `is_wanted` chooses them by how their tools' names start.
    pub async fn list(&self, is_wanted: impl Fn(&str) -> bool, timeout: Span) {
        let mut asking = Vec::new();
        for server in self.iter().filter(|server| is_wanted(&format!("{}_", server.name()))) {
            asking.push(server.list(timeout));
        }
        join_all(asking).await;
    }
}

/// `wanted`, or the nearest name that a server can have beside those that are `taken`.
pub fn usable_name(wanted: &str, taken: &[String]) -> String {
    let plain = wanted.replace(|c| !crate::catalogue::is_plain(c), "-");
    let plain: String = plain.trim_matches('-').chars().take(LONGEST_NAME).collect();
    // Without `_`, no name is the start of another's tools.
    let stem: String = plain.replace('_', "-").chars().take(LONGEST_NAME - 10).collect();
    let is_usable = |name: &String| {
        let collides = |a: &str, b: &str| format!("{a}_").starts_with(&format!("{b}_"));
        name.parse::<Name>()
            .is_ok_and(|name| ServerName::try_from(name).is_ok())
            && !taken.iter().any(|other| collides(name, other) || collides(other, name))
    };
    let numbered = (2..).map(|number| format!("{stem}-mcp{number}"));
    [plain, format!("{stem}-mcp")]
        .into_iter()
        .chain(numbered)
        .find(is_usable)
        .unwrap_or_default()
}
