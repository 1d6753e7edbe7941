//! Ranking passages against a query.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use nocturn_fs::{Last, Reader};
use nocturn_gate::Call;
use nocturn_secrets::Secrets;
use nocturn_support::digest::digest;
use nocturn_tool::{Code, ToolError};

use super::corpus::{self, Section};
use super::{Indexing, Knowledge};

/// How many passages are embedded in one request.
const BATCH: usize = 32;

impl Knowledge {
    /// Every passage under `files` with its score, best first. `warn` is told of private files that were left out.
    pub async fn search(
        &self,
        query: &str,
        files: &Reader,
        secrets: Arc<Secrets>,
        call: &Call,
        warn: &(dyn Fn(String) + Sync),
    ) -> Result<Vec<(f32, Section)>, ToolError> {
        secrets.ensure_absent("the query", query.as_bytes())?;
        let folder = files
            .run(|files, _| files.read_target(corpus::FOLDER, Last::Follow))
            .await?;
        let folder = call.check_read(folder, corpus::FOLDER).await?;
        let model = self.embedder.name().to_owned();
        let report = self.report;
        let with_digest = move |it: Section| (digest(&[model.as_bytes(), it.in_full().as_bytes()]), it);
        let read = files.run(move |files, _| {
            Ok(Vec::from_iter(
                corpus::read(files, &folder, &secrets, report)?
                    .into_iter()
                    .map(with_digest),
            ))
        });
        let mut sections = read.await?;
        if sections.is_empty() {
            return Ok(Vec::new());
        }
        let server = self.embedder.destination()?;
        call.check_send(server.clone(), call.mark().files()).await?;
        let query = self.unit_vectors(&[query]).await?.concat();

        let unsent = self.private_files_to_embed(&sections, query.len()).await?;
        let mut may_send_private = !unsent.is_empty();
        if let Err(denial) = call.check_send(server, unsent.iter().cloned().collect()).await {
            warn(format!("some private files are not searched: {denial}"));
            sections.retain(|(_, section)| !unsent.contains(&section.file));
            may_send_private = false;
        }
        let scores = self.scores(&query, &sections, may_send_private).await?;
        let mut ranked: Vec<_> = scores
            .into_iter()
            .zip(sections.into_iter().map(|(_, section)| section))
            .collect();
        ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        Ok(ranked)
    }

    /// The private files that have a passage for which the index has no vector of this `length`.
    async fn private_files_to_embed(
        &self,
        sections: &[(String, Section)],
        length: usize,
    ) -> Result<BTreeSet<String>, ToolError> {
        let mut index = self.index.lock().await;
        index.refresh()?;
        let private = sections.iter().filter(|(_, section)| section.is_private);
        let missing = private.filter(|(digest, _)| index.get(digest).is_none_or(|known| known.len() != length));
        Ok(missing.map(|(_, section)| section.file.clone()).collect())
    }

    /// How like `query` each section is. Those whose digests the index lacks are embedded first.
    async fn scores(
        &self,
        query: &[f32],
        sections: &[(String, Section)],
        may_send_private: bool,
    ) -> Result<Vec<f32>, ToolError> {
        let mut index = self.index.lock().await;
        let mut in_use = HashSet::new();
        let mut missing = Vec::new();
        index.refresh()?;
        for entry @ (digest, section) in sections {
            // A vector of another length is from another model that had the same name.
            let is_missing = index.get(digest).is_none_or(|known| known.len() != query.len());
            if (may_send_private || !section.is_private) && in_use.insert(digest.as_str()) && is_missing {
                missing.push(entry);
            }
        }
        in_use.extend(sections.iter().map(|(digest, _)| digest.as_str()));
        for (number, batch) in missing.chunks(BATCH).enumerate() {
            (self.report)(Indexing::Embedded {
                done: number * BATCH,
                total: missing.len(),
            });
            let texts: Vec<_> = batch.iter().map(|(_, section)| section.in_full()).collect();
            let vectors = self
                .unit_vectors(&texts.iter().map(String::as_str).collect::<Vec<_>>())
                .await?;
            if vectors.iter().any(|vector| vector.len() != query.len()) {
                return Err(Code::Failed.because("the embedding endpoint gave vectors of different lengths"));
            }
            index.add(batch.iter().map(|(digest, _)| digest.clone()).zip(vectors).collect())?;
        }
        if !missing.is_empty() {
            (self.report)(Indexing::Embedded {
                done: missing.len(),
                total: missing.len(),
            });
        }
        index.prune(&in_use)?;
        let score = |(digest, _): &(String, _)| index.get(digest).map(|vector| dot(vector, query));
        let scores = sections.iter().map(score).collect::<Option<_>>();
        scores.ok_or_else(|| Code::Failed.because("another process has just rewritten the index; search again"))
    }

    /// Vectors of length one, whose dot product is the cosine between them.
    async fn unit_vectors(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ToolError> {
        let mut vectors = self.embedder.embed(texts).await?;
        for vector in &mut vectors {
            let length = dot(vector, vector).sqrt();
            if vector.is_empty() || !length.is_finite() {
                return Err(Code::Failed.because("the embedding endpoint gave an empty or infinite vector"));
            }
            vector
                .iter_mut()
                .for_each(|number| *number /= length.max(f32::MIN_POSITIVE));
        }
        Ok(vectors)
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
