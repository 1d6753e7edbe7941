//! One thing that somebody asked for, and the one path that each of its calls takes.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use nocturn_fs::{Reader, Root, RunFiles};
use nocturn_gate::{Answer, Approver, Caller, Mark, Question, Review, RootId, Run, View};
use nocturn_sandbox::{Clock, MAX_MESSAGE};
use nocturn_support::lock;
use nocturn_support::units::Size;
use nocturn_tool::{Cage, Code, Tool, ToolError, ToolSet};
use nocturn_tools::{Reply, Terms};

use crate::interceptor::Chain;
use crate::tools::CODE_RUN;
use crate::{
    Call, Context, Form, Input, Interceptor, Launch, Observer, Outcome, Program, Request, Role, Runtime, Script,
};

/// How many different warnings of its tools a session shows.
const MOST_WARNINGS: usize = 50;

/// One thing that somebody asked for. Its calls share a run in the audit log, a clock and an approver.
#[derive(Clone)]
pub struct Session {
    pub(crate) runtime: Arc<Runtime>,
    pub(crate) run: Arc<Run>,
    pub(crate) clock: Clock,
    pub(crate) observer: Arc<dyn Observer>,
    pub(crate) interceptors: Chain,
    pub(crate) files: RunFiles,
    /// Who makes its outermost calls.
    role: Role,
    warned: Arc<Mutex<HashSet<String>>>,
}

impl Session {
    /// Starts a session for the caller `direct`. Guests' deadlines stand still while `approver` has a question.
    pub fn new(runtime: &Arc<Runtime>, approver: Arc<dyn Approver>, observer: Arc<dyn Observer>) -> Self {
        Self::continuing(Mark::default(), runtime, approver, observer)
    }

    /// The same for a chat or a client, whose sessions share one `mark` because each can be told what another read.
    pub fn continuing(
        mark: Mark,
        runtime: &Arc<Runtime>,
        approver: Arc<dyn Approver>,
        observer: Arc<dyn Observer>,
    ) -> Self {
        let clock = Clock::default();
        Self {
            runtime: runtime.clone(),
            run: runtime.gate.begin(
                Arc::new(Pausing {
                    approver,
                    clock: clock.clone(),
                }),
                mark,
            ),
            clock,
            observer,
            interceptors: Chain::new(),
            files: RunFiles::new(runtime.write_limit),
            role: runtime.role_of(Caller::Direct, runtime.all_tools.clone()),
            warned: Arc::default(),
        }
    }

    /// The same session, for `caller`.
    pub fn for_caller(self, caller: Caller) -> Self {
        Self {
            role: self.runtime.role_of(caller, self.role.tools),
            ..self
        }
    }

    /// The same session, in which its caller has only the tools in `cage`, and so have their scripts.
    pub fn caged(mut self, cage: &Cage) -> Self {
        self.role.tools = self.role.tools.caged(cage);
        self
    }

    /// The same session, in which its caller's scripts see `folder` as `/code`.
    pub fn with_code(mut self, folder: Root) -> Self {
        self.role.terms = Arc::new(Terms {
            code: Some(folder),
            ..Terms::clone(&self.role.terms)
        });
        self
    }

    /// The same session, with one more interceptor.
    pub fn with(self, interceptor: Arc<dyn Interceptor>) -> Self {
        Self {
            interceptors: self.interceptors.then(interceptor),
            ..self
        }
    }

    /// What it runs on.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// Its run at the gate.
    pub fn run(&self) -> &Arc<Run> {
        &self.run
    }

    /// Who it is shown to.
    pub fn observer(&self) -> &dyn Observer {
        &*self.observer
    }

    /// What its caller may see of `root`.
    pub fn view(&self, root: &RootId) -> View {
        self.run.view(&self.role.principal, root)
    }

    /// The path by which its caller's programs know the user's `file`, if they can reach it.
    pub fn place_of(&self, file: &Path) -> Option<String> {
        let file = file.canonicalize().ok()?;
        let under = |top, root: &Root| Some(format!("{top}/{}", root.folders()?.names_of(&file).next()?));
        under("/mnt", &self.runtime.world.files).or_else(|| under("/code", self.role.terms.code.as_ref()?))
    }

    /// Marks its run if the host's file at `path` is private. Call it after reading a program's source from there.
    pub fn note_source(&self, path: &Path) -> Result<(), ToolError> {
        self.name_if_private(path).map(|name| self.run.mark().add(name))
    }

    /// What the user knows the host's file at `path` as, if it is private.
    pub fn name_if_private(&self, path: &Path) -> Result<Option<String>, ToolError> {
        self.reader().name_if_private(path).map_err(ToolError::failed)
    }

    /// The root of the file tools, as its caller may see it.
    pub(crate) fn reader(&self) -> Reader {
        let root = &self.runtime.world.files;
        Reader::new(root.clone(), self.view(root.id()))
    }

    /// Shows a tool's warning, unless an earlier call had the same.
    pub(crate) fn warn_once(&self, warning: &str) {
        let mut warned = lock(&self.warned);
        if warned.len() < MOST_WARNINGS && warned.insert(warning.to_owned()) {
            self.observer.warn(warning);
        }
    }

    /// The tools that its caller has.
    pub fn tools(&self) -> &ToolSet<Context> {
        &self.role.tools
    }

