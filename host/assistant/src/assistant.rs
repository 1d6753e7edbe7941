//! All that the chats and agents of one workspace share.

use std::path::PathBuf;
use std::sync::Arc;

use nocturn_mcp_client::Servers;
use nocturn_model::Provider;
use nocturn_packages::skill::Library;
use nocturn_runtime::Runtime;
use nocturn_tool::ToolError;

use crate::{Agents, Budget, Chats};
/// One workspace's model, and what it is given.
pub struct Assistant {
    /// The workspace's folder, which has the chats, the agents and the persona.
    pub folder: PathBuf,
    /// Where the model's calls go.
    pub runtime: Arc<Runtime>,
    /// The model and what a turn may take, if one is configured.
    pub model: Option<(Provider, Budget)>,
    /// The skills that it is told of.
    pub skills: Arc<Library>,
    /// The MCP servers whose tools it is offered.
    pub servers: Arc<Servers>,
}

impl Assistant {
    /// The stored chats.
    pub fn chats(&self) -> Chats {
        Chats::new(self.folder.join("chats"))
    }

    /// The agents.
    pub fn agents(&self) -> Agents {
        Agents::new(self.folder.join("agents"))
    }

    /// The name of the model.
    pub fn model_name(&self) -> Result<&str, ToolError> {
        Ok(&self.model()?.0.settings.name)
    }

    pub(crate) fn model(&self) -> Result<(&Provider, Budget), ToolError> {
        self.model
            .as_ref()
            .map(|(model, budget)| (model, *budget))
            .ok_or_else(|| {
                ToolError::usage(format!(
                    "no model is configured; add these lines to {}\n\n\
                 [model]\n\
                 url = \"http://localhost:11434/v1\"    # Ollama, llama.cpp, or any other OpenAI-compatible server\n\
                 name = \"qwen3\"\n\
                 context = 4096                       # in tokens; Ollama has more if you set OLLAMA_CONTEXT_LENGTH\n\n\
                 If it needs a key, then run `nocturn secret set model:key`.",
                    self.folder.join("nocturn.toml").display()
                ))
            })
    }
}
