//! The MCP servers of `nocturn.toml`, as a source of tools. No plugin or skill has them.
//!
//! A server owns every name that starts with its own and `_`, so finding one of its tools starts nothing.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::join_all;
use nocturn_secrets::Credential;
use nocturn_support::text::nearest;
use nocturn_tool::{Code, Name, Tool, ToolError, ToolSet, ToolSource};
use nocturn_tools::{Completion, McpServer, McpSettings, McpTool};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Context, Session, Workspace, base};

/// It leaves room for a tool's own name.
const LONGEST_NAME: usize = 32;

/// It is checked as it is parsed, so that an error points at its line.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "Name")]
pub(crate) struct ServerName(Name);

impl TryFrom<Name> for ServerName {
    type Error = String;

    fn try_from(name: Name) -> Result<Self, String> {
        name.ensure_free("an MCP server")?;
        if name.len() > LONGEST_NAME {
            return Err(format!("the name of the MCP server `{name}` is longer than {LONGEST_NAME} characters"));
        }
        Ok(Self(name))
    }
}

/// All of `[mcp]`.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<ServerName, McpSettings>")]
pub(crate) struct Settings(BTreeMap<Name, McpSettings>);

impl TryFrom<BTreeMap<ServerName, McpSettings>> for Settings {
    type Error = String;

    fn try_from(servers: BTreeMap<ServerName, McpSettings>) -> Result<Self, String> {
        let servers: BTreeMap<_, _> = servers.into_iter().map(|(ServerName(name), it)| (name, it)).collect();
        for name in servers.keys() {
            let prefix = format!("{name}_");
            if let Some(other) = servers.keys().find(|other| other.starts_with(&prefix)) {
                return Err(format!("the tools of the MCP servers `{name}` and `{other}` could collide; rename one"));
            }
        }
        Ok(Self(servers))
    }
}

pub(crate) struct Servers(Vec<Arc<McpServer>>);

impl Servers {
    pub(crate) fn new(Settings(servers): Settings, folder: &Path) -> Self {
        Self(servers.into_iter().map(|(name, it)| Arc::new(McpServer::new(name.to_string(), it, folder))).collect())
    }

    /// The server that a tool with this full name would belong to.
    pub(crate) fn owner_of(&self, tool: &str) -> Option<&Arc<McpServer>> {
        let owns = |server: &&Arc<McpServer>| tool.strip_prefix(server.name()).is_some_and(|it| it.starts_with('_'));
        self.0.iter().find(owns).filter(|_| tool.parse::<Name>().is_ok())
    }

    /// The secrets that they are given.
    pub(crate) fn credentials(&self) -> impl Iterator<Item = Credential> {
        self.0.iter().flat_map(|server| server.credentials())
    }

    /// Adds a hint to the error for an unknown `tool`, if it starts almost as those of a server in `tools` do.
    pub(crate) fn explain_absence(&self, tool: &str, tools: &ToolSet<Context>, mut error: ToolError) -> ToolError {
        let first_word = tool.split(['_', '/', '.']).next().unwrap_or_default();
        if error.code == Code::UnknownTool
            && let Some(server) = nearest(first_word, self.0.iter().map(|server| server.name()))
            && tools.find(&format!("{server}_tool")).is_ok()
        {
            error.message += &format!(" (`nocturn tools` lists those of the MCP server {server}, as {server}_<tool>)");
        }
        error
    }
}

impl ToolSource<Context> for Servers {
    fn find(&self, name: &str) -> Result<Option<Arc<dyn Tool<Context>>>, ToolError> {
        Ok(self.owner_of(name).map(|server| Arc::new(Remote::new(server, name.to_owned())) as _))
    }

    /// The tools of the servers that have been asked.
    fn list(&self) -> Vec<Arc<dyn Tool<Context>>> {
        let tools = self.0.iter().flat_map(|server| offered(server).into_iter().map(|name| Remote::new(server, name)));
        tools.map(|tool| Arc::new(tool) as _).collect()
    }
}

