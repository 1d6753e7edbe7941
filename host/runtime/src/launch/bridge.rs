//! The host that a running guest sees. Whatever it asks for becomes a call on its session's one path.

use std::io;

use async_trait::async_trait;
use nocturn_sandbox::{Ambient, Failure, Guest, Host, HttpReply, Invocation, Level, Nesting, Stream};
use nocturn_tool::ToolError;
use serde_json::json;
use tokio::sync::SetOnce;

use super::background::{BackgroundCalls, ensure_startable};
use super::{PluginLog, explain, extism_http, note_compiling};
use crate::launch::Background;
use crate::{AmbientSource, Call, Channel, Context, Launch, Outcome, Program, Request, Role, Session};

pub(super) struct Bridge<'a> {
    context: &'a Context,
    launch: &'a Launch<'a>,
    guest: &'a Guest,
    ambient: Option<&'a dyn AmbientSource>,
    log: PluginLog<'a>,
    background: BackgroundCalls<'a>,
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
        let log = PluginLog::new(name, context, guest.module.is_quickjs());
        Self {
            context,
            launch,
            guest,
            ambient,
            log,
            background: BackgroundCalls::new(),
            stop: SetOnce::new(),
        }
    }

    pub(super) async fn run(&self, invocation: &Invocation) -> Ended {
        let Session { runtime, clock, .. } = &self.context.session;
        let nesting = if self.context.is_from_guest {
            Nesting::Inner
        } else {
            Nesting::Outer
        };
        tokio::select! {
            // First, so that a guest that never lets up cannot starve its own calls.
            biased;
            never = self.background.run() => never,
            reason = self.stop.wait() => Ended { result: Err(reason.clone()), was_stopped: true },
            result = runtime.sandbox.run(self.guest, invocation, self, clock, nesting) => Ended {
                was_stopped: matches!(result, Err(Failure::Timeout(_) | Failure::Host(_) | Failure::TooManyWaiting)),
                result: result.map_err(|failure| explain(failure, self.guest, &runtime.limits)),
            },
        }
    }

    async fn answer(&self, request: &Request<'_>) -> Outcome {
        let nested = self.context.is_from_guest.then_some(&self.launch.role.principal.caller);
        self.or_stop(
            self.context
                .session
                .interceptors
                .request(nested, request, || self.serve(request))
                .await,
        )
        .await
    }

    async fn serve(&self, request: &Request<'_>) -> Outcome {
        match request {
            Request::Call { tool, args } => {
                self.stop_if_log_is_full().await;
                call(self.context, &self.launch.role, tool, args, None, false).await
            }
            Request::Start { tool, args } => match ensure_startable(tool) {
                Ok(()) => Ok(self.start(tool.to_string(), (*args).to_owned()).await),
                Err(error) => self.refuse(tool, error).await,
            },
            Request::Wait(timeout) => Ok(json!(self.background.wait(*timeout).await).to_string()),
            Request::Collect(ticket) => self.background.collect(*ticket),
            Request::Cancel(ticket) => {
                self.background.cancel(*ticket).await;
                Ok(String::new())
            }
        }
    }

    /// The call's ticket, or nothing if the guest must first collect or cancel another.
    async fn start(&self, tool: String, args: String) -> String {
        self.stop_if_log_is_full().await;
        let Self { context, launch, .. } = *self;
        let size = args.len();
        // Nothing else in JavaScript starts a call.
        let is_for_fetch = self.guest.module.is_quickjs();
        let call = move |background| async move {
            call(context, &launch.role, &tool, &args, Some(background), is_for_fetch).await
        };
        self.background
            .start(size, call)
            .await
            .map(|ticket| ticket.to_string())
            .unwrap_or_default()
    }

    /// Fails a request that cannot be served as a call would, so that even that attempt is in the log.
    async fn refuse(&self, tool: &str, error: ToolError) -> Outcome {
        self.stop_if_log_is_full().await;
        let call = Call::new(&self.launch.role, Some(self.context.authority.call.number()), tool, "");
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

/// Calls one of `role`'s tools, for the guest that runs inside the call `parent`.
async fn call(
    parent: &Context,
    role: &Role,
    tool: &str,
    args: &str,
    background: Option<Background>,
    is_for_fetch: bool,
) -> Outcome {
    let call = Call {
        background,
        is_for_fetch,
        ..Call::new(role, Some(parent.authority.call.number()), tool, args)
    };
    parent
        .session
        .dispatch(
            call,
            |context| async move { role.find(tool)?.call(args, &context).await },
        )
        .await
}

#[async_trait]
impl Host for Bridge<'_> {
    async fn call(&self, function: &str, request: Option<&[u8]>) -> Result<Vec<u8>, String> {
        let result = match Request::read(function, request) {
            Ok(request) => self.answer(&request).await,
            Err(error) => self.refuse(function, error).await,
        };
        result.map(String::into_bytes).map_err(|error| {
            if self.guest.module.is_quickjs() {
                error.to_interpreter()
            } else {
                error.to_guest()
            }
        })
    }

    async fn http(&self, request: &[u8], body: &[u8]) -> Result<HttpReply, String> {
        let result = match extism_http::to_call(request, body) {
            Ok((tool, args)) => {
                self.answer(&Request::Call {
                    tool: tool.into(),
                    args: &args,
                })
                .await
            }
            Err(error) => self.refuse("http_request", error).await,
        };
        result
            .and_then(|response| extism_http::to_reply(&response))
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
        // QuickJS sends stdout as the level `Info`, in whole characters.
        let channel = if stream == Stream::Log(Level::Info) {
            Channel::Stdout
        } else {
            Channel::Stderr
        };
        output(channel, &String::from_utf8_lossy(bytes))
    }

    fn compiling(&self, guest: &Guest, will_cache: bool) {
        note_compiling(self.context.session.observer(), guest, will_cache);
    }
}
