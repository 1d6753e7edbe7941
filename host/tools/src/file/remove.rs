use nocturn_fs::Last;
use nocturn_gate::Kind;
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileRemove {
    /// The file or empty folder, from the root.
    path: String,
}

/// What was removed.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Removed {
    /// The path that is gone.
    path: String,
    /// Always true: a path that does not exist is `not_found`.
    removed: bool,
}

impl BaseTool for FileRemove {
    const NAME: &str = "file_remove";
    const DESCRIPTION: &str = "Remove a file or an empty folder";
    const GATE: Option<Kind> = Some(Kind::File);
    const EFFECTS: Effects = Effects::REPLACES;
    type Output = Json<Removed>;

    async fn run(self, context: &Context) -> Result<Json<Removed>, ToolError> {
        let files = context.files();
        let target = context.write_target(&files, self.path, Last::Keep).await?;
        let removed = Removed {
            path: target.path.to_string(),
            removed: true,
        };
        let permit = context.call.check(target).await?;
        let guard = context.mark_guard()?;
        let remove = files.run(move |reader, _| {
            if let Some(guard) = guard {
                guard.before_remove(reader, &permit.path);
            }
            reader.root().remove(&permit)
        });
        remove.await?;
        Ok(Json(removed))
    }
}
