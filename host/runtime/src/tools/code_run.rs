//! The tool `code_run`, which is for a model and out of every guest's reach.

use async_trait::async_trait;
use nocturn_tool::{Tool, ToolError, parse_args};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{Context, Language, Script, ScriptSettings};

pub(crate) const CODE_RUN: &str = "code_run";

pub(crate) struct CodeRun;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// The program.
    source: String,
    /// javascript by default.
    language: Option<Language>,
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
         Writes and network requests may be denied. No variable lasts to the next run. Python has its standard library, \
         and `import nocturn` for nocturn.call(tool, **args)."
    }

    fn parameters(&self) -> Value {
        nocturn_tools::schema_of::<Args>()
    }

    fn launches_guest(&self) -> bool {
        true
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let Args { source, language } = parse_args(CODE_RUN, args)?;
        let language = language.unwrap_or_default();
        let name = match language {
            Language::JavaScript => "script.js",
            Language::TypeScript => "script.ts",
            Language::Python => "script.py",
        };
        let settings = ScriptSettings {
            node: context.session.runtime.node_mode,
            ..ScriptSettings::default()
        };
        let script = Script::inline(name, source, language, settings);
        context.run_for_output(context.session.script_role(), &script).await
    }
}
