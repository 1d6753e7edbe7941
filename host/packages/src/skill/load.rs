//! The tool `skill_load`, which is for a model and out of every guest's reach.

use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use nocturn_runtime::Context;
use nocturn_support::text::escape_line;
use nocturn_tool::{Effects, Tool, ToolError, parse_args};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::scripts::Kind;
use super::{Library, run_tool};

/// The tool, over these skills.
pub struct SkillLoad(pub Arc<Library>);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// The skill.
    name: String,
}

#[async_trait]
impl Tool<Context> for SkillLoad {
    fn name(&self) -> &str {
        "skill_load"
    }

    fn description(&self) -> &str {
        "Get a skill's instructions and the list of its files"
    }

    fn parameters(&self) -> Value {
        nocturn_tools::schema_of::<Args>()
    }

    fn effects(&self) -> Effects {
        Effects::READS
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let Args { name } = parse_args(self.name(), args)?;
        let skill = self.0.get_for_model(&name)?;
        let paths = skill.files()?;
        let files: String = paths.iter().map(|file| format!("- {}\n", escape_line(file))).collect();
        let can_run = |path: &String| Kind::of(Path::new(path)).is_some_and(|kind| kind != Kind::Shell);
        let has_scripts = paths.iter().any(can_run) && context.session().tools().admits(run_tool::NAME);
        let running = if has_scripts {
            "There is no shell. To run one of its scripts, call skill_run.\n"
        } else {
            ""
        };
        let name = &skill.document.name;
        let instructions = &skill.document.instructions;
        Ok(if files.is_empty() {
            format!("{instructions}\n")
        } else {
            format!("{instructions}\n\n---\nFiles of the skill {name}, which skill_read reads:\n{files}{running}")
        })
    }
}
