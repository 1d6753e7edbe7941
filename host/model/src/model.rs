//! A language model, as the turn loop sees one.

use async_trait::async_trait;
use nocturn_tool::ToolError;
use serde_json::Value;

use crate::{Message, Reply};

/// Something that continues a conversation.
#[async_trait]
pub trait Model: Send + Sync {
    /// The next reply, and only a whole one. Until then, `show` is told how it is coming along.
    ///
    /// `too_large` means that it has no room for the prompt.
    async fn reply(&self, prompt: Prompt<'_>, show: Show<'_>) -> Result<Reply, ToolError>;
}

/// All that a model is given.
#[derive(Clone, Copy, Debug)]
pub struct Prompt<'a> {
    /// Its standing instructions.
    pub system: &'a str,
    /// The conversation so far.
    pub messages: &'a [Message],
    /// The tools that it may ask for.
    pub tools: &'a [Offer],
}

/// One tool, as a model is told of it.
#[derive(Clone, Debug)]
pub struct Offer {
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

/// Whoever watches a turn.
pub type Show<'a> = &'a (dyn Fn(Progress<'_>) + Sync);

/// Something for a person to see during a turn. None of it is escaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress<'a> {
    /// The next piece of the model's words.
    Text(&'a str),
    /// The next piece of its reasoning.
    Reasoning(&'a str),
    /// Something is amiss that does not end the turn.
    Warning(&'a str),
}
