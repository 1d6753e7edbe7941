//! What a conversation is made of, in no provider's dialect. Chats are stored in this form.

use serde::{Deserialize, Serialize};

/// One message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "lowercase")]
pub enum Message {
    /// What the model is to respond to.
    User {
        /// The words.
        text: String,
    },
    /// What the model said, and asked for.
    Assistant(Reply),
    /// How one of its calls ended.
    Tool {
        /// The call's id.
        id: String,
        /// The result, or a failure in the ABI's form.
        text: String,
    },
}

/// One whole reply of a model's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// Its words.
    pub text: String,
    /// The reasoning behind its calls, if the model needs to see that again with their results.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    /// The tools that it wants called.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
}

/// A model's request for one call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    /// What tells it from the other calls.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// What the model wrote, which need not be JSON.
    pub arguments: String,
    /// Something that the provider attached to it and wants back, as JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
}

impl Message {
    /// Every piece of text in it.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::User { text } => vec![text],
            Self::Tool { id, text } => vec![id, text],
            Self::Assistant(Reply { text, reasoning, calls }) => {
                let of_calls = calls.iter_mut().flat_map(
                    |ToolCall {
                         id,
                         name,
                         arguments,
                         signature,
                     }| { [id, name, arguments].into_iter().chain(signature) },
                );
                [text, reasoning].into_iter().chain(of_calls).collect()
            }
        }
    }

    /// How many bytes of text it has.
    pub fn size(&self) -> usize {
        match self {
            Self::User { text } | Self::Tool { text, .. } => text.len(),
            Self::Assistant(Reply { text, reasoning, calls }) => {
                text.len() + reasoning.len() + calls.iter().map(|call| call.arguments.len()).sum::<usize>()
            }
        }
    }
}
