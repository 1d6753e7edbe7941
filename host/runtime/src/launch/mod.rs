//! Running a guest inside a call. Scripts, plugins, skills' scripts and test cases are all one [`Launch`].

mod background;
mod bridge;
mod captured;
mod command;
mod extism_http;
mod failure;
mod files;
mod plugin_log;
mod program;
mod refusals;
mod request;
mod script;
mod syntax;

use std::collections::BTreeSet;

pub(crate) use background::Background;
use bridge::Bridge;
pub use command::{Command, Streams};
use failure::explain;
use nocturn_sandbox::{Guest, Interface, Interpreter, Limits};
use nocturn_support::document::serde;
use nocturn_support::units::{Size, Span};
use nocturn_tool::{Cause, Code, ToolError, admitted};
use plugin_log::PluginLog;
pub use program::{GuestCode, Program};
pub use request::{Form, Request};
pub(crate) use script::users_zone;
pub use script::{Input, Language, Script, ScriptInstance, ScriptSettings};
use serde::Deserialize;
use serde_json::Value;

use crate::{Context, Observer, Role, Runtime, Session};

/// `[limits]`, in `nocturn.toml` or in a manifest.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitSettings {
    /// The wall-clock time for one call.
    pub timeout: Option<Span>,
    /// A guest's memory.
    pub memory: Option<Size>,
    /// The bytes that a run writes to files, outside `/tmp`.
    pub write: Option<Size>,
}

/// All that there is to say about running one guest.
pub struct Launch<'a> {
    /// Who its calls are made for, and its cage.
    pub role: Role,
    /// What it does.
    pub program: Program<'a>,
    /// Limits below the host's.
    pub limits: LimitSettings,
}

impl<'a> Launch<'a> {
    /// A launch under the host's limits.
    pub fn new(role: Role, program: Program<'a>) -> Self {
        Self {
            role,
            program,
            limits: LimitSettings::default(),
        }
    }

    /// Loads its module without running any of it, and says what that offers and needs.
    ///
    /// `schemas`, each after its tool's name, must be usable too.
    pub async fn inspect(&self, session: &Session, schemas: Vec<(String, String)>) -> Result<Interface, ToolError> {
        let Runtime { sandbox, limits, .. } = session.runtime();
        let guest = self.guest(session.runtime());
        let compiling = |will_cache| note_compiling(session.observer(), &guest, will_cache);
        sandbox
            .inspect(&guest, schemas, &compiling)
            .await
            .map_err(|failure| explain(failure, &guest, limits))
    }

    pub(crate) async fn run(&self, context: &Context) -> Result<Vec<u8>, ToolError> {
        let session = &context.session;
        let exports = match self.program {
            Program::Main { .. } => self.inspect(session, Vec::new()).await?.exports,
            _ => BTreeSet::new(),
        };
        let mut invocation = self.program.invocation(&exports)?;
        let mut guest = self.guest(session.runtime());
        if guest.module.is_interpreter() {
            self.describe_surroundings(session, &mut invocation.input);
        }
        if context.is_from_guest {
            return self.check_status(Bridge::new(context, self, &guest, None).run(&invocation).await.result?);
        }
        session.interceptors.iter().try_for_each(|it| it.before_run(self))?;
        let ambient = session.interceptors.iter().find_map(|it| it.ambient_source());
        if ambient.is_some() {
            guest = guest.repeatable();
        }
        let ended = Bridge::new(context, self, &guest, ambient).run(&invocation).await;
        self.check_status(session.interceptors.end_run(ended.result, ended.was_stopped)?)
    }

    /// Adds what depends on the session to an interpreter's input, which is a JSON object.
    fn describe_surroundings(&self, session: &Session, input: &mut Vec<u8>) {
        let mut add = |name: &str, value: Value| {
            input.pop();
            input.extend(format!(r#","{name}":{value}}}"#).bytes());
        };
        let interceptors = || session.interceptors.iter();
        if interceptors().any(|it| it.answers_file_tools()) {
            add("wholeFileTools", true.into());
        }
        if self.program.has_users_zone() {
            add(
                "zone",
                interceptors()
                    .find_map(|it| it.time_zone())
                    .unwrap_or_else(|| users_zone())
                    .into(),
            );
        }
        // A run that is recorded may have a terminal where its replay does not.
        if self.program.stdin().is_some_and(Input::is_terminal)
            && interceptors().all(|it| it.ambient_source().is_none())
        {
            add("stdinIsTerminal", true.into());
        }
    }

    fn guest(&self, runtime: &Runtime) -> Guest {
        let host = runtime.limits;
        let limits = Limits {
            timeout: self.limits.timeout.map_or(host.timeout, |own| own.min(host.timeout)),
            memory: self.limits.memory.map_or(host.memory, |own| own.min(host.memory)),
        };
        let owner = self.role.principal.caller.to_string();
        let (name, module) = self.program.module();
        let mut guest = Guest::new(name.to_owned(), owner, module, limits);
        // QuickJS makes its file requests itself, and not through WASI.
        guest.root = self
            .role
            .root_access()
            .filter(|_| guest.module.interpreter() != Some(Interpreter::QuickJs));
        guest.kept = self.program.kept().map(|(instance, _)| instance.clone());
        let Some(code) = self.program.code() else { return guest };
        guest.functions = self.role.tools.cage().map(|cage| admitted(cage)).unwrap_or_default();
        guest.config = code.config.clone();
        guest.verbose = runtime.verbose;
        if let Program::Command(command) = self.program {
            let base_tools = runtime.base_tools.list();
            let names = base_tools.iter().map(|tool| tool.name().to_owned());
            guest.functions = names.filter(|name| self.role.tools.admits(name)).collect();
            guest.command = Some(command.line());
        }
        guest
    }

    /// The output of a script or a command is its exit status.
    fn check_status(&self, output: Vec<u8>) -> Result<Vec<u8>, ToolError> {
        let (Program::Script { .. } | Program::Command(_)) = self.program else {
            return Ok(output);
        };
        match String::from_utf8_lossy(&output).parse() {
            Ok(0) => Ok(Vec::new()),
            Ok(status) => Err(ToolError {
                cause: Some(Cause::Exit(status)),
                ..Code::Failed.because(Cause::Exit(status))
            }),
            Err(_) => Err(Code::Failed.because("the script left no exit status")),
        }
    }
}

/// Tells `observer` that there will be a wait for `guest`'s module.
fn note_compiling(observer: &dyn Observer, guest: &Guest, will_cache: bool) {
    let name = guest.module.interpreter().map_or(guest.name.as_str(), |it| it.name());
    if will_cache {
        observer.compiling(name)
    } else {
        observer.compiling_uncached(name)
    }
}
