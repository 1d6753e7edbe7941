//! `tools/list`: the workspace's tools as a client is told of them.
//!
//! Two descriptions carry a list that could be of any length. Each is bounded, and has a tool that looks up the rest. That
//! tool is named before the list, because Claude Code shows its model only a description's first 2,048 characters.

mod catalogue;
mod declarations;

use std::sync::Arc;

use nocturn_runtime::Context;
use nocturn_tool::{Effects, Tool, ToolError};
use nocturn_workspace::Workspace;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use crate::Options;

pub(crate) const CODE_RUN: &str = "code_run";
pub(crate) const SKILL_LOAD: &str = "skill_load";
pub(crate) const SKILL_RUN: &str = "skill_run";

const PREVIEWED: &str = " Changes are simulated, and applied together if the script succeeds and the user agrees. \
                         http_write and MCP servers' tools are denied.";

type Tools = Vec<Arc<dyn Tool<Context>>>;

/// Every tool that is offered, by name.
pub(crate) fn list(workspace: &Workspace, options: &Options) -> Vec<model::Tool> {
    let mut listed = Vec::new();
    for tool in admitted(workspace.tools().list(), options) {
        let mut description = tool.description().to_owned();
        let mut effects = tool.effects();
        let (more, lookup) = match tool.name() {
            CODE_RUN => {
                let reachable = admitted(workspace.runtime().script_tools.list(), options);
                effects = Effects::of_all(reachable.iter().map(|tool| tool.effects()));
                description += if options.preview { PREVIEWED } else { "" };
                declarations::summary(&reachable)
            }
            SKILL_LOAD => catalogue::summary(workspace.skills()),
            SKILL_RUN if options.preview => (PREVIEWED.replacen(' ', ". ", 1), None),
            _ => Default::default(),
        };
        description += &more;
        listed.push(describe(tool.name(), description, tool.parameters(), effects));
        listed.extend(lookup);
    }
    listed.sort_by(|a, b| a.name.cmp(&b.name));
    listed
}

/// One tool's name and schema, without the cost of the list.
pub(crate) fn outline(name: &str, workspace: &Workspace, options: &Options) -> Option<model::Tool> {
    let tool = workspace
        .tools()
        .find(Some(name).filter(|name| options.admits(name))?)
        .ok()?;
    Some(describe(name, String::new(), tool.parameters(), Effects::ANY))
}

/// A tool that reads what a description had no room for.
pub(crate) type Lookup = fn(&str, &Workspace, &Options) -> Result<String, ToolError>;

/// The lookup with this name, if the tool that it serves is offered.
pub(crate) fn lookup(name: &str, options: &Options) -> Option<Lookup> {
    match name {
        declarations::TOOL if options.admits(CODE_RUN) => Some(|args, workspace, options| {
            declarations::fetch(args, &admitted(workspace.runtime().script_tools.list(), options))
        }),
        catalogue::TOOL if options.admits(SKILL_LOAD) => {
            Some(|args, workspace, _| catalogue::search(args, workspace.skills()))
        }
        _ => None,
    }
}

fn admitted(mut tools: Tools, options: &Options) -> Tools {
    tools.retain(|tool| options.admits(tool.name()));
    tools
}

fn describe(name: &str, description: String, parameters: Value, effects: Effects) -> model::Tool {
    let Effects {
        changes,
        destroys,
        reaches_out,
    } = effects;
    let hints = ToolAnnotations::new()
        .read_only(!changes)
        .destructive(destroys)
        .idempotent(!changes)
        .open_world(reaches_out);
    let description = if description.trim().is_empty() {
        name.to_owned()
    } else {
        description
    };
    model::Tool::new(name.to_owned(), description, input_schema(parameters)).with_annotations(hints)
}

/// The protocol allows less at a schema's top than JSON Schema does, and clients refuse the whole list for one tool that
/// strays. Arguments are still checked against the schema as it was written.
fn input_schema(parameters: Value) -> JsonObject {
    let mut schema = if let Value::Object(schema) = parameters {
        schema
    } else {
        JsonObject::new()
    };
    schema.insert("type".to_owned(), "object".into());
    match schema.entry("properties").or_insert(Value::Null) {
        Value::Object(properties) => {
            for property in properties.values_mut().filter(|property| !property.is_object()) {
                *property = if *property == false {
                    json!({ "not": {} })
                } else {
                    json!({})
                };
            }
        }
        other => *other = json!({}),
    }
    let is_names = |value: &Value| value.as_array().is_some_and(|all| all.iter().all(Value::is_string));
    schema.retain(|key, value| key != "required" || is_names(value));
    schema
}
