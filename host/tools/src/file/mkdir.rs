use std::io::ErrorKind;

use nocturn_fs::{Last, Missing, Work, refusal};
use nocturn_gate::{FolderTarget, Kind, RelativePath};
use nocturn_tool::{Cause, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileMkdir {
    /// The folder, from the root. Missing folders on the way are made too.
    path: String,
}

/// The folder that is there now.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Made {
    /// Its path.
    path: String,
    /// False if it was there already.
    created: bool,
}

impl BaseTool for FileMkdir {
    const NAME: &str = "file_mkdir";
    const DESCRIPTION: &str = "Make a folder, unless it exists";
    const GATE: Option<Kind> = Some(Kind::File);
    const EFFECTS: Effects = Effects::ADDS;
    type Output = Json<Made>;

    async fn run(self, context: &Context) -> Result<Json<Made>, ToolError> {
        let place = Place::in_root(context, self.path);
        let (path, first) = make_folder(context, &place, Missing::Create, None).await?;
        Ok(Json(Made {
            path: path.to_string(),
            created: first.is_some(),
        }))
    }
}

/// Makes a folder. Returns its real path, and the outermost folder that had to be made.
///
/// If `parents` are made, a folder that exists is no failure.
pub(super) async fn make_folder(
    context: &Context,
    place: &Place,
    parents: Missing,
    mode: Option<u32>,
) -> Result<(RelativePath, Option<RelativePath>), ToolError> {
    // A link to a folder counts as that folder, whose path is then the result.
    place.ensure_no_hidden_link(context, Last::Follow).await?;
    let surveyed = place
        .before_asking(context, Last::Keep, move |place| survey(place, parents))
        .await?;
    if let Some((path, None)) = surveyed {
        place.note(context, &place.logged_name(&path));
        return Ok((path, None));
    }
    let target = FolderTarget(place.target(context, Last::Keep).await?);
    let permit = context.call.check(target).await?;
    let (path, first) = match surveyed {
        Some(surveyed) => surveyed,
        None => place.briefly(move |place| survey(place, parents)).await?,
    };
    let make = move |reader: &nocturn_fs::Reader| {
        let FolderTarget(target) = &*permit;
        reader.charge_for_making(&target.path)?;
        reader.root().make_folder(&permit, parents, mode)
    };
    match place.reader.run_whole(Work::Brief, make).await {
        // It is hidden, or another process has been faster.
        Err(error) if error.cause == Some(Cause::Exists) => place.briefly(move |place| survey(place, parents)).await,
        made => made.map(|()| (path, first)),
    }
}

/// Finds out what is missing, so that nobody is asked about a folder that exists or cannot be made.
fn survey(place: &Place, parents: Missing) -> Result<(RelativePath, Option<RelativePath>), ToolError> {
    let path = place.resolve(Last::Keep)?;
    let refused = |kind| refusal("make the folder", &path, kind);
    if place.reader.metadata(&path)?.is_some() {
        return match place.look(Last::Follow) {
            Ok((real, found)) if found.kind.is_dir() && parents == Missing::Create => Ok((real, None)),
            _ => Err(refused(ErrorKind::AlreadyExists)),
        };
    }
    let mut first = path.clone();
    while let Some((above, _)) = first.split() {
        match place.reader.metadata(&above)? {
            Some(found) if !found.kind.is_dir() => return Err(refused(ErrorKind::NotADirectory)),
            Some(_) => break,
            None => first = above,
        }
    }
    if first != path && (parents == Missing::Fail || place.reader.passes_dangling_link(&place.written)?) {
        return Err(refused(ErrorKind::NotFound));
    }
    Ok((path, Some(first)))
}
