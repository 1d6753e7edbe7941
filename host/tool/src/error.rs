//! How a call fails, and the form in which a failure crosses to and from a guest.

use std::fmt;

use nocturn_support::document::serde;
use nocturn_support::store::StoreError;
use serde::{Deserialize, Serialize};

/// The kind of a failure, as a guest sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// The gate refused.
    Denied,
    /// The caller has no such tool.
    UnknownTool,
    /// The arguments do not fit the tool.
    InvalidArgs,
    /// What the arguments name does not exist.
    NotFound,
    /// A request or a result is over its limit.
    TooLarge,
    /// Anything else.
    Failed,
}

impl Code {
    /// Every code.
    pub const ALL: [Self; 6] = [
        Self::Denied,
        Self::UnknownTool,
        Self::InvalidArgs,
        Self::NotFound,
        Self::TooLarge,
        Self::Failed,
    ];

    /// The code's name in the ABI.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Denied => "denied",
            Self::UnknownTool => "unknown_tool",
            Self::InvalidArgs => "invalid_args",
            Self::NotFound => "not_found",
            Self::TooLarge => "too_large",
            Self::Failed => "failed",
        }
    }

    /// A failure with this code.
    pub fn because(self, message: impl fmt::Display) -> ToolError {
        let fault = match self {
            Self::Denied => Fault::Denial,
            Self::UnknownTool | Self::InvalidArgs => Fault::Usage,
            Self::TooLarge => Fault::Limit,
            Self::NotFound | Self::Failed => Fault::Failure,
        };
        ToolError {
            code: self,
            fault,
            cause: None,
            message: message.to_string(),
        }
    }
}

/// The kind of a failure, as the person who started the call sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    /// The guest or the tool failed.
    Failure,
    /// What was asked for, or the module or manifest behind it, is wrong.
    Usage,
    /// The gate refused, and nothing caught that.
    Denial,
    /// A limit was hit.
    Limit,
}

/// A kind of failure that a layer above tells apart, so that none has to read a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// A file was expected, and the path is a folder's.
    IsFolder,
    /// A part of the path is not a folder.
    NotAFolder,
    /// A folder that would be removed or replaced has something in it.
    NotEmpty,
    /// Something is already at the path.
    Exists,
    /// The operating system does not let the user do that.
    NoAccess,
    /// The disk is full, or a limit on bytes has been reached.
    NoSpace,
    /// It cannot be done to that kind of file, or not in a preview.
    Unsupported,
    /// The limit on open files has been reached.
    TooManyOpen,
    /// No file of that number is open in that way.
    NotOpen,
    /// The path goes round symlinks, or ends in one that was not to be followed.
    LinkLoop,
    /// The path or a part of it is too long.
    NameTooLong,
    /// The path leaves the root.
    Outside,
    /// A script ended itself with this status, which is not 0.
    #[serde(skip)]
    Exit(u8),
    /// The leak scanner found a stored secret.
    #[serde(skip)]
    Secret,
}

impl Cause {
    /// Its name in the ABI, if it has one.
    pub const fn name(self) -> Option<&'static str> {
        Some(match self {
            Self::IsFolder => "is_folder",
            Self::NotAFolder => "not_a_folder",
            Self::NotEmpty => "not_empty",
            Self::Exists => "exists",
            Self::NoAccess => "no_access",
            Self::NoSpace => "no_space",
            Self::Unsupported => "unsupported",
            Self::TooManyOpen => "too_many_open",
            Self::NotOpen => "not_open",
            Self::LinkLoop => "link_loop",
            Self::NameTooLong => "name_too_long",
            Self::Outside => "outside",
            Self::Exit(_) | Self::Secret => return None,
        })
    }
}

