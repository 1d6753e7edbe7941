//! JavaScript that is not a plugin: a script that a person runs, and the tool `code_run`.

use std::sync::Mutex;

use async_trait::async_trait;
use nocturn_sandbox::{Guest, Invocation, MAX_MESSAGE, Module};
use nocturn_support::lock;
use nocturn_support::units::Size;
use nocturn_tool::{Code, Tool, ToolError, parse_args};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::guest::{self, Printer, ScriptOutput};
use crate::session::Role;
use crate::{Context, Session};

pub(crate) const CODE_RUN: &str = "code_run";

/// A program to run.
#[derive(Debug, Serialize)]
pub struct Script {
    /// Its name in stack traces.
    pub name: String,
    /// Its text.
    pub source: String,
    /// Its arguments, which follow the program's own name in `process.argv`.
    pub argv: Vec<String>,
}

impl Script {
    /// The longest source that is run.
    pub const MAX_SIZE: Size = MAX_MESSAGE;

    /// Runs it as `role`, inside the call that `context` stands for, and returns its exit status.
    pub(crate) async fn run(&self, context: &Context, role: &Role, printer: &dyn Printer) -> Result<u8, ToolError> {
        let owner = role.principal.caller.to_string();
        let guest = Guest::new("the script".to_owned(), owner, Module::quickjs(), context.session.workspace.limits);
        let input = serde_json::to_vec(self).map_err(|error| Code::Failed.because(error))?;
        let invocation = Invocation { export: "run_script".to_owned(), input, declared: None };
        let status = guest::run(context, role, &guest, &invocation, printer).await?;
        String::from_utf8_lossy(&status).parse().map_err(|_| Code::Failed.because("the script left no exit status"))
    }
}

impl Session {
    /// Runs a script as the caller `direct`, and returns its exit status. The observer gets its output as it comes.
    pub async fn run_script(&self, script: &Script) -> Result<u8, ToolError> {
        self.run_as(script, &self.begin_direct(CODE_RUN), &self.direct(&self.workspace.script_tools)).await
    }

    /// Runs a script as `role`, as the whole of the call that `context` stands for.
    pub(crate) async fn run_as(&self, script: &Script, context: &Context, role: &Role) -> Result<u8, ToolError> {
        let printer = ScriptOutput(|channel, text: &str| self.observer.print(channel, text));
        let status = script.run(context, role, &printer).await;
        if let Ok(status @ 1..) = status {
            // Its last line in the log must not say `ok`.
            let _ = context.finish::<()>(Err(exited(status)));
        }
        context.finish(status)
    }
}

fn exited(status: u8) -> ToolError {
    Code::Failed.because(format!("the script exited with status {status}"))
}

pub(crate) struct CodeRun;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// JavaScript, with top-level await.
    source: String,
}

#[async_trait]
impl Tool<Context> for CodeRun {
    fn name(&self) -> &str {
        CODE_RUN
    }

    fn description(&self) -> &str {
        "Run JavaScript in a sandbox, and return what it printed with console.log. Write as for Node, with top-level \
         await: there are fetch, Buffer, URL, timers and the modules fs, fs/promises, path, util and buffer. \
         nocturn.call(tool, args) calls another tool and returns its result as a string. Paths are those of the file \
         tools; writing makes folders, so skip mkdir. readFileSync returns text unless given {encoding: null}. There \
         are no other modules, npm packages, hashes, streams, environment or Intl, and dates are UTC. fetch sends no \
         header but Content-Type. Writes and network requests may be denied. No variable lasts to the next run."
    }

    fn parameters(&self) -> Value {
        nocturn_tools::schema_of::<Args>()
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let Args { source } = parse_args(CODE_RUN, args)?;
        let script = Script { name: "script.js".to_owned(), source, argv: Vec::new() };
        let printed = Mutex::new(String::new());
        let printer = ScriptOutput(|_, text: &str| {
            lock(&printed).push_str(text);
            Ok(())
        });
        let role = context.session.direct(&context.session.workspace.script_tools);
        let status = script.run(context, &role, &printer).await;
        let printed = std::mem::take(&mut *lock(&printed));
        let mut error = match status {
            Ok(0) => return Ok(printed),
            Ok(status) => exited(status),
            Err(error) => error,
        };
        if !printed.is_empty() {
            error.message = format!("{}\n\nBefore that, it printed:\n{printed}", error.message.trim_end());
        }
        Err(error)
    }
}
