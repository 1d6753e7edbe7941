use std::path::PathBuf;

use nocturn_fs::{Last, OpenFile, Root, Work};
use nocturn_gate::RootId;
use nocturn_support::document::decode;
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::content::Encoding;
use crate::definition::BaseTool;
use crate::file::{FileRead, Place};
use crate::{Audience, Context};

/// Whatever knows where skills are.
pub trait SkillFolders: Send + Sync {
    /// The exact name of the skill that `name` means, and its folder, if `audience` may know of it.
    fn folder(&self, name: &str, audience: Audience) -> Result<(String, PathBuf), ToolError>;
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SkillRead {
    /// The skill.
    name: String,
    /// The file, from the skill's folder.
    path: String,
    /// The byte to start at.
    offset: Option<u64>,
    /// The most bytes to read.
    length: Option<u64>,
    /// How to return the content; utf8 by default.
    encoding: Option<Encoding>,
}

impl BaseTool for SkillRead {
    const NAME: &str = "skill_read";
    const DESCRIPTION: &str = "Read a file of an installed skill, at most 1 MiB in one call";
    const EFFECTS: Effects = Effects::READS;
    type Output = String;

    async fn run(self, context: &Context) -> Result<String, ToolError> {
        let Self {
            name,
            path,
            offset,
            length,
            encoding,
        } = self;
        let found = context.world.skills.folder(&name, context.audience);
        // The answer is the same whether or not the other skill exists.
        if let Some(own) = context
            .terms
            .only_skill
            .as_ref()
            .filter(|own| !found.as_ref().is_ok_and(|(name, _)| name == *own))
        {
            return Err(Code::NotFound.because(format!("this script can read only its own skill, {own}")));
        }
        let (name, folder) = found?;
        let root = Root::open_ambient(&folder, RootId::Program)
            .map_err(|error| Code::Failed.because(format!("cannot open the skill {name}: {error}")))?;
        let reader = context.reader(&root);
        if (offset, length, encoding) == (None, None, None) {
            let place = Place::under(reader, path);
            let read = place.read(context, Last::Follow, Work::Long, |place, permit, _| {
                whole_text(place.reader.open(&permit)?)
            });
            return read.await;
        }
        FileRead {
            path,
            offset,
            length,
            encoding,
        }
        .under(context, reader)
        .await
    }
}

/// A file's text, however its author's editor saved it.
fn whole_text(mut file: OpenFile) -> Result<String, ToolError> {
    decode(file.read_page(0, None)?).map_err(|_| {
        Code::InvalidArgs.because(format!(
            "{} is not UTF-8 text; read it with the encoding `base64`",
            escape_line(file.path().as_str())
        ))
    })
}
