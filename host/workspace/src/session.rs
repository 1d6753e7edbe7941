//! One run, and the one path that each of its calls takes, whoever makes it.

use std::sync::Arc;

use async_trait::async_trait;
use nocturn_gate::{Answer, Approver, Caller, Principal, Question, Review, Run};
use nocturn_net::RequestSlot;
use nocturn_sandbox::{Clock, Guest, MAX_MESSAGE};
use nocturn_support::units::Size;
use nocturn_tool::{Cage, Code, Fault, ToolError, ToolSet};
use nocturn_tools::{Alarm, Terms};
use tokio::sync::RwLock;

use crate::preview::Preview;
use crate::recording::Tape;
use crate::{Called, Observer, Workspace};

/// Tools that would let a guest start another interpreter, or pull instructions into a model's context.
pub(crate) const HOST_ONLY: [(&str, &str); 2] = [
    ("code_run", "a guest cannot start the interpreter; run the code in place"),
    ("skill_load", "it gives instructions to a model; use skill_read for a skill's files"),
];

/// One thing that somebody asked for. Its calls share a run in the audit log, a clock and an approver.
#[derive(Clone)]
pub struct Session {
    pub(crate) workspace: Arc<Workspace>,
    pub(crate) clock: Clock,
    pub(crate) observer: Arc<dyn Observer>,
    pub(crate) stand_in: Option<Arc<dyn StandIn>>,
    pub(crate) tape: Option<Arc<Tape>>,
    pub(crate) run: Arc<Run>,
    pub(crate) preview: Option<Preview>,
    /// Who it acts for: `direct`, or an agent.
    pub(crate) caller: Caller,
    /// The chat whose model makes its outermost calls.
    pub(crate) chat: Option<Arc<dyn Alarm>>,
    floor: Option<Arc<RwLock<()>>>,
    share: Option<Arc<RequestSlot>>,
    cage: Option<Cage>,
}

/// Something that answers guests' calls in the tools' place. It is asked only about tools that are in the cage.
pub(crate) trait StandIn: Send + Sync {
    /// The answer, or `None` to let the real tool run.
    fn answer(&self, caller: &Principal, tool: &str, args: &str) -> Option<Result<String, ToolError>>;
}

/// Who makes a call, and what they have.
pub(crate) struct Role {
    pub principal: Arc<Principal>,
    pub tools: ToolSet<Context>,
    pub terms: Arc<Terms>,
}

/// What a tool is given for one call.
pub struct Context {
    pub(crate) session: Session,
    pub(crate) authority: nocturn_tools::Context,
    /// Whether a guest is waiting for the call.
    pub(crate) is_from_guest: bool,
}

impl Session {
    /// Starts a session. Guests' deadlines stand still while `approver` has a question.
    pub fn new(workspace: &Arc<Workspace>, approver: Arc<dyn Approver>, observer: Arc<dyn Observer>) -> Self {
        let clock = Clock::default();
        let run = workspace.gate.begin(Arc::new(Pausing { approver, clock: clock.clone() }));
        Self {
            workspace: workspace.clone(),
            clock,
            observer,
            stand_in: None,
            tape: None,
            run,
            preview: None,
            caller: Caller::Direct,
            chat: None,
            floor: None,
            share: None,
            cage: None,
        }
    }

    /// The same session, in which its caller and their scripts have only the tools in `cage`.
    pub fn caged(self, cage: Option<Cage>) -> Self {
        Self { cage, ..self }
    }

    /// This session's own caller, with those of `tools` that its cage admits.
    pub(crate) fn direct(&self, tools: &ToolSet<Context>) -> Role {
        let tools = self.cage.as_ref().map_or_else(|| tools.clone(), |cage| tools.caged(cage));
        Role { principal: Arc::new(self.caller.clone().into()), tools, terms: Arc::default() }
    }

    /// The same session, for a call that takes `share` of the network, and asks a human only while it has a share of `floor`.
    pub(crate) fn sharing(&self, floor: &Arc<RwLock<()>>, share: &Arc<RequestSlot>) -> Self {
        Self { floor: Some(floor.clone()), share: Some(share.clone()), ..self.clone() }
    }

    /// Calls any of the workspace's tools, as this session's own caller.
    pub async fn call(&self, tool: &str, args: &str) -> Result<String, ToolError> {
        self.taped(tool, args, self.dispatch(&self.direct(&self.workspace.all_tools), None, tool, Ok(args))).await
    }

