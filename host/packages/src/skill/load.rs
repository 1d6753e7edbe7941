//! The tool `skill_load`, which is for a model and out of every guest's reach.

use std::sync::Arc;

use async_trait::async_trait;
use nocturn_runtime::Context;
use nocturn_support::text::escape_line;
use nocturn_tool::{Effects, Tool, ToolError, parse_args};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::skill::Library;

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

    async fn call(&self, args: &str, _: &Context) -> Result<String, ToolError> {
        let Args { name } = parse_args(self.name(), args)?;
        let skill = self.0.get_for_model(&name)?;
        let files: String = skill
            .files()?
            .iter()
            .map(|file| format!("- {}\n", escape_line(file)))
            .collect();
        let name = &skill.document.name;
        let instructions = &skill.document.instructions;
        Ok(if files.is_empty() {
            format!("{instructions}\n")
        } else {
            format!("{instructions}\n\n---\nFiles of the skill {name}, which skill_read reads:\n{files}")
        })
    }
}
