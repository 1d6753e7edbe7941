//! A tool's parameters, in words. Its author wrote the schema, so whoever prints a line escapes it.

use std::collections::HashSet;

use nocturn_support::text::clip;
use serde_json::Value;

use crate::schema::{DEEPEST, forms, types};

const MOST_SHOWN: usize = 200;
const MOST_CHOICES: usize = 20;

/// A line for each property of `schema`, such as `limit (integer, default 2)  The most to fetch`.
pub fn in_words(schema: &Value) -> Vec<String> {
    let names = schema.get("required").and_then(Value::as_array).into_iter().flatten();
    let required: HashSet<_> = names.filter_map(Value::as_str).collect();
    let mut seen = HashSet::new();
    let mut properties = forms(schema, schema, DEEPEST)
        .into_iter()
        .filter_map(|form| form.get("properties")?.as_object())
        .flatten()
        .filter(|(name, _)| seen.insert(*name));
    let mut lines: Vec<_> = properties
        .by_ref()
        .take(MOST_SHOWN)
        .map(|(name, property)| line(name, property, schema, required.contains(name.as_str())))
        .collect();
    lines.extend(properties.next().map(|_| "and more, which --json shows".to_owned()));
    lines
}

fn line(name: &str, property: &Value, root: &Value, is_required: bool) -> String {
    let all = forms(property, root, DEEPEST);
    let field = |key| all.iter().find_map(|form| form.get(key));
    let shown = |value: &Value| clip(&value.to_string(), 60).into_owned();
    let mut facts = vec![match (field("enum").and_then(Value::as_array), field("items")) {
        (Some(choices), _) if choices.len() <= MOST_CHOICES => Vec::from_iter(choices.iter().map(shown)).join(" or "),
        (_, Some(items)) if type_in_words(&all) == "array" => {
            format!("array of {}", type_in_words(&forms(items, root, DEEPEST)))
        }
        _ => type_in_words(&all),
    }];
    facts.extend(match field("default") {
        Some(Value::Null) | None => is_required.then(|| "required".to_owned()),
        Some(default) => Some(format!("default {}", shown(default))),
    });
    let description = field("description").and_then(Value::as_str).unwrap_or_default();
    let description = Vec::from_iter(description.split_whitespace()).join(" ");
    let line = format!("{} ({})  {}", clip(name, 64), facts.join(", "), clip(&description, 300));
    line.trim_end().to_owned()
}

fn type_in_words(forms: &[&Value]) -> String {
    let mut seen = HashSet::from(["null"]);
    let names = forms
        .iter()
        .flat_map(|form| types(form))
        .filter(|name| seen.insert(*name));
    let words = Vec::from_iter(names).join(" or ");
    if words.is_empty() {
        "any type".to_owned()
    } else {
        clip(&words, 100).into_owned()
    }
}
