//! What the person who starts a server decides about it.

use std::sync::Arc;

use nocturn_tool::{Cage, ToolError, matches_name};
use nocturn_workspace::Workspace;

use crate::tools;

/// A server's options.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[group(id = "mcp_options")]
pub struct Options {
    /// Offer only these tools to the client and its scripts; a trailing * matches a prefix
    #[arg(long, value_name = "TOOL,…", value_delimiter = ',')]
    pub tools: Option<Vec<String>>,
    /// Never let the client answer the gate's questions, even if it offers to ask you
    #[arg(long)]
    pub no_elicitation: bool,
    /// Simulate the changes of each code_run, and ask you once, with a diff, before applying them
    #[arg(long)]
    pub preview: bool,
    /// Whether previewed changes are applied without a question, if rules and grants cover them.
    #[arg(skip)]
    pub yes: bool,
}

impl Options {
    fn entries(&self) -> impl Iterator<Item = &str> {
        self.tools
            .iter()
            .flatten()
            .map(|entry| entry.trim())
            .filter(|entry| !entry.is_empty())
    }

    /// Refuses a name that no tool has. A prefix may be meant for a plugin that is yet to be installed.
    pub(crate) fn check(&self, workspace: &Workspace) -> Result<(), ToolError> {
        let mut names = self
            .entries()
            .filter(|entry| !entry.ends_with('*') && tools::lookup(entry, self).is_none());
        let all = workspace.tools();
        // A tool that comes only with others is missing from a cage without them.
        let caged = self
            .cage(workspace)
            .map_or_else(|| all.clone(), |cage| all.caged(&cage));
        names
            .try_for_each(|name| all.find(name).and_then(|_| caged.find(name)).map(drop))
            .map_err(|error| ToolError::usage(format!("cannot use --tools: {error}")))
    }

    /// Whether a tool of this name would be offered.
    pub(crate) fn admits(&self, name: &str) -> bool {
        self.tools.is_none() || self.entries().any(|entry| matches_name(entry, name))
    }

    /// Whether any tool whose name begins with `start` could be offered.
    pub(crate) fn may_admit_from(&self, start: &str) -> bool {
        self.admits(start) || self.entries().any(|entry| entry.starts_with(start))
    }

    pub(crate) fn has_prefix(&self) -> bool {
        self.entries().any(|entry| entry.ends_with('*'))
    }

    /// The cage as it is now, or `None` if there is none.
    pub(crate) fn cage(&self, workspace: &Workspace) -> Option<Cage> {
        self.tools.as_ref()?;
        if !self.has_prefix() {
            return Some(Arc::new(self.entries().map(str::to_owned).collect()));
        }
        let names = workspace.tools().list().into_iter().map(|tool| tool.name().to_owned());
        Some(Arc::new(names.filter(|name| self.admits(name)).collect()))
    }
}
