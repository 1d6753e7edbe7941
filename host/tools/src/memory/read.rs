use nocturn_fs::{Last, Work};
use nocturn_knowledge::without_summary;
use nocturn_support::document::decode;
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Context;
use crate::definition::BaseTool;
use crate::file::Place;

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
        let note = Place::under(context.reader(&context.world.memory.open()?), self.path);
        let secrets = context.world.secrets.open()?;
        let read = note.read(context, Last::Follow, Work::Long, move |note, permit, _| {
            let path = &permit.path;
            let not_text =
                |_| Code::Failed.because(format!("the note {} is not UTF-8 text", escape_line(path.as_str())));
            let stored = decode(note.reader.open(&permit)?.read_page(0, None)?).map_err(not_text)?;
            Ok(secrets
                .redact_text(without_summary(&stored).unwrap_or(&stored))
                .into_owned())
        });
        read.await
    }
}
