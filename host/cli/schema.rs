//! Reads what a tool's JSON Schema says of a value's type, without checking anything against it.

use serde_json::Value;

/// How deep references and alternatives are followed. A schema may be a stranger's, and may refer to itself.
pub const DEEPEST: usize = 4;
const MOST_ALTERNATIVES: usize = 8;

/// `schema`, what it refers to, and its alternatives.
pub fn forms<'a>(schema: &'a Value, root: &'a Value, depth: usize) -> Vec<&'a Value> {
    let referred = schema
        .get("$ref")
        .and_then(|to| root.pointer(to.as_str()?.strip_prefix('#')?));
    let listed = ["anyOf", "oneOf", "allOf"]
        .into_iter()
        .filter_map(|key| schema.get(key)?.as_array())
        .flatten();
    let inner = referred
        .into_iter()
        .chain(listed)
        .take(if depth == 0 { 0 } else { MOST_ALTERNATIVES });
    [schema]
        .into_iter()
        .chain(inner.flat_map(|inner| forms(inner, root, depth - 1)))
        .collect()
}

pub fn types(form: &Value) -> Vec<&str> {
    match (form.get("type"), form.get("enum")) {
        (Some(Value::Array(names)), _) => names.iter().filter_map(Value::as_str).collect(),
        (Some(name), _) => name.as_str().into_iter().collect(),
        (None, values) => values
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .chain(form.get("const"))
            .map(type_of)
            .collect(),
    }
}

pub fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
