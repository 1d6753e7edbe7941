use nocturn_fs::Last;
use nocturn_gate::{Kind, MoveTarget};
use nocturn_tool::{Code, Effects, ToolError};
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
        let survey = files.run(move |reader, _| {
            let from = reader.resolve_entry(&self.from, Last::Keep)?;
            let to = reader.resolve_entry(&self.to, Last::Keep)?;
            if to != from && to.moved(&from, &from).is_some() {
                return Err(Code::InvalidArgs.because("nothing can be moved into itself"));
            }
            if self.to.ends_with('/') && reader.metadata(&from)?.is_some_and(|source| !source.kind.is_dir()) {
                return Err(Code::InvalidArgs.because("`to` ends in /, so it names a folder; add the file's new name"));
            }
            Ok(MoveTarget {
                root: reader.root().id().clone(),
                subtree: reader.subtree(&from)?,
                from,
                to,
            })
        });
        let permit = context.call.check_move(survey.await?).await?;
        let moved = Moved {
            from: permit.from.to_string(),
            to: permit.to.to_string(),
        };
        files
            .run(move |reader, _| reader.root().rename(&permit, reader))
            .await?;
        Ok(Json(moved))
    }
}
