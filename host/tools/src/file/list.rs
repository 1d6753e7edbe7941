use nocturn_fs::Last;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::stat::Stat;
use crate::Context;
use crate::definition::{BaseTool, Json};

const MOST_ENTRIES: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileList {
    /// The folder; the root by default.
    path: Option<String>,
}

/// A file or folder in a listing.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entry {
    /// Its name, without the folder.
    name: String,
    /// Whether it is a folder.
    is_dir: bool,
    /// Its length in bytes if it is a file, and otherwise 0.
    size: u64,
}

impl BaseTool for FileList {
    const NAME: &str = "file_list";
    const DESCRIPTION: &str = "List a folder, sorted by name";
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Vec<Entry>>;

    async fn run(self, context: &Context) -> Result<Self::Output, ToolError> {
        let files = context.files();
        let list = files.run(move |reader, _| {
            let folder = reader.resolve(self.path.as_deref().unwrap_or_default(), Last::Follow)?;
            let mut entries = Vec::new();
            for entry in reader.entries(&folder)? {
                if entries.len() == MOST_ENTRIES {
                    let advice =
                        format!("the folder has more than {MOST_ENTRIES} entries; use file_search with a pattern");
                    return Err(Code::TooLarge.because(advice));
                }
                let (path, kind) = entry?;
                // A symlink that dangles or leads out of the root is listed, with nothing about what it points at.
                let Stat { is_dir, size, .. } = reader.metadata_following(&path, kind).into();
                // A folder whose name is not UTF-8 cannot be looked at again.
                let is_dir = is_dir || kind.is_dir();
                entries.push(Entry {
                    name: path.parts().last().unwrap_or_default().to_owned(),
                    is_dir,
                    size,
                });
            }
            entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            Ok(Json(entries))
        });
        list.await
    }
}
