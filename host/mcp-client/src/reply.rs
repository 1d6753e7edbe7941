//! One call on the wire: the arguments that may go out, and what comes back.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use nocturn_secrets::Secrets;
use nocturn_tool::{Code, ToolError, parse_args};
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, JsonObject, RequestParamsMeta};
use serde_json::{Value, json};

use crate::connection::Connection;
use crate::failed;
use crate::limits::{MOST_VALUES, count_values};
use crate::progress::Watcher;

/// How often a server may say "ask again", and the pause before each time.
const MOST_ROUNDS: usize = 10;
const PAUSE: Duration = Duration::from_millis(100);

/// Parses the arguments of `tool`, and refuses them if they hold a secret.
pub(crate) fn arguments(tool: &str, args: &str, secrets: &Secrets) -> Result<JsonObject, ToolError> {
    if count_values(args) > MOST_VALUES {
        return Err(Code::TooLarge.because(format!(
            "the arguments of {tool} have more than {MOST_VALUES} JSON values"
        )));
    }
    let what = format!("the arguments of {tool}");
    secrets.ensure_absent(&what, args.as_bytes())?;
    let arguments = parse_args(tool, args)?;
    // The server sees them without JSON's escapes, under which another encoding could hide.
    ensure_absent(&arguments, &|text| secrets.ensure_absent(&what, text.as_bytes()))?;
    Ok(if let Value::Object(arguments) = arguments {
        arguments
    } else {
        JsonObject::new()
    })
}

fn ensure_absent(value: &Value, scan: &impl Fn(&str) -> Result<(), ToolError>) -> Result<(), ToolError> {
    match value {
        Value::String(text) => scan(text),
        Value::Array(items) => items.iter().try_for_each(|item| ensure_absent(item, scan)),
        Value::Object(fields) => fields
            .iter()
            .try_for_each(|(key, it)| scan(key).and_then(|()| ensure_absent(it, scan))),
        other => scan(&other.to_string()),
    }
}

/// Calls the tool that the server knows as `name`. If this is dropped, rmcp tells the server to stop.
pub(crate) async fn exchange(
    connection: &Connection,
    name: &str,
    arguments: JsonObject,
    watcher: Option<Watcher>,
) -> Result<CallToolResult, ToolError> {
    let mut request = CallToolRequestParams::new(name.to_owned()).with_arguments(arguments);
    let watching = watcher.map(|watcher| connection.watchers().add(watcher));
    if let Some(watching) = &watching {
        request.set_progress_token(watching.token.clone());
    }
    for _ in 0..MOST_ROUNDS {
        match connection.ask(connection.peer.call_tool_once(request.clone())).await? {
            CallToolResponse::Complete(result) => return Ok(result),
            CallToolResponse::InputRequired(wanted)
                if wanted.input_requests.as_ref().is_none_or(|it| it.is_empty()) =>
            {
                request.request_state = wanted.request_state;
            }
            CallToolResponse::InputRequired(_) => {
                return Err(failed(
                    "wants an answer from a person or a model, which nocturn does not pass on",
                ));
            }
            _ => return Err(failed("turned the call into a task, which nocturn does not follow")),
        }
        tokio::time::sleep(PAUSE).await;
    }
    Err(failed(format!("put the call off {MOST_ROUNDS} times")))
}

/// What a call of a server's tool gave. No secret comes out of it.
pub struct McpResult {
    result: CallToolResult,
    secrets: Arc<Secrets>,
}

impl McpResult {
    pub(crate) fn new(result: CallToolResult, secrets: Arc<Secrets>) -> Self {
        Self { result, secrets }
    }

    /// What code that called `tool` gets.
    pub fn into_outcome(mut self, tool: &str) -> Result<String, ToolError> {
        if self.result.is_error != Some(true) {
            return Ok(self.into_text());
        }
        self.result.content.retain(|part| part.as_text().is_some());
        Err(match self.into_text().trim() {
            "" => failed(format!("{tool} failed, and did not say why")),
            why => failed(format!("{tool} failed: {why}")),
        })
    }

    /// Its `content`, and any `structuredContent`.
    pub fn whole(&self) -> Value {
        let mut whole = json!({ "content": self.result.content });
        if let (Some(fields), Some(structured)) = (whole.as_object_mut(), &self.result.structured_content) {
            fields.insert("structuredContent".to_owned(), structured.clone());
        }
        redact(&mut whole, &self.secrets);
        whole
    }

    /// Its structured value, or else its text, or all of it as JSON if it has any other kind of part.
    fn into_text(mut self) -> String {
        let texts = self
            .result
            .content
            .iter()
            .map(|part| Some(part.as_text()?.text.as_str()));
        let Some(texts) = texts.collect::<Option<Vec<_>>>() else {
            return self.whole().to_string();
        };
        match self.result.structured_content.take() {
            // Of an error, the words say more.
            Some(mut structured) if self.result.is_error != Some(true) || texts.is_empty() => {
                redact(&mut structured, &self.secrets);
                structured.to_string()
            }
            _ => self.secrets.redact_text(&texts.join("\n")).into_owned(),
        }
    }
}

/// Redacts each part of `value` by itself, so that it stays JSON.
pub(crate) fn redact(value: &mut Value, secrets: &Secrets) {
    let redacted = |text: &str| {
        if let Cow::Owned(text) = secrets.redact_text(text) {
            Some(text)
        } else {
            None
        }
    };
    let replacement = match value {
        Value::String(text) => redacted(text),
        Value::Number(number) => redacted(&number.to_string()),
        Value::Array(items) => return items.iter_mut().for_each(|item| redact(item, secrets)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| redact(field, secrets));
            let renamed = |(key, field): (String, _)| (redacted(&key).unwrap_or(key), field);
            *fields = std::mem::take(fields).into_iter().map(renamed).collect();
            None
        }
        Value::Null | Value::Bool(_) => None,
    };
    if let Some(text) = replacement {
        *value = text.into();
    }
}
