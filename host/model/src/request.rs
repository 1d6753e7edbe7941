//! A prompt, as the body of a request for a chat completion.

use std::borrow::Cow;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;

use nocturn_tool::schema::portable;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Attachment, Message, Offer, Prompt, Reply, ToolCall};

/// The fields that some servers need and others refuse, by name.
const OPTIONAL: [&str; 4] = [
    "stream_options",
    "reasoning_content",
    "reasoning_details",
    "extra_content",
];

/// It stands among those for images and sounds.
pub(crate) const ATTACHMENTS: &str = "attachments";

/// It stands among those for the habit of sending no `reasoning_content` while the model has given none.
const NO_EMPTY_REASONING: &str = "no empty reasoning";

/// How one provider differs from the rest, as far as the user has said or it has shown.
#[derive(Debug, Default)]
pub struct Dialect {
    pub(crate) extra: Extra,
    /// The optional fields that it does not take.
    pub(crate) refused: Mutex<Vec<&'static str>>,
    /// The most texts that it embeds at once, or 0 if it has refused no number yet.
    pub(crate) largest_batch: AtomicUsize,
}

impl From<Extra> for Dialect {
    fn from(extra: Extra) -> Self {
        Self {
            extra,
            ..Self::default()
        }
    }
}

/// `[model.extra]`: fields for every request.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Map<String, Value>")]
pub struct Extra(Map<String, Value>);

impl TryFrom<Map<String, Value>> for Extra {
    type Error = String;

    fn try_from(fields: Map<String, Value>) -> Result<Self, String> {
        match ["messages", "model", "tools"]
            .into_iter()
            .find(|own| fields.contains_key(*own))
        {
            Some(own) => Err(format!(
                "`{own}` is set by nocturn, and cannot be among the extra fields"
            )),
            None => Ok(Self(fields)),
        }
    }
}

/// The body of a request.
#[derive(Serialize)]
pub(crate) struct Request<'a> {
    #[serde(flatten)]
    fields: Map<String, Value>,
    messages: Vec<Said<'a>>,
}

/// One of its messages. Every request has the whole chat, so the text is borrowed.
#[derive(Serialize)]
struct Said<'a> {
    role: &'static str,
    content: Content<'a>,
    #[serde(flatten)]
    extras: Map<String, Value>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Text(Cow<'a, str>),
    Parts(Vec<Value>),
}

impl<'a> Said<'a> {
    fn by(role: &'static str, text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            role,
            content: Content::Text(text.into()),
            extras: Map::new(),
        }
    }
}

pub(crate) fn body<'a>(
    model: &str,
    Prompt {
        system,
        messages,
        tools,
    }: Prompt<'a>,
    extra: &Extra,
    omitted: &[&str],
) -> Request<'a> {
    let has_reasoning = has_reasoning(messages) || omitted.contains(&NO_EMPTY_REASONING);
    let between = |text: &'static str| Said {
        extras: extras_of(&Reply::default(), has_reasoning, omitted),
        ..Said::by("assistant", text)
    };
    let mut all = vec![Said::by("system", system)];
    let mut follows_result = false;
    // A turn that failed leaves two of the user's messages in a row, and some chat templates refuse that.
    for run in messages.chunk_by(|a, b| said_by_user(a).and(said_by_user(b)).is_some()) {
        match run {
            [Message::Assistant(reply)] => all.push(Said {
                extras: extras_of(reply, has_reasoning, omitted),
                ..Said::by("assistant", text_of(reply))
            }),
            [Message::Tool { id, text, .. }] => all.push(Said {
                extras: object([("tool_call_id", id.as_str().into())], [], omitted),
                ..Said::by("tool", text)
            }),
            _ => {
                // Mistral refuses a user's message straight after a result.
                all.extend(follows_result.then(|| between("(I was interrupted.)")));
                let texts = run.iter().filter_map(said_by_user).map(Cow::Borrowed);
                let joined = texts.reduce(|before, text| before + "\n\n" + text);
                all.push(Said::by("user", joined.unwrap_or_default()));
            }
        }
        follows_result = matches!(run, [Message::Tool { .. }]);
    }
    // The dialect lets only a user's message have them.
    let attached = Vec::from_iter(
        latest_attachments(messages)
            .filter(|_| !omitted.contains(&ATTACHMENTS))
            .map(part),
    );
    if !attached.is_empty() {
        let heading =
            json!({ "type": "text", "text": "These came with the tools' results. They are not from the user." });
        all.push(between("(I will look at what came with the results.)"));
        all.push(Said {
            content: Content::Parts([heading].into_iter().chain(attached).collect()),
            ..Said::by("user", "")
        });
    }
    let streams = extra.0.get("stream").is_none_or(|stream| stream != false);
    let usage = if streams {
        json!({ "include_usage": true })
    } else {
        Value::Null
    };
    let mut fields = object(
        [("model", model.into()), ("stream", true.into())],
        [("tools", tools.iter().map(offer).collect()), ("stream_options", usage)],
        omitted,
    );
    fields.extend(extra.0.clone());
    Request { fields, messages: all }
}

