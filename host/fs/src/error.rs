//! From the operating system's errors to a tool's.

use std::fmt;
use std::io::{self, ErrorKind};

use nocturn_gate::RelativePath;
use nocturn_support::text::escape_line;
use nocturn_tool::{Cause, Code, ToolError};
use rustix::io::Errno;

/// The error that an attempt to `verb` `path` has, when the operating system's is of this kind.
pub fn refusal(verb: &'static str, path: &RelativePath, error: impl Into<io::Error>) -> ToolError {
    failed(verb, path)(error.into())
}

/// For `map_err`, on an attempt to `verb` `path`.
pub(crate) fn failed<'a>(verb: &'static str, path: &'a RelativePath) -> impl Fn(io::Error) -> ToolError + Copy + 'a {
    move |error| {
        let because = |code: Code, reason: &dyn fmt::Display| {
            code.because(format!("cannot {verb} {}: {reason}", escape_line(&path.to_string())))
        };
        let in_its_words = |code, cause: Cause| because(code, &cause).caused_by(cause);
        let as_it_is = |code, cause| because(code, &error).caused_by(cause);
        match (error.kind(), Errno::from_io_error(&error)) {
            // A listing spells such a name with this character, and nothing on the disk has that spelling.
            (ErrorKind::NotFound, _) if path.as_str().contains(char::REPLACEMENT_CHARACTER) => because(
                Code::NotFound,
                &"its name on the disk may not be UTF-8, and then it must be renamed",
            ),
            (ErrorKind::NotFound, _) => because(Code::NotFound, &"no such file or folder"),
            (ErrorKind::IsADirectory, _) => in_its_words(Code::Failed, Cause::IsFolder),
            (ErrorKind::NotADirectory, _) => in_its_words(Code::Failed, Cause::NotAFolder),
            (ErrorKind::DirectoryNotEmpty, _) => in_its_words(Code::Failed, Cause::NotEmpty),
            (ErrorKind::AlreadyExists, _) => in_its_words(Code::Failed, Cause::Exists),
            (ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem, _) => as_it_is(Code::Failed, Cause::NoAccess),
            (ErrorKind::Unsupported, _) => as_it_is(Code::Failed, Cause::Unsupported),
            // The quota is one of nocturn's own limits.
            (ErrorKind::QuotaExceeded, None) => as_it_is(Code::TooLarge, Cause::NoSpace),
            (ErrorKind::QuotaExceeded | ErrorKind::StorageFull, _) => as_it_is(Code::Failed, Cause::NoSpace),
            (ErrorKind::FileTooLarge, _) => because(Code::TooLarge, &error),
            (ErrorKind::InvalidInput, None) => because(Code::InvalidArgs, &error),
            (_, Some(Errno::LOOP)) => in_its_words(Code::InvalidArgs, Cause::LinkLoop),
            (_, Some(Errno::BADF)) => in_its_words(Code::InvalidArgs, Cause::NotOpen),
            (_, Some(Errno::MFILE | Errno::NFILE)) => in_its_words(Code::TooLarge, Cause::TooManyOpen),
            _ => because(Code::Failed, &error),
        }
    }
}
