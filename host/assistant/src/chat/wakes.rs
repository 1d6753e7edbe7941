//! The wakes that a chat has set. They are in its file, so they outlast the process.

use jiff::Timestamp;
use nocturn_model::Message;
use nocturn_tool::{Code, ToolError};
use serde::{Deserialize, Serialize};

use super::file::Line;

const MOST_PENDING: usize = 8;

/// Each turn may cost money, so a chat cannot keep itself going for ever.
const MOST_IN_A_ROW: usize = 100;

/// One wake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wake {
    /// When it falls due.
    pub at: Timestamp,
    /// What the model is told then.
    pub note: String,
}

impl Wake {
    /// A plugin can set one too, so it must not pass for the user's words.
    pub(super) fn message(&self) -> Message {
        Message::User {
            text: format!("[This is a wake that a tool call set, and not the user.] {}", self.note),
        }
    }
}

#[derive(Default)]
pub(super) struct Wakes {
    pending: Vec<Wake>,
    /// How many have fallen due since the user last spoke.
    in_a_row: usize,
}

impl Wakes {
    /// Takes account of the next line of the chat's file.
    pub(super) fn follow(&mut self, line: &Line) {
        match line {
            Line::Wake(wake) => self.pending.push(wake.clone()),
            Line::Woke(wake) => {
                self.pending.extract_if(.., |other| other == wake).next();
                self.in_a_row += 1;
            }
            Line::Message(Message::User { .. }) => self.in_a_row = 0,
            Line::Message(_) => {}
        }
    }

    pub(super) fn next(&self) -> Option<&Wake> {
        self.pending.iter().min_by_key(|wake| wake.at)
    }

    pub(super) fn ensure_room(&self) -> Result<(), ToolError> {
        let why = if self.pending.len() >= MOST_PENDING {
            format!("{MOST_PENDING} wakes are pending, which is the limit")
        } else if self.pending.len() + self.in_a_row >= MOST_IN_A_ROW {
            format!("{MOST_IN_A_ROW} wakes have been set since the user last spoke, which is the limit")
        } else {
            return Ok(());
        };
        Err(Code::TooLarge.because(why))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chat_stops_waking_itself_until_the_user_speaks() {
        let mut wakes = Wakes::default();
        let wake = Wake {
            at: Timestamp::UNIX_EPOCH,
            note: String::new(),
        };
        for _ in 0..MOST_IN_A_ROW {
            wakes.ensure_room().unwrap();
            wakes.follow(&Line::Wake(wake.clone()));
            wakes.follow(&Line::Woke(wake.clone()));
        }
        assert!(wakes.next().is_none() && wakes.ensure_room().is_err());
        wakes.follow(&Line::Message(Message::User { text: String::new() }));
        wakes.ensure_room().unwrap();
    }
}
