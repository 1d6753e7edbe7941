//! A chat's mark. Its file holds whatever its tools read, so the mark is stored as that file being private.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use nocturn_fs::PrivateFiles;
use nocturn_gate::Mark;
use nocturn_tool::ToolError;

pub(super) struct ChatMark {
    pub mark: Mark,
    file: PathBuf,
    private: Arc<PrivateFiles>,
    is_stored: AtomicBool,
}

impl ChatMark {
    /// The mark of the chat in `file`, as it is stored.
    pub(super) fn of(file: PathBuf, private: Arc<PrivateFiles>) -> Result<Self, ToolError> {
        let mark = Mark::default();
        mark.add(private.origin_at(&file).map_err(unusable)?);
        Ok(Self {
            is_stored: mark.is_set().into(),
            mark,
            file,
            private,
        })
    }

    /// Stores it if it is set. This has to come before anything that its runs have read gets into the file.
    pub(super) fn store(&self) -> Result<(), ToolError> {
        if self.mark.is_set() && !self.is_stored.load(Ordering::Relaxed) {
            self.private
                .replace(&self.file, self.mark.first(), || Ok(()))
                .map_err(unusable)?;
            self.is_stored.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}

fn unusable(error: io::Error) -> ToolError {
    ToolError::failed(format!("cannot keep track of whether this chat is private: {error}"))
}
