//! A server's tools, under names that every caller can use.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};

use nocturn_secrets::Secrets;
use nocturn_support::digest::digest;
use nocturn_support::text::{clip, escape_line, nearest};
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};
use rmcp::model::{ClientRequest, ListToolsRequest, PaginatedRequestParams};
use serde_json::{Value, json};

use crate::connection::Connection;
use crate::failed;
use crate::limits::{LONGEST_MESSAGE, MOST_VALUES, count_values};
use crate::reply::redact;

const MOST_TOOLS: usize = 1000;
const MOST_PAGES: usize = 1000;
const LARGEST_TOOL: Size = Size(256 << 10);

/// The longest full name, which is what model providers and MCP clients accept.
const LONGEST_NAME: usize = 64;
const DIGEST_LENGTH: usize = 8;

/// One of a server's tools.
#[derive(Debug)]
pub struct McpTool {
    /// What the server calls it.
    pub(crate) original: String,
    /// What the server says that it does.
    pub description: String,
    /// The schema of its arguments. Only the server applies it, since a stranger's schema can take exponential time.
    pub parameters: Value,
    /// The schema of its structured result, if it declares one.
    pub result: Option<Value>,
}

/// What a server offers.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// Its tools, by what follows `<server>_` in their names.
    pub tools: BTreeMap<String, McpTool>,
    /// For each tool that was left out, its name and why, safe to show.
    pub skipped: Vec<String>,
}

pub(crate) fn request(cursor: Option<String>) -> ClientRequest {
    ListToolsRequest::with_param(PaginatedRequestParams::default().with_cursor(cursor)).into()
}

pub(crate) fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_".contains(c)
}

impl Catalogue {
    /// Reads every page. It takes them as plain JSON, because in rmcp one malformed tool fails the whole list.
    pub(crate) async fn fetch(server: &str, connection: &Connection, secrets: &Secrets) -> Result<Self, ToolError> {
        if connection
            .peer
            .peer_info()
            .is_some_and(|info| info.capabilities.tools.is_none())
        {
            return Err(failed("offers no tools"));
        }
        let too_many = |what: String| Code::TooLarge.because(format!("has a list of tools that goes past {what}"));
        let mut entries = Vec::new();
        let mut cursor = None;
        let mut cursors = HashSet::new();
        let mut seen = HashSet::new();
        let mut bytes = 0;
        let mut values = 0;
        for _ in 0..MOST_PAGES {
            let page = connection.ask(connection.peer.send_request(request(cursor))).await?;
            let mut page = serde_json::to_value(page).map_err(failed)?;
            let text = page.to_string();
            bytes += text.len();
            values += count_values(&text);
            if bytes > LONGEST_MESSAGE || values > MOST_VALUES {
                return Err(too_many(format!(
                    "{} or {MOST_VALUES} JSON values",
                    Size::of(LONGEST_MESSAGE)
                )));
            }
            let listed = page.get_mut("tools").and_then(Value::as_array_mut);
            let listed = listed.ok_or_else(|| failed("sent a list of tools that is not valid MCP"))?;
            // A server that ignores the cursor sends the same page again.
            listed.retain(|entry| !seen.contains(&entry.to_string()));
            seen.extend(listed.iter().map(Value::to_string));
            entries.append(listed);
            if entries.len() > MOST_TOOLS {
                return Err(too_many(format!("{MOST_TOOLS} tools")));
            }
            cursor = page
                .get("nextCursor")
                .and_then(Value::as_str)
                .map(str::to_owned)
                .filter(|it| !it.is_empty() && cursors.insert(it.clone()));
            if cursor.is_none() {
                entries.iter_mut().for_each(|entry| redact(entry, secrets));
                return Ok(Self::of(server, entries));
            }
        }
        Err(too_many(format!("{MOST_PAGES} pages")))
    }

