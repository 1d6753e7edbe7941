//! A title and a message.

use std::io::{self, Write};

use nocturn_support::text::{escape_block, escape_line};
use nocturn_tool::{Code, ToolError};
use serde::{Deserialize, Serialize};

const LONGEST_MESSAGE: usize = 4096;
const LONGEST_TITLE: usize = 256;

/// Something to tell the user.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Notice {
    /// Its heading, which may be empty.
    pub title: String,
    /// What it says.
    pub message: String,
}

impl Notice {
    /// A notice, if its text is within the limits.
    pub fn new(message: String, title: Option<String>) -> Result<Self, ToolError> {
        let title = title.unwrap_or_default();
        if message.trim().is_empty() {
            return Err(Code::InvalidArgs.because("the message is empty"));
        }
        if message.len() > LONGEST_MESSAGE || title.len() > LONGEST_TITLE {
            return Err(Code::TooLarge.because(format!(
                "a message may have {LONGEST_MESSAGE} bytes, and a title {LONGEST_TITLE}"
            )));
        }
        Ok(Self { title, message })
    }

    /// Writes it to stderr. Its later lines are indented, so that none can pass for nocturn's own.
    pub(crate) fn print(&self, label: &str) -> io::Result<()> {
        let title = if self.title.is_empty() {
            String::new()
        } else {
            format!("{}: ", escape_line(&self.title))
        };
        let message = escape_block(self.message.trim_end()).replace('\n', "\n  ");
        io::stderr().write_all(format!("{label}: {title}{message}\n").as_bytes())
    }
}
