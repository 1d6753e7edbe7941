//! Reading what the user hands to a command: stdin, or a file that may be a pipe.

#![expect(clippy::disallowed_methods, reason = "the user names these files")]

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use nocturn_sandbox::MAX_MESSAGE;
use nocturn_support::document::decode;
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};

/// The name that stands for stdin.
pub const STDIN: &str = "-";

pub fn bytes(path: &Path) -> Result<Vec<u8>, ToolError> {
    let mut bytes = Vec::new();
    let mut fill = |source: &mut dyn Read| source.take(MAX_MESSAGE.0 + 1).read_to_end(&mut bytes);
    let read = if path == STDIN {
        fill(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| fill(&mut file))
    };
    if Size::of(read.map_err(|error| unreadable(path, &error))?) > MAX_MESSAGE {
        return Err(Code::TooLarge.because(format!("{} is larger than the limit of {MAX_MESSAGE}", name(path))));
    }
    Ok(bytes)
}

pub fn text(path: &Path) -> Result<String, ToolError> {
    decode(bytes(path)?).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> ToolError {
    ToolError::usage(format!("cannot read {}: {error}", name(path)))
}

fn name(path: &Path) -> String {
    if path == STDIN {
        "stdin".to_owned()
    } else {
        path.display().to_string()
    }
}
