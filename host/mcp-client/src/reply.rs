//! One call on the wire: the arguments that may go out, and the one string that comes back.

use std::borrow::Cow;
use std::time::Duration;

use nocturn_secrets::Secrets;
use nocturn_tool::{Code, ToolError, parse_args};
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, JsonObject};
use serde_json::{Value, json};

use crate::connection::Connection;
use crate::failed;
use crate::limits::{MOST_VALUES, count_values};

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
) -> Result<CallToolResult, ToolError> {
    let mut request = CallToolRequestParams::new(name.to_owned()).with_arguments(arguments);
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

/// The result of `tool`: its structured value, or else its text, or all of it as JSON if it has any other kind of part.
pub(crate) fn render(tool: &str, result: CallToolResult, secrets: &Secrets) -> Result<String, ToolError> {
    let CallToolResult {
        content,
        structured_content,
        is_error,
        ..
    } = result;
    let is_error = is_error == Some(true);
    let texts: Option<Vec<_>> = content.iter().map(|part| Some(part.as_text()?.text.as_str())).collect();
    let json = |mut value: Value| {
        redact(&mut value, secrets);
        value.to_string()
    };
    let text = match (texts, structured_content) {
        // Of an error, the words say more.
        (Some(texts), Some(structured)) if !is_error || texts.is_empty() => json(structured),
        (Some(texts), _) => secrets.redact_text(&texts.join("\n")).into_owned(),
        (None, Some(structured)) => json(json!({ "content": content, "structuredContent": structured })),
        (None, None) => json(json!({ "content": content })),
    };
    match text.trim() {
        "" if is_error => Err(failed(format!("{tool} failed, and did not say why"))),
        why if is_error => Err(failed(format!("{tool} failed: {why}"))),
        _ => Ok(text),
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
