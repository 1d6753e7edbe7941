//! Why one attempt failed, and whether another could do better.

use std::error::Error;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use nocturn_support::text::{clip, escape_line};
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

#[derive(Debug)]
pub(crate) struct Trouble {
    /// What the server did, as the rest of a sentence that starts with its address.
    pub what: String,
    pub may_pass: bool,
    pub retry_after: Option<Duration>,
}

impl Trouble {
    pub(crate) fn lasting(what: impl Into<String>) -> Self {
        Self { what: what.into(), may_pass: false, retry_after: None }
    }

    pub(crate) fn passing(what: impl Into<String>) -> Self {
        Self { may_pass: true, ..Self::lasting(what) }
    }

    /// A response whose status is no success.
    pub(crate) fn refused(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Self {
        let advice = match status.as_u16() {
            401 | 403 => "; check the API key",
            300..=399 | 404 | 405 => "; check `url`, which usually ends in /v1, and `name`",
            _ => "",
        };
        let retry_after = headers.get(RETRY_AFTER).and_then(|value| pause(value.to_str().ok()?, Timestamp::now()));
        let may_pass = matches!(status.as_u16(), 408 | 429 | 500..);
        Self { what: format!("answered {status}{}{advice}", explanation(body)), may_pass, retry_after }
    }

    /// A response that is not in the dialect.
    pub(crate) fn garbled(error: impl std::fmt::Display) -> Self {
        Self::lasting(format!("does not answer as OpenAI's API does: {}", clip(&error.to_string(), 200)))
    }
}

/// A colon and the server's own words for a failure, wherever in `error` it has put them.
pub(crate) fn explanation(error: &[u8]) -> String {
    let start = error.split_at(error.len().min(64 << 10)).0;
    let error = serde_json::from_slice(start).unwrap_or_else(|_| Value::from(String::from_utf8_lossy(start)));
    let error = error.get("error").unwrap_or(&error);
    let message = error.get("message").unwrap_or(error);
    match message.as_str().map_or_else(|| message.to_string(), str::to_owned).trim() {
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
    Some(Duration::from_secs((then.as_second() - now.as_second()).try_into().unwrap_or(0)))
}

impl From<reqwest::Error> for Trouble {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let first: &dyn Error = &error;
        let cause = std::iter::successors(Some(first), |error| (*error).source()).last().unwrap_or(first);
        if error.is_connect() {
            Self::lasting(format!("cannot be reached: {cause}; check that its server is running"))
        } else {
            Self::passing(format!("broke off: {cause}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = "2026-01-01T00:00:00Z".parse().unwrap();
        let headers = ["7", "Thu, 01 Jan 2026 00:00:30 GMT", "Wed, 31 Dec 2025 00:00:00 GMT", "-1", "1e99", "soon"];
        let seconds = headers.map(|header| pause(header, now).map(|pause| pause.as_secs()));
        assert_eq!(seconds, [Some(7), Some(30), Some(0), None, None, None]);
    }
}
