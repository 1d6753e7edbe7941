//! What a model can look up: its memory notes, and the user's documents by meaning.

mod documents;
mod notes;

pub use documents::{Embedder, Indexing, Knowledge, Section};
pub use notes::{Memory, with_summary, without_summary};
