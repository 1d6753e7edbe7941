//! Messages as lines on stdin and stdout. rmcp's own transport leaves a request that it cannot parse unanswered.

use std::io;
use std::sync::Arc;

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::Mutex;

use crate::message::{LARGEST_MESSAGE, read_message, refusal_by_ends};

/// How much of each end of a line that is too long is kept, to find its id in.
const END: usize = 1024;

pub(crate) struct Lines<R, W> {
    stdin: BufReader<R>,
    stdout: Arc<Mutex<W>>,
    /// What has come of the next line. It is kept here, because rmcp drops a `receive` whenever it has other work.
    line: Vec<u8>,
    is_too_long: bool,
    /// An answer of this transport's own, while it is being written.
    refusing: Option<tokio::task::JoinHandle<io::Result<()>>>,
}

impl<R: AsyncRead + Unpin, W> Lines<R, W> {
    pub(crate) fn new(stdin: R, stdout: W) -> Self {
        Self {
            stdin: BufReader::with_capacity(64 << 10, stdin),
            stdout: Arc::new(Mutex::new(stdout)),
            line: Vec::new(),
            is_too_long: false,
            refusing: None,
        }
    }

    async fn next_line(&mut self) -> Option<Vec<u8>> {
        while !self.line.ends_with(b"\n") {
            let available = self.stdin.fill_buf().await.ok().filter(|it| !it.is_empty())?;
            let piece = available.split_inclusive(|byte| *byte == b'\n').next()?;
            self.line.extend_from_slice(piece);
            let length = piece.len();
            self.stdin.consume(length);
            if self.line.len() > LARGEST_MESSAGE {
                self.is_too_long = true;
                self.line.drain(END..self.line.len() - END);
            }
        }
        Some(std::mem::take(&mut self.line))
    }
}

impl<R: AsyncRead + Unpin + Send, W: AsyncWrite + Unpin + Send + 'static> Transport<RoleServer> for Lines<R, W> {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let stdout = self.stdout.clone();
        async move {
            let mut line = serde_json::to_vec(&message)?;
            line.push(b'\n');
            let mut stdout = stdout.lock().await;
            stdout.write_all(&line).await?;
            stdout.flush().await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            // So that answers which the client does not read cannot pile up.
            if let Some(refusing) = &mut self.refusing {
                let _ = refusing.await;
                self.refusing = None;
            }
            let line = self.next_line().await?;
            let read = if std::mem::take(&mut self.is_too_long) {
                let error = ErrorData::invalid_request("the request is larger than the limit of 17 MiB", None);
                Err(refusal_by_ends(
                    error,
                    line.split_at(END).0,
                    line.split_at(line.len() - END).1,
                ))
            } else {
                read_message(&line)
            };
            match read {
                Ok(message) => return Some(message),
                Err(answer) => self.refusing = answer.map(|answer| tokio::spawn(self.send(*answer))),
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
