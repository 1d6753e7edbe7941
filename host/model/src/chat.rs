//! `/chat/completions`

use async_trait::async_trait;
use nocturn_support::lock;
use nocturn_tool::ToolError;

use crate::assembly::Assembly;
use crate::endpoint::Body;
use crate::error::{ErrorKind, RequestError};
use crate::events::{Events, LARGEST_EVENT};
use crate::request::ATTACHMENTS;
use crate::{Endpoint, Model, Progress, Prompt, Reply, Show, request};

#[async_trait]
impl Model for Endpoint {
    /// Servers differ in which optional fields they refuse, so a refused request is made again without those to blame.
    async fn reply(&self, prompt: Prompt<'_>, show: Show<'_>) -> Result<Reply, ToolError> {
        let mut omitted = lock(&self.dialect.refused).clone();
        let mut first_refusal = None;
        loop {
            let body = request::body(&self.name, prompt, &self.dialect.extra, &omitted);
            let refusal = match self
                .post("chat/completions", &body, show, |body| read(body, show))
                .await
            {
                Ok(reply) => {
                    // The next attachment may be of a type that it takes.
                    if omitted.extract_if(.., |part| *part == ATTACHMENTS).count() > 0 {
                        show(Progress::Warning(
                            "the provider refused an image or a sound, so the model is only told of it",
                        ));
                    }
                    *lock(&self.dialect.refused) = omitted;
                    return Ok(reply);
                }
                Err(error) if error.kind == ErrorKind::Invalid => error,
                Err(error) => return Err(error.into()),
            };
            let blamed = request::to_blame(&refusal.what, prompt, &omitted);
            let first = first_refusal.take().unwrap_or(refusal);
            let Some(blamed) = blamed else { return Err(first.into()) };
            first_refusal = Some(first);
            omitted.push(blamed);
        }
    }
}

async fn read(mut body: Body, show: Show<'_>) -> Result<Reply, RequestError> {
    let mut assembly = Assembly::default();
    if body.is_json() {
        assembly.add(&body.whole(LARGEST_EVENT).await?, show)?;
        return assembly.finish(show);
    }
    let mut events = Events::default();
    loop {
        match events.next(&mut body).await {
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

/// The reply in a stream that has already come, in these `pieces`. It is for the fuzzer, which has no server.
pub fn reply_in<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Result<Reply, ToolError> {
    let mut events = Events::default();
    pieces.into_iter().try_for_each(|piece| events.add(piece))?;
    events.end()?;
    let mut assembly = Assembly::default();
    while let Some(chunk) = events.take().filter(|data| data != b"[DONE]") {
        assembly.add(&chunk, &|_| {})?;
    }
    Ok(assembly.finish(&|_| {})?)
}
