//! The host that a running guest sees. Whatever it asks for becomes a call on its session's one path.

use std::io;
use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::OptionFuture;
use nocturn_sandbox::{
    Ambient, FILE_IMPORT, Failure, Guest, Host, HttpReply, Invocation, Level, Nesting, Output, Stream,
};
use nocturn_tool::ToolError;
use nocturn_tools::{FileRequest, Reply};
use serde_json::json;
use tokio::sync::SetOnce;

use super::background::{BackgroundCalls, HTTP_TOOLS};
use super::command::Printed;
use super::files::GuestFiles;
use super::refusals::Refusals;
use super::script::read_stdin;
use super::{PluginLog, explain, extism_http, note_compiling};
use crate::{AmbientSource, Call, Channel, Context, Form, Launch, Outcome, Program, Request, Response, Session};

/// What a guest starts, in place of a tool, to learn when it can read stdin.
const STDIN: &str = "stdin";

pub(super) struct Bridge<'a> {
    context: &'a Context,
    launch: &'a Launch<'a>,
    guest: &'a Guest,
    ambient: Option<&'a dyn AmbientSource>,
    log: PluginLog<'a>,
    background: BackgroundCalls<'a>,
    files: GuestFiles,
    refusals: Refusals<'a>,
    printed: Printed,
    /// Ends the guest, which could catch an error and go on calling.
    stop: SetOnce<ToolError>,
}

pub(super) struct Ended {
    pub result: Result<Vec<u8>, ToolError>,
    /// Whether the host ended it at a moment that was not its code's doing.
    pub was_stopped: bool,
}

impl<'a> Bridge<'a> {
    pub(super) fn new(
        context: &'a Context,
        launch: &'a Launch<'a>,
        guest: &'a Guest,
        ambient: Option<&'a dyn AmbientSource>,
    ) -> Self {
        let name = if let Program::Main { owner, .. } = launch.program {
            owner
        } else {
            &guest.name
        };
        let log = PluginLog::new(name, context, guest.module.is_interpreter());
        Self {
            context,
            launch,
            guest,
            ambient,
            log,
            background: BackgroundCalls::new(),
            files: GuestFiles::new(&context.session, launch, guest),
            refusals: Refusals::new(name, &context.session),
            printed: Printed::default(),
            stop: SetOnce::new(),
        }
    }

    pub(super) async fn run(&self, invocation: &Invocation) -> Ended {
        let Session { runtime, clock, .. } = &self.context.session;
        // Every outer slot may belong to a script that waits for a kept plugin, and a plugin starts no other guest.
        let is_kept_plugin = self.guest.kept.is_some() && self.launch.program.code().is_some();
        let nesting = if self.context.is_from_guest || is_kept_plugin {
            Nesting::Inner
        } else {
            Nesting::Outer
        };
        self.share_mark();
        let result = tokio::select! {
            // First, so that a guest that never lets up cannot starve its own calls.
            biased;
            never = self.background.run() => never,
            reason = self.stop.wait() => return Ended { result: Err(reason.clone()), was_stopped: true },
            result = runtime.sandbox.run(self.guest, invocation, self, clock, nesting) => result,
        };
        self.share_mark();
        let was_stopped = matches!(
            result,
            Err(Failure::Timeout(_) | Failure::Host(_) | Failure::TooManyWaiting)
        );
        let ended_by_itself = matches!(result, Ok(_) | Err(Failure::Reported(_)));
        let mut result = result.map_err(|failure| explain(failure, self.guest, &runtime.limits));
        if ended_by_itself {
            result = self.files.close_after(result).await;
        }
        if result.is_err() {
            self.refusals.show_held();
        }
        Ended { result, was_stopped }
    }

    /// The response to what the guest sent to the import `function`.
    async fn respond(&self, function: &str, request: Option<&[u8]>) -> Response {
        match Request::read(function, request) {
            Ok(request) => self.answer(&request).await,
            Err(error) => self.refuse(function, error).await.map(Reply::from),
        }
    }

