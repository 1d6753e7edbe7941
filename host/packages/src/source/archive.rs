//! Reads a `.tar.gz` or a `.zip`, whose digest has been checked.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use nocturn_support::folder;
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::ToolError;
use tar::EntryType;

use super::Subfolder;
use super::unpacker::{Budget, LARGEST_CONTENT, MOST_ENTRIES, Unpacker, as_path, refused};

/// Room for each entry's header, long name and padding. Headers are read whole, so they need a limit of their own.
const TAR_OVERHEAD: u64 = MOST_ENTRIES as u64 * 4096;

/// Unpacks `archive`, and returns where its folder `path` is. Its first bytes say what kind it is.
pub(super) fn unpack(mut archive: File, path: &Subfolder, mut unpacker: Unpacker) -> Result<PathBuf, ToolError> {
    let mut magic = Vec::new();
    archive.rewind().map_err(damaged)?;
    (&archive).take(2).read_to_end(&mut magic).map_err(damaged)?;
    match &magic[..] {
        [0x1f, 0x8b] => unpack_tar(&archive, &mut unpacker)?,
        b"PK" => unpack_zip(&archive, &mut unpacker)?,
        _ => return Err(ToolError::usage("it is neither a .tar.gz nor a .zip")),
    }
    unpacker.finish(|root| chosen_folder(root, path))
}

/// For the fuzzer. `root` is the real path of an empty folder.
pub fn unpack_whole(archive: File, root: PathBuf) -> Result<PathBuf, ToolError> {
    unpack(archive, &Subfolder::default(), Unpacker::new(root))
}

/// Most archives hold one folder that is named after their version, so `path` may start inside that.
fn chosen_folder(root: &Path, path: &Subfolder) -> PathBuf {
    let is_content = |entry: &PathBuf| {
        !entry
            .file_name()
            .unwrap_or_default()
            .as_encoded_bytes()
            .starts_with(b"._")
    };
    let top: Vec<_> = folder::entries(root).filter(is_content).take(2).collect();
    match &top[..] {
        [only] if only.join(path.as_path()).is_dir() => {
            let name = only.file_name().unwrap_or_default();
            [name].into_iter().chain(path.as_path()).collect()
        }
        _ => path.as_path().to_owned(),
    }
}

fn unpack_tar(mut archive: &File, unpacker: &mut Unpacker) -> Result<(), ToolError> {
    archive.rewind().map_err(damaged)?;
    let mut tar = tar::Archive::new(MultiGzDecoder::new(archive).take(LARGEST_CONTENT.0 + TAR_OVERHEAD));
    for entry in tar.entries().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        let name = entry.path_bytes().into_owned();
        let target = entry.link_name_bytes().unwrap_or_default().into_owned();
        match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous => unpacker.file(&name, entry.size(), entry)?,
            EntryType::Directory => unpacker.folder(&name)?,
            EntryType::Symlink => unpacker.link(&name, &target[..])?,
            EntryType::Link => unpacker.copy(&name, &target)?,
            // `git archive` puts the commit in one.
            EntryType::XGlobalHeader => {}
            _ => return Err(refused(as_path(&name), "is not a file, a folder or a link")),
        }
    }
    if tar.into_inner().limit() == 0 {
        return Err(ToolError::limit(format!(
            "it unpacks to more than the limit of {LARGEST_CONTENT}"
        )));
    }
    Ok(())
}

fn unpack_zip(archive: &File, unpacker: &mut Unpacker) -> Result<(), ToolError> {
    let mut zip = zip::ZipArchive::new(BufReader::new(archive)).map_err(damaged)?;
    if zip.has_duplicate_names() {
        return Err(ToolError::usage("two of its entries have the same name"));
    }
    // Its index has every size, so one that is too large is refused before anything is written.
    let mut budget = Budget::default();
    (0..zip.len()).try_for_each(|index| budget.add(zip.by_index_raw(index).map_err(damaged)?.size()))?;
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(damaged)?;
        // macOS writes UTF-8 without saying so, and Windows PowerShell writes backslashes.
        let name = str::from_utf8(entry.name_raw()).map_or_else(|_| entry.name(), |name| Ok(name.into()));
        let name = name.map_err(damaged)?.replace('\\', "/");
        // One that was not made on Unix has no type.
        let kind = entry.unix_mode().map_or(0, |mode| mode & 0o170_000);
        if ![0, 0o040_000, 0o100_000, 0o120_000].contains(&kind) {
            return Err(refused(name.as_ref(), "is not a file, a folder or a link"));
        }
        if entry.is_symlink() {
            unpacker.link(name.as_bytes(), entry)?;
        } else if name.ends_with('/') {
            unpacker.folder(name.as_bytes())?;
        } else {
            unpacker.file(name.as_bytes(), entry.size(), entry)?;
        }
    }
    Ok(())
}

fn damaged(error: impl Display) -> ToolError {
    ToolError::usage(format!(
        "the archive cannot be read: {}",
        escape_line(&clip(&error.to_string(), 300))
    ))
}
