//! `tools/call`: one request drives a call until it ends or, under 2026-07-28, until it has a question.

mod running;

use std::sync::Arc;
use std::time::Duration;

use nocturn_gate::{Answer, Approver, Caller, Mark};
use nocturn_runtime::{Answered, CODE_RUN, Conversation, Session};
use nocturn_support::units::Size;
use nocturn_tool::ToolError;
use nocturn_workspace::Workspace;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ElicitResult, InputRequest,
    InputRequiredResult, ProgressNotificationParam,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use running::{Asked, Running, Step};
use serde::Deserialize;
use serde_json::Value;

use crate::approval::suspended::{MOST_SUSPENDED, SuspendedCalls};
use crate::approval::{TIMEOUT, Topic, form, request};
use crate::log::Log;
use crate::tools::SKILL_RUN;
use crate::{Options, Presence};

/// The name of the one input that a result can require.
const INPUT: &str = "approval";

/// How often a client that wants progress is told that a human is still deciding, so that it need not time out.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// The most of what a script printed that a model is given at once.
const LARGEST_OUTPUT: Size = Size(64 << 10);

type Request = RequestContext<RoleServer>;

/// One client's calls.
pub(crate) struct Calls {
    workspace: Arc<Workspace>,
    options: Options,
    fallback: Arc<dyn Approver>,
    log: Arc<Log>,
    suspended: SuspendedCalls<(Call, Asked)>,
    caller: Caller,
    /// A client can put whatever one call gave it into the next.
    mark: Mark,
    conversation: Arc<Conversation>,
}

struct Call {
    tool: String,
    args: Arc<Value>,
    running: Running,
}

/// How a question reaches a human.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    /// As a request to the client.
    Request,
    /// As the call's result, which the client answers by calling again.
    Result,
    /// Not through the client.
    Fallback,
}

impl Calls {
    pub(crate) fn new(workspace: Arc<Workspace>, options: Options, fallback: Arc<dyn Approver>, log: Arc<Log>) -> Self {
        Self {
            workspace,
            options,
            fallback,
            log,
            suspended: SuspendedCalls::new(TIMEOUT),
            caller: Caller::Direct,
            mark: Mark::default(),
            conversation: Arc::default(),
        }
    }

    /// The calls of another client, which are made for `caller`.
    pub(crate) fn of_another(&self, caller: Caller) -> Self {
        Self {
            caller,
            ..Self::new(
                self.workspace.clone(),
                self.options.clone(),
                self.fallback.clone(),
                self.log.clone(),
            )
        }
    }

    pub(crate) async fn handle(
        &self,
        params: CallToolRequestParams,
        request: &Request,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = params.name.into_owned();
        let args = Value::Object(params.arguments.unwrap_or_default());
        let reply = params.input_responses.and_then(|mut all| all.remove(INPUT));
        let (call, asked) = match (params.request_state, reply) {
            (None, None) => (self.start(tool, Arc::new(args)), None),
            // Starting afresh would repeat what the waiting call has done.
            (None, Some(_)) => return Err(ErrorData::invalid_params("an answer needs its requestState", None)),
            (Some(ticket), reply) => {
                let waiting = self
                    .suspended
                    .resume(&ticket, |(call, _)| call.tool == tool && *call.args == args);
                let (call, asked) = waiting.ok_or_else(unknown_state)?;
                (call, self.settle(asked, reply, request))
            }
        };
        let response = tokio::select! {
            biased;
            () = request.ct.cancelled() => None,
            response = self.drive(call, asked, request) => response,
        };
        response.ok_or_else(|| ErrorData::internal_error("the call was cancelled", None))
    }

    fn start(&self, tool: String, args: Arc<Value>) -> Call {
        let running = Running::start(self.fallback.absence(), |approver, on_progress| {
            let choice = self.options.choice();
            let mut session =
                Session::continuing(self.mark.clone(), self.workspace.runtime(), approver, self.log.clone())
                    .for_caller(self.caller.clone());
            if let Some(cage) = choice.cage(self.workspace.tools()) {
                session = session.caged(&cage);
            }
            let (tool, args, conversation) = (tool.clone(), args.clone(), self.conversation.clone());
            async move {
                let call = (&*tool, &*args.to_string());
                let mut answered = conversation.call(session.clone(), &choice, call, on_progress).await;
                if [CODE_RUN, SKILL_RUN].contains(&&*tool) {
                    let (Ok(text) | Err(ToolError { message: text, .. })) = &mut answered.outcome;
                    *text = conversation.fit(std::mem::take(text), LARGEST_OUTPUT, &session);
                }
                answered
            }
        });
        Call { tool, args, running }
    }

