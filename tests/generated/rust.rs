//! The Rust PDK's typed wrappers. rustfmt skips them.

use super::model::{self, Field, Record, Tool, Type};
use super::{NOTICE, assert_current};

const FUNCTIONS: &str = "\
//! A function for each base tool. A module imports only those that it calls, and `uses` must list them.

mod arguments;
mod results;

pub use arguments::*;
pub use results::*;

use crate::Result;
use crate::host::{self, import};
";

const ARGUMENTS: &str = "\
//! The tools' arguments. `new` takes those that are required, and each optional one has a method.

use serde::Serialize;
";

const RESULTS: &str = "\
//! The tools' results.

use serde::{Deserialize, Serialize};
";

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
    type typeof unsafe unsized use virtual where while yield";

#[test]
fn the_rust_pdk_wraps_every_tool() {
    let tools = model::tools();
    let check = |file: &str, opening: &str, items: Vec<String>| {
        assert_current(
            &format!("pdk/rust/src/tools/{file}"),
            &format!("// {NOTICE}\n\n{opening}{}", items.concat()),
        );
    };
    check("mod.rs", FUNCTIONS, tools.iter().map(function).collect());
    check(
        "arguments.rs",
        ARGUMENTS,
        tools
            .iter()
            .filter(|tool| !tool.arguments.is_empty())
            .map(arguments)
            .collect(),
    );
    check("results.rs", RESULTS, model::records().iter().map(record).collect());
}

fn function(tool: &Tool) -> String {
    let Tool { name, description, .. } = tool;
    let (parameter, args) = match tool.arguments.as_slice() {
        [] => (String::new(), "serde_json::Map::new()"),
        _ => (format!("args: {}Args", pascal(name)), "args"),
    };
    let (result, reader) = tool
        .result
        .as_ref()
        .map_or(("String".to_owned(), "text"), |kind| (spell(kind), "json"));
    format!(
        "\n/// {description}.\npub fn {name}({parameter}) -> Result<{result}> {{\n    \
         host::{reader}(import!({name:?}), &{args})\n}}\n"
    )
}

/// The fields are private, so that a tool can gain an optional argument without breaking its callers.
fn arguments(tool: &Tool) -> String {
    let name = format!("{}Args", pascal(tool.name));
    let [mut fields, mut setters, mut choices, mut required] = [const { String::new() }; 4];
    let mut parameters = Vec::new();
    let mut values = Vec::new();
    for field in &tool.arguments {
        let id = identifier(&field.name);
        let description = &field.description;
        let kind = match &field.kind {
            Type::Choice(values) if !is_encoding(&field.kind) => {
                let name = pascal(tool.name) + &pascal(&field.name);
                choices += &choice(&name, &format!("The `{}` of `{}`.", field.name, tool.name), values);
                name
            }
            other => spell(other),
        };
        fields += &declare(field, "", &kind);
        let (parameter, value) = accept(field, &kind);
        if field.is_optional {
            values.push(format!("{id}: None"));
            setters += &format!(
                "\n    /// {description}\n    pub fn {id}(mut self, {id}: {parameter}) -> Self {{\n        \
                 self.{id} = Some({value});\n        self\n    }}\n"
            );
        } else {
            required += &format!("    /// - `{}`: {description}\n", field.name);
            values.push(if value == id { value } else { format!("{id}: {value}") });
            parameters.push(format!("{id}: {parameter}"));
        }
    }
    let default = if parameters.is_empty() { "Default, " } else { "" };
    let tool = tool.name;
    let parameters = parameters.join(", ");
    let values = values.join(", ");
    format!(
        "\n/// The arguments of [`{tool}`](super::{tool}).\n#[derive(Clone, Debug, {default}Serialize)]\n#[must_use]\n\
         pub struct {name} {{\n{fields}}}\n\nimpl {name} {{\n    /// With no optional argument.\n{required}    \
         pub fn new({parameters}) -> Self {{\n        Self {{ {values} }}\n    }}\n{setters}}}\n{choices}"
    )
}

/// The type of the parameter that sets `field`, and how it becomes a `kind`.
fn accept(field: &Field, kind: &str) -> (String, String) {
    let id = identifier(&field.name);
    match &field.kind {
        Type::Text => ("impl Into<String>".to_owned(), format!("{id}.into()")),
        Type::Map(inner) => (
            format!(
                "impl IntoIterator<Item = (impl Into<String>, impl Into<{}>)>",
                spell(inner)
            ),
            format!("{id}.into_iter().map(|(key, value)| (key.into(), value.into())).collect()"),
        ),
        _ => (kind.to_owned(), id),
    }
}

fn choice(name: &str, description: &str, values: &[String]) -> String {
    let variant = |value: &String| {
        format!(
            "    /// `{value}`\n    #[serde(rename = {value:?})]\n    {},\n",
            pascal(&value.to_lowercase())
        )
    };
    format!(
        "\n/// {description}\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]\n#[non_exhaustive]\n\
         pub enum {name} {{\n{}}}\n",
        values.iter().map(variant).collect::<String>()
    )
}

fn record(
    Record {
        name,
        description,
        fields,
    }: &Record,
) -> String {
    let field = |field: &Field| {
        format!(
            "    /// {}\n{}",
            field.description,
            declare(field, "pub ", &spell(&field.kind))
        )
    };
    format!(
        "\n/// {description}\n#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]\n#[non_exhaustive]\n\
         pub struct {name} {{\n{}}}\n",
        fields.iter().map(field).collect::<String>()
    )
}

fn declare(field: &Field, visibility: &str, kind: &str) -> String {
    let id = identifier(&field.name);
    let mut text = String::new();
    if id.trim_start_matches("r#") != field.name {
        text += &format!("    #[serde(rename = {:?})]\n", field.name);
    }
    if field.is_optional {
        text + &format!(
            "    #[serde(skip_serializing_if = \"Option::is_none\")]\n    {visibility}{id}: Option<{kind}>,\n"
        )
    } else {
        text + &format!("    {visibility}{id}: {kind},\n")
    }
}

fn spell(kind: &Type) -> String {
    match kind {
        _ if is_encoding(kind) => "crate::Encoding".to_owned(),
        // A result's choice is text, so that a plugin can read a value that a later host adds.
        Type::Text | Type::Choice(_) => "String".to_owned(),
        Type::Boolean => "bool".to_owned(),
        Type::Unsigned => "u64".to_owned(),
        Type::Signed => "i64".to_owned(),
        Type::Float => "f64".to_owned(),
        Type::List(inner) => format!("Vec<{}>", spell(inner)),
        Type::Map(inner) => format!("std::collections::BTreeMap<String, {}>", spell(inner)),
        Type::Record(record) if model::records().contains(record) => record.name.clone(),
        Type::Record(_) => "serde_json::Value".to_owned(),
    }
}

fn is_encoding(kind: &Type) -> bool {
    matches!(kind, Type::Choice(values) if *values == ["utf8", "base64"])
}

fn identifier(name: &str) -> String {
    let letter = |it: char| {
        if it.is_uppercase() {
            format!("_{}", it.to_lowercase())
        } else {
            it.to_string()
        }
    };
    let snake: String = name.chars().map(letter).collect();
    if KEYWORDS.split(' ').any(|keyword| keyword == snake) {
        format!("r#{snake}")
    } else {
        snake
    }
}

pub fn pascal(name: &str) -> String {
    let word = |word: &str| {
        word.split_at_checked(1)
            .map(|(first, rest)| first.to_uppercase() + rest)
    };
    name.split(['_', '-']).filter_map(word).collect()
}
