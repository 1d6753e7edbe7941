//! Running a guest inside a call: what it asks of the sandbox's host becomes calls on the session's one path.

mod extism_http;
mod failure;
mod printing;
mod request;
mod started;

use std::io;

use async_trait::async_trait;
pub(crate) use failure::explain;
use nocturn_sandbox::{Ambient, Failure, Guest, Host, HttpReply, Invocation, Nesting, Stream};
use nocturn_tool::ToolError;
pub(crate) use printing::{PluginLog, Printer, ScriptOutput};
pub use request::Request;
use serde_json::json;
use started::{Started, ensure_startable};
use tokio::sync::SetOnce;

use crate::Context;
use crate::session::Role;

/// Runs `guest` for the call that `context` stands for. What the guest calls, it calls as `role`.
pub(crate) async fn run(
    context: &Context,
    role: &Role,
    guest: &Guest,
    invocation: &Invocation,
    printer: &dyn Printer,
) -> Result<Vec<u8>, ToolError> {
    let session = &context.session;
    let tape = session.tape.as_deref().filter(|_| !context.is_from_guest);
    let repeatable = tape.map(|tape| tape.begin(role).map(|()| guest.repeatable())).transpose()?;
    let guest = repeatable.as_ref().unwrap_or(guest);
    let bridge = Bridge { context, role, guest, printer, started: Started::new(), stop: SetOnce::new() };
    let nesting = if context.is_from_guest { Nesting::Inner } else { Nesting::Outer };
    let (was_stopped, result) = tokio::select! {
        // First, so that a guest that never lets up cannot starve its own calls.
        biased;
        never = bridge.started.run() => never,
        reason = bridge.stop.wait() => (true, Err(reason.clone())),
        result = session.workspace.sandbox.run(guest, invocation, &bridge, &session.clock, nesting) => (
            matches!(result, Err(Failure::Timeout(_) | Failure::Host(_))),
            result.map_err(|failure| explain(failure, guest, &session.workspace.limits)),
        ),
    };
    tape.map_or(Ok(()), |tape| tape.end(result.as_deref(), was_stopped)).and(result)
}

struct Bridge<'a> {
    context: &'a Context,
    role: &'a Role,
    guest: &'a Guest,
    printer: &'a dyn Printer,
    started: Started<'a>,
    /// Ends the guest, which could catch an error and go on calling.
    stop: SetOnce<ToolError>,
}

impl Bridge<'_> {
    /// Answers a request, by way of the session's recording if it has one.
    async fn answer(&self, request: &Request<'_>) -> Result<String, ToolError> {
        let Some(tape) = &self.context.session.tape else { return self.serve(request).await };
        let inner = self.context.is_from_guest.then_some(&self.role.principal.caller);
        self.or_stop(tape.exchange(inner, request, Box::pin(self.serve(request))).await).await
    }

    async fn serve(&self, request: &Request<'_>) -> Result<String, ToolError> {
        match request {
            Request::Call { tool, args } => self.dispatch(tool, Ok(args)).await,
            Request::Start { tool, args } => match ensure_startable(tool) {
                Ok(()) => Ok(self.start(tool.to_string(), (*args).to_owned()).await),
                Err(error) => self.dispatch(tool, Err(error)).await,
            },
            Request::Wait(patience) => Ok(json!(self.started.wait(*patience).await).to_string()),
            Request::Collect(ticket) => self.started.collect(*ticket),
            Request::Cancel(ticket) => {
                self.started.cancel(*ticket);
                Ok(String::new())
            }
        }
    }

    async fn dispatch(&self, tool: &str, args: Result<&str, ToolError>) -> Result<String, ToolError> {
        self.stop_if_log_is_full().await;
        self.context.session.dispatch(self.role, Some(self.context.authority.call.number()), tool, args).await
    }

    async fn stop_if_log_is_full(&self) {
        let room = self.context.session.run.ensure_room_in_log();
        self.or_stop(room.map_err(|full| ToolError::limit(format!("{} was stopped: {full}", self.guest.name)))).await;
    }

    async fn or_stop<T>(&self, result: Result<T, ToolError>) -> T {
        match result {
            Ok(value) => value,
            Err(reason) => {
                let _ = self.stop.set(reason);
                std::future::pending().await
            }
        }
    }

    /// The call's ticket, or nothing if the guest must first collect or cancel another.
    async fn start(&self, tool: String, args: String) -> String {
        self.stop_if_log_is_full().await;
        let share = self.started.limits.slot();
        let session = self.context.session.sharing(&self.started.floor, &share);
        let (role, parent, size) = (self.role, Some(self.context.authority.call.number()), args.len());
        let call = async move { session.dispatch(role, parent, &tool, Ok(&args)).await };
        self.started.start(size, share, call).await.map(|ticket| ticket.to_string()).unwrap_or_default()
    }
}

#[async_trait]
impl Host for Bridge<'_> {
    async fn call(&self, function: &str, request: Option<&[u8]>) -> Result<String, String> {
        let result = match Request::read(function, request) {
            Ok(request) => self.answer(&request).await,
            Err(error) => self.dispatch(function, Err(error)).await,
        };
        result.map_err(|error| if self.guest.module.is_quickjs() { error.to_interpreter() } else { error.to_guest() })
    }

    async fn http(&self, request: &[u8], body: &[u8]) -> Result<HttpReply, String> {
        let result = match extism_http::to_call(request, body) {
            Ok((tool, args)) => self.answer(&Request::Call { tool: tool.into(), args: &args }).await,
            Err(error) => self.dispatch("http_request", Err(error)).await,
        };
        result.and_then(|response| extism_http::to_reply(&response)).map_err(|error| error.to_guest())
    }

    async fn ambient(&self, wanted: Ambient) -> Option<Vec<u8>> {
        let tape = self.context.session.tape.as_ref().filter(|_| !self.context.is_from_guest)?;
        Some(self.or_stop(tape.ambient(wanted).await).await)
    }

    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.printer.print(stream, bytes)
    }

    fn compiling(&self, guest: &Guest, will_cache: bool) {
        self.context.session.note_compiling(guest, will_cache);
    }
}