    /// Gives the gate the answer in `reply`. If there is none, the question comes back to be asked again.
    fn settle(&self, asked: Asked, reply: Option<Value>, request: &Request) -> Option<Asked> {
        let Some(reply) = reply.filter(|_| self.route(request) == Route::Result) else {
            return Some(asked);
        };
        let answer = ElicitResult::deserialize(reply).map_or(Answer::Deny, |it| form::answer(&asked.question, &it));
        // If nothing is waiting for it, the call has ended, and its result comes next.
        let _ = asked.reply.send(Some(answer));
        None
    }

    /// `None` if the client went away while a question was open, which ends the call.
    async fn drive(&self, mut call: Call, mut open: Option<Asked>, request: &Request) -> Option<CallToolResponse> {
        let route = self.route(request);
        let mut beats = 0;
        loop {
            let mut asked = match open.take() {
                Some(asked) => asked,
                None => match call.running.next().await {
                    Step::Asks(asked) => *asked,
                    Step::Reports(progress) => {
                        // A client's progress may only rise, and the wait for an approval has counted some already.
                        let report = |token| {
                            let mut report = ProgressNotificationParam::new(token, progress.done + f64::from(beats));
                            report.total = progress.total.map(|total| total + f64::from(beats));
                            report.message = progress.message;
                            report
                        };
                        if let Some(report) = request.meta.get_progress_token().map(report) {
                            let _ = request.peer.notify_progress(report).await;
                        }
                        continue;
                    }
                    Step::Ends(Answered { outcome, whole }) => {
                        let as_it_came = whole.and_then(|whole| CallToolResult::deserialize(whole).ok());
                        return Some(match as_it_came {
                            Some(result) => passed_on(result, outcome.is_err()),
                            None => finished(outcome),
                        });
                    }
                },
            };
            if route == Route::Result {
                let inputs = [(
                    INPUT.to_owned(),
                    InputRequest::Elicitation(form::request(&asked.question)),
                )];
                let ticket = self.suspended.suspend((call, asked));
                return Some(InputRequiredResult::new(Some(inputs.into()), Some(ticket)).into());
            }
            let answer = tokio::select! {
                biased;
                () = asked.reply.closed() => continue,
                answer = self.ask(&asked.question, route, request) => answer,
                () = client_gone(request) => return None,
                never = heartbeat(request, &mut beats) => never,
            };
            let _ = asked.reply.send(answer);
        }
    }

    async fn ask(&self, question: &Topic, route: Route, request: &Request) -> Option<Answer> {
        if route == Route::Request
            && let Some(answer) = request::ask(&request.peer, question).await
        {
            return Some(answer);
        }
        match question {
            Topic::Action(question) => self.fallback.ask(question).await,
            Topic::Preview(review) => self.fallback.review(review).await,
        }
    }

    fn route(&self, request: &Request) -> Route {
        let can_ask = request
            .client_capabilities()
            .and_then(|it| it.elicitation)
            .is_some_and(|it| it.supports_form());
        match request.protocol_version() {
            _ if self.options.no_elicitation || !can_ask => Route::Fallback,
            Some(version) if !version.has_initialize() => Route::Result,
            _ => Route::Request,
        }
    }
}

fn passed_on(from_server: CallToolResult, is_error: bool) -> CallToolResponse {
    let mut result = CallToolResult::success(from_server.content);
    result.is_error = Some(is_error);
    result.structured_content = from_server.structured_content;
    result.into()
}

/// A call's failure is a result too, so that the model can read it.
pub(crate) fn finished(result: Result<String, ToolError>) -> CallToolResponse {
    match result {
        Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]).into(),
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_guest())]).into(),
    }
}

/// A transport that gives no [`Presence`] cancels the request itself when its client goes.
async fn client_gone(request: &Request) {
    match request.extensions.get::<Presence>() {
        Some(presence) => presence.gone().await,
        None => std::future::pending().await,
    }
}

async fn heartbeat<T>(request: &Request, beats: &mut u32) -> T {
    while let Some(token) = request.meta.get_progress_token() {
        *beats += 1;
        let progress = ProgressNotificationParam::new(token, (*beats).into()).with_message("Waiting for approval");
        let _ = request.peer.notify_progress(progress).await;
        tokio::time::sleep(HEARTBEAT).await;
    }
    std::future::pending().await
}

fn unknown_state() -> ErrorData {
    let minutes = TIMEOUT.as_secs() / 60;
    let message = format!(
        "no call is waiting under this requestState: it works once, for the same tool and arguments, within {minutes} \
         minutes and {MOST_SUSPENDED} later questions; what the call did before it asked is not undone"
    );
    ErrorData::invalid_params(message, None)
}
