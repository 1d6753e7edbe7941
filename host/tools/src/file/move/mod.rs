mod across;

use nocturn_fs::Last;
use nocturn_gate::{Kind, Permit, ReadTarget};
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
use super::remove::permit_contents;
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
        let [from, to] = [self.from, self.to].map(|written| Place::in_root(context, written));
        let source = from.permit_reading(context, Last::Keep).await?;
        rename(context, &from, &source, &to).await.map(Json)
    }
}

/// Moves a file or a folder, and makes the folders on the way. `source` is the permit to read `from`.
pub(super) async fn rename(
    context: &Context,
    from: &Place,
    source: &Permit<ReadTarget>,
    to: &Place,
) -> Result<Moved, ToolError> {
    from.ensure_changeable().and_then(|()| to.ensure_changeable())?;
    to.as_destination().ensure_no_hidden_link(context, Last::Keep).await?;
    let (old, new) = (&source.path, to.briefly(|to| to.resolve(Last::Keep)).await?);
    context.call.note_destination(&to.logged_name(&new));
    let moved = Moved {
        from: old.to_string(),
        to: new.to_string(),
    };
    let root = from.reader.root();
    let is_in_one_folder = root.folders().is_none_or(|all| all.holder(old) == all.holder(&new));
    if root.id() != to.reader.root().id() || !is_in_one_folder {
        return across::move_across(context, from, source, to).await.map(|()| moved);
    }
    let [old, new] = [from, to].map(|place| place.written.clone());
    let target = from.reader.run(move |reader, _| reader.move_target(&old, &new)).await?;
    if from.reader.is_ruled() {
        permit_contents(context, from, source, &target.subtree).await?;
    }
    let permit = context.call.check_move(target).await?;
    let guard = from.mark_guard(context)?;
    let rename = from.reader.run(move |reader, _| {
        reader.note_moved(&permit.subtree);
        if let Some(guard) = guard {
            guard.before_move(reader, &permit)?;
        }
        permit
            .to
            .split()
            .map_or(Ok(()), |(folder, _)| reader.charge_for_making(&folder))?;
        reader.root().rename(&permit, reader)
    });
    rename.await.map(|()| moved)
}
