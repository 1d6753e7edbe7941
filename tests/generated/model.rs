//! The base tools' schemas, as the few shapes that a generator has to know.

use std::collections::BTreeMap;

use nocturn_tools::BASE_TOOLS;
use serde_json::Value;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub gate: Option<&'static str>,
    pub arguments: Vec<Field>,
    /// `None` is plain text, where `Some(Type::Text)` would be a JSON string.
    pub result: Option<Type>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name in JSON.
    pub name: String,
    pub description: String,
    pub kind: Type,
    /// Whether it may be absent or null.
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Text,
    /// One of these strings.
    Choice(Vec<String>),
    Boolean,
    Unsigned,
    Signed,
    Float,
    List(Box<Type>),
    /// An object with any keys.
    Map(Box<Type>),
    Record(Record),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub name: String,
    pub description: String,
    pub fields: Vec<Field>,
}

pub fn tools() -> Vec<Tool> {
    let describe = |tool: &nocturn_tools::Definition| {
        let parameters = (tool.parameters)();
        Tool {
            name: tool.name,
            description: tool.description,
            gate: tool.gate.map(|kind| kind.as_str()),
            arguments: fields(&parameters, &parameters),
            result: (tool.result)().map(|schema| kind(&schema, &schema, schema["title"].as_str().unwrap())),
        }
    };
    BASE_TOOLS.iter().map(describe).collect()
}

/// Every record in any result, once each, by name.
pub fn records() -> Vec<Record> {
    fn collect(kind: &Type, found: &mut BTreeMap<String, Record>) {
        match kind {
            Type::List(inner) | Type::Map(inner) => collect(inner, found),
            Type::Record(record) => {
                let earlier = found.insert(record.name.clone(), record.clone());
                assert!(
                    earlier.is_none_or(|earlier| earlier == *record),
                    "two results are named {}",
                    record.name
                );
                record.fields.iter().for_each(|field| collect(&field.kind, found));
            }
            _ => {}
        }
    }
    let mut found = BTreeMap::new();
    tools()
        .iter()
        .filter_map(|tool| tool.result.as_ref())
        .for_each(|result| collect(result, &mut found));
    found.into_values().collect()
}

fn fields(schema: &Value, root: &Value) -> Vec<Field> {
    let is_required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|names| names.contains(&name.into()))
    };
    let field = |(name, property): (&String, &Value)| Field {
        name: name.clone(),
        description: description(property),
        kind: kind(property, root, name),
        is_optional: !is_required(name)
            || property["type"]
                .as_array()
                .is_some_and(|all| all.contains(&"null".into())),
    };
    schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(field)
        .collect()
}

fn kind(schema: &Value, root: &Value, name: &str) -> Type {
    if let Some(name) = schema["$ref"].as_str().and_then(|to| to.strip_prefix("#/$defs/")) {
        return kind(&root["$defs"][name], root, name);
    }
    if let Some(values) = schema["enum"].as_array() {
        return Type::Choice(values.iter().filter_map(Value::as_str).map(str::to_owned).collect());
    }
    // An optional type is listed before its `null`.
    match schema["type"].as_str().or(schema["type"][0].as_str()) {
        Some("string") => Type::Text,
        Some("boolean") => Type::Boolean,
        Some("integer") if schema["minimum"].as_u64().is_some() => Type::Unsigned,
        Some("integer") => Type::Signed,
        Some("number") => Type::Float,
        Some("array") => Type::List(kind(&schema["items"], root, name).into()),
        Some("object") if schema["properties"].is_object() => Type::Record(Record {
            name: name.to_owned(),
            description: description(schema),
            fields: fields(schema, root),
        }),
        Some("object") => Type::Map(kind(&schema["additionalProperties"], root, name).into()),
        _ => panic!("no generator knows this schema: {schema}"),
    }
}

fn description(schema: &Value) -> String {
    schema["description"]
        .as_str()
        .expect("every field and result has a doc comment")
        .replace('\n', " ")
}
