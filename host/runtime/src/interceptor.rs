//! How a feature takes part in the one path of every call, without the path knowing of it.

use std::sync::Arc;

use async_trait::async_trait;
use nocturn_gate::Caller;
use nocturn_sandbox::{Ambient, Level};
use nocturn_tool::ToolError;

use crate::audit::Audit;
use crate::{Call, Context, Launch, Outcome, Request, Response};

/// Something that sees, or answers, what passes through a session. Each step goes to the interceptors in the order that
/// they were added, and the first answer wins.
///
/// There are three levels, each inside the one before:
///
/// - A *run* is the outermost guest, or else a call that the user named and that launches none.
/// - A *request* is what a guest sends through the ABI. Most ask for a call, and the rest wait for a started one
///   or use an open file.
/// - A *call* is one use of a tool.
///
/// An error about a run or a request ends the run, whatever its guest would catch.
pub trait Interceptor: Send + Sync {
    /// The outermost guest is about to start.
    fn before_run(&self, _: &Launch<'_>) -> Result<(), ToolError> {
        Ok(())
    }

    /// The run is over. It `was_stopped` if the host ended it at a moment that was not its code's doing.
    fn after_run(&self, _: Result<&[u8], &ToolError>, _was_stopped: bool) -> Result<(), ToolError> {
        Ok(())
    }

    /// Where the outermost guest gets its clocks and entropy, instead of from the system.
    fn ambient_source(&self) -> Option<&dyn AmbientSource> {
        None
    }

    /// The time zone that a guest in Node mode has, instead of the user's.
    fn time_zone(&self) -> Option<&str> {
        None
    }

    /// Whether it answers for the file tools, which JavaScript's `fs` must then call as it did in release 1.
    fn answers_file_tools(&self) -> bool {
        false
    }

    /// A plugin that another guest called has logged some lines.
    fn nested_log(&self, _plugin: &str, _: Option<Level>, _lines: &str) {}

    /// The answer to a request, which then leads to no call.
    fn answer_request(&self, _: &Request<'_>) -> Result<Option<Response>, ToolError> {
        Ok(None)
    }

    /// A request has been served. It was the outermost guest's, unless it was the plugin `nested`'s.
    fn after_request(&self, _nested: Option<&Caller>, _: &Request<'_>, _: &Response) -> Result<(), ToolError> {
        Ok(())
    }

    /// A call is about to be made. This may change what it acts on.
    fn before_call(&self, _: &Call<'_>, _: &mut Context) {}

    /// The answer to a call, in its tool's place.
    fn answer_call(&self, _: &Call<'_>) -> Option<Outcome> {
        None
    }

    /// A call has ended, other than by being cancelled. This may change how.
    fn after_call(&self, _: &Call<'_>, _: &Context, _: &mut Outcome) {}
}

/// A guest's clocks, entropy and sleep.
#[async_trait]
pub trait AmbientSource: Sync {
    /// What the guest is told.
    async fn ambient(&self, wanted: Ambient) -> Result<Vec<u8>, ToolError>;
}

/// A session's interceptors, as one.
#[derive(Clone)]
pub(crate) struct Chain(Arc<[Arc<dyn Interceptor>]>);

impl Chain {
    pub(crate) fn new() -> Self {
        Self(Arc::new([Arc::new(Audit)]))
    }

    pub(crate) fn then(&self, next: Arc<dyn Interceptor>) -> Self {
        Self(self.0.iter().cloned().chain([next]).collect())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &dyn Interceptor> {
        self.0.iter().map(Arc::as_ref)
    }

    /// The answer to `request`: an interceptor's, or else what `serve` gives. The outer error ends the run.
    pub(crate) async fn request<F: Future<Output = Response>>(
        &self,
        nested: Option<&Caller>,
        request: &Request<'_>,
        serve: impl FnOnce() -> F,
    ) -> Result<Response, ToolError> {
        if let Some(answer) = self.iter().find_map(|it| it.answer_request(request).transpose()) {
            return answer;
        }
        let outcome = serve().await;
        self.iter()
            .try_for_each(|it| it.after_request(nested, request, &outcome))
            .map(|()| outcome)
    }

    /// `result`, unless an interceptor objects to the run having ended so.
    pub(crate) fn end_run<T: AsRef<[u8]>>(
        &self,
        result: Result<T, ToolError>,
        was_stopped: bool,
    ) -> Result<T, ToolError> {
        self.iter()
            .try_for_each(|it| it.after_run(result.as_ref().map(T::as_ref), was_stopped))
            .and(result)
    }
}
