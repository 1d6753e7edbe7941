use std::io::ErrorKind;

use nocturn_fs::{Last, Work, refusal};
use nocturn_gate::{Change, Kind, Permit, ReadTarget, RelativePath, Subtree, TreeTarget, WriteTarget};
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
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
        let path = remove(context, &Place::in_root(context, self.path), None).await?;
        Ok(Json(Removed {
            path: path.to_string(),
            removed: true,
        }))
    }
}

/// What a program means to remove. A symlink counts as a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Only {
    File,
    Folder,
}

/// Fails if what is at `place` is not there, or is not of the kind that was meant.
pub(super) fn ensure_removable(place: &Place, only: Option<Only>) -> Result<(), ToolError> {
    let (path, found) = place.look(Last::Keep)?;
    match (only, found.kind.is_dir()) {
        (Some(Only::File), true) => Err(refusal("remove", &path, ErrorKind::IsADirectory)),
        (Some(Only::Folder), false) => Err(refusal("remove", &path, ErrorKind::NotADirectory)),
        _ => Ok(()),
    }
}

/// Removes a file, a symlink or an empty folder, and returns its real path.
pub(super) async fn remove(context: &Context, place: &Place, only: Option<Only>) -> Result<RelativePath, ToolError> {
    let target = WriteTarget {
        change: Change::Remove,
        ..place.target(context, Last::Keep).await?
    };
    let permit = context.call.check(target).await?;
    if only.is_some() {
        place.briefly(move |place| ensure_removable(place, only)).await?;
    }
    let guard = place.mark_guard(context)?;
    let remove = place.reader.run(move |reader, _| {
        if let Some(guard) = guard {
            guard.before_remove(reader, &permit.path);
        }
        reader.root().remove(&permit).map(|()| permit.path.clone())
    });
    remove.await
}

/// Has the gate rule on reading all of `subtree`, which is at `top`. What is hidden can be neither moved nor swept away.
pub(super) async fn permit_contents(
    context: &Context,
    place: &Place,
    top: &Permit<ReadTarget>,
    subtree: &Subtree,
) -> Result<Vec<Permit<ReadTarget>>, ToolError> {
    let targets = place.reader.content_targets(top, subtree);
    Ok(context.call.check_contents(top, targets, &place.written).await?)
}

/// What removing `place` and all that is below it would take.
pub(super) async fn tree_target(place: &Place) -> Result<TreeTarget, ToolError> {
    place.ensure_changeable()?;
    let written = place.written.clone();
    place.reader.run(move |reader, _| reader.tree_target(&written)).await
}

/// Has the gate rule on removing a path and all that is below it.
pub(super) async fn permit_removing_tree(context: &Context, place: &Place) -> Result<Permit<TreeTarget>, ToolError> {
    let look = place.read(context, Last::Keep, Work::Brief, |place, top, _| {
        place.look_at(&top.path).map(|_| top)
    });
    let top = look.await?;
    let target = tree_target(place).await?;
    if place.reader.is_ruled() {
        permit_contents(context, place, &top, &target.subtree).await?;
    }
    Ok(context.call.check_tree(target, &Change::Remove).await?)
}

/// Removes what `permit` names.
pub(super) async fn remove_tree(context: &Context, place: &Place, permit: Permit<TreeTarget>) -> Result<(), ToolError> {
    let guard = place.mark_guard(context)?;
    let remove = place.reader.run(move |reader, is_wanted| {
        if let Some(guard) = guard {
            let leaves = permit.subtree.leaves.iter().take_while(|_| is_wanted());
            leaves.for_each(|path| guard.before_remove(reader, path));
        }
        reader.root().remove_tree(&permit, is_wanted)
    });
    remove.await
}