impl fmt::Display for Cause {
    /// The end of its message. Recordings and test cases hold the first three, so those cannot change.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::IsFolder => "it is a folder",
            Self::NotAFolder => "a part of the path is not a folder",
            Self::NotEmpty => "the folder is not empty",
            Self::Exists => "it already exists",
            Self::NoAccess => "permission denied",
            Self::NoSpace => "there is no space left",
            Self::Unsupported => "that is not supported",
            Self::TooManyOpen => "too many files are open",
            Self::NotOpen => "it is not open for that",
            Self::LinkLoop => "it is a symlink",
            Self::NameTooLong => "the name is too long",
            Self::Outside => "it is outside the root",
            Self::Secret => "it holds a stored secret",
            Self::Exit(status) => return write!(f, "the script exited with status {status}"),
        })
    }
}

/// A failed call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolError {
    /// What a guest is told.
    pub code: Code,
    /// What a person is told.
    pub fault: Fault,
    /// What exactly went wrong, where some layer acts on that.
    pub cause: Option<Cause>,
    /// What failed, why, and what to do. It may hold a guest's text.
    pub message: String,
}

impl ToolError {
    /// A failure with the code `failed`.
    pub fn failed(message: impl fmt::Display) -> Self {
        Code::Failed.because(message)
    }

    /// The same failure, with its cause.
    pub fn caused_by(self, cause: Cause) -> Self {
        Self {
            cause: Some(cause),
            ..self
        }
    }

    /// What a failure led to, in front of its own words.
    pub fn context(self, outcome: &str) -> Self {
        Self {
            message: format!("{outcome}: {self}"),
            ..self
        }
    }

    /// A guest was stopped by a limit.
    pub fn limit(message: impl fmt::Display) -> Self {
        Self {
            fault: Fault::Limit,
            ..Code::Failed.because(message)
        }
    }

    /// A module, a manifest or a setting is wrong.
    pub fn usage(message: impl fmt::Display) -> Self {
        Self {
            fault: Fault::Usage,
            ..Code::Failed.because(message)
        }
    }

    /// A failure as a version 1 recording or a test case stores it. Those formats have no field for its cause.
    pub fn stored(code: Code, message: &str) -> Self {
        let causes = [Cause::IsFolder, Cause::NotAFolder, Cause::NotEmpty];
        let cause = causes
            .into_iter()
            .find(|cause| code == Code::Failed && message.ends_with(&format!(": {cause}")));
        Self {
            cause,
            ..code.because(message)
        }
    }

    /// Reads the error that a guest ended with. One in the ABI's form keeps its code.
    pub fn from_guest(text: &str) -> Self {
        let coded = text
            .strip_prefix("error: ")
            .and_then(|rest| rest.split_once(": "))
            .and_then(|(name, message)| {
                Some(
                    Code::ALL
                        .into_iter()
                        .find(|code| code.as_str() == name)?
                        .because(message),
                )
            });
        let mut error = coded.unwrap_or_else(|| Code::Failed.because(text));
        // A guest that misuses a tool has a bug. The person who ran it used nothing wrongly.
        if error.fault == Fault::Usage {
            error.fault = Fault::Failure;
        }
        error
    }

    /// The failure in the ABI's form.
    pub fn to_guest(&self) -> String {
        format!("error: {}: {}", self.code.as_str(), self.message)
    }

    /// The same with its cause after its code, for file requests and the interpreters that nocturn builds itself.
    pub fn to_interpreter(&self) -> String {
        match self.cause.and_then(Cause::name) {
            Some(cause) => format!("error: {} {cause}: {}", self.code.as_str(), self.message),
            None => self.to_guest(),
        }
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ToolError {}

impl From<StoreError> for ToolError {
    fn from(error: StoreError) -> Self {
        Code::Failed.because(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_survives_a_trip_through_a_guest() {
        for code in Code::ALL {
            let back = ToolError::from_guest(&code.because("a: b").to_guest());
            assert_eq!((back.code, back.message.as_str()), (code, "a: b"));
            assert_ne!(back.fault, Fault::Usage);
        }
    }

    #[test]
    fn any_other_error_text_is_kept_whole() {
        assert_eq!(
            ToolError::from_guest("error: disk: full"),
            Code::Failed.because("error: disk: full")
        );
    }
}
