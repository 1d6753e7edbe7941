//! A plugin's folder, read into memory once, so that what is checked and shown is what runs or is installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nocturn_runtime::Script;
use nocturn_sandbox::Module;
use nocturn_support::digest::digest;
use nocturn_support::document::{Document, decode, read_bounded};
use nocturn_support::units::Size;
use nocturn_tool::ToolError;
use serde::Serialize;

use super::Manifest;
use crate::skill::{LEADS_OUT, Links, SourceFolder};

pub(crate) const MANIFESTS: [&str; 2] = ["plugin.toml", "plugin.json"];
pub(crate) const CODE: [&str; 4] = ["plugin.js", "plugin.py", "plugin.wasm", "plugin.wat"];

/// What a plugin's code is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// Source for the QuickJS guest.
    JavaScript,
    /// Source for the Python guest.
    Python,
    /// A module, in either format.
    Wasm,
}

/// A manifest and its code.
#[derive(Clone, Debug)]
pub struct Package {
    /// The manifest.
    pub manifest: Manifest,
    pub(super) document: Document,
    pub(super) code_path: PathBuf,
    /// For source, UTF-8 without a byte order mark.
    pub(super) code: Arc<[u8]>,
}

impl Package {
    /// Reads the plugin in `folder`, and refuses it if it could not be installed under its name.
    pub fn read(folder: &Path) -> Result<Self, ToolError> {
        Self::read_any_name(folder, None)?.with_free_name()
    }

    /// Like [`Self::read`], for an install into `workspace` that follows `links`.
    pub(super) fn read_to_install(folder: &Path, workspace: &Path, links: Links) -> Result<Self, ToolError> {
        let real = folder.canonicalize().ok().filter(|_| links == Links::Anywhere);
        let outside = real.map(|real| SourceFolder::without_own_data(real, workspace, links));
        Self::read_any_name(folder, outside.as_ref())?.with_free_name()
    }

    fn with_free_name(self) -> Result<Self, ToolError> {
        let name = &self.manifest.name;
        name.ensure_free("a plugin")
            .map_err(|message| ToolError::usage(self.document.error_at("/name", &message)))?;
        Ok(self)
    }

    /// Reads only the manifest of the plugin in `folder`.
    pub fn read_manifest(folder: &Path) -> Result<(Manifest, Document), ToolError> {
        manifest_in(folder, None)
    }

    /// Like [`Self::read`], but a name that the host has since taken is still the plugin's.
    pub(super) fn read_installed(folder: &Path) -> Result<Self, ToolError> {
        Self::read_any_name(folder, None)
    }

    fn read_any_name(folder: &Path, outside: Option<&SourceFolder>) -> Result<Self, ToolError> {
        let (manifest, document) = manifest_in(folder, outside)?;
        let code_path = find_one(
            folder,
            &CODE,
            "; if it has sources, run `nocturn plugin build`",
            outside,
        )?;
        let code = match language(&code_path) {
            Language::JavaScript | Language::Python => read_bounded(&code_path, Script::MAX_SIZE)
                .and_then(decode)
                .map(String::into_bytes),
            Language::Wasm => read_bounded(&code_path, Module::MAX_SIZE),
        };
        let code = code.map_err(|error| ToolError::usage(format!("cannot read {}: {error}", code_path.display())))?;
        Ok(Self {
            manifest,
            document,
            code_path,
            code: code.into(),
        })
    }

    /// What its code is.
    pub fn language(&self) -> Language {
        language(&self.code_path)
    }

    /// The file that has its code.
    pub fn code_path(&self) -> &Path {
        &self.code_path
    }

    /// The files that it was read from.
    pub(super) fn sources(&self) -> [&Path; 2] {
        [self.document.path(), &self.code_path]
    }

    /// What an install copies: each file's name there, where it was read from, and its content.
    pub(crate) fn files(&self) -> [(PathBuf, &Path, &[u8]); 2] {
        let files = [
            (self.document.path(), self.document.text().as_bytes()),
            (&self.code_path, &self.code),
        ];
        files.map(|(path, content)| {
            (
                path.file_name().unwrap_or_default().to_ascii_lowercase().into(),
                path,
                content,
            )
        })
    }

    /// The size of its code.
    pub fn size(&self) -> Size {
        Size::of(self.code.len())
    }

    /// A name for this manifest with this code.
    pub fn digest(&self) -> String {
        digest(&[self.document.text().as_bytes(), &self.code])
    }
}

fn manifest_in(folder: &Path, outside: Option<&SourceFolder>) -> Result<(Manifest, Document), ToolError> {
    let document = Document::read(&find_one(folder, &MANIFESTS, "", outside)?).map_err(ToolError::usage)?;
    Ok((Manifest::parse(&document).map_err(ToolError::usage)?, document))
}

fn language(code: &Path) -> Language {
    match code.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("js") => Language::JavaScript,
        Some("py") => Language::Python,
        _ => Language::Wasm,
    }
}

/// The one file in `folder` that has one of `names`, in any letter case. Only `outside` can let it lead out of `folder`.
fn find_one(folder: &Path, names: &[&str], advice: &str, outside: Option<&SourceFolder>) -> Result<PathBuf, ToolError> {
    let refused = |reason: String| ToolError::usage(format!("{} is not a plugin: {reason}", folder.display()));
    if folder.is_file() {
        return Err(refused(
            "it is a file; name the folder that has the manifest".to_owned(),
        ));
    }
    let entries = fs::read_dir(folder)
        .map_err(|error| refused(error.to_string()))?
        .flatten();
    let mut found: Vec<_> = entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    found.retain(|name| names.contains(&name.to_lowercase().as_str()));
    found.sort();
    let [name] = found.as_slice() else {
        return Err(refused(match found.len() {
            0 => format!("it has no {}{advice}", names.join(" or ")),
            _ => format!("it has both {}; keep one", found.join(" and ")),
        }));
    };
    // A stranger's symlink would put any file of the user's in an error message, or in the plugin's own source.
    let path = folder.join(name);
    match path
        .canonicalize()
        .and_then(|real| Ok(real.starts_with(folder.canonicalize()?)))
    {
        Ok(true) => Ok(path),
        Ok(false) => match outside.map(|source| source.resolve(&path)) {
            Some(Ok(_)) => Ok(path),
            Some(Err(reason)) => Err(refused(format!("cannot take {name}: {reason}"))),
            None => Err(refused(format!("{name} is {LEADS_OUT}"))),
        },
        Err(error) => Err(refused(format!("cannot read {name}: {error}"))),
    }
}
