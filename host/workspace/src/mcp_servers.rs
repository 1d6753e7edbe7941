//! The MCP servers, as a source of tools. No plugin or skill has them.

use std::sync::Arc;

use async_trait::async_trait;
use nocturn_mcp_client::{Completion, McpServer, McpTool, Servers};
use nocturn_support::text::nearest;
use nocturn_tool::{Tool, ToolError, ToolSet, ToolSource};
use serde_json::{Value, json};

use crate::{Context, Session, Workspace, base};

/// A workspace's MCP servers.
pub struct RemoteTools(pub Arc<Servers>);

impl ToolSource<Context> for RemoteTools {
    fn find(&self, name: &str) -> Result<Option<Arc<dyn Tool<Context>>>, ToolError> {
        Ok(self.0.owner_of(name).map(|server| Arc::new(Remote::new(server, name.to_owned())) as _))
    }

    /// The tools of the servers that have been asked.
    fn list(&self) -> Vec<Arc<dyn Tool<Context>>> {
        let tools =
            self.0.iter().flat_map(|server| server.tool_names().into_iter().map(|name| Remote::new(server, name)));
        tools.map(|tool| Arc::new(tool) as _).collect()
    }

    fn hint(&self, name: &str, admits: &dyn Fn(&str) -> bool) -> Option<String> {
        let first_word = name.split(['_', '/', '.']).next()?;
        let server = nearest(first_word, self.0.iter().map(|server| server.name()))?;
        admits(&format!("{server}_tool"))
            .then(|| format!(" (`nocturn tools` lists those of the MCP server {server}, as {server}_<tool>)"))
    }
}

impl Workspace {
    /// Asks MCP servers for their tools, all at once. `is_wanted` chooses them by how their tools' names start.
    pub async fn list_servers(&self, is_wanted: impl Fn(&str) -> bool) {
        self.servers.list(is_wanted, self.limits.timeout).await;
    }

    /// Why the last listing lacked an MCP server, or any of its tools.
    pub fn server_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for server in self.servers.iter() {
            let about = |note: &String| format!("of the MCP server {}, {note}", server.name());
            match server.listed() {
                Some(Ok(catalogue)) => warnings.extend(catalogue.skipped.iter().map(about)),
                Some(Err(error)) => warnings.push(error.message),
                None => {}
            }
            for tool in server.tool_names() {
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
    pub async fn call_completing(&self, tool: &str, complete: Arc<Completion>) -> Result<String, ToolError> {
        let workspace = &self.workspace;
        let Some(server) =
            workspace.servers.owner_of(tool).filter(|_| matches!(workspace.plugins.owner_of(tool), Ok(None)))
        else {
            // An unknown tool has no schema, and is left for the call to report, and to log.
            return self.call(tool, &complete(&workspace.parameters(tool).unwrap_or_default())?).await;
        };
        // A replay starts no server, so a recording has the arguments as they come out without the schema.
        let args = &complete(&Value::Null)?;
        let remote: Arc<dyn Tool<Context>> =
            Arc::new(Remote { completion: Some(complete), ..Remote::new(server, tool.to_owned()) });
        let role = self.direct(&ToolSet::new(vec![Arc::new(vec![remote])]));
        self.taped(tool, args, self.dispatch(&role, None, tool, Ok(args))).await
    }
}

/// A name under one server. Whether the server has such a tool may not be known yet.
struct Remote {
    server: Arc<McpServer>,
    name: String,
    catalogue: Option<Arc<nocturn_mcp_client::Catalogue>>,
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
        let call = self.server.call(self.short_name(), args, self.completion.as_deref(), &context.authority.call);
        base::within_limit(&self.name, context, call).await
    }
}
