//! The tool `code_types`: what a script can call, as TypeScript, so that a model can compose tools in one `code_run`.

use std::cmp::Reverse;
use std::sync::Arc;

use async_trait::async_trait;
use nocturn_mcp_client::Servers;
use nocturn_support::text::{clip, escape_line, suggestion};
use nocturn_tool::typescript::{Style, Writer, comment, key};
use nocturn_tool::{Code, Effects, Tool, ToolError, parse_args};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::Context;

/// Its name.
pub const CODE_TYPES: &str = "code_types";

/// The most bytes of declarations in a description, and in one result.
const MOST_INLINE: usize = 6 << 10;
const MOST_FETCHED: usize = 64 << 10;

/// How many of the tools that a query finds are declared, and how many more are named.
const MOST_FOUND: usize = 6;
const MOST_NAMED: usize = 30;
const MOST_WORDS: usize = 32;

const PRELUDE: &str = "\
declare const nocturn: { call<N extends keyof Tools>(tool: N, args: Tools[N][\"args\"]): Tools[N][\"result\"]; \
callAsync<N extends keyof Tools>(tool: N, args: Tools[N][\"args\"]): Promise<Tools[N][\"result\"]> };
/** A string to pass to JSON.parse. */
type Json<T> = string & { json?: T };
";

type Found = Arc<dyn Tool<Context>>;

/// The tool. It asks these servers for their tools first.
pub struct CodeTypes(pub Arc<Servers>);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// Words to look for in tools' names and descriptions.
    query: Option<String>,
    /// Tools' names, or their starts, such as file_. All by default.
    tools: Option<Vec<String>>,
}

#[async_trait]
impl Tool<Context> for CodeTypes {
    fn name(&self) -> &str {
        CODE_TYPES
    }

    fn description(&self) -> &str {
        "Find the tools that a script can call in code_run, and get the TypeScript types of their arguments and results"
    }

    fn parameters(&self) -> Value {
        nocturn_tools::schema_of::<Args>()
    }

    fn effects(&self) -> Effects {
        Effects::READS
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let Args { query, tools: starts } = parse_args(CODE_TYPES, args)?;
        let set = context.session.script_tools();
        let may_have = |start: &str| {
            set.cage()
                .is_none_or(|cage| cage.iter().any(|name| name.starts_with(start)))
        };
        self.0.list(may_have, context.session.runtime.limits.timeout).await;
        let mut tools = starting_with(&starts.unwrap_or_default(), set.list())?;
        let Some(query) = query.filter(|query| !query.trim().is_empty()) else {
            return Ok(match declare(&tools, Style::Commented, MOST_FETCHED) {
                (declarations, 0) => declarations,
                (declarations, left) => format!("{declarations}// {left} more did not fit; ask for fewer.\n"),
            });
        };
        tools = matching(&query, tools);
        if tools.is_empty() {
            return Ok(
                "No tool has any of those words. Try others, or give the start of a name in `tools`.".to_owned(),
            );
        }
        let (best, rest) = tools.split_at(tools.len().min(MOST_FOUND));
        let (declarations, _) = declare(best, Style::Commented, usize::MAX);
        Ok(match names(rest.iter().take(MOST_NAMED)).as_str() {
            "" => declarations,
            names => format!("{declarations}// {} more match less well: {names}\n", rest.len()),
        })
    }
}

/// The end of the description of `code_run`, for a client that is shown every tool.
pub fn declarations_in_brief(tools: &[Found]) -> String {
    if tools.is_empty() {
        return "\n\nHere a script has no tools: it can only compute.".to_owned();
    }
    let list = match declare(tools, Style::Bare, MOST_INLINE) {
        (declarations, 0) => format!("```ts\n{declarations}```"),
        _ => clip(&names(tools), MOST_INLINE).into_owned(),
    };
    format!(
        "\n\nnocturn.call is synchronous, and throws an Error with a .code. It has {} tools; call {CODE_TYPES} for any whose \
         declaration you need and do not see here.\n{list}",
        tools.len()
    )
}

fn names<'a>(tools: impl IntoIterator<Item = &'a Found>) -> String {
    Vec::from_iter(tools.into_iter().map(|tool| tool.name())).join(" ")
}

fn starting_with(starts: &[String], mut tools: Vec<Found>) -> Result<Vec<Found>, ToolError> {
    let covers = |start: &str, name: &str| name.starts_with(start.trim_end_matches('*'));
    let names = || tools.iter().map(|tool| tool.name());
    if let Some(start) = starts.iter().find(|start| !names().any(|name| covers(start, name))) {
        let meant = suggestion(start, names());
        let start = clip(start, 64);
        return Err(Code::NotFound.because(format!(
            "a script has no tool `{}`{meant}; to search by words, pass `query`",
            escape_line(&start)
        )));
    }
    tools.retain(|tool| starts.is_empty() || starts.iter().any(|start| covers(start, tool.name())));
    Ok(tools)
}

/// The best first. A word counts for more the fewer tools have it, and for three times as much in a name.
fn matching(query: &str, tools: Vec<Found>) -> Vec<Found> {
    let texts = Vec::from_iter(tools.iter().map(|tool| {
        let about = format!(
            "{} {}",
            tool.description(),
            tool.parameters().get("properties").unwrap_or(&Value::Null)
        );
        (tool.name().to_lowercase(), about.to_lowercase())
    }));
    let mut scores = vec![0; tools.len()];
    let query = query.to_lowercase();
    for word in query
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.len() > 1)
        .take(MOST_WORDS)
    {
        let stem = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word);
        let hit =
            |(name, about): &(String, String)| 3 * usize::from(name.contains(stem)) + usize::from(about.contains(stem));
        let hits = Vec::from_iter(texts.iter().map(hit));
        let weight = 10_000 / (2 + hits.iter().filter(|hit| **hit > 0).count());
        scores
            .iter_mut()
            .zip(hits)
            .for_each(|(score, hit)| *score += weight * hit);
    }
    let mut found = Vec::from_iter(scores.into_iter().zip(tools).filter(|(score, _)| *score > 0));
    found.sort_by_key(|(score, _)| Reverse(*score));
    found.into_iter().map(|(_, tool)| tool).collect()
}

/// Declares as many of `tools` as fit in `room`, and says how many did not.
fn declare(tools: &[Found], style: Style, room: usize) -> (String, usize) {
    let mut entries = String::new();
    let mut left = tools.len();
    for entry in tools.iter().map(|tool| entry(tool.as_ref(), style)) {
        if entries.len() + entry.len() > room {
            break;
        }
        entries += &entry;
        left -= 1;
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
