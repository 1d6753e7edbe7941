//! `/chat/completions`

use async_trait::async_trait;
use futures_util::StreamExt;
use nocturn_agent::{Model, Prompt, Reply, Show, ToolError};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use sse_stream::SseStream;

use crate::assembly::Assembly;
use crate::endpoint::{pieces, whole};
use crate::trouble::Trouble;
use crate::{Endpoint, request};

#[async_trait]
impl Model for Endpoint {
    async fn reply(&self, prompt: Prompt<'_>, show: Show<'_>) -> Result<Reply, ToolError> {
        self.post("chat/completions", &request::body(&self.name, prompt), show, |response| read(response, show)).await
    }
}

async fn read(response: Response, show: Show<'_>) -> Result<Reply, Trouble> {
    let mut assembly = Assembly::default();
    if response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/json")) {
        assembly.add(&whole(response).await?, show)?;
        return assembly.has_ended().then(|| assembly.finish(show)).ok_or_else(|| Trouble::garbled("it gave no reply"));
    }
    let mut events = Box::pin(SseStream::from_bytes_stream(pieces(response)));
    let cut = loop {
        match events.next().await.map(|event| event.map(|event| event.data.unwrap_or_default())) {
            Some(Ok(data)) => match data.trim() {
                "[DONE]" => return Ok(assembly.finish(show)),
                "" => {}
                chunk => assembly.add(chunk.as_bytes(), show)?,
            },
            Some(Err(sse_stream::Error::Body(error))) => {
                break error.downcast().map_or_else(Trouble::garbled, |it| *it);
            }
            Some(Err(error)) => return Err(Trouble::garbled(error)),
            None => break Trouble::passing("broke off in mid-answer"),
        }
    };
    // Not every server goes on to `[DONE]`.
    assembly.has_ended().then(|| assembly.finish(show)).ok_or(cut)
}
