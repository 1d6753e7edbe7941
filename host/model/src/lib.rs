//! One provider dialect: OpenAI's chat completions and embeddings, which Ollama and llama.cpp speak too.
//!
//! This is the only code that sends the API key anywhere. It runs no tool, and hands over only whole replies, so trying
//! again after a failure can repeat nothing but a request.

mod assembly;
mod chat;
mod chunk;
mod embeddings;
mod endpoint;
mod error;
mod events;
mod message;
mod model;
mod provider;
mod request;

pub use chat::reply_in;
pub use endpoint::Endpoint;
pub use message::{Attachment, Message, Reply, Tokens, ToolCall};
pub use model::{Model, Offer, Progress, Prompt, Show};
pub use provider::{Provider, ProviderSettings, ProviderUrl};
pub use request::{Dialect, Extra};

fn is_json(text: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(text).is_ok()
}
