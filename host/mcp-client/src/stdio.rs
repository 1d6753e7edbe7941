//! Messages as lines on a program's stdin and stdout. rmcp's own transport would read an endless line for ever.

use std::io;
use std::sync::Arc;

use futures_util::StreamExt;
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::Mutex;
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead};

use crate::child::OutputTail;
use crate::limits::{self, LONGEST_MESSAGE, Monitor};

pub(crate) struct Lines {
    stdout: FramedRead<ChildStdout, AnyDelimiterCodec>,
    stdin: Arc<Mutex<ChildStdin>>,
    monitor: Arc<Monitor>,
    output_tail: OutputTail,
}

impl Lines {
    pub(crate) fn new(stdout: ChildStdout, stdin: ChildStdin, monitor: Arc<Monitor>, output_tail: OutputTail) -> Self {
        let codec = AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), LONGEST_MESSAGE);
        Self {
            stdout: FramedRead::new(stdout, codec),
            stdin: Arc::new(Mutex::new(stdin)),
            monitor,
            output_tail,
        }
    }
}

impl Transport<RoleClient> for Lines {
    type Error = io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let stdin = self.stdin.clone();
        async move {
            let mut line = serde_json::to_vec(&message)?;
            line.push(b'\n');
            stdin.lock().await.write_all(&line).await
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            // A server that never stops talking must not keep this thread from noticing that it should end.
            tokio::task::coop::consume_budget().await;
            let line = self.stdout.next().await?;
            if let Err(AnyDelimiterCodecError::MaxChunkLengthExceeded) = line {
                self.monitor.end(limits::too_long());
            }
            let line = line.ok()?;
            let text = String::from_utf8_lossy(&line);
            let text = text.trim_start_matches('\u{feff}');
            if !self.monitor.admits(text) {
                return None;
            }
            match limits::parse(text) {
                Some(message) => return Some(message),
                // Many servers print a banner or a log here.
                None => [&*line, b"\n"]
                    .into_iter()
                    .for_each(|bytes| self.output_tail.add(bytes)),
            }
        }
    }

    /// rmcp drops the transport next, which closes both pipes.
    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
