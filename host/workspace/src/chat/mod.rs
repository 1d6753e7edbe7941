//! A conversation in which a model drives a session's tools. Its calls take the same path as anyone's.

mod file;
mod prompt;
mod record;
mod shelf;
mod wakes;

use std::sync::Arc;

use async_trait::async_trait;
use file::{ChatFile, Line};
use nocturn_assistant::{Budget, Toolbox, Transcript, Turn, settle};
use nocturn_gate::{Approver, Caller};
use nocturn_model::{Message, Offer, Show};
use nocturn_tool::{Code, ToolError};
use record::Record;
pub use shelf::Summary;
pub use wakes::Wake;

use crate::agents::Agent;
use crate::models::Provider;
use crate::{Observer, Session, Workspace};

/// A chat that this process has open, and no other can.
pub struct Chat {
    workspace: Arc<Workspace>,
    id: String,
    agent: Option<Agent>,
    root: String,
    record: Record,
}

/// What a turn responds to.
pub enum Cue {
    /// The user's words.
    Said(String),
    /// The chat's [next wake](Chat::next_wake), which is over with this.
    Woke(Wake),
}

/// Who is there for a turn.
#[derive(Clone)]
pub struct Audience<'a> {
    /// Who answers the gate.
    pub approver: Arc<dyn Approver>,
    /// Who sees the calls.
    pub observer: Arc<dyn Observer>,
    /// Who sees the model's words.
    pub show: Show<'a>,
}

impl Chat {
    /// A new chat, which is the user's own or else a run of `agent`. It is stored once something is said.
    pub fn start(workspace: &Arc<Workspace>, agent: Option<Agent>) -> Result<Self, ToolError> {
        workspace.model()?.0.endpoint()?;
        let id = format!("{:010x}", getrandom::u64().map_err(|error| Code::Failed.because(error))? >> 24);
        let file = ChatFile::new(
            workspace.chat_path(&id),
            agent.as_ref().map(|agent| agent.name.clone()),
            workspace.root_name(),
        );
        Ok(Self::new(workspace, id, agent, file, Vec::new()))
    }

    /// The stored chat whose id starts with `id`. An agent's goes on as that agent, in the cage that it has now.
    pub fn resume(workspace: &Arc<Workspace>, id: &str) -> Result<Self, ToolError> {
        workspace.model()?.0.endpoint()?;
        let id = workspace.find_chat(id)?;
        let (file, lines) = ChatFile::open(workspace.chat_path(&id)).map_err(|error| Code::Failed.because(error))?;
        let agent = file.header().agent.as_ref().map(|name| workspace.agent(name)).transpose()?;
        Ok(Self::new(workspace, id, agent, file, lines))
    }

    fn new(workspace: &Arc<Workspace>, id: String, agent: Option<Agent>, file: ChatFile, lines: Vec<Line>) -> Self {
        let root = file.header().root.clone();
        Self { workspace: workspace.clone(), id, agent, root, record: Record::new(file, lines, &workspace.vault) }
    }

    /// The agent whose run it is.
    pub fn agent(&self) -> Option<&Agent> {
        self.agent.as_ref()
    }

    /// The name of the root that the file tools had when it began.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// What it is resumed by.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What has been said, oldest first.
    pub fn messages(&self) -> &[Message] {
        self.record.messages()
    }

    /// The pending wake that falls due first.
    pub fn next_wake(&self) -> Option<Wake> {
        self.record.next_wake()
    }

    /// Whether it could have any tool whose name begins with `start`.
    pub fn may_use_from(&self, start: &str) -> bool {
        self.agent.as_ref().is_none_or(|agent| agent.may_use_from(start))
    }

    /// Takes one turn, as one run in the audit log, and returns the model's last words. Drop it to cancel the turn.
    pub async fn turn(&mut self, cue: Cue, audience: Audience<'_>) -> Result<String, ToolError> {
        let (workspace, Audience { approver, observer, show }) = (&self.workspace, audience);
        let (model, budget) = workspace.model()?;
        let mut session = Session::new(workspace, approver, observer);
        session.chat = Some(self.record.alarm());
        workspace.list_servers(|start| self.may_use_from(start)).await;
        if let Some(agent) = &self.agent {
            session.caller = Caller::Agent(agent.name.to_string());
            session = session.caged(Some(agent.cage(workspace)?));
        }
        let system = workspace.system_prompt(&session.direct(&workspace.all_tools).tools, &session.run)?;
        let secrets = workspace.vault.open()?;
        settle(&mut self.record)?;
        match cue {
            Cue::Said(text) => self.record.add(Message::User { text })?,
            Cue::Woke(wake) => self.record.wake(wake)?,
        }
        self.record.redact(&secrets);
        Turn { model, system: &secrets.redact_text(&system), tools: &session, budget, show }.run(&mut self.record).await
    }
}

impl Workspace {
    /// The name of the model that chats use.
    pub fn model_name(&self) -> Result<&str, ToolError> {
        Ok(nocturn_knowledge::Embedder::name(self.model()?.0))
    }

    fn model(&self) -> Result<(&Provider, Budget), ToolError> {
        self.model.as_ref().map(|(model, budget)| (model, *budget)).ok_or_else(|| {
            ToolError::usage(format!(
                "no model is configured; add these lines to {}\n\n\
                 [model]\n\
                 url = \"http://localhost:11434/v1\"    # Ollama, llama.cpp, or any other OpenAI-compatible server\n\
                 name = \"qwen3\"\n\n\
                 If it needs a key, then run `nocturn secret set model:key`.",
                self.folder().join("nocturn.toml").display()
            ))
        })
    }
}

#[async_trait]
impl Toolbox for Session {
    fn offers(&self) -> Vec<Offer> {
        let tools = self.direct(&self.workspace.all_tools).tools.list().into_iter();
        tools
            .map(|it| Offer {
                name: it.name().into(),
                description: it.description().into(),
                parameters: it.parameters(),
            })
            .collect()
    }

    async fn call(&self, name: &str, arguments: &str) -> Result<String, ToolError> {
        Self::call(self, name, arguments).await
    }
}
