//! The base tools' arguments and results, as TypeScript declarations.

use std::collections::BTreeMap;

use nocturn_tool::typescript::{Member, Style, Writer, comment};
use nocturn_tools::{BASE_TOOLS, Definition};
use serde_json::Value;

use super::rust::pascal;
use super::{NOTICE, assert_current};

const CALL: &str = r#"
  /** A string that holds the JSON of a `T`, which `JSON.parse` gives back with its type. */
  type Json<T> = string & { readonly __json: T };

  /**
   * Calls a tool and returns its result as text.
   *
   * @throws {ToolError} if the tool fails or is denied
   */
  type Call = <Name extends keyof Tools>(
    tool: Name,
    ...args: {} extends Tools[Name]["args"] ? [args?: Tools[Name]["args"]] : [args: Tools[Name]["args"]]
  ) => Tools[Name]["result"];

  /** The same, as a promise. Such calls overlap. */
  type CallAsync = <Name extends keyof Tools>(
    tool: Name,
    ...args: {} extends Tools[Name]["args"] ? [args?: Tools[Name]["args"]] : [args: Tools[Name]["args"]]
  ) => Promise<Tools[Name]["result"]>;
}

interface JSON {
  // A parameter of a literal type makes this overload be tried before those of the standard library.
  parse<T>(text: Nocturn.Json<T>, reviver?: null): T;
}
"#;

#[test]
fn the_javascript_declarations_are_current() {
    let arguments: String = BASE_TOOLS.iter().filter_map(|tool| Some(arguments(tool)?.1)).collect();
    let records: BTreeMap<_, _> = BASE_TOOLS
        .iter()
        .filter_map(|tool| (tool.result)())
        .flat_map(records)
        .collect();
    let records: String = records.into_values().collect();
    let entries: String = BASE_TOOLS.iter().map(entry).collect();
    let table = format!("  /** Every base tool, by name. */\n  interface Tools {{\n{entries}  }}\n");
    assert_current(
        "pdk/js/tools.d.ts",
        &format!("// {NOTICE}\n\ndeclare namespace Nocturn {{\n{arguments}{records}{table}{CALL}"),
    );
}

fn entry(tool: &Definition) -> String {
    let args = arguments(tool).map_or("Record<string, never>".to_owned(), |(name, _)| name);
    let name = |schema: Value| match schema.get("properties") {
        Some(_) => schema["title"].as_str().unwrap().to_owned(),
        None => Writer::new(&schema, Style::Named).whole(),
    };
    let result = (tool.result)().map_or("string".to_owned(), |schema| format!("Json<{}>", name(schema)));
    let comment = comment(&format!("{}.", tool.description));
    format!(
        "    {comment}\n    {}: {{ args: {args}; result: {result} }};\n",
        tool.name
    )
}

/// The name and the interface of a tool's arguments, if it has any.
fn arguments(tool: &Definition) -> Option<(String, String)> {
    let schema = (tool.parameters)();
    interface(
        &format!("{}.", tool.description),
        &(pascal(tool.name) + "Args"),
        &schema,
        &schema,
    )
}

/// The name and the interface of each object in a result.
fn records(root: Value) -> Vec<(String, String)> {
    let parts = root["$defs"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, part)| (name.as_str(), part));
    let all = parts.chain([(root["title"].as_str().unwrap(), &root)]);
    all.filter_map(|(name, part)| interface(part["description"].as_str()?, name, part, &root))
        .collect()
}

fn interface(description: &str, name: &str, schema: &Value, root: &Value) -> Option<(String, String)> {
    let line = |Member { comment, signature }| format!("    {}\n    {signature};\n", comment.unwrap());
    let members: String = Writer::new(root, Style::Named)
        .members(schema)
        .into_iter()
        .map(line)
        .collect();
    let text = format!("  {}\n  interface {name} {{\n{members}  }}\n\n", comment(description));
    (!members.is_empty()).then(|| (name.to_owned(), text))
}
