//! A prompt, as the body of a request for a chat completion.

use nocturn_agent::{Message, Offer, Prompt, Reply, ToolCall};
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

pub(crate) fn body(model: &str, Prompt { system, messages, tools }: Prompt<'_>) -> Value {
    let mut all = vec![json!({ "role": "system", "content": system })];
    // A turn that failed leaves two of the user's messages in a row, and some chat templates refuse that.
    for run in messages.chunk_by(|a, b| said_by_user(a).and(said_by_user(b)).is_some()) {
        all.push(match run {
            [Message::Assistant(reply)] => assistant(reply),
            [Message::Tool { id, text }] => json!({ "role": "tool", "tool_call_id": id, "content": text }),
            _ => json!({ "role": "user", "content": run.iter().filter_map(said_by_user).collect::<Vec<_>>().join("\n\n") }),
        });
    }
    let fields = [("model", model.into()), ("stream", true.into()), ("messages", all.into())];
    object(fields, [("tools", tools.iter().map(offer).collect())])
}

fn said_by_user(message: &Message) -> Option<&str> {
    if let Message::User { text } = message { Some(text) } else { None }
}

fn assistant(Reply { text, reasoning, calls }: &Reply) -> Value {
    let extras = [("reasoning_content", reasoning.as_str().into()), ("tool_calls", calls.iter().map(call).collect())];
    object([("role", "assistant".into()), ("content", text.as_str().into())], extras)
}

/// Servers parse the arguments of earlier calls, and would refuse the whole chat for ever over one that was malformed.
fn call(ToolCall { id, name, arguments }: &ToolCall) -> Value {
    let is_object = arguments.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(arguments).is_ok();
    let arguments = if is_object { arguments } else { "{}" };
    json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } })
}

/// Some providers refuse a schema without `type` and `properties`.
fn offer(Offer { name, description, parameters }: &Offer) -> Value {
    let mut parameters = parameters.as_object().cloned().unwrap_or_default();
    parameters.entry("type").or_insert_with(|| "object".into());
    parameters.entry("properties").or_insert_with(|| Map::new().into());
    json!({ "type": "function", "function": { "name": name, "description": description, "parameters": parameters } })
}

/// An object of `fields`, and of those `extras` that are not empty. OpenAI refuses an empty list of tools or of calls.
fn object<const F: usize, const E: usize>(fields: [(&str, Value); F], extras: [(&str, Value); E]) -> Value {
    let extras =
        extras.into_iter().filter(|(_, value)| value != "" && value.as_array().is_none_or(|it| !it.is_empty()));
    fields.into_iter().chain(extras).collect()
}
