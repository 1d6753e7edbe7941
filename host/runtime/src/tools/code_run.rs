//! The tool `code_run`, which is for a model and out of every guest's reach.

use std::sync::Mutex;

use async_trait::async_trait;
use nocturn_support::lock;
use nocturn_tool::{Tool, ToolError, parse_args};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{Context, Launch, Program, Script};

pub(crate) const CODE_RUN: &str = "code_run";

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
         nocturn.call(tool, args) calls another tool and returns its result as a string. The working folder \
         is the root of the file tools, and /tmp is scratch space. readFileSync gives text for a UTF-8 file. There \
         are no other modules, npm packages, hashes, streams, environment or Intl, and dates are UTC. fetch sends only \
         the headers Content-Type, Accept, Accept-Language, Cache-Control and If-*. \
         Writes and network requests may be denied. No variable lasts to the next run."
    }

    fn parameters(&self) -> Value {
        nocturn_tools::schema_of::<Args>()
    }

    fn launches_guest(&self) -> bool {
        true
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let Args { source } = parse_args(CODE_RUN, args)?;
        let script = Script {
            name: "script.js".to_owned(),
            source,
            argv: Vec::new(),
        };
        let printed = Mutex::new(String::new());
        let output = |_, text: &str| {
            lock(&printed).push_str(text);
            Ok(())
        };
        let program = Program::Script {
            script: &script,
            output: &output,
        };
        let ended = context
            .launch(&Launch::new(context.session.script_role(), program))
            .await;
        let printed = std::mem::take(&mut *lock(&printed));
        let Err(mut error) = ended else { return Ok(printed) };
        if !printed.is_empty() {
            error.message = format!("{}\n\nBefore that, it printed:\n{printed}", error.message.trim_end());
        }
        Err(error)
    }
}
