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
        /// The images and sounds that came with it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        attachments: Vec<Attachment>,
    },
}

/// An image or a sound.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    /// Such as `image/png`.
    pub media_type: String,
    /// In Base64.
    pub data: String,
}

/// What a reply cost, as its provider counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tokens {
    /// Those of the prompt.
    #[serde(alias = "prompt_tokens")]
    pub input: u64,
    /// Those of the reply.
    #[serde(alias = "completion_tokens")]
    pub output: u64,
}

/// One whole reply of a model's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// Its words.
    pub text: String,
    /// Its reasoning, if the model needs to see that again.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    /// The same in OpenRouter's form, as JSON.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning_details: String,
    /// What it cost, if the provider said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Tokens>,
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
            Self::Tool { id, text, .. } => vec![id, text],
            Self::Assistant(Reply {
                text,
                reasoning,
                reasoning_details,
                calls,
                ..
            }) => {
                let of_calls = calls.iter_mut().flat_map(
                    |ToolCall {
                         id,
                         name,
                         arguments,
                         signature,
                     }| { [id, name, arguments].into_iter().chain(signature) },
                );
                [text, reasoning, reasoning_details]
                    .into_iter()
                    .chain(of_calls)
                    .collect()
            }
        }
    }

    /// How many bytes of text it has.
    pub fn size(&self) -> usize {
        match self {
            Self::User { text } | Self::Tool { text, .. } => text.len(),
            Self::Assistant(Reply {
                text, reasoning, calls, ..
            }) => text.len() + reasoning.len() + calls.iter().map(|call| call.arguments.len()).sum::<usize>(),
        }
    }
}
