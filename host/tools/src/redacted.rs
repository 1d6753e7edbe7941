//! Refusing to put `[redacted]` where a file has the secret that it stands for.
//!
//! A model that reads a file, changes one line and writes it back would otherwise destroy a secret that it never saw.

use std::borrow::Cow;

use nocturn_fs::{PAGE, Reader};
use nocturn_gate::{MoveTarget, RelativePath};
use nocturn_secrets::{MARK, Secrets};
use nocturn_support::text::escape_line;
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};

/// No model has seen a longer file whole, and a script that rewrites one has read it exactly.
const LARGEST: Size = Size::mib(16);

/// Fails if `new` has a mark that the file at `path` lacks, while that file has a secret.
pub(crate) fn ensure_keeps_secrets(
    reader: &Reader,
    path: &RelativePath,
    new: &[u8],
    secrets: &Secrets,
) -> Result<(), ToolError> {
    let marks = if secrets.is_empty() { 0 } else { count_marks(new) };
    if marks == 0 {
        return Ok(());
    }
    let old = content(reader, path)?;
    if marks <= count_marks(&old) || matches!(secrets.redact(&old), Cow::Borrowed(_)) {
        return Ok(());
    }
    Err(Code::InvalidArgs.because(format!(
        "{} holds a stored secret, which was shown as {MARK}, and writing that back would destroy it; change the file \
         with a script that reads and writes it, or ask the user to",
        escape_line(path.as_str())
    )))
}

/// The same, for a file that a move would replace.
pub(crate) fn ensure_move_keeps_secrets(
    reader: &Reader,
    target: &MoveTarget,
    secrets: &Secrets,
) -> Result<(), ToolError> {
    if secrets.is_empty() || reader.metadata(&target.to)?.is_none() {
        return Ok(());
    }
    ensure_keeps_secrets(reader, &target.to, &content(reader, &target.from)?, secrets)
}

fn count_marks(bytes: &[u8]) -> usize {
    bytes
        .windows(MARK.len())
        .filter(|window| *window == MARK.as_bytes())
        .count()
}

/// The start of the regular file at `path`, or nothing if there is none.
fn content(reader: &Reader, path: &RelativePath) -> Result<Vec<u8>, ToolError> {
    let length = reader
        .metadata(path)?
        .filter(|found| found.kind.is_file())
        .map_or(0, |file| file.length);
    let pages = (0..length.min(LARGEST.0))
        .step_by(PAGE.0 as usize)
        .map(|offset| reader.read(path, offset, Some(PAGE.0)));
    Ok(pages.collect::<Result<Vec<_>, _>>()?.concat())
}
