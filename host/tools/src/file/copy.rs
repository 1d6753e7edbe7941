use std::io::ErrorKind;

use nocturn_fs::{Last, OpenFile, Opening, Reader, Times, Work, refusal};
use nocturn_gate::{Kind, Permit, WriteTarget};
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
use super::write::permit_writing;
use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileCopy {
    /// The file to copy.
    from: String,
    /// The path of the copy. Missing folders are made, and a file that is there is replaced.
    to: String,
}

/// What was copied.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Copied {
    /// The file that was read.
    from: String,
    /// The file that was written.
    to: String,
}

impl BaseTool for FileCopy {
    const NAME: &str = "file_copy";
    const DESCRIPTION: &str = "Copy a file of any size";
    const GATE: Option<Kind> = Some(Kind::File);
    const EFFECTS: Effects = Effects::REPLACES;
    type Output = Json<Copied>;

    async fn run(self, context: &Context) -> Result<Json<Copied>, ToolError> {
        if self.to.ends_with('/') {
            return Err(Code::InvalidArgs.because("`to` ends in /, so it names a folder; add the file's name"));
        }
        let [from, to] = [self.from, self.to].map(|written| Place::in_root(context, written));
        copy(context, &from, &to, Opening::REPLACE).await.map(Json)
    }
}

/// Copies a file. A new copy has the mode of its original.
pub(super) async fn copy(context: &Context, from: &Place, to: &Place, opening: Opening) -> Result<Copied, ToolError> {
    let source = from.read(context, Last::Follow, Work::Brief, |from, permit, _| {
        let file = from.reader.open(&permit)?;
        if from.names_folder() {
            return Err(refusal("read", &permit.path, ErrorKind::NotADirectory));
        }
        Ok(file)
    });
    let source = source.await?;
    let permit = permit_writing(context, &to.as_destination(), &opening, Last::Follow).await?;
    context.call.note_read(&from.logged_name(source.path()));
    let copied = Copied {
        from: source.path().to_string(),
        to: permit.path.to_string(),
    };
    let guard = to.mark_guard(context)?;
    let original = from.reader.clone();
    let copy = to.reader.run(move |reader, is_wanted| {
        if let Some(guard) = guard {
            guard.before_copy(&original, source.path(), reader, &permit.path)?;
        }
        write_copy(&source, reader, &permit, opening, None, is_wanted)
    });
    copy.await.map(|()| copied)
}

/// Writes the content of `source` to the path of `permit` under the root of `reader`, and gives it `times`.
pub(super) fn write_copy(
    source: &OpenFile,
    reader: &Reader,
    permit: &Permit<WriteTarget>,
    opening: Opening,
    times: Option<Times>,
    is_wanted: &dyn Fn() -> bool,
) -> Result<(), ToolError> {
    let original = source.metadata()?;
    let is_itself = reader
        .metadata(&permit.path)?
        .is_some_and(|old| old.inode == original.inode);
    if is_itself && !opening.is_exclusive {
        return Ok(());
    }
    let opening = Opening {
        mode: Some(original.mode),
        ..opening
    };
    let mut file = reader.open_to_write(permit, None, &opening)?;
    file.copy_from(source, is_wanted)?;
    times.map_or(Ok(()), |times| file.set_times(times))?;
    file.close()
}
