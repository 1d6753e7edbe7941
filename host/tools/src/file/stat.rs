use nocturn_fs::{Last, Metadata, Work};
use nocturn_gate::Kind;
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileStat {
    /// The file or folder, from the root.
    path: String,
    /// Add `mtime`, `mode` and `isLink`.
    details: Option<bool>,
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
    #[serde(flatten)]
    details: Details,
}

/// What `details` adds, if anything is there. A link that leads to nothing under the root speaks for itself.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Details {
    /// With `details`: when it last changed, in milliseconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    mtime: Option<i64>,
    /// With `details`: its permission bits, such as 420 for 0o644.
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<u32>,
    /// With `details`: whether it is a symlink, in which case the rest is about what it points at.
    #[serde(skip_serializing_if = "Option::is_none")]
    is_link: Option<bool>,
}

impl Details {
    /// Those of an entry, given what it is and what it leads to.
    pub(super) fn of(own: Option<Metadata>, followed: Option<Metadata>) -> Self {
        let shown = followed.or(own);
        Self {
            mtime: shown.map(|it| it.modified.milliseconds()),
            mode: shown.map(|it| it.mode),
            is_link: own.map(|it| it.kind.is_symlink()),
        }
    }
}

impl From<Option<Metadata>> for Stat {
    fn from(found: Option<Metadata>) -> Self {
        Self {
            exists: found.is_some(),
            is_dir: found.is_some_and(|it| it.kind.is_dir()),
            size: found.filter(|it| it.kind.is_file()).map_or(0, |file| file.length),
            details: Details::default(),
        }
    }
}

impl BaseTool for FileStat {
    const NAME: &str = "file_stat";
    const DESCRIPTION: &str = "Tell whether a path exists, whether it is a folder, and its size";
    const GATE: Option<Kind> = Some(Kind::Read);
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Stat>;

    async fn run(self, context: &Context) -> Result<Json<Stat>, ToolError> {
        let has_details = self.details == Some(true);
        let last = if has_details { Last::Keep } else { Last::Follow };
        let place = Place::in_root(context, self.path);
        let stat = place.read(context, last, Work::Brief, move |Place { reader, .. }, permit, _| {
            let own = reader.metadata(&permit.path)?;
            if !has_details {
                return Ok(own.into());
            }
            let followed = own.and_then(|own| reader.metadata_following(&permit.path, own.kind));
            Ok(Stat {
                details: Details::of(own, followed),
                ..followed.into()
            })
        });
        stat.await.map(Json)
    }
}
