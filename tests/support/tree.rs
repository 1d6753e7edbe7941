//! What is in a folder, in a form that can be compared.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Each path below a folder, with its type and mode, and its content or its target.
pub type Tree = BTreeMap<PathBuf, String>;

pub fn tree(folder: &Path) -> Tree {
    let describe = |entry: walkdir::DirEntry| {
        let path = entry.path();
        let mode = entry.metadata().unwrap().permissions().mode();
        let content = match entry.file_type() {
            kind if kind.is_symlink() => fs::read_link(path).unwrap().display().to_string(),
            kind if kind.is_file() => fs::read(path).unwrap().escape_ascii().to_string(),
            _ => String::new(),
        };
        (
            path.strip_prefix(folder).unwrap().to_owned(),
            format!("{mode:o} {content}"),
        )
    };
    WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .map(Result::unwrap)
        .map(describe)
        .collect()
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}
