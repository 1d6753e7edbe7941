//! Every tool of a workspace, with where it comes from.

use std::sync::Arc;

use nocturn_gate::Kind;
use nocturn_runtime::Context;
use nocturn_tool::Tool;
use nocturn_tools::base_tool;
use serde::Serialize;
use serde_json::Value;

use crate::Workspace;
/// One tool, described.
#[derive(Debug, Serialize)]
pub struct Listing {
    /// Its name.
    pub name: String,
    /// `base`, `plugin:<name>` or `mcp:<name>`.
    pub source: String,
    /// The kind of action that it puts to the gate itself.
    pub gate: Option<Kind>,
    /// What it does.
    pub description: String,
    /// The schema of its arguments.
    pub parameters: Value,
}

impl Listing {
    /// Every tool, by name. This starts the MCP servers, and leaves out those that fail.
    pub async fn all(workspace: &Workspace) -> Vec<Self> {
        workspace.list_servers(|_| true).await;
        let describe = |tool: &Arc<dyn Tool<Context>>| {
            let plugin = workspace.plugins().owner_of(tool.name()).ok().flatten();
            let (source, gate) = match (plugin, workspace.servers().owner_of(tool.name())) {
                (Some(plugin), _) => (plugin.caller().to_string(), None),
                (None, Some(server)) => (format!("mcp:{}", server.name()), Some(Kind::Mcp)),
                (None, None) => ("base".to_owned(), base_tool(tool.name()).and_then(|base| base.gate)),
            };
            Self {
                name: tool.name().to_owned(),
                gate,
                source,
                description: tool.description().to_owned(),
                parameters: tool.parameters(),
            }
        };
        workspace.tools().list().iter().map(describe).collect()
    }
}

/// Why the last listing lacked an MCP server, or any of its tools.
pub fn server_warnings(workspace: &Workspace) -> Vec<String> {
    let mut warnings = Vec::new();
    for server in workspace.servers().iter() {
        let about = |note: &String| format!("of the MCP server {}, {note}", server.name());
        match server.listed() {
            Some(Ok(catalogue)) => warnings.extend(catalogue.skipped.iter().map(about)),
            Some(Err(error)) => warnings.push(error.message),
            None => {}
        }
        for tool in server.tool_names() {
            if let Ok(Some(plugin)) = workspace.plugins().owner_of(&tool) {
                let plugin = &plugin.manifest().name;
                warnings.push(about(&format!(
                    "`{tool}` is left out: the plugin {plugin} has its name"
                )));
            }
        }
    }
    warnings
}
