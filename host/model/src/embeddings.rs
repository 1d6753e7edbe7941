//! `/embeddings`

use nocturn_agent::{Show, ToolError};
use serde::Deserialize;
use serde_json::json;

use crate::Endpoint;
use crate::endpoint::{Body, LARGEST_RESPONSE};
use crate::trouble::Trouble;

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

impl Endpoint {
    /// A vector for each of `texts`, in their order.
    pub async fn embed(&self, texts: &[&str], show: Show<'_>) -> Result<Vec<Vec<f32>>, ToolError> {
        let body = json!({ "model": self.name, "input": texts });
        self.post("embeddings", &body, show, |body| read(body, texts.len())).await
    }
}

async fn read(body: Body, count: usize) -> Result<Vec<Vec<f32>>, Trouble> {
    let Embeddings { mut data } =
        serde_json::from_slice(&body.whole(LARGEST_RESPONSE).await?).map_err(Trouble::garbled)?;
    if data.len() != count {
        return Err(Trouble::garbled(format!("it gave {} vectors for {count} texts", data.len())));
    }
    data.sort_by_key(|it| it.index);
    Ok(data.into_iter().map(|it| it.embedding).collect())
}
