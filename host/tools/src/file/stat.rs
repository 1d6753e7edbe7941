use nocturn_fs::{Last, Metadata};
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileStat {
    /// The file or folder, from the root.
    path: String,
}

/// What is at a path.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stat {
    /// Whether anything is.
    pub exists: bool,
    /// Whether it is a folder.
    pub is_dir: bool,
    /// Its length in bytes if it is a file, and otherwise 0.
    pub size: u64,
}

impl From<Option<Metadata>> for Stat {
    fn from(found: Option<Metadata>) -> Self {
        Self {
            exists: found.is_some(),
            is_dir: found.is_some_and(|it| it.kind.is_dir()),
            size: found.filter(|it| it.kind.is_file()).map_or(0, |file| file.length),
        }
    }
}

impl BaseTool for FileStat {
    const NAME: &str = "file_stat";
    const DESCRIPTION: &str = "Tell whether a path exists, whether it is a folder, and its size";
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Stat>;

    async fn run(self, context: &Context) -> Result<Json<Stat>, ToolError> {
        let files = context.files();
        let found = files.run(move |reader, _| reader.metadata(&reader.resolve(&self.path, Last::Follow)?));
        Ok(Json(found.await?.into()))
    }
}
