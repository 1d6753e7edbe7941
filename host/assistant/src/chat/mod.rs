//! A conversation in which a model drives a session's tools. Its calls take the same path as anyone's.

mod file;
mod history;
mod interceptor;
mod mark;
mod prompt;
mod store;
mod tools;
mod wakes;

use std::sync::Arc;

use file::{ChatFile, Line};
use history::History;
pub use interceptor::ChatObserver;
use interceptor::InChat;
use mark::ChatMark;
use nocturn_gate::{Approver, Caller};
use nocturn_model::{Message, Progress, Show};
use nocturn_runtime::{CODE_RUN, Conversation, Session, ToolChoice};
use nocturn_support::digest::random_name;
use nocturn_tool::ToolError;
pub use store::{Chats, Summary};
use tools::ChatTools;
pub use wakes::Wake;

use crate::Assistant;
use crate::agents::Agent;
use crate::turn::{ToolCaller, Transcript, Turn, close_open_calls, size_of_offers};

/// A chat that this process has open, and no other can.
pub struct Chat {
    assistant: Arc<Assistant>,
    id: String,
    agent: Option<Agent>,
    root: String,
    history: History,
    mark: Arc<ChatMark>,
    choice: ToolChoice,
    conversation: Arc<Conversation>,
}

/// How many of an agent's runs are kept.
const MOST_RUNS: usize = 100;

/// What a turn responds to.
pub enum TurnInput {
    /// The user's words.
    Said(String),
    /// The chat's [next wake](Chat::next_wake), which is over with this.
    Woke(Wake),
}

/// Who is there for a turn.
#[derive(Clone)]
pub struct Frontend<'a> {
    /// Who answers the gate.
    pub approver: Arc<dyn Approver>,
    /// Who sees the calls.
    pub observer: Arc<dyn ChatObserver>,
    /// Who sees the model's words.
    pub show: Show<'a>,
}

impl Chat {
    /// A new chat, which is the user's own or else a run of `agent`. It is stored once something is said.
    pub fn start(assistant: &Arc<Assistant>, agent: Option<Agent>) -> Result<Self, ToolError> {
        assistant.model()?.0.endpoint()?;
        if let Some(agent) = &agent {
            assistant.chats().prune(&agent.name, MOST_RUNS - 1);
        }
        let id = random_name(10);
        let file = ChatFile::new(
            assistant.chats().path(&id),
            agent.as_ref().map(|agent| agent.name.clone()),
            assistant.runtime.world.files.id().name(),
        );
        Self::new(assistant, id, agent, file, Vec::new())
    }

    /// The stored chat whose id starts with `id`. An agent's goes on as that agent, in the cage that it has now.
    pub fn resume(assistant: &Arc<Assistant>, id: &str) -> Result<Self, ToolError> {
        assistant.model()?.0.endpoint()?;
        let id = assistant.chats().find(id)?;
        let (file, lines) = ChatFile::open(assistant.chats().path(&id))?;
        let agent = file
            .header()
            .agent
            .as_ref()
            .map(|name| assistant.agents().get(name))
            .transpose()?;
        Self::new(assistant, id, agent, file, lines)
    }

    fn new(
        assistant: &Arc<Assistant>,
        id: String,
        agent: Option<Agent>,
        file: ChatFile,
        lines: Vec<Line>,
    ) -> Result<Self, ToolError> {
        let root = file.header().root.clone();
        let private = assistant.runtime.world.files.private_files().clone();
        let history = History::new(file, lines, &assistant.runtime.world.secrets);
        let conversation = Arc::new(Conversation::default());
        for message in history.messages() {
            let Message::Assistant(reply) = message else { continue };
            reply
                .calls
                .iter()
                .for_each(|call| conversation.note_earlier_call(&call.name, &call.arguments));
        }
        Ok(Self {
            mark: Arc::new(ChatMark::of(assistant.chats().path(&id), private)?),
            assistant: assistant.clone(),
            id,
            agent,
            root,
            history,
            choice: ToolChoice::default(),
            conversation,
        })
    }

    /// The same chat, with these of its tools.
    pub fn with_tools(self, choice: ToolChoice) -> Result<Self, ToolError> {
        choice.check(&self.assistant.runtime.all_tools, &[])?;
        Ok(Self { choice, ..self })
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
        self.history.messages()
    }

    /// The pending wake that falls due first.
    pub fn next_wake(&self) -> Option<Wake> {
        self.history.next_wake()
    }

    /// Whether it could have any tool whose name begins with `start`.
    pub fn may_use_from(&self, start: &str) -> bool {
        self.choice.may_admit_from(start) && self.agent.as_ref().is_none_or(|agent| agent.may_use_from(start))
    }

    /// Takes one turn, as one run in the audit log, and returns the model's last words. Drop it to cancel the turn.
    pub async fn turn(&mut self, turn_input: TurnInput, frontend: Frontend<'_>) -> Result<String, ToolError> {
        let assistant = &self.assistant;
        let Frontend {
            approver,
            observer,
            show,
        } = frontend;
        let (model, budget) = assistant.model()?;
        let runtime = &assistant.runtime;
        let in_chat = InChat {
            lost_secrets: Arc::default(),
            mark: self.mark.clone(),
            wakes: self.history.wake_scheduler(),
            observer: observer.clone(),
        };
        let mut session =
            Session::continuing(self.mark.mark.clone(), runtime, approver, observer.clone()).with(Arc::new(in_chat));
        assistant
            .servers
            .list(|start| self.may_use_from(start), runtime.limits.timeout)
            .await;
        if let Some(agent) = &self.agent {
            session = session
                .for_caller(Caller::Agent(agent.name.to_string()))
                .caged(&agent.cage(&runtime.all_tools)?);
        }
        if let Some(cage) = self.choice.cage(&runtime.all_tools) {
            session = session.caged(&cage);
        }
        let system = prompt::system_prompt(assistant, &session, budget.context)?;
        let mut tools = ChatTools {
            session,
            choice: self.choice.clone(),
            conversation: &self.conversation,
            on_progress: Arc::new(move |progress| observer.call_reported(&progress)),
            has_skills: assistant.skills.names_for_models().next().is_some(),
        };
        if let Some(context) = budget
            .context
            .filter(|_| !self.choice.code_mode && tools.session.tools().admits(CODE_RUN))
            && size_of_offers(&tools.offers()) > context.share(3)
        {
            (self.choice.code_mode, tools.choice.code_mode) = (true, true);
            show(Progress::Warning(&format!(
                "the model gets code mode, as it has no room for every tool: {}",
                context.advice()
            )));
        }
        let secrets = assistant.runtime.world.secrets.open()?;
        close_open_calls(&mut self.history)?;
        match turn_input {
            TurnInput::Said(text) => self.history.add(Message::User { text })?,
            TurnInput::Woke(wake) => self.history.wake(wake)?,
        }
        self.history.redact(&secrets);
        Turn {
            model,
            system: &secrets.redact_text(&system),
            tools: &tools,
            budget,
            show,
        }
        .run(&mut self.history)
        .await
    }
}