    fn of(server: &str, entries: Vec<Value>) -> Self {
        let mut catalogue = Self::default();
        let tools: Vec<_> = entries.into_iter().filter_map(|entry| catalogue.read(entry)).collect();
        let mut claims = HashMap::<_, usize>::new();
        tools
            .iter()
            .for_each(|tool| *claims.entry(plain(&tool.original)).or_default() += 1);
        let room = LONGEST_NAME.saturating_sub(server.len() + 1);
        for tool in tools {
            let mut name = plain(&tool.original);
            // A name depends on the set of tools and never on their order, so a grant keeps its meaning.
            if name.len() > room || name != tool.original && claims.get(&name) != Some(&1) {
                name.truncate(room.saturating_sub(DIGEST_LENGTH + 1));
                name = format!("{name}_{:.DIGEST_LENGTH$}", digest(&[tool.original.as_bytes()]));
            }
            match catalogue.tools.entry(name) {
                Entry::Vacant(free) => _ = free.insert(tool),
                Entry::Occupied(_) => catalogue.skip(&tool.original, "another tool has its name"),
            }
        }
        catalogue
    }

    fn read(&mut self, mut entry: Value) -> Option<McpTool> {
        let text = |key| entry.get(key).and_then(Value::as_str).unwrap_or_default().to_owned();
        let original = text("name");
        let description = text("description");
        if original.is_empty() {
            self.skip("", "it has no name");
        } else if Size::of(entry.to_string().len()) > LARGEST_TOOL {
            self.skip(
                &original,
                &format!("its description and schemas are larger than {LARGEST_TOOL}"),
            );
        } else {
            let schema = entry.get_mut("inputSchema").and_then(Value::as_object_mut);
            let mut parameters = schema.map(std::mem::take).unwrap_or_default();
            // Whoever is shown a list of tools may refuse all of it over one that says otherwise.
            parameters.insert("type".to_owned(), json!("object"));
            return Some(McpTool {
                original,
                description,
                parameters: parameters.into(),
                result: entry.get_mut("outputSchema").map(Value::take).filter(Value::is_object),
            });
        }
        None
    }

    fn skip(&mut self, name: &str, why: &str) {
        self.skipped.push(format!(
            "`{}` is left out: {why}",
            escape_line(&clip(name, LONGEST_NAME))
        ));
    }

    pub(crate) fn get(&self, server: &str, tool: &str) -> Result<&McpTool, ToolError> {
        self.tools.get(tool).ok_or_else(|| {
            let names: Vec<_> = self.tools.keys().map(String::as_str).collect();
            let help = match nearest(tool, names.iter().copied()) {
                Some(meant) => format!("; did you mean `{server}_{meant}`?"),
                None if names.is_empty() => ", nor any other".to_owned(),
                None => format!("; it has {}", clip(&names.join(", "), 500)),
            };
            Code::UnknownTool.because(format!("has no tool `{tool}`{help}"))
        })
    }
}

fn plain(name: &str) -> String {
    name.replace(|c| !is_plain(c), "_")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn named<'a>(originals: impl Iterator<Item = &'a String>) -> Vec<(String, String)> {
        let catalogue = Catalogue::of("server", originals.map(|name| json!({ "name": name })).collect());
        catalogue
            .tools
            .into_iter()
            .map(|(name, tool)| (name, tool.original))
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_tool_gets_a_valid_name_of_its_own_in_whatever_order_they_come(
            originals in prop::collection::btree_set("(x{55})?[a_./é ]{1,4}", 0..20),
        ) {
            let names = named(originals.iter());
            prop_assert_eq!(&names, &named(originals.iter().rev()));
            prop_assert_eq!(names.len(), originals.len());
            for (name, original) in names {
                let is_valid = |name: &str| format!("server_{name}").len() <= 64 && name.chars().all(is_plain);
                prop_assert!(is_valid(&name));
                prop_assert_eq!(name == original, is_valid(&original));
            }
        }
    }
}
