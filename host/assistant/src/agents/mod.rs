//! Agents: `agents/<name>/agent.md` is a brief that a model carries out as the caller `agent:<name>`, in a cage.

mod document;
mod scheduler;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use croner::Cron;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use nocturn_runtime::Context;
use nocturn_support::document::Document;
use nocturn_support::folder;
use nocturn_support::text::suggestion;
use nocturn_tool::{Cage, Name, ToolError, ToolSet, matches_name};
pub use scheduler::Scheduler;

const FILE_NAME: &str = "agent.md";

/// An agent, as its file describes it.
#[derive(Clone, Debug)]
pub struct Agent {
    /// Its folder's name.
    pub name: Name,
    /// What it is for.
    pub description: String,
    /// What it is told to do.
    pub brief: String,
    /// Its cage: whole names, and starts of names with a `*` after them.
    pub tools: BTreeSet<String>,
    /// As it is written, and as it is understood.
    schedule: Option<(String, Cron)>,
}

impl Agent {
    /// The one that `text` describes, in a folder of this name.
    pub fn parse(name: Name, text: &str) -> Result<Self, String> {
        document::parse(name, text)
    }

    /// Its cron expression.
    pub fn schedule(&self) -> Option<&str> {
        self.schedule.as_ref().map(|(written, _)| written.as_str())
    }

    /// The first time after `moment` that its schedule names, on the user's own clock.
    pub fn next_run(&self, moment: Timestamp) -> Option<Timestamp> {
        let next = self
            .schedule
            .as_ref()?
            .1
            .find_next_occurrence(&moment.to_zoned_datetime(TimeZone::system()), false);
        Some(next.ok()?.timestamp())
    }

    /// Whether any tool whose name begins with `start` could be in its cage.
    pub(crate) fn may_use_from(&self, start: &str) -> bool {
        self.admits(start) || self.tools.iter().any(|entry| entry.starts_with(start))
    }

    /// Fails if its list has a whole name that no tool has. Or it would run without that tool, and nobody know.
    pub fn check_tools(&self, tools: &ToolSet<Context>) -> Result<(), ToolError> {
        let mut names = self.tools.iter().filter(|entry| !entry.ends_with('*'));
        names
            .try_for_each(|name| tools.find(name).map(drop))
            .map_err(|error| self.cannot_run(error))
    }

    /// Its cage as it is now, once the MCP servers have been asked for their tools.
    pub(crate) fn cage(&self, tools: &ToolSet<Context>) -> Result<Cage, ToolError> {
        self.check_tools(tools)?;
        let names = tools.list().into_iter().map(|tool| tool.name().to_owned());
        let cage: BTreeSet<_> = names.filter(|name| self.admits(name)).collect();
        let mut starts = self.tools.iter().filter_map(|entry| entry.strip_suffix('*'));
        match starts.find(|start| !cage.iter().any(|name| name.starts_with(start))) {
            Some(start) => Err(self.cannot_run(format!("no tool's name starts with `{start}`; see `nocturn tools`"))),
            None => Ok(Arc::new(cage)),
        }
    }

    fn cannot_run(&self, why: impl std::fmt::Display) -> ToolError {
        ToolError::usage(format!("the agent {} cannot run: {why}", self.name))
    }

    fn admits(&self, name: &str) -> bool {
        self.tools.iter().any(|entry| matches_name(entry, name))
    }
}

/// A folder of agents.
pub struct Agents {
    folder: PathBuf,
}

impl Agents {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Every agent by name, or the reason why it cannot be read.
    pub fn all(&self) -> Vec<Result<Agent, ToolError>> {
        folder::names(&self.folder).iter().map(|name| self.get(name)).collect()
    }

    /// The agent with this name.
    pub fn get(&self, name: &str) -> Result<Agent, ToolError> {
        let name: Name = name.parse().map_err(ToolError::usage)?;
        let home = self.folder.join(&*name);
        let Some(path) = folder::file_named(&home, FILE_NAME) else {
            let others = folder::names(&self.folder);
            let meant = suggestion(
                &name,
                others.iter().map(String::as_str).filter(|other| **other != *name),
            );
            return Err(ToolError::usage(format!(
                "there is no agent `{name}`, which would be {}{meant}",
                home.join(FILE_NAME).display()
            )));
        };
        let text = Document::read(&path).map_err(ToolError::usage)?;
        Agent::parse(name, text.text()).map_err(|why| ToolError::usage(format!("{}: {why}", path.display())))
    }
}