    async fn answer(&self, request: &Request<'_>) -> Response {
        let nested = self.context.is_from_guest.then_some(&self.launch.role.principal.caller);
        let interceptors = &self.context.session.interceptors;
        self.share_mark();
        let response = interceptors.request(nested, request, || self.serve(request)).await;
        self.share_mark();
        self.or_stop(response).await
    }

    /// A kept instance can carry what one run gives it to the next, so the two have one mark whenever data passes.
    fn share_mark(&self) {
        if let Some(code) = self.launch.program.code().filter(|code| code.kept.is_some()) {
            code.mark.share_with(self.context.session.run.mark());
        }
    }

    async fn serve(&self, request: &Request<'_>) -> Response {
        let session = &self.context.session;
        let outcome = match request {
            Request::Call { tool, args, form } => {
                let call = Call {
                    is_for_whole: *form == Form::Whole,
                    ..self.next_call(tool, args).await
                };
                self.background.alongside(call_tool(session, call)).await
            }
            Request::Start { tool, .. } if tool == STDIN && self.has_stdin() => Ok(self.watch_stdin().await),
            Request::Start { tool, args, form } => Ok(self.start(tool.to_string(), (*args).to_owned(), *form).await),
            Request::Wait(timeout) => Ok(json!(self.background.wait(*timeout).await).to_string()),
            Request::Collect(ticket) => self.background.collect(*ticket),
            Request::Cancel(ticket) => {
                self.background.cancel(*ticket).await;
                Ok(String::new())
            }
            Request::File { line, bytes } => match FileRequest::parse(line) {
                Ok(request) => {
                    if let Some(most) = request.stdin_length().filter(|_| self.has_stdin()) {
                        return read_stdin(self.launch.program.stdin(), most).await;
                    }
                    let call = self.next_call(request.tool(), line).await;
                    return self.files.serve(session, call, request, bytes).await;
                }
                Err(error) => self.refuse(FILE_IMPORT, error).await,
            },
        };
        outcome.map(Reply::from)
    }

    /// A call of the guest's, if the log has room for it.
    async fn next_call<'b>(&'b self, tool: &'b str, args: &'b str) -> Call<'b> {
        self.stop_if_log_is_full().await;
        Call {
            holds_last_line: self.background.are_finished(),
            run_files: Some(&self.files.of_run),
            outer_lock: self.context.question_lock.as_ref(),
            ..Call::new(
                &self.launch.role,
                Some(self.context.authority.call.number()),
                tool,
                args,
            )
        }
    }

    /// The call's ticket, or nothing if the guest must first collect or cancel another.
    async fn start(&self, tool: String, args: String, form: Form) -> String {
        self.stop_if_log_is_full().await;
        let Self { context, launch, .. } = *self;
        let size = args.len();
        let is_http = HTTP_TOOLS.contains(&&*tool);
        let is_for_fetch = form == Form::Unstated && self.guest.module.is_interpreter();
        let run_files = self.files.of_run.clone();
        let call = move |background| async move {
            let call = Call {
                background: Some(background),
                is_for_fetch,
                is_for_whole: form == Form::Whole,
                run_files: Some(&run_files),
                outer_lock: context.question_lock.as_ref(),
                ..Call::new(&launch.role, Some(context.authority.call.number()), &tool, &args)
            };
            call_tool(&context.session, call).await
        };
        self.background
            .start(size, is_http, call)
            .await
            .map(|ticket| ticket.to_string())
            .unwrap_or_default()
    }

    fn has_stdin(&self) -> bool {
        self.guest.module.is_interpreter() || self.guest.command.is_some()
    }

    /// The ticket of a call that ends when stdin can be read. It takes no byte, so none of an answer to a question.
    async fn watch_stdin(&self) -> String {
        let stdin = self.launch.program.stdin();
        let watch = move |_| async move {
            OptionFuture::from(stdin.map(|stdin| stdin.readable())).await;
            Ok(String::new())
        };
        let ticket = self.background.start(0, true, watch).await;
        ticket.map(|ticket| ticket.to_string()).unwrap_or_default()
    }

    /// Fails a request that cannot be served as a call would, so that even that attempt is in the log.
    async fn refuse(&self, tool: &str, error: ToolError) -> Outcome {
        let call = self.next_call(tool, "").await;
        self.context.session.dispatch(call, |_| async { Err(error) }).await
    }

    async fn stop_if_log_is_full(&self) {
        let room = self.context.session.run.ensure_room_in_log();
        self.or_stop(room.map_err(|full| ToolError::limit(format!("{} was stopped: {full}", self.guest.name))))
            .await;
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
}

