//! Keeping what a model is given within its budget.

use std::borrow::Cow;

use nocturn_model::{Message, Offer, Reply};
use nocturn_support::units::Size;

/// Only a provider can count tokens. English has about four bytes in each, and JSON and code about three.
const BYTES_IN_TOKEN: u64 = 3;

/// How much of an earlier result of this turn is kept when there is no room for all of it.
const LEAST_KEPT: usize = 200;

/// How many tokens a model can hold, of its prompt and its reply together.
#[derive(Clone, Copy, Debug)]
pub struct ContextSize {
    /// That number.
    pub tokens: u32,
    /// Whether it is Ollama's default, and not the user's word.
    pub is_assumed: bool,
}

impl ContextSize {
    /// The bytes that fill one of so many equal `parts` of it.
    pub(crate) fn share(self, parts: u64) -> Size {
        Size(u64::from(self.tokens) * BYTES_IN_TOKEN / parts)
    }

    /// What is left for the messages beside `system` and `tools`, and a sixth for the reply.
    pub(super) fn room_beside(self, system: &str, tools: &[Offer]) -> Size {
        let taken = self.share(6).0 + system.len() as u64 + size_of_offers(tools).0;
        Size(self.share(1).0.saturating_sub(taken))
    }

    /// How to get more.
    pub(crate) fn advice(self) -> String {
        format!(
            "its context is {} {} tokens; for more, raise the server's (OLLAMA_CONTEXT_LENGTH for Ollama), and set `context` \
             under [model] to match",
            if self.is_assumed {
                "taken to be Ollama's default of"
            } else {
                "set to"
            },
            self.tokens
        )
    }
}

pub(crate) fn size_of_offers(tools: &[Offer]) -> Size {
    let size = |tool: &Offer| tool.name.len() + tool.description.len() + tool.parameters.to_string().len();
    Size::of(tools.iter().map(size).sum())
}

pub(super) fn size_of(messages: &[Message]) -> Size {
    Size::of(messages.iter().map(Message::size).sum())
}

/// As many of the latest turns as fit in `limit`, and at least one. If that one is too large, its results and its reasoning
/// shrink, the oldest first and by no more than they must.
pub(super) fn fitted(messages: &[Message], limit: Size) -> Cow<'_, [Message]> {
    let mut fitted = Cow::Borrowed(latest_turns(messages, limit));
    let mut excess = size_of(&fitted).0.saturating_sub(limit.0) as usize;
    if excess == 0 {
        return fitted;
    }
    for message in fitted.to_mut() {
        let (Message::Tool { text, .. } | Message::Assistant(Reply { reasoning: text, .. })) = message else {
            continue;
        };
        let note = format!(
            "\n[The rest of these {} bytes is left out, for lack of room.]",
            text.len()
        );
        let kept = text.floor_char_boundary(text.len().saturating_sub(excess + note.len()).max(LEAST_KEPT));
        if excess > 0 && kept + note.len() < text.len() {
            excess = excess.saturating_sub(text.len() - kept - note.len());
            text.replace_range(kept.., &note);
        }
    }
    fitted
}

pub(super) fn latest_turns(messages: &[Message], limit: Size) -> &[Message] {
    let mut size = 0;
    let mut start = None;
    for (index, message) in messages.iter().enumerate().rev() {
        size += message.size();
        if Size::of(size) > limit && start.is_some() {
            break;
        }
        if matches!(message, Message::User { .. }) {
            start = Some(index);
        }
    }
    messages.split_at(start.unwrap_or(0)).1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(text: &str) -> Message {
        Message::Tool {
            id: String::new(),
            text: text.to_owned(),
            attachments: Vec::new(),
        }
    }

    #[test]
    fn whole_turns_go_from_the_start_and_the_last_one_stays_whatever_its_size() {
        let turn = [Message::User { text: "12345".into() }, result("12345")];
        let messages = [turn.clone(), turn.clone(), turn].concat();
        assert_eq!(
            [0, 19, 20, 29, 30].map(|limit| fitted(&messages, Size(limit)).len()),
            [2, 2, 4, 4, 6]
        );
    }

    #[test]
    fn old_reasoning_shrinks_before_the_result_that_is_still_unread() {
        let thought = Message::Assistant(Reply {
            reasoning: "a".repeat(3000),
            ..Reply::default()
        });
        let messages = [Message::User { text: "?".into() }, thought, result(&"b".repeat(900))];
        let fitted = fitted(&messages, Size(2000));
        assert!(size_of(&fitted) <= Size(2000) && fitted[2].size() == 900);
    }

    #[test]
    fn a_long_turn_keeps_most_of_its_latest_results() {
        let long = "é".repeat(1000);
        let messages = [
            Message::User { text: long.clone() },
            result(&long),
            result(&long),
            result(&long),
        ];
        let fitted = fitted(&messages, Size(5000));
        let [user, first, second, third] = [0, 1, 2, 3].map(|index| fitted[index].size());
        assert!(size_of(&fitted) <= Size(5000));
        assert!(
            [user, third] == [2000; 2] && first < 300 && second > 600,
            "{first} {second}"
        );
    }
}
