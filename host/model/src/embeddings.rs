//! `/embeddings`

use std::sync::atomic::Ordering;

use nocturn_tool::ToolError;
use serde::Deserialize;
use serde_json::json;

use crate::endpoint::{Body, LARGEST_RESPONSE};
use crate::error::{ErrorKind, RequestError};
use crate::{Endpoint, Show};

pub(crate) const PATH: &str = "embeddings";

#[derive(Deserialize)]
struct Embeddings {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

/// In bytes. A text that is refused at this length is not refused for its length.
const SHORTEST_SPLIT: usize = 64;

impl Endpoint {
    /// A vector for each of `texts`, in their order.
    ///
    /// Only the server can count tokens, and code or a table has many. So a text that it has no room for is found by
    /// halving the batch, and gets the sum of its own halves' vectors.
    pub async fn embed(&self, texts: &[&str], show: Show<'_>) -> Result<Vec<Vec<f32>>, ToolError> {
        let most = self.dialect.largest_batch.load(Ordering::Relaxed);
        if most > 0 && texts.len() > most {
            let mut vectors = Vec::new();
            for batch in texts.chunks(most) {
                vectors.extend(Box::pin(self.embed(batch, show)).await?);
            }
            return Ok(vectors);
        }
        let body = json!({ "model": self.name, "input": texts });
        let refusal = match self.post(PATH, &body, show, |body| read(body, texts.len())).await {
            Ok(vectors) => return Ok(vectors),
            Err(error) if error.kind == ErrorKind::InputTooLarge => error.into(),
            // Each server has its own limit on the number of texts, and its own words for it.
            Err(error) if error.kind == ErrorKind::Invalid && texts.len() > 1 => {
                self.dialect.largest_batch.store(texts.len() / 2, Ordering::Relaxed);
                let vectors = Box::pin(self.embed(texts, show)).await;
                return vectors.inspect_err(|_| self.dialect.largest_batch.store(0, Ordering::Relaxed));
            }
            Err(error) => return Err(error.into()),
        };
        match texts {
            [text] if text.len() >= SHORTEST_SPLIT => {
                let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
                let halves = Box::pin(self.embed(&[first, second], show)).await?;
                let add = |a: Vec<f32>, b: Vec<f32>| a.iter().zip(b).map(|(a, b)| a + b).collect();
                Ok(halves.into_iter().reduce(add).into_iter().collect())
            }
            [] | [_] => Err(refusal),
            _ => {
                let (first, second) = texts.split_at(texts.len() / 2);
                Ok([
                    Box::pin(self.embed(first, show)).await?,
                    Box::pin(self.embed(second, show)).await?,
                ]
                .concat())
            }
        }
    }
}

async fn read(body: Body, count: usize) -> Result<Vec<Vec<f32>>, RequestError> {
    let Embeddings { mut data } =
        serde_json::from_slice(&body.whole(LARGEST_RESPONSE).await?).map_err(RequestError::malformed)?;
    if data.len() != count {
        return Err(RequestError::malformed(format!(
            "it gave {} vectors for {count} texts",
            data.len()
        )));
    }
    data.sort_by_key(|it| it.index);
    Ok(data.into_iter().map(|it| it.embedding).collect())
}
