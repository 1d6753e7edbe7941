//! `--arg KEY=VALUE`: text from a shell, given the type that the tool's schema asks for.

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::schema::{DEEPEST, forms, type_of, types};

/// The object in `json`, with `pairs` set in it. A key whose type is an array takes one element from each pair.
///
/// A `schema` of null is one that is not known, and then any key that is repeated is taken for an array.
pub fn merge(json: &str, pairs: &[(String, String)], schema: &Value) -> Result<String, String> {
    let mut args: Map<_, _> =
        serde_json::from_str(json).map_err(|error| format!("the arguments are not a JSON object: {error}"))?;
    let mut seen = HashSet::new();
    for (key, text) in pairs {
        let property = forms(schema, schema, DEEPEST)
            .into_iter()
            .find_map(|form| form.get("properties")?.get(key));
        let value = typed(text, property, schema, DEEPEST)
            .map_err(|types| format!("--arg {key}: `{text}` is not of type {types}"))?;
        match (seen.insert(key), args.get_mut(key), value) {
            (true, _, value) => drop(args.insert(key.clone(), value)),
            (false, Some(Value::Array(earlier)), Value::Array(more)) => earlier.extend(more),
            (false, Some(earlier), more) if schema.is_null() => {
                let mut all = elements(earlier.take());
                all.extend(elements(more));
                *earlier = all.into();
            }
            (false, ..) => return Err(format!("--arg {key} is given twice, and it is not an array")),
        }
    }
    Ok(Value::Object(args).to_string())
}

fn elements(value: Value) -> Vec<Value> {
    if let Value::Array(elements) = value {
        elements
    } else {
        vec![value]
    }
}

/// `text` as a value that fits `schema`, or else the types that would have.
#[expect(
    clippy::cmp_owned,
    reason = "it compares the JSON text, where `Value == str` compares a JSON string"
)]
fn typed(text: &str, schema: Option<&Value>, root: &Value, depth: usize) -> Result<Value, String> {
    let forms = schema.map(|schema| forms(schema, root, DEEPEST)).unwrap_or_default();
    let mut seen = HashSet::new();
    // A long `enum` names a type for each of its values, and references can bring it up hundreds of times.
    let types: Vec<_> = forms
        .iter()
        .flat_map(|form| types(form))
        .filter(|name| seen.insert(*name))
        .collect();
    let parsed = serde_json::from_str::<Value>(text).ok();
    let fits = |value: &Value| types.contains(&type_of(value)) || value.is_number() && types.contains(&"number");
    match parsed {
        _ if types.contains(&"string") => Ok(text.into()),
        // With no word from the schema, text is JSON only if that loses nothing: `1.10` stays as it was typed.
        Some(value) if types.is_empty() && value.to_string() == text || fits(&value) => Ok(value),
        _ if types.is_empty() => Ok(text.into()),
        _ if types.contains(&"array") && depth > 0 => {
            let items = forms.iter().find_map(|form| form.get("items"));
            Ok(Value::Array(vec![typed(text, items, root, depth - 1)?]))
        }
        _ => Err(types
            .into_iter()
            .filter(|name| *name != "null")
            .collect::<Vec<_>>()
            .join(" or ")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn value(property: Value, texts: &[&str]) -> Result<Value, String> {
        let schema = json!({ "properties": { "k": property }, "$defs": { "n": { "type": "integer" } } });
        let pairs: Vec<_> = texts.iter().map(|text| ("k".to_owned(), text.to_string())).collect();
        merge(r#"{"k": ["replaced"]}"#, &pairs, &schema).map(|json| json.parse::<Value>().unwrap()["k"].take())
    }

    #[test]
    fn text_takes_the_type_that_the_schema_names() {
        for (property, text, expected) in [
            (json!({ "type": "string" }), "42", json!("42")),
            (json!({ "type": ["string", "null"] }), "null", json!("null")),
            (json!({ "type": "number" }), "42", json!(42)),
            (json!({ "type": ["boolean", "null"] }), "true", json!(true)),
            (json!({ "anyOf": [{ "$ref": "#/$defs/n" }] }), "7", json!(7)),
            (json!({ "enum": [1, 2] }), "2", json!(2)),
            (json!({ "type": "object" }), r#"{"a": 1}"#, json!({ "a": 1 })),
            (json!({}), "1.10", json!("1.10")),
            (json!({}), "3", json!(3)),
        ] {
            assert_eq!(value(property, &[text]), Ok(expected));
        }
    }

    #[test]
    fn an_array_is_given_whole_or_one_element_at_a_time() {
        let numbers = json!({ "type": "array", "items": { "type": "integer" } });
        assert_eq!(value(numbers, &["1", "[2, 3]"]), Ok(json!([1, 2, 3])));
    }

    #[test]
    fn without_a_schema_a_repeated_key_is_an_array() {
        let pairs = ["1", "a", "[2,3]"].map(|text| ("k".to_owned(), text.to_owned()));
        assert_eq!(merge("{}", &pairs, &Value::Null).unwrap(), r#"{"k":[1,"a",2,3]}"#);
    }

    #[test]
    fn text_that_does_not_fit_is_refused() {
        assert!(
            value(json!({ "type": "integer" }), &["1.5"])
                .unwrap_err()
                .contains("not of type integer")
        );
        assert!(
            value(json!({ "type": "string" }), &["a", "b"])
                .unwrap_err()
                .contains("twice")
        );
    }

    #[test]
    fn a_schema_that_refers_to_itself_ends() {
        let endless = json!({ "type": "array", "$ref": "#/properties/k", "items": { "$ref": "#/properties/k" } });
        assert!(value(endless, &["x"]).is_err());
    }
}
