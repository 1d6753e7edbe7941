//! Refusing to put `[redacted]` where a file has the secret that it stands for.
//!
//! A model that reads a file, changes one line and writes it back would otherwise destroy a secret that it never saw.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use nocturn_fs::Reader;
use nocturn_gate::{MoveTarget, RelativePath};
use nocturn_secrets::{MARK, Secrets};
use nocturn_support::document::decode_lossy;
use nocturn_support::lock;
use nocturn_support::text::escape_line;
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};

/// No model has seen a longer file whole, and a script that rewrites one has read it exactly.
const LARGEST: Size = Size::mib(16);

/// The files that have lost a secret in one turn of a chat. A model may write a file back in several steps.
#[derive(Debug, Default)]
pub struct LostSecrets(Mutex<HashSet<RelativePath>>);

/// Checks the changes of a caller that is shown marks.
pub(crate) struct MarkGuard {
    pub secrets: Arc<Secrets>,
    pub lost: Arc<LostSecrets>,
}

impl MarkGuard {
    /// Fails if `new` has a mark, and the file at `path` would lose a secret or has lost one.
    pub(crate) fn before_replace(&self, reader: &Reader, path: &RelativePath, new: &[u8]) -> Result<(), ToolError> {
        if self.secrets.is_empty() {
            return Ok(());
        }
        let new = decode_lossy(new);
        if !new.contains(MARK) {
            self.note_loss(reader, path, self.count(&new));
            return Ok(());
        }
        let kept = self.count(&new);
        if kept < self.count(&decode_lossy(&content(reader, path)?)) {
            return Err(Code::InvalidArgs.because(format!(
                "{} holds a stored secret, which was shown as {MARK}, and writing that back would destroy it; change \
                 the file with a script that reads and writes it, or ask the user to",
                escape_line(path.as_str())
            )));
        }
        self.before_append(path, new.as_bytes())
    }

    /// Fails if `new` has a mark, and the file at `path` has lost a secret.
    pub(crate) fn before_append(&self, path: &RelativePath, new: &[u8]) -> Result<(), ToolError> {
        if lock(&self.lost.0).contains(path) && decode_lossy(new).contains(MARK) {
            return Err(Code::InvalidArgs.because(format!(
                "{} held a stored secret until you replaced, moved or removed it, and {MARK} would not put the \
                 secret back; tell the user",
                escape_line(path.as_str())
            )));
        }
        Ok(())
    }

    /// Treats a move as a replacement at one end, and a removal at the other.
    pub(crate) fn before_move(&self, reader: &Reader, target: &MoveTarget) -> Result<(), ToolError> {
        if self.secrets.is_empty() {
            return Ok(());
        }
        self.before_copy(reader, &target.from, reader, &target.to)?;
        self.before_remove(reader, &target.from);
        Ok(())
    }

    /// Treats a copy as a replacement of the file at `to`, under the root of `reader`.
    pub(crate) fn before_copy(
        &self,
        source: &Reader,
        from: &RelativePath,
        reader: &Reader,
        to: &RelativePath,
    ) -> Result<(), ToolError> {
        if reader.metadata(to)?.is_some() || lock(&self.lost.0).contains(to) {
            self.before_replace(reader, to, &content(source, from)?)?;
        }
        Ok(())
    }

    /// Starts checking the writes to an open file. Unless they only add to it, any secret that it has is as good as lost.
    pub(crate) fn watch(self, reader: &Reader, path: &RelativePath, only_appends: bool) -> MarkWatch {
        if !only_appends {
            self.before_remove(reader, path);
        }
        MarkWatch {
            guard: self,
            tail: Vec::new(),
        }
    }

    /// Remembers the file at `path`, if it has a secret.
    pub(crate) fn before_remove(&self, reader: &Reader, path: &RelativePath) {
        if !self.secrets.is_empty() {
            self.note_loss(reader, path, 0);
        }
    }

    /// Remembers the file at `path`, if it has more secrets than will be `kept`. No model has seen an unreadable one.
    fn note_loss(&self, reader: &Reader, path: &RelativePath, kept: usize) {
        if content(reader, path).is_ok_and(|old| kept < self.count(&decode_lossy(&old))) {
            lock(&self.lost.0).insert(path.clone());
        }
    }

    /// How many times a secret occurs in `text`.
    fn count(&self, text: &str) -> usize {
        let marks = |text: &str| text.matches(MARK).count();
        marks(&self.secrets.redact_text(text)).saturating_sub(marks(text))
    }
}

/// Checks the writes to one open file.
pub(crate) struct MarkWatch {
    guard: MarkGuard,
    /// The end of what has been written, where a mark may have begun.
    tail: Vec<u8>,
}

impl MarkWatch {
    /// Fails if `bytes` complete a mark, and the file at `path` has lost a secret.
    pub(crate) fn before_write(&mut self, path: &RelativePath, bytes: &[u8]) -> Result<(), ToolError> {
        let recent = [&self.tail, bytes].concat();
        self.tail = recent.rchunks(MARK.len() - 1).next().unwrap_or_default().to_vec();
        self.guard.before_append(path, &recent)
    }
}

/// The start of the regular file at `path`, or nothing if there is none.
fn content(reader: &Reader, path: &RelativePath) -> Result<Vec<u8>, ToolError> {
    let length = reader
        .metadata(path)?
        .filter(|found| found.kind.is_file())
        .map_or(0, |file| file.length);
    if length == 0 {
        return Ok(Vec::new());
    }
    reader.inspect(path)?.read(None, length.min(LARGEST.0) as usize)
}