    /// Calls one of `role`'s tools, from inside the call numbered `parent` if a guest is asking.
    ///
    /// `args` is an error if the request could not be read, so that even that attempt is in the log.
    pub(crate) async fn dispatch(
        &self,
        role: &Role,
        parent: Option<u64>,
        tool: &str,
        args: Result<&str, ToolError>,
    ) -> Result<String, ToolError> {
        let context = self.begin(role, parent, tool);
        let called = Called { number: context.authority.call.number(), parent, tool };
        // All that a model is given, and that is shown of a chat, is without secrets. A guest's results stay exact.
        let secrets = self.chat.as_ref().and_then(|_| self.workspace.world.secrets.if_open());
        let shown = args.as_deref().unwrap_or_default();
        self.observer.call_began(&called, &secrets.as_ref().map_or(shown.into(), |it| it.redact_text(shown)));
        let call = async {
            let args = args?;
            ensure_fits("request", args)?;
            // A stand-in needs no real tool, so a plugin can be tested where one of its tools does not exist.
            let stand_in = self.stand_in.as_ref().filter(|_| role.tools.admits(tool));
            let result = match stand_in.and_then(|it| it.answer(&role.principal, tool, args)) {
                Some(answer) => answer?,
                None => {
                    let found = role.tools.find(tool).map_err(|error| explain_absence(tool, error))?;
                    found.call(args, &context).await?
                }
            };
            ensure_fits("response", &result)?;
            Ok(secrets.filter(|_| parent.is_none()).map(|it| it.redact_text(&result).into_owned()).unwrap_or(result))
        };
        let result = context.finish(call.await);
        self.observer.call_ended(&called, result.as_deref());
        result
    }

    /// Starts a call that no tool set holds: of a script, or of a plugin that is not installed.
    pub(crate) fn begin_direct(&self, tool: &str) -> Context {
        self.begin(&self.direct(&self.workspace.all_tools), None, tool)
    }

    /// Tells the observer that there will be a wait for `guest`'s module.
    pub(crate) fn note_compiling(&self, guest: &Guest, will_cache: bool) {
        let name = if guest.module.is_quickjs() { "the JavaScript engine" } else { &guest.name };
        if will_cache { self.observer.compiling(name) } else { self.observer.compiling_uncached(name) }
    }

    fn begin(&self, role: &Role, parent: Option<u64>, tool: &str) -> Context {
        let call = self.run.call(&role.principal, tool, parent).sharing(self.floor.clone());
        // These two go together: a ruling may be put off only for a world in which nothing is real.
        let (world, call) = match self.preview.clone() {
            Some(Preview { world, deferred }) => (world, call.deferring(deferred)),
            None => (self.workspace.world.clone(), call),
        };
        let authority = nocturn_tools::Context {
            world,
            call,
            terms: role.terms.clone(),
            slot: self.share.clone(),
            alarm: self.chat.clone(),
        };
        Context { session: self.clone(), authority, is_from_guest: parent.is_some() }
    }
}

impl Context {
    /// Logs how the call ended, and redacts its error. A result that cannot be logged is withheld.
    pub(crate) fn finish<T>(&self, result: Result<T, ToolError>) -> Result<T, ToolError> {
        let outcome = match &result {
            Ok(_) => "ok",
            Err(ToolError { code: Code::Failed, fault: Fault::Limit, .. }) => "limit",
            Err(error) => error.code.as_str(),
        };
        let logged = self.authority.call.finish(outcome).map_err(|error| Code::Failed.because(error));
        result.and_then(|value| logged.map(|()| value)).map_err(|mut error| {
            self.authority.world.secrets.censor(&mut error.message);
            error
        })
    }
}

fn ensure_fits(what: &str, message: &str) -> Result<(), ToolError> {
    if Size::of(message.len()) > MAX_MESSAGE { Err(too_large(what)) } else { Ok(()) }
}

pub(crate) fn too_large(what: &str) -> ToolError {
    Code::TooLarge.because(format!("the {what} is larger than the limit of {MAX_MESSAGE}"))
}

fn explain_absence(tool: &str, error: ToolError) -> ToolError {
    match HOST_ONLY.iter().find(|(name, _)| *name == tool) {
        Some((name, why)) if error.code == Code::UnknownTool => {
            Code::UnknownTool.because(format!("{name} is never callable from a guest: {why}"))
        }
        _ => error,
    }
}

/// Stops the clock while a human decides.
struct Pausing {
    approver: Arc<dyn Approver>,
    clock: Clock,
}

#[async_trait]
impl Approver for Pausing {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        let _pause = self.clock.pause();
        self.approver.ask(question).await
    }

    async fn review(&self, review: &Review) -> Option<Answer> {
        self.approver.review(review).await
    }

    fn absence(&self) -> Option<&'static str> {
        self.approver.absence()
    }
}
