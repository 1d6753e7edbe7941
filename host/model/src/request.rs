//! A prompt, as the body of a request for a chat completion.

use serde_json::{Map, Value, json};

use crate::{Message, Offer, Prompt, Reply, ToolCall};

pub(crate) fn body(
    model: &str,
    Prompt {
        system,
        messages,
        tools,
    }: Prompt<'_>,
) -> Value {
    let mut all = vec![json!({ "role": "system", "content": system })];
    // A turn that failed leaves two of the user's messages in a row, and some chat templates refuse that.
    for run in messages.chunk_by(|a, b| said_by_user(a).and(said_by_user(b)).is_some()) {
        all.push(match run {
            [Message::Assistant(reply)] => assistant(reply),
            [Message::Tool { id, text }] => json!({ "role": "tool", "tool_call_id": id, "content": text }),
            _ => json!({ "role": "user", "content": run.iter().filter_map(said_by_user).collect::<Vec<_>>().join("\n\n") }),
        });
    }
    let fields = [
        ("model", model.into()),
        ("stream", true.into()),
        ("messages", all.into()),
    ];
    object(fields, [("tools", tools.iter().map(offer).collect())])
}

fn said_by_user(message: &Message) -> Option<&str> {
    if let Message::User { text } = message {
        Some(text)
    } else {
        None
    }
}

fn assistant(Reply { text, reasoning, calls }: &Reply) -> Value {
    // Some providers refuse a message with nothing in it.
    let text = if text.trim().is_empty() && calls.is_empty() {
        "(no answer)"
    } else {
        text
    };
    let extras = [
        ("reasoning_content", reasoning.as_str().into()),
        ("tool_calls", calls.iter().map(call).collect()),
    ];
    object([("role", "assistant".into()), ("content", text.into())], extras)
}

/// Servers check the name and the arguments of earlier calls, and would refuse the whole chat for ever over a bad one.
fn call(
    ToolCall {
        id,
        name,
        arguments,
        signature,
    }: &ToolCall,
) -> Value {
    let is_name = (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let is_object = arguments.trim_start().starts_with('{') && crate::is_json(arguments.as_bytes());
    let name = if is_name { name } else { "invalid" };
    let arguments = if is_object { arguments } else { "{}" };
    let function = json!({ "name": name, "arguments": arguments });
    let signature = signature
        .as_ref()
        .and_then(|json| serde_json::from_str(json).ok())
        .unwrap_or_else(|| "".into());
    object(
        [
            ("id", id.as_str().into()),
            ("type", "function".into()),
            ("function", function),
        ],
        [("extra_content", signature)],
    )
}

/// Some providers refuse a schema without `type` and `properties`.
fn offer(
    Offer {
        name,
        description,
        parameters,
    }: &Offer,
) -> Value {
    let mut parameters = parameters.as_object().cloned().unwrap_or_default();
    parameters.entry("type").or_insert_with(|| "object".into());
    parameters.entry("properties").or_insert_with(|| Map::new().into());
    json!({ "type": "function", "function": { "name": name, "description": description, "parameters": parameters } })
}

/// An object of `fields`, and of those `extras` that are not empty. OpenAI refuses an empty list of tools or of calls.
fn object<const F: usize, const E: usize>(fields: [(&str, Value); F], extras: [(&str, Value); E]) -> Value {
    let extras = extras
        .into_iter()
        .filter(|(_, value)| value != "" && value.as_array().is_none_or(|it| !it.is_empty()));
    fields.into_iter().chain(extras).collect()
}
