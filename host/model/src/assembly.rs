//! Putting a reply together from the chunks of a stream.

use nocturn_agent::{Progress, Reply, Show, ToolCall};
use serde::Deserialize;
use serde_json::Value;

use crate::trouble::{Trouble, explanation};

const MOST_CALLS: usize = 128;

/// Servers differ in what they leave out and what they set to null, so everything is optional.
#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    delta: Option<Delta>,
    /// In place of the delta, from a server that does not stream.
    message: Option<Delta>,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Delta {
    content: Option<String>,
    refusal: Option<String>,
    /// As llama.cpp and DeepSeek name it. They want it back with the results of the calls that it led to.
    reasoning_content: Option<String>,
    /// As Ollama and OpenRouter name it.
    reasoning: Option<String>,
    tool_calls: Option<Vec<Piece>>,
}

#[derive(Deserialize)]
struct Piece {
    index: Option<u64>,
    id: Option<String>,
    function: Option<Function>,
}

#[derive(Default, Deserialize)]
struct Function {
    name: Option<String>,
    /// A piece of JSON text, or else the object itself.
    arguments: Option<Value>,
}

/// A reply so far.
#[derive(Default)]
pub(crate) struct Assembly {
    text: String,
    reasoning: String,
    /// Each after its index.
    calls: Vec<(Option<u64>, ToolCall)>,
    finish_reason: Option<String>,
}

impl Assembly {
    pub(crate) fn add(&mut self, chunk: &[u8], show: Show<'_>) -> Result<(), Trouble> {
        let Chunk { choices, error } = serde_json::from_slice(chunk).map_err(Trouble::garbled)?;
        if let Some(error) = error {
            return Err(Trouble::passing(format!("failed in mid-answer{}", explanation(&error))));
        }
        let Some(Choice { delta, message, finish_reason }) = choices.into_iter().flatten().next() else {
            return Ok(());
        };
        let Delta { content, refusal, reasoning_content, reasoning, tool_calls } =
            delta.or(message).unwrap_or_default();
        self.reasoning.extend(reasoning_content.as_deref());
        if let Some(piece) = reasoning_content.iter().chain(&reasoning).find(|piece| !piece.is_empty()) {
            show(Progress::Reasoning(piece));
        }
        for piece in content.iter().chain(&refusal).filter(|piece| !piece.is_empty()) {
            show(Progress::Text(piece));
            self.text += piece;
        }
        self.finish_reason = finish_reason.filter(|reason| !reason.is_empty()).or(self.finish_reason.take());
        tool_calls.into_iter().flatten().try_for_each(|piece| self.add_to_call(piece))
    }

    /// Some servers give no index, and some give every call the same, so a new id also starts a new call.
    fn add_to_call(&mut self, Piece { index, id, function }: Piece) -> Result<(), Trouble> {
        let Function { name, arguments } = function.unwrap_or_default();
        let (id, name) = (id.unwrap_or_default(), name.unwrap_or_default());
        let arguments = match arguments {
            Some(Value::String(text)) => text,
            other => other.map(|object| object.to_string()).unwrap_or_default(),
        };
        let is_anonymous = index.is_none() && id.is_empty() && !name.is_empty();
        let continues = |call: &ToolCall| !is_anonymous && (id.is_empty() || call.id.is_empty() || call.id == id);
        match self.calls.iter_mut().rev().find(|(at, call)| *at == index && continues(call)) {
            Some((_, call)) => {
                // The name may come in pieces too, or whole with every piece of the arguments.
                call.name.extend((call.name != name).then_some(name));
                call.arguments += &arguments;
            }
            None => self.calls.push((index, ToolCall { id, name, arguments })),
        }
        if self.calls.len() > MOST_CALLS {
            return Err(Trouble::lasting(format!("asked for more than {MOST_CALLS} calls at once")));
        }
        Ok(())
    }

    /// Whether the server has said why the model stopped.
    pub(crate) fn has_ended(&self) -> bool {
        self.finish_reason.is_some()
    }

    pub(crate) fn finish(mut self, show: Show<'_>) -> Reply {
        let cause = match self.finish_reason.as_deref() {
            Some("length") => Some("the model's limit on length"),
            Some("content_filter") => Some("the provider's content filter"),
            _ => None,
        };
        if let Some(cause) = cause {
            show(Progress::Warning(&format!("the answer was cut short by {cause}")));
        }
        self.calls.sort_by_key(|(index, _)| *index);
        let mut calls: Vec<ToolCall> = Vec::new();
        for (_, mut call) in self.calls {
            if call.id.is_empty() || calls.iter().any(|other| other.id == call.id) {
                // Mistral's templates take nine letters and digits, and no other id.
                call.id = std::iter::repeat_with(fastrand::alphanumeric).take(9).collect();
            }
            if call.arguments.trim().is_empty() && cause.is_none() {
                call.arguments = "{}".to_owned();
            }
            calls.push(call);
        }
        Reply { text: self.text, reasoning: if calls.is_empty() { String::new() } else { self.reasoning }, calls }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The calls that these pieces make, each in a chunk of its own.
    fn calls(pieces: Value) -> Vec<String> {
        let mut assembly = Assembly::default();
        for piece in pieces.as_array().unwrap() {
            let chunk = json!({ "choices": [{ "delta": { "content": null, "tool_calls": [piece] } }] });
            assembly.add(chunk.to_string().as_bytes(), &|_| {}).unwrap();
        }
        let calls = assembly.finish(&|_| {}).calls;
        let ids: std::collections::HashSet<_> = calls.iter().map(|call| &call.id).filter(|id| !id.is_empty()).collect();
        assert_eq!(ids.len(), calls.len());
        calls.iter().map(|call| format!("{}{}", call.name, call.arguments)).collect()
    }

    #[test]
    fn interleaved_pieces_find_their_calls_by_index() {
        let pieces = json!([
            { "index": 1, "id": "y", "function": { "name": "tw", "arguments": "" } },
            { "index": 0, "id": "x", "function": { "name": "one", "arguments": "{\"a\"" } },
            { "index": 1, "id": "", "function": { "name": "o" } },
            { "index": 0, "id": "x", "function": { "name": "one", "arguments": ":1}" } },
        ]);
        assert_eq!(calls(pieces), [r#"one{"a":1}"#, "two{}"]);
    }

    #[test]
    fn whole_calls_stay_apart_whichever_of_index_and_id_tells_them_apart() {
        let function = json!({ "name": "f", "arguments": { "a": 1 } });
        for [(i, x), (j, y)] in [
            [(Some(0), Some("x")), (Some(0), Some("y"))],
            [(Some(0), Some("x")), (Some(1), Some("x"))],
            [(None, Some("x")), (None, Some("y"))],
            [(None, None), (None, None)],
        ] {
            let pieces = [(i, x), (j, y)].map(|(index, id)| json!({ "index": index, "id": id, "function": function }));
            assert_eq!(calls(json!(pieces)), [r#"f{"a":1}"#; 2]);
        }
    }
}
