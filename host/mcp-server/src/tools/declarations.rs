//! What a script can call, as TypeScript, so that a model can compose tools in one `code_run`.

use std::sync::Arc;

use nocturn_runtime::Context;
use nocturn_support::text::{clip, escape_line, suggestion};
use nocturn_tool::typescript::{Style, Writer, comment, key};
use nocturn_tool::{Code, Effects, Tool, ToolError, parse_args};
use rmcp::model;
use serde::Deserialize;
use serde_json::json;

pub(super) const TOOL: &str = "code_types";

/// The most bytes of declarations in a description, and in one result.
const MOST_INLINE: usize = 6 << 10;
const MOST_FETCHED: usize = 64 << 10;

const PRELUDE: &str = "\
declare const nocturn: { call<N extends keyof Tools>(tool: N, args: Tools[N][\"args\"]): Tools[N][\"result\"] };
/** A string to pass to JSON.parse. */
type Json<T> = string & { json?: T };
";

type Tools = [Arc<dyn Tool<Context>>];

/// The end of the description of `code_run`, and the tool that has the rest, if a script has any tools.
pub(super) fn summary(tools: &Tools) -> (String, Option<model::Tool>) {
    if tools.is_empty() {
        return ("\n\nHere a script has no tools: it can only compute.".to_owned(), None);
    }
    let list = match declare(tools.iter(), Style::Bare, MOST_INLINE) {
        (declarations, 0) => format!("```ts\n{declarations}```"),
        _ => clip(
            &tools.iter().map(|tool| tool.name()).collect::<Vec<_>>().join(" "),
            MOST_INLINE,
        )
        .into_owned(),
    };
    let text = format!(
        "\n\nThe source is plain JavaScript. nocturn.call is synchronous, and throws an Error with a .code. It has {} \
         tools; call {TOOL} for any whose declaration you need and do not see here.\n{list}",
        tools.len()
    );
    (text, Some(lookup()))
}

fn lookup() -> model::Tool {
    let tools = json!({
        "type": "array",
        "items": { "type": "string" },
        "description": "Tools' names, or their starts, such as file_; all by default",
    });
    let parameters = json!({ "properties": { "tools": tools }, "additionalProperties": false });
    let description = "Get the TypeScript declarations of tools that a script can call in code_run";
    super::describe(TOOL, description.to_owned(), parameters, Effects::READS)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    #[serde(default)]
    tools: Vec<String>,
}

/// The declarations that `args` asks for, with descriptions.
pub(super) fn fetch(args: &str, tools: &Tools) -> Result<String, ToolError> {
    let Args { tools: wanted } = parse_args(TOOL, args)?;
    let covers = |start: &str, name: &str| name.starts_with(start.trim_end_matches('*'));
    let names = || tools.iter().map(|tool| tool.name());
    if let Some(start) = wanted.iter().find(|start| !names().any(|name| covers(start, name))) {
        let meant = suggestion(start, names());
        let start = clip(start, 64);
        return Err(Code::NotFound.because(format!("a script has no tool `{}`{meant}", escape_line(&start))));
    }
    let chosen = tools
        .iter()
        .filter(|tool| wanted.is_empty() || wanted.iter().any(|start| covers(start, tool.name())));
    Ok(match declare(chosen, Style::Commented, MOST_FETCHED) {
        (declarations, 0) => declarations,
        (declarations, left) => format!("{declarations}// {left} more did not fit; ask for fewer.\n"),
    })
}

/// Declares as many of `tools` as fit in `room`, and says how many did not.
fn declare<'a>(
    mut tools: impl Iterator<Item = &'a Arc<dyn Tool<Context>>>,
    style: Style,
    room: usize,
) -> (String, usize) {
    let mut entries = String::new();
    let mut left = 0;
    while let Some(tool) = tools.next() {
        let entry = entry(tool.as_ref(), style);
        if entries.len() + entry.len() > room {
            left = 1 + tools.by_ref().count();
        } else {
            entries += &entry;
        }
    }
    (format!("{PRELUDE}interface Tools {{\n{entries}}}\n"), left)
}

fn entry(tool: &dyn Tool<Context>, style: Style) -> String {
    let args = Writer::new(&tool.parameters(), style).whole();
    let result = tool.result().map_or("string".to_owned(), |it| {
        format!("Json<{}>", Writer::new(&it, style).whole())
    });
    let about = if style == Style::Bare {
        String::new()
    } else {
        format!("  {}\n", comment(&clip(tool.description(), 2000)))
    };
    format!("{about}  {}: {{ args: {args}; result: {result} }};\n", key(tool.name()))
}
