//! What the person who starts a server or a chat decides about its model's tools.

use std::sync::Arc;

use nocturn_tool::{Cage, ToolError, ToolSet, matches_name};

use crate::Context;
use crate::tools::{CODE_RUN, CODE_TYPES};

/// Which tools a model has, which of them it is shown, and whether their changes are previewed.
#[derive(Clone, Debug, Default)]
pub struct ToolChoice {
    /// Whole names, and starts of names with a `*` after them. `None` is every tool.
    pub tools: Option<Vec<String>>,
    /// Whether it is shown only the tools that run code and skills.
    pub code_mode: bool,
    /// The tools whose changes are previewed, written in the same way.
    pub previewed: &'static [&'static str],
    /// Whether previewed changes are applied without a question, if rules and grants cover them.
    pub yes: bool,
}

impl ToolChoice {
    fn entries(&self) -> impl Iterator<Item = &str> {
        let named = self.tools.iter().flatten().map(|entry| entry.trim());
        named
            .filter(|entry| !entry.is_empty())
            .chain(self.code_mode.then_some(CODE_RUN))
    }

    /// Refuses a name that is none of `all` and none of `extras`. A prefix may be meant for a plugin that is yet to be
    /// installed.
    pub fn check(&self, all: &ToolSet<Context>, extras: &[&str]) -> Result<(), ToolError> {
        let mut names = self
            .entries()
            .filter(|entry| !entry.ends_with('*') && !extras.contains(entry));
        // A tool that comes only with others is missing from a cage without them.
        let caged = self.cage(all).map_or_else(|| all.clone(), |cage| all.caged(&cage));
        names
            .try_for_each(|name| all.find(name).and_then(|_| caged.find(name)).map(drop))
            .map_err(|error| ToolError::usage(format!("cannot use --tools: {error}")))
    }

    /// What to tell the user if the model's scripts would have no tools, which is seldom what is meant.
    pub fn warning(&self) -> Option<&'static str> {
        let is_for_code = |entry| [CODE_RUN, CODE_TYPES].contains(&entry);
        (self.tools.is_some() && self.admits(CODE_RUN) && self.entries().all(is_for_code)).then_some(
            "--tools leaves scripts no tools to call; to show only code_run and keep the rest, use --code-mode alone",
        )
    }

    /// Whether the model would have a tool of this name.
    pub fn admits(&self, name: &str) -> bool {
        let name = if name == CODE_TYPES { CODE_RUN } else { name };
        self.tools.is_none() || self.entries().any(|entry| matches_name(entry, name))
    }

    /// Whether it could have any tool whose name begins with `start`.
    pub fn may_admit_from(&self, start: &str) -> bool {
        self.admits(start) || self.entries().any(|entry| entry.starts_with(start))
    }

    /// Whether its cage depends on which tools there are.
    pub fn has_prefix(&self) -> bool {
        self.entries().any(|entry| entry.ends_with('*'))
    }

    /// The cage as it is now among `all`, or `None` if there is none.
    pub fn cage(&self, all: &ToolSet<Context>) -> Option<Cage> {
        self.tools.as_ref()?;
        if !self.has_prefix() {
            return Some(Arc::new(self.entries().map(str::to_owned).collect()));
        }
        let names = all.list().into_iter().map(|tool| tool.name().to_owned());
        Some(Arc::new(names.filter(|name| self.admits(name)).collect()))
    }

    pub(super) fn previews(&self, tool: &str) -> bool {
        self.previewed.iter().any(|entry| matches_name(entry, tool))
    }
}
