use nocturn_gate::Kind;
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileMove {
    /// The file or folder to move.
    from: String,
    /// Its new path. Missing folders are made, and a file that is there is replaced.
    to: String,
}

/// What was moved.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Moved {
    /// The path that it had.
    from: String,
    /// The path that it has now.
    to: String,
}

impl BaseTool for FileMove {
    const NAME: &str = "file_move";
    const DESCRIPTION: &str = "Move or rename a file or a folder";
    const GATE: Option<Kind> = Some(Kind::File);
    const EFFECTS: Effects = Effects::REPLACES;
    type Output = Json<Moved>;

    async fn run(self, context: &Context) -> Result<Json<Moved>, ToolError> {
        let files = context.files();
        let rules = context.call.path_rules(files.root().id());
        let target = files.run(move |reader, _| reader.move_target(&self.from, &self.to, &rules));
        let permit = context.call.check_move(target.await?).await?;
        let guard = context.mark_guard()?;
        let moved = Moved {
            from: permit.from.to_string(),
            to: permit.to.to_string(),
        };
        files
            .run(move |reader, _| {
                if let Some(guard) = guard {
                    guard.before_move(reader, &permit)?;
                }
                reader.root().rename(&permit, reader)
            })
            .await?;
        Ok(Json(moved))
    }
}
