//! The tool `code_run`, which is for a model and out of every guest's reach.

use async_trait::async_trait;
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, Tool, ToolError, parse_args};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{Context, Language, Outcome, Script, ScriptSettings};

/// Its name.
pub const CODE_RUN: &str = "code_run";

/// What a model gets in the place of an empty result, which it would take for a failure or for nothing at all.
pub(crate) const PRINTED_NOTHING: &str = "The script ran, and printed nothing.";

const LONGEST_SESSION_NAME: usize = 200;

pub(crate) struct CodeRun;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// The program.
    source: String,
    /// By default, JavaScript or TypeScript.
    language: Option<Language>,
    /// Runs with the same name share their top-level variables. Without one, nothing lasts.
    session: Option<String>,
}

#[async_trait]
impl Tool<Context> for CodeRun {
    fn name(&self) -> &str {
        CODE_RUN
    }

    fn description(&self) -> &str {
        "Run JavaScript in a sandbox, and return what it printed, or else its last value. Write as for Node, with \
         top-level await, fetch, and imports from the working folder, which is the root of the file tools. /tmp lasts \
         for one run. Give readFileSync an encoding. nocturn.call(tool, args) returns another tool's result as a \
         string, and nocturn.callAsync a promise of it. There are no child processes, sockets or environment, and \
         fetch sends few headers. Writes and requests may be denied. In Python, `import nocturn` for \
         nocturn.call(tool, **args)."
    }

    fn parameters(&self) -> Value {
        nocturn_tools::schema_of::<Args>()
    }

    fn launches_guest(&self) -> bool {
        true
    }

    async fn call(&self, args: &str, context: &Context) -> Outcome {
        let Args {
            source,
            language,
            session,
        } = parse_args(CODE_RUN, args)?;
        let settings = ScriptSettings {
            node: context.session.runtime.node_mode,
            shows_value: context.model.is_some(),
            may_be_typescript: context.model.is_some() && language.is_none(),
            ..ScriptSettings::default()
        };
        let language = language.unwrap_or_default();
        let name = match language {
            Language::JavaScript => "script.js",
            Language::TypeScript => "script.ts",
            Language::Python => "script.py",
        };
        let script = Script::inline(name, source, language, settings);
        match session.filter(|name| !name.is_empty()) {
            Some(session) => run_in_session(&session, script, context).await,
            None => run(&script, context).await,
        }
    }
}

async fn run(script: &Script, context: &Context) -> Outcome {
    let printed = context.run_for_output(context.session.script_role(), script).await?;
    Ok(if printed.is_empty() && script.settings.shows_value {
        PRINTED_NOTHING.to_owned()
    } else {
        printed
    })
}

async fn run_in_session(name: &str, mut script: Script, context: &Context) -> Outcome {
    let refused = |why: &str| Code::InvalidArgs.because(format!("invalid arguments for {CODE_RUN}: {why}"));
    let model = context.model.as_ref();
    let model = model.ok_or_else(|| refused("only an MCP client or a chat has sessions"))?;
    if name.len() > LONGEST_SESSION_NAME {
        return Err(refused(&format!(
            "a session's name has at most {LONGEST_SESSION_NAME} bytes"
        )));
    }
    let turn = model
        .conversation
        .instances
        .take(name, script.language.interpreter())
        .await;
    script.settings.instance = Some(turn.instance.clone());
    let outcome = run(&script, context).await;
    let name = escape_line(name);
    let note = match (turn.loss, &outcome) {
        (Some(why), _) => format!("The session `{name}` had lost its variables before this run, because {why}."),
        (None, Err(_)) if !turn.instance.kept.is_running().await => {
            format!("The session `{name}` has lost its variables.")
        }
        (None, Err(_)) if turn.is_new => format!("This was the first run of the session `{name}`."),
        (None, _) => return outcome,
    };
    let noted = |text: &str| format!("{}\n\n{note}", text.trim_end());
    outcome.map(|printed| noted(&printed)).map_err(|error| ToolError {
        message: noted(&error.message),
        ..error
    })
}