/// Makes `call` of one of its role's tools.
async fn call_tool(session: &Session, call: Call<'_>) -> Outcome {
    let Call {
        role,
        tool,
        args,
        is_for_whole,
        ..
    } = call;
    let work = |context: Arc<Context>| async move {
        let text = role.find(tool)?.call(args, &context).await?;
        if !is_for_whole {
            return Ok(text);
        }
        let only_text = || json!({ "content": [{ "type": "text", "text": text }] });
        Ok(context.take_whole().unwrap_or_else(only_text).to_string())
    };
    session.dispatch(call, work).await
}

#[async_trait]
impl Host for Bridge<'_> {
    async fn call(&self, function: &str, request: Option<&[u8]>) -> Result<Vec<u8>, String> {
        let result = self.respond(function, request).await;
        result.map(Reply::into_bytes).map_err(|error| {
            if self.guest.module.is_interpreter() || function == FILE_IMPORT {
                error.to_interpreter()
            } else {
                error.to_guest()
            }
        })
    }

    /// The call's last line is written here, while the guest is already at work on another core.
    fn replied(&self) -> Result<(), String> {
        let written = self.context.session.run.write_held_lines();
        written.map_err(|error| error.to_string())
    }

    async fn wasi_file(&self, request: &[u8]) -> Result<Vec<u8>, String> {
        let result = self.respond(FILE_IMPORT, Some(request)).await;
        let result = result.inspect_err(|error| self.refusals.note(request, error));
        result.map(Reply::into_bytes).map_err(|error| error.to_interpreter())
    }

    async fn output(&self, to: Output, bytes: &[u8]) -> io::Result<()> {
        let Program::Command(command) = self.launch.program else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        let room = self.printed.add(bytes, &command, &self.context.session);
        self.or_stop(room).await;
        command.write(to, bytes).await
    }

    async fn http(&self, request: &[u8], body: &[u8]) -> Result<HttpReply, String> {
        let result = match extism_http::to_call(request, body) {
            Ok((tool, args)) => {
                self.answer(&Request::Call {
                    tool: tool.into(),
                    args: &args,
                    form: Form::Unstated,
                })
                .await
            }
            Err(error) => self.refuse("http_request", error).await.map(Reply::from),
        };
        result
            .and_then(|response| extism_http::to_reply(&response.text))
            .map_err(|error| error.to_guest())
    }

    async fn ambient(&self, wanted: Ambient) -> Option<Vec<u8>> {
        Some(self.or_stop(self.ambient?.ambient(wanted).await).await)
    }

    /// A script's printing is its output, and any other guest's is its log.
    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let Program::Script { output, .. } = self.launch.program else {
            self.log.print(stream, bytes);
            return Ok(());
        };
        // An interpreter sends stdout as the level `Info`.
        let channel = if stream == Stream::Log(Level::Info) {
            Channel::Stdout
        } else {
            Channel::Stderr
        };
        output(channel, bytes)
    }

    fn compiling(&self, guest: &Guest, will_cache: bool) {
        note_compiling(self.context.session.observer(), guest, will_cache);
    }
}
