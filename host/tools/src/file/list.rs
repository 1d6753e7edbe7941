use nocturn_fs::{FileType, Last, Reader, Work};
use nocturn_gate::{Kind, Permit, ReadTarget, RelativePath};
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
use super::stat::{Details, Stat};
use crate::Context;
use crate::definition::{BaseTool, Json};

const MOST_ENTRIES: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileList {
    /// The folder; the root by default.
    path: Option<String>,
    /// Add `mtime`, `mode` and `isLink` to each entry.
    details: Option<bool>,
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
    #[serde(flatten)]
    details: Details,
}

impl BaseTool for FileList {
    const NAME: &str = "file_list";
    const DESCRIPTION: &str = "List a folder, sorted by name";
    const GATE: Option<Kind> = Some(Kind::Read);
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Vec<Entry>>;

    async fn run(self, context: &Context) -> Result<Self::Output, ToolError> {
        let place = Place::in_root(context, self.path.unwrap_or_default());
        let list = place.read(
            context,
            Last::Follow,
            Work::Long,
            move |Place { reader, .. }, folder, _| {
                let describe = |(path, kind): (RelativePath, FileType)| {
                    // A symlink that dangles or leads out of the root is listed, with nothing about what it points at.
                    let followed = reader.metadata_following(&path, kind);
                    let Stat { is_dir, size, .. } = followed.into();
                    let details = |_| Details::of(reader.look(&path).ok(), followed);
                    Entry {
                        name: path.parts().last().unwrap_or_default().to_owned(),
                        // A folder whose name is not UTF-8 cannot be looked at again.
                        is_dir: is_dir || kind.is_dir(),
                        size,
                        details: self.details.filter(|wanted| *wanted).map(details).unwrap_or_default(),
                    }
                };
                Ok(Json(
                    sorted_entries(reader, &folder)?.into_iter().map(describe).collect(),
                ))
            },
        );
        list.await
    }
}

/// The entries of a folder that are not hidden, by name.
pub(super) fn sorted_entries(
    reader: &Reader,
    folder: &Permit<ReadTarget>,
) -> Result<Vec<(RelativePath, FileType)>, ToolError> {
    let entries = reader.list(folder)?.take(MOST_ENTRIES + 1);
    let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
    if entries.len() > MOST_ENTRIES {
        let advice = format!("the folder has more than {MOST_ENTRIES} entries; use file_search with a pattern");
        return Err(Code::TooLarge.because(advice));
    }
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}
