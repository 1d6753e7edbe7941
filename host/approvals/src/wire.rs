//! What is said over one question's connection, each a line of JSON: [`Asked`], a `Choice` in reply, and [`Taken`].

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
pub(crate) struct Taken {}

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
