//! The one error type.

use std::fmt;

use nocturn_tool::{Code, Fault, ToolError};

/// Why a workspace did not open, or a call gave no result. Its text may hold a guest's, so escape it before showing it.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) ToolError);

impl Error {
    /// A failure of one of your own tools. A script sees the code `failed`.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Code::Failed.because(message))
    }

    /// `denied`, `unknown_tool`, `invalid_args`, `not_found`, `too_large` or `failed`.
    pub fn code(&self) -> &'static str {
        self.0.code.as_str()
    }

    /// Whether a limit on time, memory or size was hit.
    pub fn is_limit(&self) -> bool {
        self.0.fault == Fault::Limit
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