/// The full names of the tools that `server` is known to have.
fn offered(server: &McpServer) -> Vec<String> {
    let Some(Ok(catalogue)) = server.listed() else { return Vec::new() };
    catalogue.tools.keys().map(|tool| format!("{}_{tool}", server.name())).collect()
}

impl Workspace {
    /// Asks MCP servers for their tools, all at once. `is_wanted` chooses them by how their tools' names start.
    pub async fn list_servers(&self, is_wanted: impl Fn(&str) -> bool) {
        let mut asking = Vec::new();
        for server in self.servers.0.iter().filter(|server| is_wanted(&format!("{}_", server.name()))) {
            asking.push(server.list(&self.world, self.limits.timeout));
        }
        join_all(asking).await;
    }

    /// Why the last listing lacked an MCP server, or any of its tools.
    pub fn server_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for server in &self.servers.0 {
            let about = |note: &String| format!("of the MCP server {}, {note}", server.name());
            match server.listed() {
                Some(Ok(catalogue)) => warnings.extend(catalogue.skipped.iter().map(about)),
                Some(Err(error)) => warnings.push(error.message),
                None => {}
            }
            for tool in offered(server) {
                if let Ok(Some(plugin)) = self.plugins.owner_of(&tool) {
                    let plugin = &plugin.manifest().name;
                    warnings.push(about(&format!("`{tool}` is left out: the plugin {plugin} has its name")));
                }
            }
        }
        warnings
    }
}

impl Session {
    /// Like [`Self::call`], for arguments that cannot be finished without the tool's schema.
    ///
    /// An MCP server's schema takes starting the server, so there `complete` runs once the gate has said yes.
    pub async fn call_completing(
        &self,
        tool: &str,
        args: &str,
        complete: Arc<Completion>,
    ) -> Result<String, ToolError> {
        let workspace = &self.workspace;
        let Some(server) =
            workspace.servers.owner_of(tool).filter(|_| matches!(workspace.plugins.owner_of(tool), Ok(None)))
        else {
            // An unknown tool has no schema, and is left for the call to report, and to log.
            return self.call(tool, &complete(args, &workspace.parameters(tool).unwrap_or_default())?).await;
        };
        // A replay starts no server, so a recording has the arguments as they come out without the schema.
        let recorded = self.tape.as_ref().map(|_| complete(args, &Value::Null)).transpose()?;
        let remote: Arc<dyn Tool<Context>> =
            Arc::new(Remote { completion: Some(complete), ..Remote::new(server, tool.to_owned()) });
        let role = self.direct(&ToolSet::new(vec![Arc::new(vec![remote])]));
        self.taped(tool, recorded.as_deref().unwrap_or(args), self.dispatch(&role, None, tool, Ok(args))).await
    }
}

/// A name under one server. Whether the server has such a tool may not be known yet.
struct Remote {
    server: Arc<McpServer>,
    name: String,
    catalogue: Option<Arc<nocturn_tools::Catalogue>>,
    completion: Option<Arc<Completion>>,
}

impl Remote {
    fn new(server: &Arc<McpServer>, name: String) -> Self {
        Self { server: server.clone(), name, catalogue: server.listed().and_then(Result::ok), completion: None }
    }

    fn short_name(&self) -> &str {
        self.name.get(self.server.name().len() + 1..).unwrap_or_default()
    }

    fn definition(&self) -> Option<&McpTool> {
        self.catalogue.as_ref()?.tools.get(self.short_name())
    }
}

#[async_trait]
impl Tool<Context> for Remote {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        self.definition().map_or("", |tool| &tool.description)
    }

    fn parameters(&self) -> Value {
        self.definition().map_or_else(|| json!({ "type": "object" }), |tool| tool.parameters.clone())
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let call = self.server.call(self.short_name(), args, self.completion.as_deref(), &context.authority);
        base::within_limit(&self.name, context, call).await
    }
}
