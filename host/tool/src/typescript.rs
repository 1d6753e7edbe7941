//! A JSON Schema as a TypeScript type.
//!
//! A schema may be a stranger's. What TypeScript cannot say becomes `unknown`, and so does whatever is past the limits,
//! which references could otherwise multiply without end.

use std::cell::Cell;

use serde_json::Value;

const DEEPEST: usize = 12;

/// Roughly how many bytes one schema may come to.
const BUDGET: usize = 16 << 10;

const UNKNOWN: &str = "unknown";

/// How a type is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// In one piece, without descriptions.
    Bare,
    /// In one piece, with descriptions as comments.
    Commented,
    /// With descriptions, and with the name alone for an object in `$defs`, which the caller declares.
    Named,
}

/// Writes the types of one schema and of its parts.
#[derive(Debug)]
pub struct Writer<'a> {
    root: &'a Value,
    style: Style,
    budget: Cell<usize>,
}

/// One property of an object.
#[derive(Debug)]
pub struct Member {
    /// Its description as a comment, if it has one and the style shows it.
    pub comment: Option<String>,
    /// Its name and type, as in `path?: string`.
    pub signature: String,
}

impl<'a> Writer<'a> {
    /// A writer for `root`, which is where references are looked up.
    pub fn new(root: &'a Value, style: Style) -> Self {
        Self {
            root,
            style,
            budget: Cell::new(BUDGET),
        }
    }

    /// The type of the whole schema, on one line.
    pub fn whole(&self) -> String {
        self.type_of(self.root, 0)
    }

    /// The properties of `schema`, which is the root or a part of it.
    pub fn members(&self, schema: &Value) -> Vec<Member> {
        self.members_at(schema, 0)
    }

    fn afford(&self, bytes: usize) -> bool {
        let left = self.budget.get().checked_sub(bytes);
        self.budget.set(left.unwrap_or(0));
        left.is_some()
    }

    fn type_of(&self, schema: &Value, depth: usize) -> String {
        self.known(schema, depth).map_or_else(|| UNKNOWN.to_owned(), union)
    }

    /// The alternatives that `schema` allows, if they can be told.
    fn known(&self, schema: &Value, depth: usize) -> Option<Vec<String>> {
        if !self.afford(UNKNOWN.len()) || depth > DEEPEST {
            return None;
        }
        let list = |key| schema.get(key).and_then(Value::as_array);
        let literal = |value: &Value| Some(value.to_string()).filter(|text| self.afford(text.len()));
        if let Some(path) = schema.get("$ref").and_then(Value::as_str) {
            let target = self
                .root
                .pointer(path.strip_prefix('#').filter(|_| self.afford(path.len()))?)?;
            let is_named = self.style == Style::Named && target.get("properties").is_some();
            return match path.strip_prefix("#/$defs/").filter(|_| is_named) {
                Some(name) => Some(vec![name.to_owned()]),
                None => self.known(target, depth + 1),
            };
        }
        if let Some(values) = schema
            .get("const")
            .map(std::slice::from_ref)
            .or(list("enum").map(Vec::as_slice))
        {
            return values.iter().map(literal).collect();
        }
        let of_kind = |kind: &Value| self.of_kind(kind.as_str()?, schema, depth).filter(|_| self.afford(1));
        match (schema.get("type"), list("anyOf").or(list("oneOf")), list("allOf")) {
            _ if *schema == Value::Bool(false) => Some(Vec::new()),
            // Beside properties, alternatives most often only say which of those are required.
            (_, Some(parts), _) if schema.get("properties").is_none() => parts
                .iter()
                .map(|part| self.known(part, depth + 1))
                .collect::<Option<Vec<_>>>()
                .map(|all| all.concat()),
            (_, _, Some(parts)) if schema.get("properties").is_none() => {
                let part = |part| self.known(part, depth + 1).map(|all| format!("({})", union(all)));
                let parts: Vec<_> = parts.iter().take_while(|_| self.afford(3)).filter_map(part).collect();
                (!parts.is_empty()).then(|| vec![parts.join(" & ")])
            }
            (Some(Value::Array(kinds)), ..) => kinds.iter().map(of_kind).collect(),
            (Some(kind), ..) => Some(vec![of_kind(kind)?]),
            (None, ..) => schema.get("properties").map(|_| vec![self.object(schema, depth)]),
        }
    }

