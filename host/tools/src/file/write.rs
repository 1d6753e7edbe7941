use nocturn_fs::Last;
use nocturn_gate::Kind;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::content::{Encoding, decode};
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileWrite {
    /// The file, from the root. Missing folders are made.
    path: String,
    /// What to write.
    content: String,
    /// How `content` is encoded; utf8 by default.
    encoding: Option<Encoding>,
    /// Add to the end instead of replacing.
    append: Option<bool>,
}

/// What was written.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Written {
    /// The path that changed.
    pub path: String,
    /// How many bytes went into it.
    pub bytes_written: u64,
}

impl BaseTool for FileWrite {
    const NAME: &str = "file_write";
    const DESCRIPTION: &str = "Replace a file atomically, or append to it";
    const GATE: Option<Kind> = Some(Kind::File);
    const EFFECTS: Effects = Effects::REPLACES;
    type Output = Json<Written>;

    async fn run(self, context: &Context) -> Result<Json<Written>, ToolError> {
        if self.path.ends_with('/') {
            return Err(Code::InvalidArgs.because("the path ends in /, so it names a folder and not a file"));
        }
        let files = context.files();
        let content = decode(self.content, self.encoding)?;
        let target = context.write_target(&files, self.path, Last::Follow).await?;
        let permit = context.call.check(target).await?;
        let guard = context.mark_guard()?;
        let write = files.run(move |reader, _| {
            if self.append == Some(true) {
                if let Some(guard) = guard {
                    guard.before_append(&permit.path, &content)?;
                }
                reader.root().append(&permit, &content)?;
            } else {
                if let Some(guard) = guard {
                    guard.before_replace(reader, &permit.path, &content)?;
                }
                reader.root().replace(&permit, &content)?;
            }
            Ok(Json(Written {
                path: permit.path.to_string(),
                bytes_written: content.len() as u64,
            }))
        });
        write.await
    }
}
