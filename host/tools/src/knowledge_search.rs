use nocturn_knowledge::Section;
use nocturn_support::units::Size;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::definition::{BaseTool, Json};
use crate::{Context, World};

const LONGEST_QUERY: Size = Size(4 << 10);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct KnowledgeSearch {
    /// What to look for, in plain words.
    query: String,
    /// The most passages to give; 5 by default. Above 20 counts as 20.
    limit: Option<u64>,
}

/// A part of a document.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Passage {
    /// Its file, from the root.
    file: String,
    /// The headings that it is under, as in `Garden > Roses`, or nothing.
    heading: String,
    /// Its text.
    text: String,
    /// How like the query it is, from -1 to 1.
    score: f64,
}

impl BaseTool for KnowledgeSearch {
    const NAME: &str = "knowledge_search";
    const DESCRIPTION: &str =
        "Search knowledge/ by meaning, best first; the query and the passages go to your embeddings server";
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Vec<Passage>>;

    fn lacks(world: &World) -> Option<&'static str> {
        world
            .knowledge
            .is_none()
            .then_some("an [embeddings] table in nocturn.toml")
    }

    async fn run(self, context: &Context) -> Result<Self::Output, ToolError> {
        let knowledge = context
            .world
            .knowledge
            .as_ref()
            .ok_or_else(|| Code::UnknownTool.because("there is no [embeddings]"))?;
        if self.query.trim().is_empty() || Size::of(self.query.len()) > LONGEST_QUERY {
            return Err(Code::InvalidArgs.because(format!("a query must have some text, and at most {LONGEST_QUERY}")));
        }
        let (secrets, call) = (context.world.secrets.open()?, &context.call);
        let files = context.files();
        let mut best = knowledge
            .search(&self.query, &files, secrets, call, &|text| context.warn(text))
            .await?;
        best.truncate(self.limit.unwrap_or(5).min(20) as usize);
        for (_, section) in &best {
            files.note_seen_as(&section.file);
            call.note_read(&section.file);
            call.mark().add(section.is_private.then(|| section.file.clone()));
        }
        let passage = |(
            score,
            Section {
                file, heading, text, ..
            },
        ): (f32, _)| Passage {
            file,
            heading,
            text,
            score: (f64::from(score) * 1e4).round() / 1e4,
        };
        Ok(Json(best.into_iter().map(passage).collect()))
    }
}
