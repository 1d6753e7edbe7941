//! A skill as another program is given it. That program may be strict, so the main file is written anew in the
//! specification's form, however its author wrote it.

use nocturn_support::document::{Document, decode, read_bounded};
use nocturn_support::text::{clip, is_unprintable};
use nocturn_tool::{Code, ToolError};
use serde_json::{Map, Value};

use super::{FILE_NAME, Skill};
use crate::front_matter::{self, Node};

const LONGEST_DESCRIPTION: usize = 1024;
const LONGEST_OTHER: usize = 500;
const MOST_METADATA: usize = 100;

impl Skill {
    /// Its description, within the specification's limit.
    pub fn portable_description(&self) -> String {
        within(&self.document.description, LONGEST_DESCRIPTION)
    }

    /// Its front matter, with only the keys that describe it.
    ///
    /// `allowed-tools` is not among them, because other programs take it as approval and a skill carries no authority.
    pub fn portable_front_matter(&self) -> Result<Map<String, Value>, ToolError> {
        let text = read_bounded(&self.folder.join(FILE_NAME), Document::LIMIT).and_then(decode);
        let text = text.map_err(|error| Code::Failed.because(format!("cannot read {FILE_NAME}: {error}")))?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (front, _) = front_matter::split(&text, &mut Vec::new()).map_err(ToolError::failed)?;
        let mut fields = Map::new();
        fields.insert("name".to_owned(), self.document.name.to_string().into());
        fields.insert("description".to_owned(), self.portable_description().into());
        for (key, node) in front_matter::entries(front.unwrap_or_default()).0 {
            let value = match (key.as_str(), &*node) {
                ("license" | "compatibility", node) => text_of(node).map(Value::from),
                ("metadata", Node::Map(parts)) => {
                    let pairs = parts.as_chunks().0.iter().take(MOST_METADATA);
                    Some(
                        pairs
                            .filter_map(|[key, value]| Some((text_of(key)?, text_of(value)?)))
                            .collect(),
                    )
                }
                _ => None,
            };
            if let Some(value) = value {
                fields.entry(key).or_insert(value);
            }
        }
        Ok(fields)
    }

    /// Its main file, with `front_matter` on top.
    pub fn portable_main_file(&self, front_matter: &Map<String, Value>) -> String {
        let lines: String = front_matter
            .iter()
            .map(|(key, value)| format!("{key}: {}\n", yaml(value)))
            .collect();
        format!("---\n{lines}---\n\n{}\n", self.document.instructions)
    }
}

fn text_of(node: &Node) -> Option<String> {
    Some(within(node.text()?, LONGEST_OTHER)).filter(|text| !text.is_empty())
}

fn within(text: &str, longest: usize) -> String {
    if text.chars().nth(longest).is_some() {
        clip(text, longest - 1).into_owned()
    } else {
        text.to_owned()
    }
}

/// JSON is YAML, once the characters that YAML forbids or folds are escaped.
fn yaml(value: &Value) -> String {
    let is_unsafe = |c| is_unprintable(c) || matches!(c, '\u{fffe}' | '\u{ffff}');
    let escaped = |c| {
        if is_unsafe(c) {
            format!("\\U{:08x}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    value.to_string().chars().map(escaped).collect()
}
