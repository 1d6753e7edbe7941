//! Server-sent events, as models' servers really send them.
//!
//! The libraries for this refuse a field that they do not know, or drop a last event that has no blank line after it.
//! Either would lose the one line that says what went wrong.

use std::collections::VecDeque;

use nocturn_support::units::Size;

use crate::endpoint::{Body, with_timeout};
use crate::error::RequestError;

/// Parsed, an event takes several times its own size.
pub(crate) const LARGEST_EVENT: Size = Size::mib(4);

#[derive(Default)]
pub(crate) struct Events {
    line: Vec<u8>,
    data: Vec<u8>,
    ready: VecDeque<Vec<u8>>,
    /// Whether any line has been an event's or a comment.
    pub is_stream: bool,
}

impl Events {
    /// The data of the next whole event that is JSON or `[DONE]`.
    pub(crate) fn take(&mut self) -> Option<Vec<u8>> {
        self.ready.pop_front()
    }

    /// The same, once `body` has given one. Whatever else keeps a connection alive counts as silence.
    pub(crate) async fn next(&mut self, body: &mut Body) -> Result<Option<Vec<u8>>, RequestError> {
        with_timeout(async {
            while self.ready.is_empty() {
                let Some(piece) = body.next().await? else {
                    self.end()?;
                    break;
                };
                self.add(&piece)?;
            }
            Ok(self.take())
        })
        .await?
    }

    pub(crate) fn end(&mut self) -> Result<(), RequestError> {
        self.add(b"\n\n")?;
        // Unless it is whole, this is where the stream was cut.
        self.ready.retain(|data| data == b"[DONE]" || crate::is_json(data));
        Ok(())
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) -> Result<(), RequestError> {
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend_from_slice(part);
            if Size::of(self.line.len() + self.data.len()) > LARGEST_EVENT {
                return Err(RequestError::permanent(format!(
                    "sent an event over the limit of {LARGEST_EVENT}"
                )));
            }
            if part.ends_with(b"\n") {
                let line = std::mem::take(&mut self.line);
                self.take_line(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii());
            }
        }
        Ok(())
    }

    fn take_line(&mut self, line: &[u8]) {
        self.is_stream |= [&b":"[..], b"data:", b"event:", b"error:"]
            .iter()
            .any(|field| line.starts_with(field));
        if let Some(data) = line.strip_prefix(b"data:") {
            self.data.extend_from_slice(data.trim_ascii());
        } else if let Some(error) = line.strip_prefix(b"error:") {
            self.data = [br#"{"error":"#, error, b"}"].concat();
        } else if line.is_empty() {
            let data = std::mem::take(&mut self.data);
            self.ready
                .extend((data.starts_with(b"{") || data == b"[DONE]").then_some(data));
        }
    }
}
