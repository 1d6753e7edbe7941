//! Why one attempt failed, and whether another could do better.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use nocturn_net::root_cause;
use nocturn_support::text::{clip, escape_line};
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

/// No status is set aside for an input that the model has no room for, so it is known by the words that servers use.
const TOO_LARGE: [&str; 5] = [
    "context size",
    "context length",
    "context window",
    "too large to process",
    "too long",
];

/// How long to give llama.cpp, which says that it is loading its model but not for how long.
const LOADING: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct RequestError {
    /// What the server did, as the rest of a sentence that starts with its address.
    pub what: String,
    pub kind: ErrorKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ErrorKind {
    /// The same request may do later, after the pause that the server named if it did.
    Transient(Option<Duration>),
    /// A shorter one may do.
    InputTooLarge,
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
            300..=399 | 404 | 405 => (
                ErrorKind::Permanent,
                "; check `url`, which usually ends in /v1, and `name`",
            ),
            413 => (ErrorKind::InputTooLarge, ""),
            400 | 422 | 500 if TOO_LARGE.iter().any(|phrase| words.contains(phrase)) => (ErrorKind::InputTooLarge, ""),
            503 if words.contains("Loading model") => (ErrorKind::Transient(retry_after.or(Some(LOADING))), ""),
            408 | 429 | 500 | 502.. => (ErrorKind::Transient(retry_after), ""),
            _ => (ErrorKind::Permanent, ""),
        };
        Self {
            what: format!("answered {status}{words}{advice}"),
            kind,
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

/// A colon and the server's own words for a failure, wherever in `error` it has put them.
pub(crate) fn explanation(error: &[u8]) -> String {
    let start = error.split_at(error.len().min(64 << 10)).0;
    let error = serde_json::from_slice(start).unwrap_or_else(|_| Value::from(String::from_utf8_lossy(start)));
    let error = error.get("error").unwrap_or(&error);
    let message = error.get("message").unwrap_or(error);
    match message
        .as_str()
        .map_or_else(|| message.to_string(), str::to_owned)
        .trim()
    {
        "" => String::new(),
        words => format!(": {}", escape_line(&clip(words, 500))),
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
