use nocturn_fs::Last;
use nocturn_gate::{Kind, Permit, RelativePath, TreeTarget};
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
        let path = remove(context, &Place::in_root(context, self.path)).await?;
        Ok(Json(Removed {
            path: path.to_string(),
            removed: true,
        }))
    }
}

/// Removes a file, a symlink or an empty folder, and returns its real path.
pub(super) async fn remove(context: &Context, place: &Place) -> Result<RelativePath, ToolError> {
    let permit = context.call.check(place.target(context, Last::Keep).await?).await?;
    let guard = place.mark_guard(context)?;
    let remove = place.reader.run(move |reader, _| {
        if let Some(guard) = guard {
            guard.before_remove(reader, &permit.path);
        }
        reader.root().remove(&permit).map(|()| permit.path.clone())
    });
    remove.await
}

/// Has the gate rule on removing a path and all that is below it.
pub(super) async fn permit_removing_tree(context: &Context, place: &Place) -> Result<Permit<TreeTarget>, ToolError> {
    place.ensure_changeable()?;
    let rules = context.call.path_rules(place.reader.root().id());
    let written = place.written.clone();
    let target = place.reader.run(move |reader, _| reader.tree_target(&written, &rules));
    Ok(context.call.check_tree(target.await?).await?)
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
