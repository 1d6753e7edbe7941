//! Putting a reply together from the chunks of a stream.

use nocturn_support::json::without_lone_surrogates;
use serde_json::{Map, Value};

use crate::chunk::{Choice, Chunk, Delta, Function, Piece, parse, words};
use crate::error::RequestError;
use crate::{Progress, Reply, Show, Tokens, ToolCall};

const MOST_CALLS: usize = 128;
const MOST_DETAILS: usize = 1024;
const LONGEST_SIGNATURE: usize = 256 << 10;

/// A reply so far.
#[derive(Default)]
pub(crate) struct Assembly {
    text: String,
    reasoning: String,
    details: Vec<Map<String, Value>>,
    tokens: Option<Tokens>,
    /// Each after its index.
    calls: Vec<(Option<u64>, ToolCall)>,
    has_begun: bool,
    finish_reason: Option<String>,
}

impl Assembly {
    pub(crate) fn add(&mut self, chunk: &[u8], show: Show<'_>) -> Result<(), RequestError> {
        let text = str::from_utf8(chunk).map_err(RequestError::malformed)?;
        let text = without_lone_surrogates(text);
        let Chunk {
            choices,
            error,
            object,
            usage,
        } = serde_json::from_str(&text).map_err(RequestError::malformed)?;
        if error.is_some() || object.as_deref() == Some("error") {
            return Err(RequestError::in_stream(chunk));
        }
        self.tokens = usage.and_then(|raw| parse(raw).ok()).or(self.tokens);
        let Some(choice) = choices.into_iter().flatten().next() else {
            return Ok(());
        };
        let Choice {
            delta,
            message,
            finish_reason,
        } = parse(choice)?;
        let Delta {
            content,
            refusal,
            reasoning_content,
            reasoning,
            reasoning_details,
            tool_calls,
        } = delta.or(message).unwrap_or_default();
        self.reasoning.extend(reasoning_content.as_deref());
        for detail in reasoning_details.into_iter().flatten() {
            self.add_detail(detail.get())?;
        }
        if let Some(piece) = reasoning_content
            .iter()
            .chain(&reasoning)
            .find(|piece| !piece.is_empty())
        {
            show(Progress::Reasoning(piece));
        }
        for piece in content
            .map(words)
            .transpose()?
            .iter()
            .chain(&refusal)
            .filter(|piece| !piece.is_empty())
        {
            show(Progress::Text(piece));
            self.text += piece;
        }
        self.has_begun = true;
        self.finish_reason = finish_reason
            .filter(|reason| !reason.is_empty())
            .or(self.finish_reason.take());
        tool_calls
            .into_iter()
            .flatten()
            .try_for_each(|piece| self.add_to_call(parse(piece)?))
    }

    /// Text comes in pieces, which are one detail, and its signature comes with the last.
    fn add_detail(&mut self, json: &str) -> Result<(), RequestError> {
        let too_many = || RequestError::permanent("sent more details of its reasoning than can be kept");
        // Parsed, a value takes many times its own size.
        if json.matches([',', '[', '{']).count() > MOST_DETAILS || self.details.len() > MOST_DETAILS {
            return Err(too_many());
        }
        let piece: Map<String, Value> = serde_json::from_str(json).map_err(RequestError::malformed)?;
        let is_same = |last: &&mut Map<_, _>| {
            piece
                .get("type")
                .is_some_and(|kind| kind == "reasoning.text" || kind == "reasoning.summary")
                && ["type", "index"].iter().all(|key| last.get(*key) == piece.get(*key))
        };
        let Some(last) = self.details.last_mut().filter(is_same) else {
            self.details.push(piece);
            return Ok(());
        };
        for (key, value) in piece {
            match (last.get_mut(&key), value) {
                (Some(Value::String(text)), Value::String(more)) if key == "text" || key == "summary" => *text += &more,
                (Some(known), value) if !value.is_null() && value != "" => *known = value,
                (None, value) if key == "signature" || key == "text" || key == "id" => drop(last.insert(key, value)),
                _ => {}
            }
        }
        Ok(())
    }

