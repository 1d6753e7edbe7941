//! `/chat/completions`

use async_trait::async_trait;
use nocturn_tool::ToolError;

use crate::assembly::Assembly;
use crate::endpoint::Body;
use crate::error::RequestError;
use crate::events::{Events, LARGEST_EVENT};
use crate::{Endpoint, Model, Prompt, Reply, Show, request};

#[async_trait]
impl Model for Endpoint {
    async fn reply(&self, prompt: Prompt<'_>, show: Show<'_>) -> Result<Reply, ToolError> {
        self.post("chat/completions", &request::body(&self.name, prompt), show, |body| {
            read(body, show)
        })
        .await
    }
}

async fn read(body: Body, show: Show<'_>) -> Result<Reply, RequestError> {
    let mut assembly = Assembly::default();
    if body.is_json() {
        assembly.add(&body.whole(LARGEST_EVENT).await?, show)?;
        return assembly.finish(show);
    }
    let mut events = Events::new(body);
    loop {
        match events.next().await {
            Ok(Some(data)) if data == b"[DONE]" => return assembly.finish(show),
            Ok(Some(chunk)) => assembly.add(&chunk, show)?,
            // Not every server goes on to `[DONE]`.
            _ if assembly.has_ended() => return assembly.finish(show),
            Ok(None) if events.is_stream => return Err(RequestError::transient("broke off in mid-answer")),
            Ok(None) => return Err(RequestError::malformed("it sent neither events nor JSON")),
            Err(error) => return Err(error),
        }
    }
}
