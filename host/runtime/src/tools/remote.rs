//! The MCP servers, as a source of tools. No plugin or skill has them.

use std::sync::Arc;

use async_trait::async_trait;
use nocturn_mcp_client::{Completion, McpCall, McpServer, McpTool, Servers};
use nocturn_support::lock;
use nocturn_support::text::nearest;
use nocturn_tool::{Tool, ToolError, ToolSource};
use serde_json::{Value, json};

use crate::Context;

/// A workspace's MCP servers.
pub struct RemoteTools(pub Arc<Servers>);

impl ToolSource<Context> for RemoteTools {
    fn find(&self, name: &str) -> Result<Option<Arc<dyn Tool<Context>>>, ToolError> {
        Ok(self
            .0
            .owner_of(name)
            .map(|server| Arc::new(RemoteTool::new(server, name.to_owned())) as _))
    }

    /// The tools of the servers that have been asked.
    fn list(&self) -> Vec<Arc<dyn Tool<Context>>> {
        let tools = self.0.iter().flat_map(|server| {
            server
                .tool_names()
                .into_iter()
                .map(|name| RemoteTool::new(server, name))
        });
        tools.map(|tool| Arc::new(tool) as _).collect()
    }

    fn hint(&self, name: &str, admits: &dyn Fn(&str) -> bool) -> Option<String> {
        let first_word = name.split(['_', '/', '.']).next()?;
        let server = nearest(first_word, self.0.iter().map(|server| server.name()))?;
        admits(&format!("{server}_tool"))
            .then(|| format!(" (`nocturn tools` lists those of the MCP server {server}, as {server}_<tool>)"))
    }
}

/// A name under one server. Whether the server has such a tool may not be known yet.
pub struct RemoteTool {
    server: Arc<McpServer>,
    name: String,
    catalogue: Option<Arc<nocturn_mcp_client::Catalogue>>,
    completion: Option<Arc<Completion>>,
}

impl RemoteTool {
    fn new(server: &Arc<McpServer>, name: String) -> Self {
        Self {
            server: server.clone(),
            name,
            catalogue: server.listed().and_then(Result::ok),
            completion: None,
        }
    }

    /// The tool `name` of `server`, for arguments that cannot be finished without its schema.
    ///
    /// That takes starting the server, so `completion` runs once the gate has said yes.
    pub fn completing(server: &Arc<McpServer>, name: String, completion: Arc<Completion>) -> Self {
        Self {
            completion: Some(completion),
            ..Self::new(server, name)
        }
    }

    fn short_name(&self) -> &str {
        self.name.get(self.server.name().len() + 1..).unwrap_or_default()
    }

    fn definition(&self) -> Option<&McpTool> {
        self.catalogue.as_ref()?.tools.get(self.short_name())
    }
}

#[async_trait]
impl Tool<Context> for RemoteTool {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        self.definition().map_or("", |tool| &tool.description)
    }

    fn parameters(&self) -> Value {
        self.definition()
            .map_or_else(|| json!({ "type": "object" }), |tool| tool.parameters.clone())
    }

    fn result(&self) -> Option<Value> {
        self.definition()?.result.clone()
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let request = McpCall {
            tool: self.short_name(),
            args,
            completion: self.completion.as_deref(),
            on_progress: context.model.as_ref().map(|model| model.on_progress.clone()),
        };
        let call = async {
            let result = self.server.call(request, &context.authority.call).await?;
            if let Some(whole) = &context.whole {
                *lock(whole) = Some(result.whole());
            }
            result.into_outcome(&self.name)
        };
        context.within_limit(&self.name, call).await
    }
}
