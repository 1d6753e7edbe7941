//! Runs the agents that have a schedule, for as long as `nocturn serve` does. Each run is a stored chat.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use nocturn_approvals::Relay;
use nocturn_assistant::{Agent, Chat, ChatObserver, Frontend, Scheduler, TurnInput};
use nocturn_model::Progress;
use nocturn_runtime::{Call, Observer, Outcome};
use nocturn_support::lock;
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Code, Name, ToolError};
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
    let failures = Arc::new(Failures::default());
    let frontend = Frontend {
        approver: Arc::new(Relay::new(workspace.folder())),
        observer: failures.clone(),
        show: &show,
    };
    match Chat::start(workspace.assistant(), Some(agent)) {
        Ok(mut chat) => match chat.turn(brief, frontend).await {
            Ok(_) => match &*lock(&failures.0) {
                Failed {
                    count,
                    first: Some(first),
                    ..
                } => terminal::warn(&format!(
                    "agent:{name} has run, as the chat {}, but {} failed, the first with: {first}",
                    chat.id(),
                    terminal::count(*count, "call")
                )),
                _ => terminal::say(&format!("agent:{name} has run, as the chat {}.", chat.id())),
            },
            Err(error) if chat.messages().is_empty() => terminal::warn(&error.message),
            Err(error) => terminal::warn(&format!("agent:{name} failed, in the chat {}: {error}", chat.id())),
        },
        Err(error) => terminal::warn(&format!("the agent {name} cannot run: {error}")),
    }
    name
}

/// Counts the model's calls that fail, and the denials of its scripts. The audit log and the chat have the rest.
#[derive(Default)]
struct Failures(Mutex<Failed>);

#[derive(Default)]
struct Failed {
    /// The number of the model's latest call.
    outermost: u64,
    count: usize,
    first: Option<String>,
}

impl Observer for Failures {}

impl ChatObserver for Failures {
    fn call_began(&self, number: u64, call: &Call<'_>, _: &str) {
        if call.parent.is_none() {
            lock(&self.0).outermost = number;
        }
    }

    fn call_ended(&self, number: u64, outcome: &Outcome) {
        let mut failed = lock(&self.0);
        if let Err(error) = outcome
            && (number == failed.outermost || error.code == Code::Denied)
        {
            failed.count += 1;
            failed
                .first
                .get_or_insert_with(|| escape_line(&clip(&error.message, 300)).into_owned());
        }
    }
}
