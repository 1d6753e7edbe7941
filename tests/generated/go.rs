//! The Go PDK's typed functions. Blank lines part the fields, so that gofmt has nothing to align.

use super::model::{self, Field, Record, Tool, Type};
use super::{NOTICE, assert_current};

/// Words that Go writes in capitals.
const INITIALISMS: [&str; 8] = ["dns", "http", "id", "ip", "iso", "rtt", "url", "utc"];

#[test]
fn the_go_pdk_wraps_every_tool() {
    let file = |body: String| format!("// Code generated. DO NOT EDIT.\n// {NOTICE}\n\npackage nocturn\n{body}");
    assert_current("pdk/go/tools.go", &file(model::tools().iter().map(function).collect()));
    assert_current(
        "pdk/go/results.go",
        &file(model::records().iter().map(result).collect()),
    );
}

fn function(tool: &Tool) -> String {
    let tool_name = tool.name;
    let name = exported(tool.name);
    let description = tool.description;
    let (result, call) = match tool.result.as_ref().map(type_name) {
        Some(result) => (result.clone(), format!("callJSON[{result}]")),
        None => ("string".to_owned(), "callText".to_owned()),
    };
    format!(
        "
// {name}Args are the arguments of [{name}].
type {name}Args struct {{
{}}}

// {name} calls {tool_name}. {description}.
func {name}(args {name}Args) ({result}, error) {{
\treturn {call}(import{name}, args)
}}

//go:wasmimport nocturn {tool_name}
func import{name}(request handle) handle
",
        fields(&tool.arguments)
    )
}

fn result(record: &Record) -> String {
    let name = record_name(record);
    format!(
        "\n// {name}: {}\ntype {name} struct {{\n{}}}\n",
        record.description,
        fields(&record.fields)
    )
}

/// The blank field makes callers name the others, so that more can be added.
fn fields(fields: &[Field]) -> String {
    let field = |field: &Field| {
        let is_number = matches!(field.kind, Type::Unsigned | Type::Signed | Type::Float);
        let pointer = if field.is_optional && is_number { "*" } else { "" };
        let (note, omit) = if field.is_optional {
            (" Optional.", ",omitzero")
        } else {
            ("", "")
        };
        let choices = match &field.kind {
            Type::Choice(values) => format!(" One of {}.", values.join(", ")),
            _ => String::new(),
        };
        let name = exported(&field.name);
        let kind = type_name(&field.kind);
        let Field {
            name: key, description, ..
        } = field;
        format!("\t// {description}{choices}{note}\n\t{name} {pointer}{kind} `json:\"{key}{omit}\"`\n\n")
    };
    fields.iter().map(field).collect::<String>() + "\t_ struct{}\n"
}

fn type_name(kind: &Type) -> String {
    match kind {
        Type::Text | Type::Choice(_) => "string".to_owned(),
        Type::Boolean => "bool".to_owned(),
        Type::Unsigned | Type::Signed => "int64".to_owned(),
        Type::Float => "float64".to_owned(),
        Type::List(inner) => format!("[]{}", type_name(inner)),
        Type::Map(inner) => format!("map[string]{}", type_name(inner)),
        Type::Record(record) => record_name(record),
    }
}

/// Go's types and functions share one namespace.
fn record_name(record: &Record) -> String {
    let name = exported(&record.name);
    if model::tools().iter().any(|tool| exported(tool.name) == name) {
        name + "Result"
    } else {
        name
    }
}

/// No keyword starts with a capital, so none needs care.
fn exported(name: &str) -> String {
    let word = |word: &str| {
        let (capitals, rest) = word.split_at(if INITIALISMS.contains(&word) { word.len() } else { 1 });
        capitals.to_uppercase() + rest
    };
    name.split('_').map(word).collect()
}