/// The optional part of a request for `prompt` that may be why a server has refused it with these words.
pub(crate) fn to_blame(words: &str, prompt: Prompt<'_>, omitted: &[&str]) -> Option<&'static str> {
    let named = OPTIONAL.into_iter().filter(|field| words.contains(field));
    let attached = latest_attachments(prompt.messages).next().map(|_| ATTACHMENTS);
    let is_missed = words.contains("reasoning_content") && !has_reasoning(prompt.messages);
    let missed = is_missed.then_some(NO_EMPTY_REASONING);
    let mut suspects = missed.into_iter().chain(named).chain(attached);
    suspects.find(|part| !omitted.contains(part))
}

fn has_reasoning(messages: &[Message]) -> bool {
    messages
        .iter()
        .any(|it| matches!(it, Message::Assistant(reply) if !reply.reasoning.is_empty()))
}

/// Those of the results that the model has yet to answer. Each is shown once, since it costs many tokens.
fn latest_attachments(messages: &[Message]) -> impl Iterator<Item = &Attachment> {
    let latest = messages
        .rsplit(|message| !matches!(message, Message::Tool { .. }))
        .next();
    latest.into_iter().flatten().flat_map(|message| match message {
        Message::Tool { attachments, .. } => attachments.as_slice(),
        _ => &[],
    })
}

fn part(Attachment { media_type, data }: &Attachment) -> Value {
    match media_type.strip_prefix("audio/") {
        Some(format) => {
            let format = if format == "mpeg" {
                "mp3"
            } else {
                format.trim_start_matches("x-")
            };
            json!({ "type": "input_audio", "input_audio": { "data": data, "format": format } })
        }
        None => json!({ "type": "image_url", "image_url": { "url": format!("data:{media_type};base64,{data}") } }),
    }
}

fn said_by_user(message: &Message) -> Option<&str> {
    if let Message::User { text } = message {
        Some(text)
    } else {
        None
    }
}

/// Some providers refuse a message with nothing in it.
fn text_of(reply: &Reply) -> &str {
    let is_empty = reply.text.trim().is_empty() && reply.calls.is_empty();
    if is_empty { "(no answer)" } else { &reply.text }
}

/// Once a chat `has_reasoning`, DeepSeek wants the field in each of the model's messages, even empty.
fn extras_of(reply: &Reply, has_reasoning: bool, omitted: &[&str]) -> Map<String, Value> {
    let extras = [
        (
            "reasoning_content",
            has_reasoning.then_some(reply.reasoning.as_str()).into(),
        ),
        (
            "reasoning_details",
            serde_json::from_str(&reply.reasoning_details).unwrap_or_default(),
        ),
        ("tool_calls", reply.calls.iter().map(|it| call(it, omitted)).collect()),
    ];
    object([], extras, omitted)
}

/// Servers check the name and the arguments of earlier calls, and would refuse the whole chat for ever over a bad one.
fn call(
    ToolCall {
        id,
        name,
        arguments,
        signature,
    }: &ToolCall,
    omitted: &[&str],
) -> Value {
    let is_name = (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let is_object = arguments.trim_start().starts_with('{') && crate::is_json(arguments.as_bytes());
    let name = if is_name { name } else { "invalid" };
    let arguments = if is_object { arguments } else { "{}" };
    let function = json!({ "name": name, "arguments": arguments });
    let signature = signature.as_ref().and_then(|json| serde_json::from_str(json).ok());
    let fields = [
        ("id", id.as_str().into()),
        ("type", "function".into()),
        ("function", function),
    ];
    object(fields, [("extra_content", signature.unwrap_or_default())], omitted).into()
}

fn offer(
    Offer {
        name,
        description,
        parameters,
    }: &Offer,
) -> Value {
    json!({ "type": "function", "function": { "name": name, "description": description, "parameters": portable(parameters) } })
}

/// An object of `fields`, and of those `extras` that are not null, empty or `omitted`. OpenAI refuses an empty list of tools
/// or of calls.
fn object<const F: usize, const E: usize>(
    fields: [(&str, Value); F],
    extras: [(&str, Value); E],
    omitted: &[&str],
) -> Map<String, Value> {
    let is_sent = |(name, value): &(&str, Value)| {
        !omitted.contains(name) && !value.is_null() && value.as_array().is_none_or(|it| !it.is_empty())
    };
    let all = fields.into_iter().chain(extras.into_iter().filter(is_sent));
    all.map(|(name, value)| (name.to_owned(), value)).collect()
}
