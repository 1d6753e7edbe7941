//! `[[calls]]`: what a case answers in a tool's place.

use std::sync::Mutex;

use nocturn_gate::Action;
use nocturn_runtime::{Call, Interceptor};
use nocturn_support::lock;
use nocturn_support::text::clip;
use nocturn_tool::{Code, ToolError};
use nocturn_tools::base_tool;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use url::Url;

use super::as_text;
use crate::plugin::Use;

const MOST_COMPLAINTS: usize = 10;

/// One call that the plugin must make, and its answer.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CannedCall {
    tool: Use,
    /// The call must have at least these.
    #[serde(default)]
    args: Map<String, Value>,
    result: Option<Value>,
    /// A code, then perhaps `: ` and a message.
    error: Option<String>,
}

impl CannedCall {
    pub(super) fn values(&mut self) -> impl Iterator<Item = &mut Value> {
        self.args.values_mut().chain(&mut self.result)
    }

    /// A JSON pointer and what is wrong there, if anything is wrong with this as the call at `index`.
    pub(super) fn complaint(&self, index: usize) -> Option<(String, String)> {
        match (&self.result, &self.error) {
            (Some(_), None) => None,
            (None, Some(error)) => failure(error)
                .err()
                .map(|message| (format!("/calls/{index}/error"), message)),
            _ => Some((
                format!("/calls/{index}/tool"),
                "a call needs either `result` or `error`".to_owned(),
            )),
        }
    }

    fn answer(self, url: Option<&Url>) -> Result<String, ToolError> {
        match (self.result, url) {
            // An HTTP response needs only the fields that matter to the case.
            (Some(Value::Object(given)), Some(url)) => {
                let usual = [
                    ("status", json!(200)),
                    ("statusText", json!("")),
                    ("url", json!(url)),
                    ("headers", json!({})),
                ];
                let mut response: Map<_, _> = usual.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
                let body = given.get("body").map(as_text).unwrap_or_default();
                response.extend(given.into_iter().chain([("body".to_owned(), body.into())]));
                if let Some(Value::Object(headers)) = response.get_mut("headers") {
                    // The real tools give names in lower case, whatever the server wrote.
                    *headers = headers
                        .iter()
                        .map(|(name, value)| (name.to_lowercase(), value.clone()))
                        .collect();
                }
                Ok(Value::Object(response).to_string())
            }
            (Some(result), _) => Ok(as_text(&result)),
            (None, _) => Err(failure(&self.error.unwrap_or_default()).unwrap_or_else(ToolError::usage)),
        }
    }
}

/// Reads `code` or `code: message`.
pub(super) fn failure(text: &str) -> Result<ToolError, String> {
    let (name, message) = text.split_once(": ").unwrap_or((text, "as the case says"));
    let code = Code::ALL.into_iter().find(|code| code.as_str() == name);
    let codes = || Code::ALL.map(Code::as_str).join(", ");
    code.map(|code| ToolError::stored(code, message))
        .ok_or_else(|| format!("`{name}` is not an error code; the codes are {}", codes()))
}

/// A case's calls as they are used up.
pub(super) struct CannedCalls {
    waiting: Mutex<Vec<CannedCall>>,
    unexpected: Mutex<Vec<String>>,
    has_file_calls: bool,
}

impl CannedCalls {
    pub(super) fn new(calls: Vec<CannedCall>) -> Self {
        Self {
            has_file_calls: calls.iter().any(|call| call.tool.to_string().starts_with("file_")),
            waiting: Mutex::new(calls),
            unexpected: Mutex::default(),
        }
    }

    /// The calls that had no answer, and the answers that had no call.
    pub(super) fn complaints(&self) -> Vec<String> {
        let unmade = |call: &CannedCall| format!("it never called {} with {}", call.tool, json!(call.args));
        lock(&self.unexpected)
            .iter()
            .cloned()
            .chain(lock(&self.waiting).iter().map(unmade))
            .collect()
    }
}

impl Interceptor for CannedCalls {
    fn answers_file_tools(&self) -> bool {
        self.has_file_calls
    }

    /// It needs no real tool, so a plugin can be tested where one of its tools does not exist.
    fn answer_call(
        &self,
        &Call {
            role, tool, args: text, ..
        }: &Call<'_>,
    ) -> Option<Result<String, ToolError>> {
        if !role.tools.admits(tool) {
            return None;
        }
        // Bad arguments, and a host beyond the ceiling, are left for the real tool to refuse as it would outside a test.
        let request = (base_tool(tool)?.first_hop)(text).ok()?.map(Action::Net);
        if request
            .as_ref()
            .is_some_and(|it| role.principal.ceilings.exceeded_by(it).is_some())
        {
            return None;
        }
        let args: Value = serde_json::from_str(text).ok()?;
        let url = args.get("url").and_then(|url| Url::parse(url.as_str()?).ok());
        let mut waiting = lock(&self.waiting);
        if let Some(index) = waiting
            .iter()
            .position(|call| call.tool.to_string() == tool && contains(&args, &json!(call.args)))
        {
            return Some(waiting.remove(index).answer(url.as_ref()));
        }
        // A tool that needs no network is real in a test.
        request?;
        let mut unexpected = lock(&self.unexpected);
        unexpected.push(format!(
            "it called {tool} with {}, and no [[calls]] entry answers that",
            clip(text, 500)
        ));
        unexpected.truncate(MOST_COMPLAINTS);
        Some(Err(Code::Denied.because("a test reaches no network")))
    }
}

/// Whether `whole` is `part`, or has at least its fields, at every depth.
pub(super) fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => part
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|whole| contains(whole, part))),
        (Value::Array(whole), Value::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(whole, part)| contains(whole, part))
        }
        (Value::Number(whole), Value::Number(part)) if whole.is_f64() || part.is_f64() => {
            whole.as_f64() == part.as_f64()
        }
        _ => whole == part,
    }
}
