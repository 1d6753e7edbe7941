//! Failures, and the form in which they cross the ABI: `error: <code>: <message>`.

use std::{fmt, io};

/// What a tool gives.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// The gate said no.
    Denied,
    /// The tool is not in the manifest's `uses`.
    UnknownTool,
    /// The arguments make no sense to the tool.
    InvalidArgs,
    /// What they name does not exist.
    NotFound,
    /// Something is over a limit.
    TooLarge,
    /// Anything else.
    Failed,
}

impl Code {
    const ALL: [Self; 6] = [
        Self::Denied,
        Self::UnknownTool,
        Self::InvalidArgs,
        Self::NotFound,
        Self::TooLarge,
        Self::Failed,
    ];

    /// An error of this kind.
    pub fn because(self, message: impl fmt::Display) -> Error {
        Error {
            code: self,
            message: message.to_string(),
        }
    }

    /// Its name in the ABI.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Denied => "denied",
            Self::UnknownTool => "unknown_tool",
            Self::InvalidArgs => "invalid_args",
            Self::NotFound => "not_found",
            Self::TooLarge => "too_large",
            Self::Failed => "failed",
        }
    }
}

/// A failure. A tool that returns it passes on its code, and so its exit status.
///
/// `?` turns any standard error into one with [`Code::Failed`], except that the error of a [`File`](crate::File) keeps
/// its code. Rust allows that only if this type is not itself a [`std::error::Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// Its kind.
    pub code: Code,
    /// What failed, and why.
    pub message: String,
}

impl Error {
    /// Reads what follows `error: `. A code from a later host stays in the message.
    pub(crate) fn from_abi(text: &str) -> Self {
        let coded = text.split_once(": ").and_then(|(kind, message)| {
            // A file request's failure may have its cause after its code.
            let name = kind.split_once(' ').map_or(kind, |(name, _)| name);
            Code::ALL
                .into_iter()
                .find(|code| code.as_str() == name)
                .map(|code| code.because(message))
        });
        coded.unwrap_or_else(|| Code::Failed.because(text))
    }

    pub(crate) fn to_abi(&self) -> String {
        format!("error: {}: {}", self.code.as_str(), self.message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(error.source(), |cause| (*cause).source());
        let mut failure = Code::Failed.because(&error);
        for cause in causes {
            match cause.downcast_ref() {
                Some(CodeOfHost(code)) => failure.code = *code,
                None => failure.message = format!("{failure}: {cause}"),
            }
        }
        failure
    }
}

impl From<Error> for io::Error {
    fn from(Error { code, message }: Error) -> Self {
        let kind = match code {
            Code::Denied | Code::UnknownTool => io::ErrorKind::PermissionDenied,
            Code::InvalidArgs => io::ErrorKind::InvalidInput,
            Code::NotFound => io::ErrorKind::NotFound,
            Code::TooLarge => io::ErrorKind::QuotaExceeded,
            Code::Failed => io::ErrorKind::Other,
        };
        Self::new(kind, InIo(message, CodeOfHost(code)))
    }
}

/// A failure inside an [`io::Error`]. Its code is its source, where it can be found under any further wrapping.
#[derive(Debug)]
struct InIo(String, CodeOfHost);

#[derive(Debug)]
struct CodeOfHost(Code);

impl fmt::Display for InIo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for CodeOfHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str())
    }
}

impl std::error::Error for InIo {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.1)
    }
}

impl std::error::Error for CodeOfHost {}
