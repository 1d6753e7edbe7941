//! Why one attempt failed, and whether another could do better.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use nocturn_net::root_cause;
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Code, ToolError};
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

/// No status is set aside for an input that the model has no room for, so it is known by the words that servers use.
const TOO_LARGE: [&str; 9] = [
    "context size",
    "context length",
    "context window",
    "exceeds the maximum number of tokens",
    "maximum prompt length",
    "reduce the length of the messages",
    "request too large",
    "too large to process",
    "too long",
];

/// How OpenAI and Groq refuse more than 128 tools.
const TOO_MANY_TOOLS: [&str; 2] = ["array too long", "maximum number of items"];

/// How long to give llama.cpp, which says that it is loading its model but not for how long.
const LOADING: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct RequestError {
    /// What the server did, as the rest of a sentence that starts with its address.
    pub what: String,
    pub kind: ErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// The same request may do later, after the pause that the server named if it did.
    Transient(Option<Duration>),
    /// A shorter one may do.
    InputTooLarge,
    /// The server did not like something in it.
    Invalid,
    /// It is too busy, or too much has been asked of it, and it has not said for how long.
    Throttled,
    Permanent,
}

impl RequestError {
    pub(crate) fn permanent(what: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            kind: ErrorKind::Permanent,
        }
    }

    pub(crate) fn transient(what: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            kind: ErrorKind::Transient(None),
        }
    }

    /// A response whose status is no success.
    pub(crate) fn from_response(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Self {
        let words = explanation(body);
        let retry_after = headers
            .get(RETRY_AFTER)
            .and_then(|value| pause(value.to_str().ok()?, Timestamp::now()));
        let (kind, advice) = match status.as_u16() {
            401 | 403 => (ErrorKind::Permanent, "; check the API key"),
            // OpenRouter, for a model that cannot see, hear or use tools.
            404 if has(&words, &["endpoints found that support"]) => (ErrorKind::Invalid, ""),
            300..=399 | 404 | 405 => (
                ErrorKind::Permanent,
                "; check `url`, which usually ends in /v1, and `name`",
            ),
            413 => (ErrorKind::InputTooLarge, ""),
            400 | 422 if has(&words, &["tools"]) && has(&words, &TOO_MANY_TOOLS) => (
                ErrorKind::Permanent,
                "; show the model fewer tools, with --code-mode or --tools",
            ),
            400 | 422 | 429 | 500 if is_overflow(&words, body) => (ErrorKind::InputTooLarge, ""),
            400 | 415 | 422 => (ErrorKind::Invalid, ""),
            429 if has(&String::from_utf8_lossy(body), &["insufficient_quota"]) => (ErrorKind::Permanent, ""),
            429 if retry_after.is_none() => (ErrorKind::Throttled, ""),
            // llama.cpp, for a model that cannot see or hear.
            500 if has(&words, &["input is not supported"]) => (ErrorKind::Invalid, ""),
            503 if words.contains("Loading model") => (ErrorKind::Transient(retry_after.or(Some(LOADING))), ""),
            408 | 429 | 500 | 502.. => (ErrorKind::Transient(retry_after), ""),
            _ => (ErrorKind::Permanent, ""),
        };
        Self {
            what: format!("answered {status}{words}{advice}"),
            kind,
        }
    }

    /// An error that came in the place of a chunk, after a status of 200.
    pub(crate) fn in_stream(chunk: &[u8]) -> Self {
        let words = explanation(chunk);
        Self {
            kind: if is_overflow(&words, chunk) {
                ErrorKind::InputTooLarge
            } else {
                ErrorKind::Transient(None)
            },
            what: format!("failed in mid-answer{words}"),
        }
    }

    /// A response that is not in the dialect.
    pub(crate) fn malformed(error: impl std::fmt::Display) -> Self {
        Self::permanent(format!(
            "does not answer as OpenAI's API does: {}",
            clip(&error.to_string(), 200)
        ))
    }
}

/// What is too long in one of the `tools[…]` would be as long in a shorter chat.
fn is_overflow(words: &str, body: &[u8]) -> bool {
    has(words, &TOO_LARGE) && !words.contains("tools[")
        || has(&String::from_utf8_lossy(body), &["context_length_exceeded"])
}

fn has(words: &str, phrases: &[&str]) -> bool {
    let words = words.to_lowercase();
    phrases.iter().any(|phrase| words.contains(phrase))
}

/// A colon and the server's own words for a failure, wherever in `error` it has put them.
fn explanation(error: &[u8]) -> String {
    let start = error.split_at(error.len().min(64 << 10)).0;
    match words_of(&String::from_utf8_lossy(start)).trim() {
        "" => String::new(),
        words => format!(": {}", escape_line(&clip(words, 500))),
    }
}

/// Gemini puts its error in a list. OpenRouter says only that a provider failed, and quotes that one in `metadata.raw`.
fn words_of(json: &str) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let whole = serde_json::from_str(json).unwrap_or_else(|_| Value::from(json));
    let error = whole.get(0).unwrap_or(&whole);
    let error = error.get("error").unwrap_or(error);
    let message = text(error.get("message").unwrap_or(error));
    match error.pointer("/metadata/raw") {
        Some(raw) => format!("{message}: {}", words_of(&text(raw))),
        None => message,
    }
}

/// `Retry-After` is a number of seconds, or a date.
fn pause(header: &str, now: Timestamp) -> Option<Duration> {
    if let Ok(seconds) = header.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let then = DateTimeParser::new().parse_timestamp(header).ok()?;
    Some(Duration::from_secs(
        (then.as_second() - now.as_second()).try_into().unwrap_or(0),
    ))
}

impl From<RequestError> for ToolError {
    fn from(RequestError { what, kind }: RequestError) -> Self {
        match kind {
            ErrorKind::InputTooLarge => Code::TooLarge.because(what),
            _ => Code::Failed.because(what),
        }
    }
}

impl From<reqwest::Error> for RequestError {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let cause = root_cause(&error);
        if error.is_connect() {
            Self::permanent(format!("cannot be reached: {cause}; check that its server is running"))
        } else {
            Self::transient(format!("broke off: {cause}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = "2026-01-01T00:00:00Z".parse().unwrap();
        let headers = [
            "7",
            "Thu, 01 Jan 2026 00:00:30 GMT",
            "Wed, 31 Dec 2025 00:00:00 GMT",
            "-1",
            "1e99",
            "soon",
        ];
        let seconds = headers.map(|header| pause(header, now).map(|pause| pause.as_secs()));
        assert_eq!(seconds, [Some(7), Some(30), Some(0), None, None, None]);
    }
}
