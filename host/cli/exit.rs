//! How a command ends when it does not succeed: the one place that turns an error into words and an exit status.

use std::io;
use std::process::ExitCode;

use nocturn_support::store::StoreError;
use nocturn_tool::{Code, Fault, ToolError};
use serde_json::json;

use crate::terminal::{self, style};

/// What a shell reports for a process that SIGINT ended.
pub const INTERRUPTED: u8 = 130;

/// Why a command stopped short.
#[derive(Debug)]
pub enum Stop {
    Error(ToolError),
    /// A script's own exit status. It has said what it had to.
    Status(u8),
    /// Whoever read stdout has all that they wanted.
    ClosedPipe,
    Interrupted,
}

impl Stop {
    /// The user asked for something that cannot be done.
    pub fn usage(message: impl std::fmt::Display) -> Self {
        ToolError::usage(message).into()
    }

    /// Something was tried, and did not work.
    pub fn failed(message: impl std::fmt::Display) -> Self {
        Code::Failed.because(message).into()
    }

    /// Says what happened on stderr, as one line of JSON if `json` is set.
    pub fn report(self, json: bool) -> ExitCode {
        let error = match self {
            Self::Error(error) => error,
            Self::Status(status) => return status.into(),
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Interrupted => return INTERRUPTED.into(),
        };
        let message = error.message.trim_end();
        if json {
            terminal::say(&terminal::json_line(
                &json!({ "error": { "code": error.code.as_str(), "message": message } }),
            ));
        } else {
            terminal::labelled(style::ERROR, "error", message);
        }
        ExitCode::from(match error.fault {
            Fault::Failure => 1,
            Fault::Usage => 2,
            Fault::Denial => 3,
            Fault::Limit => 4,
        })
    }
}

impl From<ToolError> for Stop {
    fn from(error: ToolError) -> Self {
        Self::Error(error)
    }
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        Self::failed(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Self::failed(error)
        }
    }
}
