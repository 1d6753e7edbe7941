//! Fitting a tool's schema to a model's provider, and a model's arguments to that schema.

use nocturn_support::json::make_whole;
use serde_json::{Map, Value};

const COMBINATIONS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// `schema` as every provider takes it: an object with properties, and no alternatives at its top.
///
/// One tool that strays has a provider refuse the whole request. Arguments are still held to the schema as it was written.
pub fn portable(schema: &Value) -> Value {
    let mut top = schema.as_object().cloned().unwrap_or_default();
    let mut properties = object_at(schema, "properties").cloned().unwrap_or_default();
    let mut required = Vec::from_iter(required(schema));
    for keyword in COMBINATIONS {
        let parts = schema.get(keyword).and_then(Value::as_array).into_iter().flatten();
        for part in parts.map(|part| resolved(part, schema)) {
            for (name, property) in object_at(part, "properties").into_iter().flatten() {
                match properties.get_mut(name) {
                    None => drop(properties.insert(name.clone(), property.clone())),
                    Some(known) if known != property && keyword != "allOf" => add_alternative(known, property),
                    Some(_) => {}
                }
            }
            required.extend(self::required(part).filter(|_| keyword == "allOf"));
        }
    }
    top.retain(|key, _| !COMBINATIONS.contains(&&**key) && !["const", "enum", "not", "required"].contains(&&**key));
    top.insert("type".to_owned(), "object".into());
    top.insert("properties".to_owned(), properties.into());
    if !required.is_empty() {
        let mut seen = std::collections::HashSet::new();
        required.retain(|name| seen.insert(*name));
        top.insert("required".to_owned(), required.into());
    }
    top.into()
}

fn add_alternative(known: &mut Value, other: &Value) {
    match known.get_mut("anyOf").and_then(Value::as_array_mut) {
        Some(alternatives) => alternatives.push(other.clone()),
        None => *known = serde_json::json!({ "anyOf": [known.take(), other] }),
    }
}

/// Makes `args` say what a model meant by them: `1.0` is an integer, and null is an optional argument that is left out.
pub fn tidy_arguments(args: &mut Value, schema: &Value) {
    tidy(args, schema, schema);
}

/// It follows `value`, whose depth is bounded, so no schema can lead it round in circles.
fn tidy(value: &mut Value, schema: &Value, root: &Value) {
    let schema = resolved(schema, root);
    match value {
        Value::Object(fields) => {
            let property = |name: &str| object_at(schema, "properties")?.get(name).map(|it| resolved(it, root));
            let is_left_out =
                |name: &str| property(name).is_some_and(refuses_null) && required(schema).all(|it| it != name);
            fields.retain(|name, field| !(field.is_null() && is_left_out(name)));
            for (name, field) in fields {
                tidy(field, property(name).unwrap_or(&Value::Null), root);
            }
        }
        Value::Array(items) => {
            let schema = schema.get("items").unwrap_or(&Value::Null);
            items.iter_mut().for_each(|item| tidy(item, schema, root));
        }
        _ => make_whole(value),
    }
}

fn refuses_null(schema: &Value) -> bool {
    let list = |key| schema.get(key).and_then(Value::as_array);
    match (schema.get("type"), list("enum"), list("anyOf").or(list("oneOf"))) {
        (Some(Value::Array(kinds)), ..) => kinds.iter().all(|kind| kind != "null"),
        (Some(kind), ..) => kind != "null" && schema.get("nullable") != Some(&Value::Bool(true)),
        (None, Some(values), _) => !values.contains(&Value::Null),
        (None, None, Some(alternatives)) => alternatives.iter().all(refuses_null),
        (None, None, None) => schema.get("const").is_some_and(|it| !it.is_null()),
    }
}

fn resolved<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    let target = || root.pointer(schema.get("$ref")?.as_str()?.strip_prefix('#')?);
    target().unwrap_or(schema)
}

fn object_at<'a>(schema: &'a Value, key: &str) -> Option<&'a Map<String, Value>> {
    schema.get(key)?.as_object()
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    let names = schema.get("required").and_then(Value::as_array);
    names.into_iter().flatten().filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn alternatives_at_the_top_become_optional_properties() {
        let by_id =
            json!({ "properties": { "by": { "const": "id" }, "id": { "type": "integer" } }, "required": ["id"] });
        let schema = json!({
            "oneOf": [{ "$ref": "#/$defs/id" }, { "properties": { "by": { "const": "name" } } }],
            "allOf": [{ "required": ["by"] }],
            "$defs": { "id": by_id },
        });
        let properties =
            json!({ "by": { "anyOf": [{ "const": "id" }, { "const": "name" }] }, "id": { "type": "integer" } });
        assert_eq!(
            portable(&schema),
            json!({ "$defs": { "id": by_id }, "type": "object", "properties": properties, "required": ["by"] })
        );
    }

    #[test]
    fn null_goes_only_where_it_can_mean_nothing_else() {
        let text = json!({ "type": "string" });
        let properties =
            json!({ "a": text, "b": text, "c": { "type": ["string", "null"] }, "d": { "items": { "$ref": "#" } } });
        let mut args = json!({ "a": null, "b": null, "c": null, "d": [{ "a": null }, 2.0, 2.5], "e": null });
        tidy_arguments(&mut args, &json!({ "properties": properties, "required": ["b"] }));
        assert_eq!(args.to_string(), r#"{"b":null,"c":null,"d":[{},2,2.5],"e":null}"#);
    }
}
