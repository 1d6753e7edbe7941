use nocturn_fs::{Last, OpenFile, PAGE, Reader, Work};
use nocturn_gate::Kind;
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Place;
use crate::Context;
use crate::content::{Encoding, base64};
use crate::definition::BaseTool;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileRead {
    /// The file, from the root.
    pub path: String,
    /// The byte to start at.
    pub offset: Option<u64>,
    /// The most bytes to read. Text ends at the last whole character.
    pub length: Option<u64>,
    /// How to return the content; utf8 by default.
    pub encoding: Option<Encoding>,
}

impl BaseTool for FileRead {
    const NAME: &str = "file_read";
    const DESCRIPTION: &str = "Read a file, at most 1 MiB in one call";
    const GATE: Option<Kind> = Some(Kind::Read);
    const EFFECTS: Effects = Effects::READS;
    type Output = String;

    async fn run(self, context: &Context) -> Result<String, ToolError> {
        self.under(context, context.files()).await
    }
}

impl FileRead {
    pub(crate) async fn under(self, context: &Context, reader: Reader) -> Result<String, ToolError> {
        let length = Work::on(self.length.unwrap_or(PAGE.0));
        let place = Place::under(reader, self.path);
        let read = place.read(context, Last::Follow, length, move |place, permit, _| {
            let mut file = place.reader.open(&permit)?;
            let offset = self.offset.unwrap_or(0);
            let bytes = file.read_page(offset, self.length)?;
            match self.encoding.unwrap_or_default() {
                Encoding::Base64 => Ok(base64(&bytes)),
                Encoding::Utf8 => whole_characters(&mut file, offset, bytes),
            }
        });
        read.await
    }
}

/// The text of `bytes`, which were read at `offset`. A character that an edge cuts belongs to the piece that has its
/// end, so pieces add up to the whole text whether a caller steps by what it asked for or by what it got.
fn whole_characters(file: &mut OpenFile, offset: u64, mut bytes: Vec<u8>) -> Result<String, ToolError> {
    let is_continuation = |byte: &u8| byte & 0xc0 == 0x80;
    let end = offset + bytes.len() as u64;
    if bytes.first().is_some_and(is_continuation) {
        let before = file.read_page(offset.saturating_sub(3), Some(offset.min(3)))?;
        let start = before.iter().rposition(|byte| !is_continuation(byte));
        bytes.splice(..0, before.into_iter().skip(start.unwrap_or(0)));
    }
    let start = end - bytes.len() as u64;
    let error = match String::from_utf8(bytes) {
        Ok(text) => return Ok(text),
        Err(error) => error,
    };
    let valid = error.utf8_error().valid_up_to();
    let is_cut = error.utf8_error().error_len().is_none() && end < file.metadata()?.length;
    let path = escape_line(file.path().as_str());
    let at = start + valid as u64;
    match error.as_bytes().get(..valid) {
        Some([]) if is_cut => Err(Code::InvalidArgs.because(format!(
            "`length` ends inside the character at byte {at} of {path}; ask for at least 4 bytes"
        ))),
        Some(text) if is_cut => Ok(String::from_utf8_lossy(text).into_owned()),
        _ => Err(Code::InvalidArgs.because(format!(
            "what was read of {path} is not UTF-8 at byte {at}; read it with the encoding `base64`"
        ))),
    }
}
