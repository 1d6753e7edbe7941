//! What a rule names, for a warning to the user. No guest sees the answer.

use std::path::{Path, PathBuf};

use nocturn_gate::EntryKind;

/// What is at `path` under `root`, following symlinks, and in any letter case, as a deny reads it.
pub fn kind_at(root: &Path, path: &str) -> Option<EntryKind> {
    let step = |folder: PathBuf, name: &str| {
        Some(folder.join(name)).filter(|exact| exact.exists()).or_else(|| {
            let name = name.to_lowercase();
            let mut entries = folder.read_dir().ok()?.flatten();
            Some(
                entries
                    .find(|it| it.file_name().to_string_lossy().to_lowercase() == name)?
                    .path(),
            )
        })
    };
    let path = path.split('/').try_fold(root.to_owned(), step)?;
    path.metadata().ok().map(|found| {
        if found.is_dir() {
            EntryKind::Folder
        } else {
            EntryKind::File
        }
    })
}
