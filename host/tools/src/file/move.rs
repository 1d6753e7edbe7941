use std::io::ErrorKind;

use nocturn_gate::{Kind, RelativePath};
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Root;
use super::change::PermittedMove;
use super::resolve::Last;
use super::root::failed;
use crate::Context;
use crate::definition::{BaseTool, Json};

/// Each entry costs two rulings and two lines of the log.
const MOST_ENTRIES: usize = 10_000;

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
        let files = &context.world.files;
        let survey = files.run(move |root, _| {
            let (from, to) = (root.resolve_entry(&self.from, Last::Keep)?, root.resolve_entry(&self.to, Last::Keep)?);
            if to != from && to.moved(&from, &from).is_some() {
                return Err(Code::InvalidArgs.because("nothing can be moved into itself"));
            }
            if self.to.ends_with('/') && root.metadata(&from)?.is_some_and(|source| !source.kind.is_dir()) {
                return Err(Code::InvalidArgs.because("`to` ends in /, so it names a folder; add the file's new name"));
            }
            Ok((root.contents(&from)?, from, to))
        });
        let (Contents { folders, leaves }, from, to) = survey.await?;
        let ends = |path: &RelativePath| {
            [path.clone(), path.moved(&from, &to).unwrap_or_default()].map(|end| files.target(end))
        };
        // Nobody is asked about the first file if a deny rule would stop the last.
        for end in folders.iter().chain(&leaves).flat_map(ends) {
            context.ensure_not_denied(&end)?;
        }
        let mut permits = Vec::new();
        for [source, destination] in leaves.iter().map(ends) {
            let destination = context.permit(destination).await?;
            permits.push([context.permit(source).await?, destination]);
            tokio::task::consume_budget().await;
        }
        let moved = Moved { from: from.to_string(), to: to.to_string() };
        files.run(move |root, _| root.rename(&PermittedMove { from, to, permits })).await?;
        Ok(Json(moved))
    }
}

/// Everything that moving one path would carry.
#[derive(Default)]
pub(super) struct Contents {
    /// The folders that have something in them.
    pub folders: Vec<RelativePath>,
    /// Files, symlinks and empty folders, sorted.
    pub leaves: Vec<RelativePath>,
}

impl Root {
    pub(super) fn contents(&self, top: &RelativePath) -> Result<Contents, ToolError> {
        let metadata = self.metadata(top)?.ok_or_else(|| failed("move", top)(ErrorKind::NotFound.into()))?;
        let (mut contents, mut pending) = (Contents::default(), vec![(top.clone(), metadata.kind)]);
        while let Some((path, kind)) = pending.pop() {
            let before = pending.len();
            if kind.is_dir() {
                for entry in self.entries(&path)?.take(MOST_ENTRIES + 1) {
                    pending.push(entry?);
                }
            }
            if pending.len() > before { &mut contents.folders } else { &mut contents.leaves }.push(path);
            if contents.folders.len() + contents.leaves.len() + pending.len() > MOST_ENTRIES + 1 {
                return Err(Code::TooLarge
                    .because(format!("the folder has more than {MOST_ENTRIES} entries; move it in parts")));
            }
        }
        contents.leaves.sort_unstable();
        Ok(contents)
    }
}