    fn of_kind(&self, kind: &str, schema: &Value, depth: usize) -> Option<String> {
        Some(match kind {
            "string" | "boolean" | "null" | "number" => kind.to_owned(),
            "integer" => "number".to_owned(),
            // With `prefixItems`, `items` is only about the rest.
            "array" => {
                let items = schema.get("items").filter(|_| schema.get("prefixItems").is_none());
                format!("Array<{}>", self.type_of(items.unwrap_or(&Value::Null), depth + 1))
            }
            "object" => self.object(schema, depth),
            _ => return None,
        })
    }

    fn object(&self, schema: &Value, depth: usize) -> String {
        let line = |Member { comment, signature }| comment.map_or(String::new(), |it| it + " ") + &signature;
        let members: Vec<_> = self.members_at(schema, depth).into_iter().map(line).collect();
        if !members.is_empty() {
            return format!("{{ {} }}", members.join("; "));
        }
        let rest = schema
            .get("additionalProperties")
            .filter(|_| schema.get("patternProperties").is_none());
        format!(
            "Record<string, {}>",
            self.type_of(rest.unwrap_or(&Value::Null), depth + 1)
        )
    }

    fn members_at(&self, schema: &Value, depth: usize) -> Vec<Member> {
        let required = schema
            .get("required")
            .and_then(Value::as_array)
            .map_or(&[][..], Vec::as_slice);
        let mut members = Vec::new();
        for (name, property) in schema
            .get("properties")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
        {
            if !self.afford(name.len() + "?: ; ".len()) {
                members.push(Member {
                    comment: None,
                    signature: format!("[more: string]: {UNKNOWN}"),
                });
                break;
            }
            let mark = if required.iter().any(|it| it == name) { "" } else { "?" };
            let signature = format!("{}{mark}: {}", key(name), self.type_of(property, depth + 1));
            let description = property.get("description").and_then(Value::as_str);
            let is_shown = |text: &&str| self.style != Style::Bare && text.len() < self.budget.get() / 4;
            let comment = description
                .filter(is_shown)
                .filter(|text| self.afford(text.len()))
                .map(comment);
            members.push(Member { comment, signature });
        }
        members
    }
}

fn union(mut alternatives: Vec<String>) -> String {
    alternatives.dedup();
    if alternatives.is_empty() {
        "never".to_owned()
    } else {
        alternatives.join(" | ")
    }
}

/// `text` as a doc comment on one line, which nothing in it can end.
pub fn comment(text: &str) -> String {
    format!(
        "/** {} */",
        text.split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace("*/", "*\\/")
    )
}

/// `name` as a property's, quoted only if it has to be.
pub fn key(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c));
    if is_plain {
        name.to_owned()
    } else {
        Value::from(name).to_string()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn written(schema: &Value) -> String {
        Writer::new(schema, Style::Commented).whole()
    }

    #[test]
    fn a_schema_becomes_the_nearest_type() {
        for (schema, expected) in [
            (json!({ "type": ["integer", "number", "null"] }), "number | null"),
            (json!({ "enum": ["a\"", 1, null] }), r#""a\"" | 1 | null"#),
            (json!({ "enum": [] }), "never"),
            (
                json!({ "type": "array", "items": { "oneOf": [{ "const": "()" }, false] } }),
                r#"Array<"()">"#,
            ),
            (
                json!({ "allOf": [{ "const": "()" }, { "minimum": 1 }, false] }),
                r#"("()") & (never)"#,
            ),
            (
                json!({ "type": "object", "additionalProperties": { "type": "string" } }),
                "Record<string, string>",
            ),
            (
                json!({ "$ref": "#/$defs/a", "$defs": { "a": { "type": "boolean" } } }),
                "boolean",
            ),
            (json!({ "$ref": "https://example.com/a" }), "unknown"),
            (json!({ "$ref": "#" }), "unknown"),
            (
                json!({ "properties": { "a-b": { "description": "*/\nx" }, "c": true }, "required": ["c"] }),
                r#"{ /** *\/ x */ "a-b"?: unknown; c: unknown }"#,
            ),
        ] {
            assert_eq!(written(&schema), expected, "{schema}");
        }
    }

    #[test]
    fn references_cannot_multiply_a_schema() {
        let properties: serde_json::Map<_, _> = (0..500).map(|n| (format!("p{n}"), json!({ "$ref": "#" }))).collect();
        let text = written(&json!({ "properties": properties }));
        assert!(
            text.len() < 2 * BUDGET && text.ends_with("[more: string]: unknown }"),
            "{}",
            text.len()
        );
    }
}