    /// Those that a script of its caller's has.
    pub fn script_tools(&self) -> ToolSet<Context> {
        self.script_role().tools
    }

    /// Calls one of its caller's tools.
    pub async fn call(&self, tool: &str, args: &str) -> Outcome {
        self.call_found(tool, self.role.find(tool), args).await
    }

    /// Calls a tool that is in no set, such as that of a plugin which is not installed.
    pub async fn call_tool(&self, tool: Arc<dyn Tool<Context>>, args: &str) -> Outcome {
        self.call_found(tool.name(), Ok(tool.clone()), args).await
    }

    /// Runs a script for its caller. The observer gets the output as it comes.
    pub async fn run_script(&self, script: &Script, stdin: Option<&dyn Input>) -> Result<(), ToolError> {
        let output = |channel, bytes: &[u8]| self.observer.print(channel, bytes);
        self.launch(
            CODE_RUN,
            &Launch::new(
                self.script_role(),
                Program::Script {
                    script,
                    stdin,
                    output: &output,
                },
            ),
        )
        .await
        .map(drop)
    }

    /// Runs a guest as the whole of a call named `name`.
    pub async fn launch(&self, name: &str, launch: &Launch<'_>) -> Result<Vec<u8>, ToolError> {
        self.perform(name, |context| async move { context.launch(launch).await })
            .await
    }

    /// Does `work`, which is no tool's, as a call named `name`.
    pub async fn perform<T, F: Future<Output = Result<T, ToolError>>>(
        &self,
        name: &str,
        work: impl FnOnce(Arc<Context>) -> F,
    ) -> Result<T, ToolError> {
        let mut value = None;
        let keep = |context| async {
            work(context)
                .await
                .map(|done| value = Some(done))
                .map(|()| String::new())
        };
        self.dispatch(Call::new(&self.role, None, name, ""), keep).await?;
        value.ok_or_else(|| Code::Failed.because(format!("{name} has no result that a tool could stand in for")))
    }

    /// Its caller, with the tools that a script of theirs has.
    pub(crate) fn script_role(&self) -> Role {
        let all = &self.runtime.script_tools;
        Role {
            tools: self
                .role
                .tools
                .cage()
                .map_or_else(|| all.clone(), |cage| all.caged(cage)),
            ..self.role.clone()
        }
    }

    async fn call_found(&self, name: &str, found: Result<Arc<dyn Tool<Context>>, ToolError>, args: &str) -> Outcome {
        let is_whole_run = found.as_ref().is_ok_and(|tool| !tool.launches_guest());
        let work = |context: Arc<Context>| async move { found?.call(args, &context).await };
        let dispatch = || self.dispatch(Call::new(&self.role, None, name, args), work);
        if !is_whole_run {
            return dispatch().await;
        }
        let outcome = self
            .interceptors
            .request(
                None,
                &Request::Call {
                    tool: name.into(),
                    args,
                    form: Form::Unstated,
                },
                async || dispatch().await.map(Reply::from),
            )
            .await?;
        self.interceptors.end_run(outcome.map(|reply| reply.text), false)
    }

    /// Makes a call. Every call comes through here, whoever makes it and whatever `work` it stands for.
    pub(crate) async fn dispatch<F: Future<Output = Outcome>>(
        &self,
        call: Call<'_>,
        work: impl FnOnce(Arc<Context>) -> F,
    ) -> Outcome {
        let mut context = Context::new(self, &call);
        self.interceptors
            .iter()
            .for_each(|it| it.before_call(&call, &mut context));
        let context = Arc::new(context);
        let answer = async {
            ensure_fits("request", call.args, MAX_MESSAGE)?;
            let given = self.interceptors.iter().find_map(|it| it.answer_call(&call));
            let result = match given {
                Some(outcome) => outcome?,
                None => work(context.clone()).await?,
            };
            ensure_fits("response", &result, largest_result(call.tool)).map(|()| result)
        };
        let mut outcome = answer.await;
        self.interceptors
            .iter()
            .for_each(|it| it.after_call(&call, &context, &mut outcome));
        outcome
    }
}

/// The HTTP tools limit a body by its own bytes, and it takes more of them as JSON.
fn largest_result(tool: &str) -> Size {
    match tool {
        "http_read" | "http_write" => nocturn_tools::LARGEST_HTTP_RESULT,
        _ => MAX_MESSAGE,
    }
}

fn ensure_fits(what: &str, message: &str, limit: Size) -> Result<(), ToolError> {
    if Size::of(message.len()) > limit {
        Err(too_large(what, limit))
    } else {
        Ok(())
    }
}

pub(crate) fn too_large(what: &str, limit: Size) -> ToolError {
    Code::TooLarge.because(format!("the {what} is larger than the limit of {limit}"))
}

/// Stops the clock while a human decides, which also frees the running slots of the session's guests.
struct Pausing {
    approver: Arc<dyn Approver>,
    clock: Clock,
}

#[async_trait]
impl Approver for Pausing {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        let _pause = self.clock.pause_for_question().await;
        self.approver.ask(question).await
    }

    async fn review(&self, review: &Review) -> Option<Answer> {
        self.approver.review(review).await
    }

    fn absence(&self) -> Option<&'static str> {
        self.approver.absence()
    }
}
