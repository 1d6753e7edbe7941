//! What is said over one question's connection, each a line of JSON: [`Asked`], a `Choice` in reply, [`Taken`] and
//! [`Concluded`].
//!
//! Release 1 has no [`Concluded`]. Its askers promise none, and its queues ignore the promise and hang up.

use std::io::Write;

use jiff::Timestamp;
use nocturn_support::units::Size;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use crate::Prompt;

/// A queue hangs up on any other version, rather than show a question that it may misread.
pub(crate) const VERSION: u32 = 1;

const LONGEST_LINE: Size = Size::mib(1);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Asked {
    pub version: u32,
    pub process: u32,
    pub since: Timestamp,
    pub prompt: Prompt,
}

/// Tells a queue that its answer was the first.
#[derive(Serialize, Deserialize)]
pub(crate) struct Taken {
    /// Whether [`Concluded`] follows.
    #[serde(default)]
    pub will_conclude: bool,
}

/// Tells a queue what came of its answer.
#[derive(Serialize, Deserialize)]
pub(crate) struct Concluded {
    /// What went otherwise than the answer said, escaped.
    pub failure: Option<String>,
}

/// One connection. Whatever goes wrong with it means the same, that the other side is gone, and gives `None`.
pub(crate) struct Connection(BufReader<UnixStream>);

impl Connection {
    pub(crate) fn new(stream: UnixStream) -> Self {
        Self(BufReader::new(stream))
    }

    pub(crate) async fn send(&mut self, message: &impl Serialize) -> Option<()> {
        let line = serde_json::to_string(message).ok()? + "\n";
        self.0.write_all(line.as_bytes()).await.ok()
    }

    /// Sends a short message and hangs up, without waiting. The other side has read all before it, so there is room.
    pub(crate) fn send_last(self, message: &impl Serialize) -> Option<()> {
        let line = serde_json::to_string(message).ok()? + "\n";
        self.0.into_inner().into_std().ok()?.write_all(line.as_bytes()).ok()
    }

    pub(crate) async fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut line = Vec::new();
        (&mut self.0)
            .take(LONGEST_LINE.0)
            .read_until(b'\n', &mut line)
            .await
            .ok()?;
        serde_json::from_slice(line.strip_suffix(b"\n")?).ok()
    }

    /// Waits until the other side hangs up, or speaks out of turn.
    pub(crate) async fn ended(&mut self) {
        let _ = self.0.fill_buf().await;
    }
}
