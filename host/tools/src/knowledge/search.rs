use std::collections::HashSet;

use nocturn_support::digest::digest;
use nocturn_support::units::Size;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::corpus::{self, Section};
use super::{Indexing, Knowledge};
use crate::definition::{BaseTool, Json};
use crate::{Context, World};

const LONGEST_QUERY: Size = Size(4 << 10);

/// How many passages are embedded in one request.
const BATCH: usize = 32;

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
        world.knowledge.is_none().then_some("an [embeddings] table in nocturn.toml")
    }

    async fn run(self, context: &Context) -> Result<Self::Output, ToolError> {
        let World { knowledge, secrets, .. } = &*context.world;
        let knowledge = knowledge.as_ref().ok_or_else(|| Code::UnknownTool.because("there is no [embeddings]"))?;
        if self.query.trim().is_empty() || Size::of(self.query.len()) > LONGEST_QUERY {
            return Err(Code::InvalidArgs.because(format!("a query must have some text, and at most {LONGEST_QUERY}")));
        }
        let (secrets, name, report) = (secrets.open()?, knowledge.embedder.name().to_owned(), knowledge.report);
        secrets.ensure_absent("the query", self.query.as_bytes())?;
        let with_digest = move |it: Section| (digest(&[name.as_bytes(), it.in_full().as_bytes()]), it);
        let read = move |root: &_, _: &dyn Fn() -> bool| {
            Ok(corpus::read(root, &secrets, report)?.into_iter().map(with_digest).collect::<Vec<_>>())
        };
        let sections = context.files().run(read).await?;
        let mut ranked: Vec<_> = knowledge.scores(&self.query, &sections).await?.into_iter().zip(sections).collect();
        ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let best = ranked.into_iter().take(self.limit.unwrap_or(5).min(20) as usize);
        let passage = |(score, (_, Section { file, heading, text })): (f32, _)| Passage {
            file,
            heading,
            text,
            score: (f64::from(score) * 1e4).round() / 1e4,
        };
        Ok(Json(best.map(passage).collect()))
    }
}

impl Knowledge {
    /// How like `query` each section is. Those whose digests the index lacks are embedded first.
    async fn scores(&self, query: &str, sections: &[(String, Section)]) -> Result<Vec<f32>, ToolError> {
        if sections.is_empty() {
            return Ok(Vec::new());
        }
        let failed = |error| Code::Failed.because(error);
        let query = self.directions(&[query]).await?.concat();
        let (mut index, mut in_use, mut missing) = (self.index.lock().await, HashSet::new(), Vec::new());
        index.refresh().map_err(failed)?;
        for entry @ (digest, _) in sections {
            // A vector of another length is from another model that had the same name.
            if in_use.insert(digest.as_str()) && index.get(digest).is_none_or(|known| known.len() != query.len()) {
                missing.push(entry);
            }
        }
        for (number, batch) in missing.chunks(BATCH).enumerate() {
            (self.report)(Indexing::Embedded { done: number * BATCH, total: missing.len() });
            let texts: Vec<_> = batch.iter().map(|(_, section)| section.in_full()).collect();
            let vectors = self.directions(&texts.iter().map(String::as_str).collect::<Vec<_>>()).await?;
            if vectors.iter().any(|vector| vector.len() != query.len()) {
                return Err(Code::Failed.because("the embedding endpoint gave vectors of different lengths"));
            }
            index.add(batch.iter().map(|(digest, _)| digest.clone()).zip(vectors).collect()).map_err(failed)?;
        }
        if !missing.is_empty() {
            (self.report)(Indexing::Embedded { done: missing.len(), total: missing.len() });
        }
        index.prune(&in_use).map_err(failed)?;
        let score = |(digest, _): &(String, _)| index.get(digest).map(|vector| dot(vector, &query));
        let scores = sections.iter().map(score).collect::<Option<_>>();
        scores.ok_or_else(|| Code::Failed.because("another process has just rewritten the index; search again"))
    }

    /// Vectors of length one, whose dot product is the cosine between them.
    async fn directions(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ToolError> {
        let mut vectors = self.embedder.embed(texts).await?;
        for vector in &mut vectors {
            let length = dot(vector, vector).sqrt();
            if vector.is_empty() || !length.is_finite() {
                return Err(Code::Failed.because("the embedding endpoint gave an empty or infinite vector"));
            }
            vector.iter_mut().for_each(|number| *number /= length.max(f32::MIN_POSITIVE));
        }
        Ok(vectors)
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
