//! From the operating system's errors to a tool's.

use std::fmt;
use std::io::{self, ErrorKind};

use nocturn_gate::RelativePath;
use nocturn_support::text::escape_line;
use nocturn_tool::{Cause, Code, ToolError};

/// For `map_err`, on an attempt to `verb` `path`.
pub(crate) fn failed<'a>(verb: &'static str, path: &'a RelativePath) -> impl Fn(io::Error) -> ToolError + Copy + 'a {
    move |error| {
        let because = |code: Code, reason: &dyn fmt::Display| {
            code.because(format!("cannot {verb} {}: {reason}", escape_line(&path.to_string())))
        };
        let caused_by = |cause: Cause| ToolError {
            cause: Some(cause),
            ..because(Code::Failed, &cause)
        };
        match error.kind() {
            // A listing spells such a name with this character, and nothing on the disk has that spelling.
            ErrorKind::NotFound if path.as_str().contains(char::REPLACEMENT_CHARACTER) => because(
                Code::NotFound,
                &"its name on the disk may not be UTF-8, and then it must be renamed",
            ),
            ErrorKind::NotFound => because(Code::NotFound, &"no such file or folder"),
            ErrorKind::IsADirectory => caused_by(Cause::IsFolder),
            ErrorKind::NotADirectory => caused_by(Cause::NotAFolder),
            ErrorKind::DirectoryNotEmpty => caused_by(Cause::NotEmpty),
            ErrorKind::FileTooLarge => because(Code::TooLarge, &error),
            _ => because(Code::Failed, &error),
        }
    }
}
