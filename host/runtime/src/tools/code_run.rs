//! The tool `code_run`, which is for a model and out of every guest's reach.

use std::sync::Mutex;

use async_trait::async_trait;
use nocturn_support::lock;
use nocturn_tool::{Tool, ToolError, parse_args};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{Context, Language, Launch, Program, Script, ScriptSettings};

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
         await: there are fetch, Intl and most of Node's modules, and you can import files and npm packages that are in \
         the working folder. nocturn.call(tool, args) calls another tool and returns its result as a string. The \
         working folder is the root of the file tools, and /tmp is scratch space. Give readFileSync an encoding. There \
         are no child processes, sockets or environment. fetch sends only \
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
        let settings = ScriptSettings {
            node: context.session.runtime.node_mode,
            ..ScriptSettings::default()
        };
        let script = Script::inline("script.js", source, Language::JavaScript, settings);
        let printed = Mutex::new(Vec::new());
        let output = |_, bytes: &[u8]| {
            lock(&printed).extend_from_slice(bytes);
            Ok(())
        };
        let program = Program::Script {
            script: &script,
            stdin: None,
            output: &output,
        };
        let ended = context
            .launch(&Launch::new(context.session.script_role(), program))
            .await;
        let printed = String::from_utf8_lossy(&lock(&printed)).into_owned();
        let Err(mut error) = ended else { return Ok(printed) };
        if !printed.is_empty() {
            error.message = format!("{}\n\nBefore that, it printed:\n{printed}", error.message.trim_end());
        }
        Err(error)
    }
}
