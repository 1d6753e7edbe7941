//! Runs the agents that have a schedule, for as long as `nocturn serve` does. Each run is a stored chat.

use std::collections::HashSet;
use std::sync::Arc;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use nocturn_approvals::Relay;
use nocturn_assistant::{Agent, Chat, ChatObserver, Frontend, Scheduler, TurnInput};
use nocturn_model::Progress;
use nocturn_runtime::Observer;
use nocturn_tool::{Name, ToolError};
use nocturn_workspace::Workspace;

use crate::terminal;

/// It never returns. Dropping it cancels the runs that are under way.
pub async fn run_agents<T>(workspace: &Arc<Workspace>) -> T {
    let mut scheduler = Scheduler::new(workspace.assistant().agents());
    let mut runs = FuturesUnordered::new();
    let mut running = HashSet::new();
    let mut complaints = HashSet::new();
    loop {
        let mut look = std::pin::pin!(scheduler.next());
        let found = loop {
            tokio::select! {
                found = &mut look => break found,
                Some(name) = runs.next() => drop(running.remove(&name)),
            }
        };
        // A broken file is reported when it is first seen, and not at every look.
        let known = std::mem::take(&mut complaints);
        for agent in found {
            match agent {
                Ok(agent) if running.insert(agent.name.clone()) => runs.push(run(workspace, agent)),
                Ok(Agent { name, .. }) => terminal::warn(&format!("agent:{name} is still running, so it misses a run")),
                Err(ToolError { message, .. }) => {
                    if !known.contains(&message) {
                        terminal::warn(&message);
                    }
                    complaints.insert(message);
                }
            }
        }
    }
}

async fn run(workspace: &Arc<Workspace>, agent: Agent) -> Name {
    let name = agent.name.clone();
    let brief = TurnInput::Said(agent.brief.clone());
    let show = |progress: Progress<'_>| {
        if let Progress::Warning(text) = progress {
            terminal::warn(&format!("agent:{name}: {text}"));
        }
    };
    let frontend = Frontend {
        approver: Arc::new(Relay::new(workspace.folder())),
        observer: Arc::new(Silent),
        show: &show,
    };
    match Chat::start(workspace.assistant(), Some(agent)) {
        Ok(mut chat) => match chat.turn(brief, frontend).await {
            Ok(_) => terminal::say(&format!("agent:{name} has run, as the chat {}.", chat.id())),
            Err(error) if chat.messages().is_empty() => terminal::warn(&error.message),
            Err(error) => terminal::warn(&format!("agent:{name} failed, in the chat {}: {error}", chat.id())),
        },
        Err(error) => terminal::warn(&format!("the agent {name} cannot run: {error}")),
    }
    name
}

/// The audit log and the chat have what happened.
struct Silent;

impl Observer for Silent {}

impl ChatObserver for Silent {}
