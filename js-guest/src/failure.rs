//! Why a program ended early, and how the host is told.

use std::fmt;

use rquickjs::{Error, Object, Value};

use crate::program::Program;
use crate::{hooks, text};

/// What ended a program early.
pub enum Stop<'js> {
    /// An error from the engine. If it is an exception, the context still holds it.
    Engine(Error),
    /// The reason of a rejection that nothing handled.
    Unhandled(Value<'js>),
    /// Nothing is left to run, and the promise that this names is still pending.
    Stalled(&'static str),
}

impl From<Error> for Stop<'_> {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

/// An export's failure. It displays in the ABI's form, `error: <code>: <message>`.
#[derive(Clone)]
pub struct Failure {
    /// The code of the failed tool call that caused this, if one did.
    code: Option<String>,
    message: String,
}

impl Failure {
    /// A failure that no tool call caused.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            code: None,
            message: message.into(),
        }
    }

    /// Explains `stop` in terms of the program's own source.
    pub fn explain<'js>(program: &Program<'js>, stop: Stop<'js>) -> Self {
        match stop {
            Stop::Engine(Error::Exception) => Self::report(program, program.ctx().catch(), false),
            Stop::Engine(error) => Self::new(error.to_string()),
            Stop::Unhandled(reason) => Self::report(program, reason, true),
            Stop::Stalled(promise) => Self::new(format!(
                "{promise} never finished: it waits for a promise that nothing is left to settle"
            )),
        }
    }

    fn report<'js>(program: &Program<'js>, thrown: Value<'js>, unhandled: bool) -> Self {
        let ctx = program.ctx();
        let read = || -> rquickjs::Result<Self> {
            let report: Object = hooks::call(ctx, "report", (thrown, unhandled))?;
            Ok(Self {
                code: report.get("code")?,
                message: text::with_utf8(report.get("message")?, str::to_owned)?,
            })
        };
        // Reading a thrown value runs its getters and proxy traps, which may throw in turn.
        read().unwrap_or_else(|_| {
            ctx.catch();
            Self::new(format!("{} threw a value that could not be read", program.name()))
        })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "error: {}: {}",
            self.code.as_deref().unwrap_or("failed"),
            self.message
        )
    }
}
