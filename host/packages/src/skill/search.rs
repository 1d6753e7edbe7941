//! Walking a folder that the user named, for the main files of skills.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use nocturn_tool::ToolError;
use walkdir::{DirEntry, WalkDir};

use super::contents::IGNORED;
use super::{FILE_NAME, Skipped, SourceFolder};

/// The main files under `source`. Each real folder is entered once, however many symlinks lead to it.
pub(super) fn search(source: &SourceFolder, skipped: &mut Vec<Skipped>) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !IGNORED.iter().any(|name| entry.file_name() == *name);
    let mut walk = WalkDir::new(&source.folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted);
    let mut mains = Vec::new();
    let mut entered = HashSet::new();
    while let Some(entry) = walk.next() {
        let path = entry
            .as_ref()
            .map_or_else(|error| error.path().unwrap_or(&source.folder), DirEntry::path);
        let is_folder = entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
        if entry.is_ok() && !is_folder && !is_main(path) {
            continue;
        }
        match source.locate(&entry) {
            Ok(Some(_)) => mains.extend(in_real_folder(path, source)),
            Ok(None) if path.canonicalize().is_ok_and(|real| entered.insert(real)) => continue,
            Err(reason) if could_be_a_skill(path, &entry) => skipped.push(Skipped::at(path, source, reason)),
            Ok(None) | Err(_) => {}
        }
        if is_folder {
            walk.skip_current_dir();
        }
    }
    mains
}

/// Whether an entry that cannot be used might have been a skill, or have held some.
fn could_be_a_skill(path: &Path, entry: &walkdir::Result<DirEntry>) -> bool {
    match entry {
        _ if is_main(path) => true,
        Ok(_) => path.is_dir(),
        // Going round a loop finds nothing new, and a link named `logo.png` did not lead to a folder.
        Err(error) => {
            error.loop_ancestor().is_none() && (path.is_dir() || path.extension().is_none() || is_among_skills(path))
        }
    }
}

/// Whether `path` is in a folder named `skills`, where even `next.js` is likely to be one.
pub(super) fn is_among_skills(path: &Path) -> bool {
    folder_name(path).eq_ignore_ascii_case("skills")
}

/// Where the folder that the user named really is.
pub(super) fn real_folder(named: &Path) -> Result<PathBuf, ToolError> {
    let unusable = |reason: &str| ToolError::usage(format!("cannot read {}: {reason}", named.display()));
    let failed = |error: std::io::Error| unusable(&error.to_string());
    if named.to_string_lossy().contains("://") && !named.exists() {
        return Err(unusable("only an install takes a URL; clone it, and name the folder"));
    }
    if named.metadata().map_err(failed)?.is_dir() {
        named.canonicalize().map_err(failed)
    } else if is_main(named) {
        Path::new(".")
            .join(named)
            .with_file_name("")
            .canonicalize()
            .map_err(failed)
    } else {
        Err(unusable(&format!(
            "it is not a folder or a {FILE_NAME}; if it is an archive, unpack it first"
        )))
    }
}

/// The same file, by the real path of its folder if that is in `source`. It may still be a symlink itself.
fn in_real_folder(path: &Path, source: &SourceFolder) -> Option<PathBuf> {
    let real = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
    Some(if real.starts_with(&source.folder) {
        real
    } else {
        path.to_owned()
    })
}

pub(crate) fn is_main(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case(FILE_NAME))
}

pub(super) fn folder_name(main: &Path) -> String {
    main.parent()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
