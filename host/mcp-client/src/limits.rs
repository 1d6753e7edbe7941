//! What every message from a server passes before it is parsed, and what ends a connection.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use nocturn_support::lock;
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};
use rmcp::model::{ErrorData, RequestId, ServerJsonRpcMessage};
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::sync::watch;

use crate::failed;

pub(crate) const LONGEST_MESSAGE: usize = 16 << 20;

/// rmcp parses JSON into trees, in which two bytes of text can become hundreds.
pub(crate) const MOST_VALUES: usize = 500_000;

/// How many bytes of requests a server may send in a minute. Answers that it does not read would pile up here.
const REQUEST_BUDGET: usize = 1 << 20;
const LEAST_REQUEST_COST: usize = 1 << 10;

/// About how many values are in `json`, without parsing it.
pub(crate) fn count_values(json: &str) -> usize {
    let mut in_string = false;
    let mut is_escaped = false;
    let begins_value = |byte: &u8| {
        in_string ^= *byte == b'"' && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        !in_string && matches!(byte, b',' | b'[' | b'{')
    };
    json.bytes().filter(begins_value).count()
}

pub(crate) fn too_long() -> ToolError {
    Code::TooLarge.because(format!(
        "sent a message larger than the limit of {}",
        Size::of(LONGEST_MESSAGE)
    ))
}

/// The parts of a message that say what kind it is.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<IgnoredAny>,
}

/// Watches one connection.
pub(crate) struct Monitor {
    end: watch::Sender<Option<ToolError>>,
    /// When this minute began, and what the server's requests have cost in it.
    requests: Mutex<(Instant, usize)>,
}

impl Monitor {
    pub(crate) fn new() -> Self {
        Self {
            end: watch::Sender::new(None),
            requests: Mutex::new((Instant::now(), 0)),
        }
    }

    /// Ends the connection. The first reason is the one that is kept.
    pub(crate) fn end(&self, why: ToolError) {
        self.end.send_modify(|end| *end = end.take().or(Some(why)));
    }

    pub(crate) fn reason(&self) -> Option<ToolError> {
        self.end.borrow().clone()
    }

    pub(crate) async fn ended(&self) -> ToolError {
        first(self.end.subscribe()).await
    }

    /// Whether `text` is safe to parse. If it is not, the connection is ended.
    pub(crate) fn admits(&self, text: &str) -> bool {
        self.check(text).map_err(|why| self.end(why)).is_ok()
    }

    fn check(&self, text: &str) -> Result<(), ToolError> {
        if count_values(text) > MOST_VALUES {
            return Err(Code::TooLarge.because(format!("sent a message of more than {MOST_VALUES} JSON values")));
        }
        if let Ok(Envelope {
            id: Some(_),
            method: Some(_),
        }) = serde_json::from_str(text)
        {
            let mut requests = lock(&self.requests);
            if requests.0.elapsed() > Duration::from_secs(60) {
                *requests = (Instant::now(), 0);
            }
            requests.1 += text.len().max(LEAST_REQUEST_COST);
            if requests.1 > REQUEST_BUDGET {
                return Err(ToolError::limit("sent a flood of requests"));
            }
        }
        Ok(())
    }
}

/// The message in `text`. An answer that cannot be read becomes an error, so that its caller does not go on waiting.
pub(crate) fn parse(text: &str) -> Option<ServerJsonRpcMessage> {
    let text = &crate::mended(text);
    let why = match serde_json::from_str(text) {
        Ok(message) => return Some(message),
        Err(why) => format!("its answer cannot be read: {why}"),
    };
    let Envelope { id, method } = serde_json::from_str(text).unwrap_or_default();
    (id.is_some() && method.is_none()).then(|| ServerJsonRpcMessage::error(ErrorData::parse_error(why, None), id))
}

/// Waits for `reason` to be given.
pub(crate) async fn first(mut reason: watch::Receiver<Option<ToolError>>) -> ToolError {
    let given = reason
        .wait_for(Option::is_some)
        .await
        .ok()
        .and_then(|given| given.clone());
    given.unwrap_or_else(|| failed("was lost"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_punctuation_outside_strings_counts() {
        assert_eq!(count_values(r#"{"a,[{": [1, "\",,", "\\", 2]}"#), 5);
    }
}
