//! What a rule names, for a warning to the user. No guest sees the answer.

use std::path::PathBuf;

use nocturn_gate::{EntryKind, RelativePath};

use crate::Root;

/// What is at `path` under `root`, following symlinks, and in any letter case, as a deny reads it.
pub fn kind_at(root: &Root, path: &str) -> Option<EntryKind> {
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
    let folders = root.folders()?;
    let path = RelativePath::exact(path)?;
    let top = folders
        .holder(&path)
        .map(|folder| folder.name.clone())
        .unwrap_or_default();
    let path = path
        .parts()
        .skip(top.parts().count())
        .try_fold(folders.location_of(&top), step)?;
    path.metadata().ok().map(|found| {
        if found.is_dir() {
            EntryKind::Folder
        } else {
            EntryKind::File
        }
    })
}
