//! One chunk of a streamed reply.
//!
//! Servers differ in what they leave out and what they set to null, so everything is optional. Lists stay as text until an
//! item is wanted, or each `{}` that a server sends would take hundreds of bytes.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::RequestError;

#[derive(Deserialize)]
pub(crate) struct Chunk<'a> {
    #[serde(borrow)]
    pub choices: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    pub error: Option<&'a RawValue>,
    /// `error`, if the chunk itself is one.
    pub object: Option<String>,
    #[serde(borrow)]
    pub usage: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub(crate) struct Choice<'a> {
    #[serde(borrow)]
    pub delta: Option<Delta<'a>>,
    /// In place of the delta, from a server that does not stream.
    #[serde(borrow)]
    pub message: Option<Delta<'a>>,
    pub finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
pub(crate) struct Delta<'a> {
    /// Text, or a list of parts.
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
    pub refusal: Option<String>,
    /// As llama.cpp and DeepSeek name it. DeepSeek wants it back with every later request.
    pub reasoning_content: Option<String>,
    /// As Ollama and OpenRouter name it.
    pub reasoning: Option<String>,
    /// OpenRouter's, without which Gemini and Claude refuse the results of their calls.
    #[serde(borrow)]
    pub reasoning_details: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    pub tool_calls: Option<Vec<&'a RawValue>>,
}

/// A piece of a call.
#[derive(Deserialize)]
pub(crate) struct Piece<'a> {
    pub index: Option<u64>,
    pub id: Option<String>,
    #[serde(borrow)]
    pub function: Option<Function<'a>>,
    /// Gemini's signature on its reasoning, without which it refuses the call's result.
    #[serde(borrow)]
    pub extra_content: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
pub(crate) struct Function<'a> {
    pub name: Option<String>,
    /// A piece of JSON text, or else the object itself.
    #[serde(borrow)]
    pub arguments: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

pub(crate) fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Result<T, RequestError> {
    serde_json::from_str(raw.get()).map_err(RequestError::malformed)
}

/// The words of a delta's content.
pub(crate) fn words(content: &RawValue) -> Result<String, RequestError> {
    if !content.get().starts_with('[') {
        return parse(content);
    }
    Ok(parse::<Vec<Part>>(content)?
        .into_iter()
        .filter_map(|part| part.text)
        .collect())
}
