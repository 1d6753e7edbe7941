use nocturn_fs::Last;
use nocturn_knowledge::without_summary;
use nocturn_support::document::decode;
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Context;
use crate::definition::BaseTool;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MemoryRead {
    /// The note, such as `projects/garden.md`.
    path: String,
}

impl BaseTool for MemoryRead {
    const NAME: &str = "memory_read";
    const DESCRIPTION: &str = "Read a memory note";
    const EFFECTS: Effects = Effects::READS;
    type Output = String;

    async fn run(self, context: &Context) -> Result<String, ToolError> {
        let memory = context.reader(&context.world.memory.open()?);
        let secrets = context.world.secrets.open()?;
        let read = memory.run(move |notes, _| {
            let path = notes.resolve(&self.path, Last::Follow)?;
            let not_text =
                |_| Code::Failed.because(format!("the note {} is not UTF-8 text", escape_line(path.as_str())));
            let stored = decode(notes.read(&path, 0, None)?).map_err(not_text)?;
            Ok(secrets
                .redact_text(without_summary(&stored).unwrap_or(&stored))
                .into_owned())
        });
        read.await
    }
}
