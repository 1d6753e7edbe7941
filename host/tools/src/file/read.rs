use nocturn_fs::{Last, Reader};
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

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
    /// The most bytes to read.
    pub length: Option<u64>,
    /// How to return the content; utf8 by default.
    pub encoding: Option<Encoding>,
}

impl BaseTool for FileRead {
    const NAME: &str = "file_read";
    const DESCRIPTION: &str = "Read a file, at most 1 MiB in one call";
    const EFFECTS: Effects = Effects::READS;
    type Output = String;

    async fn run(self, context: &Context) -> Result<String, ToolError> {
        self.under(&context.files()).await
    }
}

impl FileRead {
    pub(crate) async fn under(self, reader: &Reader) -> Result<String, ToolError> {
        let read = reader.run(move |reader, _| {
            let path = reader.resolve(&self.path, Last::Follow)?;
            let offset = self.offset.unwrap_or(0);
            let bytes = reader.read(&path, offset, self.length)?;
            match self.encoding.unwrap_or_default() {
                Encoding::Base64 => Ok(base64(&bytes)),
                Encoding::Utf8 => String::from_utf8(bytes).map_err(|error| {
                    let path = escape_line(path.as_str());
                    let at = offset + error.utf8_error().valid_up_to() as u64;
                    Code::InvalidArgs.because(format!(
                        "what was read of {path} is not UTF-8 at byte {at}; read it with the encoding `base64`"
                    ))
                }),
            }
        });
        read.await
    }
}
