//! Search by meaning, over the text and Markdown in one folder.
//!
//! Every search reads the folder afresh, through the file tools' root. All that is kept is the vector of each passage,
//! under the digest of its text, so nothing can be stale and only what has changed is embedded again.

mod corpus;
mod index;
mod search;
mod sections;

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
pub use corpus::Section;
use index::Index;
use nocturn_gate::NetTarget;
use nocturn_tool::ToolError;

/// Something that turns texts into vectors.
#[async_trait]
pub trait Embedder: Send + Sync {
    /// The model's name. Vectors from two models are never compared.
    fn name(&self) -> &str;

    /// The request that the texts go in.
    fn destination(&self) -> Result<NetTarget, ToolError>;

    /// A vector for each of `texts`, in their order.
    async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ToolError>;
}

/// What a person may want to know while a search brings its index up to date.
#[derive(Clone, Copy, Debug)]
pub enum Indexing<'a> {
    /// So many of the new passages have been embedded.
    Embedded {
        /// How many have.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// Something is amiss that does not stop the search.
    Warning(&'a str),
}

/// One workspace's index, and the model behind it.
pub struct Knowledge {
    embedder: Arc<dyn Embedder>,
    index: tokio::sync::Mutex<Index>,
    report: fn(Indexing<'_>),
}

impl Knowledge {
    /// Knowledge whose index is the file at `path`, which is not touched yet.
    pub fn new(path: PathBuf, embedder: Arc<dyn Embedder>, report: fn(Indexing<'_>)) -> Self {
        Self {
            embedder,
            index: Index::new(path).into(),
            report,
        }
    }
}
