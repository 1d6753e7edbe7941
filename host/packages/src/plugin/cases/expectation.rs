//! `[expect]`: how a case must end.

use std::fs;
use std::path::Path;

use nocturn_support::text::clip;
use nocturn_tool::ToolError;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::canned::{contains, failure};
use super::{as_text, under};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Expectation {
    /// A string is the exact text. Any other value is compared as JSON.
    result: Option<Value>,
    /// Fields that the JSON result must have, among others.
    fields: Option<Value>,
    /// The code that the call must fail with.
    error: Option<String>,
    /// Text that the result, or the error's message, must have in it.
    #[serde(default)]
    contains: Vec<String>,
    /// Text that it must not.
    #[serde(default)]
    lacks: Vec<String>,
    /// Files' content afterwards, or `false` for one that must not exist.
    #[serde(default)]
    files: Map<String, Value>,
}

impl Expectation {
    pub(super) fn values(&mut self) -> impl Iterator<Item = &mut Value> {
        self.files.values_mut().chain(&mut self.result).chain(&mut self.fields)
    }

    /// A JSON pointer and what is wrong there, if anything is.
    pub(super) fn complaint(&self) -> Option<(String, String)> {
        let error = self.error.as_ref()?;
        let is_contradictory = self.result.is_some() || self.fields.is_some();
        let message = if is_contradictory {
            "a case cannot expect both a result and an error".to_owned()
        } else if error.contains(": ") {
            "`error` is only the code; put words of the message in `contains`".to_owned()
        } else {
            failure(error).err()?
        };
        Some(("/expect/error".to_owned(), message))
    }

    pub(super) fn compare(&self, result: &Result<String, ToolError>, root: &Path) -> Result<Vec<String>, ToolError> {
        let text = match (result, &self.error) {
            (Ok(text), None) => text,
            (Err(error), Some(code)) if error.code.as_str() == code => &error.message,
            (Err(error), _) => return Ok(vec![format!("it failed with `{}`: {error}", error.code.as_str())]),
            (Ok(text), Some(code)) => {
                return Ok(vec![format!(
                    "it should have failed with `{code}`, but returned {}",
                    show(text)
                )]);
            }
        };
        let mut complaints = Vec::from_iter(
            self.result
                .as_ref()
                .and_then(|expected| difference("the result", text, expected)),
        );
        if let Some(fields) = self
            .fields
            .as_ref()
            .filter(|fields| !text.parse().is_ok_and(|whole| contains(&whole, fields)))
        {
            complaints.push(format!("the result lacks the fields {fields}; it is {}", show(text)));
        }
        let missing = self
            .contains
            .iter()
            .filter(|part| !text.contains(*part))
            .map(|part| ("is not", part));
        let unwanted = self
            .lacks
            .iter()
            .filter(|part| text.contains(*part))
            .map(|part| ("should not be", part));
        complaints.extend(
            missing
                .chain(unwanted)
                .map(|(verb, part)| format!("{part:?} {verb} in {}", show(text))),
        );
        for (name, expected) in &self.files {
            let path = under(root, name)?;
            complaints.extend(match (fs::read(&path), expected) {
                (_, Value::Bool(wanted)) => (path.exists() != *wanted)
                    .then(|| format!("{name} should {}exist", if *wanted { "" } else { "not " })),
                (Ok(bytes), _) => difference(name, &String::from_utf8_lossy(&bytes), expected),
                (Err(error), _) => Some(format!("cannot read {name}: {error}")),
            });
        }
        Ok(complaints)
    }
}

/// How `found` differs from `expected`, as a diff. A checkout's line ends make no difference.
pub(super) fn difference(what: &str, found: &str, expected: &Value) -> Option<String> {
    let (expected, found) = match found.parse::<Value>() {
        Ok(value) if !expected.is_string() => {
            if contains(&value, expected) && contains(expected, &value) {
                return None;
            }
            let sorted = |mut value: Value| {
                value.sort_all_objects();
                format!("{value:#}\n")
            };
            (sorted(expected.clone()), sorted(value))
        }
        _ => (as_text(expected).replace("\r\n", "\n"), found.replace("\r\n", "\n")),
    };
    let timeout = std::time::Duration::from_secs(1);
    let diff = || {
        similar::TextDiff::configure()
            .timeout(timeout)
            .diff_lines(&expected, &found)
            .unified_diff()
            .to_string()
    };
    (expected != found).then(|| {
        format!(
            "{what} differs (- expected, + found):\n{}",
            clip(diff().trim_end(), 5000)
        )
    })
}

fn show(text: &str) -> String {
    format!("{:?}", clip(text, 1000))
}
