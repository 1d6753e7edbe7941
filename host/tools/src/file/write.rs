use std::io::ErrorKind;

use nocturn_fs::{Last, Opening, Work, blocking, refusal};
use nocturn_gate::{Kind, Permit, RelativePath, WriteTarget};
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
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
        let content = decode(self.content, self.encoding)?;
        let bytes_written = content.len() as u64;
        let appends = self.append == Some(true);
        let opening = Opening {
            appends,
            truncates: !appends,
            ..Opening::REPLACE
        };
        let path = write_whole(context, &Place::in_root(context, self.path), opening, content).await?;
        Ok(Json(Written {
            path: path.to_string(),
            bytes_written,
        }))
    }
}

/// Opens a file, writes `content` and closes it. Returns its real path.
pub(super) async fn write_whole(
    context: &Context,
    place: &Place,
    opening: Opening,
    content: Vec<u8>,
) -> Result<RelativePath, ToolError> {
    let permit = permit_writing(context, place, &opening, Last::Follow).await?;
    let guard = place.mark_guard(context)?;
    // What a marked run writes is first recorded on the disk.
    let length = if guard.is_some() || context.call.mark().is_set() {
        Work::Long
    } else {
        Work::on(content.len() as u64)
    };
    let write = place.reader.run_whole(length, move |reader| {
        match guard {
            Some(guard) if opening.appends => guard.before_append(&permit.path, &content)?,
            Some(guard) => guard.before_replace(reader, &permit.path, &content)?,
            None => {}
        }
        let mut file = reader.open_to_write(&permit, None, &opening)?;
        file.write(None, None, &content).map(|()| file)
    });
    let file = write.await?;
    let path = file.path().clone();
    blocking(file.closing(), |_| file.close()).await.map(|()| path)
}

/// Has the gate rule on opening a file for writing.
pub(super) async fn permit_writing(
    context: &Context,
    place: &Place,
    opening: &Opening,
    last: Last,
) -> Result<Permit<WriteTarget>, ToolError> {
    // To an exclusive open, even a link that leads nowhere is something.
    let last = if opening.is_exclusive { Last::Keep } else { last };
    let target = place.target(context, last).await?;
    if place.names_folder() {
        return Err(refusal("write", &target.path, ErrorKind::IsADirectory));
    }
    Ok(context.call.check(target).await?)
}
