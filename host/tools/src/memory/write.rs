use nocturn_fs::{Last, PAGE};
use nocturn_gate::Kind;
use nocturn_knowledge::with_summary;
use nocturn_support::units::Size;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Context;
use crate::definition::{BaseTool, Json};
use crate::file::{Place, Written};
use crate::redacted::MarkGuard;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MemoryWrite {
    /// The note, which ends in `.md`.
    path: String,
    /// Its whole text.
    content: String,
    /// One line that says what is in it.
    summary: Option<String>,
}

impl BaseTool for MemoryWrite {
    const NAME: &str = "memory_write";
    const DESCRIPTION: &str = "Replace a memory note, which later runs can read";
    const GATE: Option<Kind> = Some(Kind::Memory);
    const EFFECTS: Effects = Effects::REPLACES;
    type Output = Json<Written>;

    async fn run(self, context: &Context) -> Result<Json<Written>, ToolError> {
        let stored = with_summary(&self.summary.unwrap_or_default(), &self.content);
        if Size::of(stored.len()) > PAGE {
            return Err(Code::TooLarge.because(format!("a note with its summary may have at most {PAGE}")));
        }
        let memory = context.reader(&context.world.memory.open()?);
        let target = Place::under(memory.clone(), self.path)
            .target(context, Last::Follow)
            .await?;
        if !target.path.as_str().to_lowercase().ends_with(".md") {
            return Err(Code::InvalidArgs.because("a note's path must end in .md"));
        }
        let written = Written {
            path: target.path.to_string(),
            bytes_written: self.content.len() as u64,
        };
        let permit = context.call.check(target).await?;
        // `memory_read` shows every caller a mark in place of a secret.
        let guard = MarkGuard {
            secrets: context.world.secrets.open()?,
            lost: std::sync::Arc::default(),
        };
        memory
            .run(move |notes, _| {
                guard.before_replace(notes, &permit.path, stored.as_bytes())?;
                notes.replace(&permit, stored.as_bytes())
            })
            .await?;
        Ok(Json(written))
    }
}
