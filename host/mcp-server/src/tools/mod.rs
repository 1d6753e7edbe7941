//! `tools/list`: the workspace's tools as a client is told of them.
//!
//! Two descriptions carry a list that could be of any length. Each is bounded, and has a tool that looks up the rest. That
//! tool is named before the list, because Claude Code shows its model only a description's first 2,048 characters.

mod catalogue;

use std::sync::Arc;

pub(crate) use catalogue::{TOOL as SKILL_SEARCH, search as search_skills};
use nocturn_runtime::{CODE_RUN, Context, ToolChoice, declarations_in_brief};
use nocturn_tool::{Effects, Tool};
use nocturn_workspace::Workspace;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};

pub(crate) const SKILL_LOAD: &str = "skill_load";
pub(crate) const SKILL_RUN: &str = "skill_run";

type Tools = Vec<Arc<dyn Tool<Context>>>;

/// Every tool that is offered, by name.
pub(crate) fn list(workspace: &Workspace, choice: &ToolChoice) -> Vec<model::Tool> {
    let scripts = admitted(workspace.runtime().script_tools.list(), choice);
    let mut listed = Vec::new();
    for tool in admitted(workspace.tools().list(), choice) {
        if !choice.shows(tool.name(), &scripts) {
            continue;
        }
        let mut description = choice.description(&*tool, &scripts);
        let mut effects = tool.effects();
        if tool.name() == CODE_RUN {
            effects = Effects::of_all(scripts.iter().map(|tool| tool.effects()));
            description.extend((!choice.code_mode).then(|| declarations_in_brief(&scripts)));
        } else if tool.name() == SKILL_LOAD {
            let (more, search) = catalogue::summary(workspace.skills(), choice.code_mode);
            description += &more;
            listed.extend(search);
        }
        let mut described = describe(tool.name(), description, tool.parameters(), effects);
        // Only a server's results come with structured content. Clients refuse the whole list for any other schema.
        let is_servers = workspace.servers().owner_of(tool.name()).is_some();
        let result = tool
            .result()
            .filter(|schema| is_servers && schema.get("type") == Some(&"object".into()));
        described.output_schema = result.map(|schema| at_top(schema).into());
        listed.push(described);
    }
    listed.sort_by(|a, b| a.name.cmp(&b.name));
    listed
}

/// One tool's name and schema, without the cost of the list.
pub(crate) fn outline(name: &str, workspace: &Workspace, choice: &ToolChoice) -> Option<model::Tool> {
    let tool = workspace
        .tools()
        .find(Some(name).filter(|name| choice.admits(name))?)
        .ok()?;
    Some(describe(name, String::new(), tool.parameters(), Effects::ANY))
}

fn admitted(mut tools: Tools, choice: &ToolChoice) -> Tools {
    tools.retain(|tool| choice.admits(tool.name()));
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
    model::Tool::new(name.to_owned(), description, at_top(parameters)).with_annotations(hints)
}

/// The protocol allows less at a schema's top than JSON Schema does, and clients refuse the whole list for one tool that
/// strays. Arguments are still checked against the schema as it was written.
fn at_top(parameters: Value) -> JsonObject {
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
