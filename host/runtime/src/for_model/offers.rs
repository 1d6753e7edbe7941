//! Which tools a model is shown, and what it is told of each.

use std::collections::BTreeMap;
use std::sync::Arc;

use nocturn_support::text::clip;
use nocturn_tool::Tool;

use super::ToolChoice;
use crate::Context;
use crate::tools::{CODE_RUN, CODE_TYPES};

/// What is added to the description of `code_run` if its changes are previewed.
const PREVIEWED: &str = "Changes are simulated, and applied together if the script succeeds and the user agrees. \
                             http_write and MCP servers' tools are denied.";

/// The most characters in which code mode names a script's tools.
const ROOM: usize = 400;

type Tools = [Arc<dyn Tool<Context>>];

impl ToolChoice {
    /// Whether a model that has the tool with this name is shown it. `scripts` are the tools of its scripts.
    pub fn shows(&self, name: &str, scripts: &Tools) -> bool {
        match name {
            CODE_TYPES => !scripts.is_empty(),
            _ => !self.code_mode || name == CODE_RUN || name.starts_with("skill_"),
        }
    }

    /// What it is told that `tool` does.
    pub fn description(&self, tool: &dyn Tool<Context>, scripts: &Tools) -> String {
        let mut text = tool.description().to_owned();
        if tool.name() == CODE_RUN && self.previews(CODE_RUN) {
            text = format!("{text} {PREVIEWED}");
        }
        if tool.name() == CODE_RUN && self.code_mode {
            let names = overview(scripts);
            text +=
                &format!("\n\nBefore you call a tool, find it and its arguments with {CODE_TYPES}. The tools: {names}");
        }
        text
    }
}

/// Every name if there is room, and otherwise the words that they start with.
fn overview(tools: &Tools) -> String {
    let names = Vec::from_iter(tools.iter().map(|tool| tool.name())).join(" ");
    if names.len() <= ROOM {
        return names;
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for name in tools.iter().map(|tool| tool.name()) {
        groups.entry(name.split('_').next()).or_default().push(name);
    }
    let group = |(start, names): (Option<&str>, Vec<&str>)| match names.as_slice() {
        [only] => (*only).to_owned(),
        _ => format!("{}_* ({})", start.unwrap_or_default(), names.len()),
    };
    clip(&Vec::from_iter(groups.into_iter().map(group)).join(", "), ROOM).into_owned()
}
