//! The tool `skill_run`, which is for a model and out of every guest's reach.

use std::sync::Arc;

use async_trait::async_trait;
use nocturn_runtime::{Context, ScriptSettings};
use nocturn_tool::{Tool, ToolError, parse_args};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::skill::{Library, SkillScript};

/// The tool, over these skills.
pub struct SkillRun(pub Arc<Library>);

pub(super) const NAME: &str = "skill_run";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// The skill.
    name: String,
    /// The script's path in the skill, or `-m` and a Python module.
    script: String,
    /// Its arguments. Their paths start from the root of the file tools.
    args: Option<Vec<String>>,
}

#[async_trait]
impl Tool<Context> for SkillRun {
    fn name(&self) -> &str {
        NAME
    }

    fn description(&self) -> &str {
        "Run one of a skill's Python or JavaScript scripts in a sandbox, and return what it printed"
    }

    fn parameters(&self) -> Value {
        nocturn_tools::schema_of::<Args>()
    }

    fn launches_guest(&self) -> bool {
        true
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let Args { name, script, args } = parse_args(NAME, args)?;
        let session = context.session();
        let settings = ScriptSettings {
            argv: args.unwrap_or_default(),
            ..ScriptSettings::default()
        };
        let mut script = SkillScript::read(
            &self.0,
            session.runtime(),
            self.0.get_for_model(&name)?,
            &script,
            settings,
        )?;
        if let Some(cage) = session.tools().cage() {
            script = script.caged(cage);
        }
        script.run_for_output(context).await
    }
}
