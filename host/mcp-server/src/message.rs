//! Reading a client's message, so that every request with an id gets an answer.

use nocturn_mcp_client::mended;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The largest request to a tool, with room for the message round it.
pub const LARGEST_MESSAGE: usize = 17 << 20;

/// serde passes over the rest at any depth, and whatever its numbers are.
#[derive(Deserialize)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<IgnoredAny>,
}

/// The message in `bytes`, or else the answer to send, if it is a request.
pub fn read_message(bytes: &[u8]) -> Result<ClientJsonRpcMessage, Option<Box<ServerJsonRpcMessage>>> {
    let text = String::from_utf8_lossy(bytes);
    let text = mended(text.trim_start_matches('\u{feff}'));
    let why = match serde_json::from_str(&text) {
        Ok(ClientJsonRpcMessage::Notification(_)) if has_id(&text) => {
            let error = ErrorData::invalid_request("an id must be a string or a 64-bit integer", None);
            return Err(Some(ServerJsonRpcMessage::error(error, None).into()));
        }
        Ok(message) => return Ok(message),
        Err(why) => why,
    };
    let error = match serde_json::from_str::<serde_json::Value>(&text) {
        Ok(_) => ErrorData::invalid_request("Invalid request", None),
        Err(_) => ErrorData::parse_error(format!("the request cannot be read: {why}"), None),
    };
    match serde_json::from_str(&text) {
        Ok(Envelope { id: Some(id), method }) if method.is_some() || !is_response(&text) => {
            Err(Some(ServerJsonRpcMessage::error(error, Some(id)).into()))
        }
        // The call that asked the client something must not go on waiting for its answer.
        Ok(Envelope { id: Some(id), .. }) => Ok(ClientJsonRpcMessage::error(error, Some(id))),
        Ok(Envelope { method: Some(_), .. }) => Err(None),
        _ => Err(refusal_by_ends(error, bytes, bytes)),
    }
}

fn has_id(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Request {
        id: Option<IgnoredAny>,
    }
    serde_json::from_str::<Request>(text).is_ok_and(|it| it.id.is_some())
}

fn is_response(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Response {
        result: Option<IgnoredAny>,
        error: Option<IgnoredAny>,
    }
    serde_json::from_str::<Response>(text).is_ok_and(|it| it.result.is_some() || it.error.is_some())
}

/// The answer to a message that cannot be parsed at all. Clients write its id before its `params`, or else last.
pub(crate) fn refusal_by_ends(error: ErrorData, start: &[u8], end: &[u8]) -> Option<Box<ServerJsonRpcMessage>> {
    const KEY: &str = "\"id\":";
    let (start, end) = (String::from_utf8_lossy(start), String::from_utf8_lossy(end));
    let first = start
        .split("\"params\"")
        .next()
        .and_then(|head| Some(head.split_once(KEY)?.1));
    let last = end
        .rsplit_once(KEY)
        .map(|(_, rest)| rest)
        .filter(|rest| rest.matches('}').count() == 1);
    let id = first.or(last)?.split([',', '}']).next()?;
    Some(ServerJsonRpcMessage::error(error, serde_json::from_str(id).ok()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_whose_id_cannot_be_repeated_gets_an_error_without_one() {
        for id in ["1.5", "18446744073709551615", "[]"] {
            let request = format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"ping"}}"#);
            let answer = read_message(request.as_bytes()).unwrap_err().unwrap();
            assert!(
                matches!(*answer, ServerJsonRpcMessage::Error(error) if error.id.is_none()),
                "{id}"
            );
        }
    }
}