    fn add_to_call(
        &mut self,
        Piece {
            index,
            id,
            function,
            extra_content,
        }: Piece<'_>,
    ) -> Result<(), RequestError> {
        let Function { name, arguments } = function.unwrap_or_default();
        let arguments = arguments
            .map(|raw| parse(raw).unwrap_or_else(|_| raw.get().to_owned()))
            .unwrap_or_default();
        let signature = extra_content
            .map(|raw| raw.get().to_owned())
            .filter(|it| it.len() <= LONGEST_SIGNATURE);
        let piece = ToolCall {
            id: id.unwrap_or_default(),
            name: name.unwrap_or_default(),
            arguments,
            signature,
        };
        let is_at_index = |at: &Option<u64>| index.is_none() || *at == index;
        let by_id = self
            .calls
            .iter()
            .rposition(|(at, call)| is_at_index(at) && !call.id.is_empty() && call.id == piece.id);
        let latest = self.calls.iter().rposition(|(at, _)| is_at_index(at));
        let begun = by_id.or(latest).and_then(|found| self.calls.get_mut(found));
        match begun.filter(|(_, call)| by_id.is_some() || !starts_another(&piece, call, index)) {
            Some((_, call)) => {
                // The name may come in pieces too, or whole with every piece of the arguments.
                call.name.extend((call.name != piece.name).then_some(piece.name));
                call.arguments += &piece.arguments;
                call.signature = call.signature.take().or(piece.signature);
            }
            None => self.calls.push((index, piece)),
        }
        if self.calls.len() > MOST_CALLS {
            return Err(RequestError::permanent(format!(
                "asked for more than {MOST_CALLS} calls at once"
            )));
        }
        Ok(())
    }

    /// Whether the server has said why the model stopped.
    pub(crate) fn has_ended(&self) -> bool {
        self.finish_reason.is_some()
    }

    pub(crate) fn finish(mut self, show: Show<'_>) -> Result<Reply, RequestError> {
        let cause = match self.finish_reason.as_deref() {
            None if !self.has_begun => return Err(RequestError::transient("gave no reply")),
            Some("error") => return Err(RequestError::transient("failed in mid-answer")),
            Some("length") => Some("the model's limit on length"),
            Some("content_filter") => Some("the provider's content filter"),
            _ => None,
        };
        if let Some(cause) = cause {
            show(Progress::Warning(&format!("the answer was cut short by {cause}")));
        } else if self.text.trim().is_empty() && self.calls.is_empty() {
            show(Progress::Warning("the model's answer is empty"));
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
        Ok(Reply {
            text: self.text,
            reasoning: self.reasoning,
            reasoning_details: if self.details.is_empty() {
                String::new()
            } else {
                Value::from(self.details).to_string()
            },
            tokens: self.tokens,
            calls,
        })
    }
}

/// Some servers give no index, some give every call the same, and some give no id either. A call always has a name.
fn starts_another(piece: &ToolCall, before: &ToolCall, index: Option<u64>) -> bool {
    let has_own_id = !piece.id.is_empty() && !before.id.is_empty();
    let follows_whole =
        before.arguments.ends_with('}') && (piece.arguments.starts_with('{') || piece.name != before.name);
    !piece.name.is_empty() && !before.name.is_empty() && (index.is_none() || has_own_id || follows_whole)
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
        let calls = assembly.finish(&|_| {}).unwrap().calls;
        let ids: std::collections::HashSet<_> = calls.iter().map(|call| &call.id).filter(|id| !id.is_empty()).collect();
        assert_eq!(ids.len(), calls.len());
        calls
            .iter()
            .map(|call| format!("{}{}", call.name, call.arguments))
            .collect()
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
    fn a_piece_without_a_name_continues_a_call_whatever_else_it_lacks() {
        let pieces = json!([
            { "index": 0, "id": "x", "function": { "name": "f", "arguments": "" } },
            { "function": { "arguments": "{\"a\"" } },
            { "index": 0, "id": "y", "function": { "name": "", "arguments": ":1}" } },
        ]);
        assert_eq!(calls(pieces), [r#"f{"a":1}"#]);
    }

    #[test]
    fn whole_calls_stay_apart_whichever_of_index_and_id_tells_them_apart() {
        let function = json!({ "name": "f", "arguments": { "a": 1 } });
        for [(i, x), (j, y)] in [
            [(Some(0), Some("x")), (Some(0), Some("y"))],
            [(Some(0), Some("x")), (Some(1), Some("x"))],
            [(None, Some("x")), (None, Some("y"))],
            [(None, None), (None, None)],
            [(Some(0), Some("")), (Some(0), Some(""))],
        ] {
            let pieces = [(i, x), (j, y)].map(|(index, id)| json!({ "index": index, "id": id, "function": function }));
            assert_eq!(calls(json!(pieces)), [r#"f{"a":1}"#; 2]);
        }
    }
}
