//! A plugin's tests: one case a file, in the same format for every language, run in the real sandbox.
//!
//! Each case gets a scratch workspace, in which the file tools are real and the network is absent.

mod canned;
mod expectation;
pub(super) mod recorded;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use canned::{CannedCall, CannedCalls};
use expectation::Expectation;
use nocturn_gate::{Nobody, RelativePath};
use nocturn_runtime::{Observer, Runtime, Session};
use nocturn_support::document::{Document, decode, read_bounded};
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, ToolError};
use serde::Deserialize;
use serde_json::{Map, Value};
use tempfile::TempDir;

use super::{Package, Plugin};

/// The key of a table that stands for a file's text.
const FILE: &str = "$file";

/// The key of the table that a TOML date becomes when it is read as JSON.
const DATE: &str = "$__toml_private_datetime";

/// Opens a workspace in an empty folder, where changes are allowed and the network is not.
pub type Open<'a> = &'a (dyn Fn(&Path) -> Result<Arc<Runtime>, ToolError> + Sync);

/// One test case.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// It may be left out if the plugin has only one.
    tool: Option<String>,
    #[serde(default)]
    args: Map<String, Value>,
    #[serde(default, deserialize_with = "super::manifest::config")]
    config: BTreeMap<String, String>,
    #[serde(default)]
    files: Map<String, Value>,
    #[serde(default)]
    calls: Vec<CannedCall>,
    expect: Expectation,
}

impl Case {
    /// The case files of the plugin in `folder`, sorted. Folders inside `tests/` are left for fixtures.
    pub fn find(folder: &Path) -> Vec<PathBuf> {
        let is_case = |path: &PathBuf| {
            let is_hidden = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let end = path.extension().unwrap_or_default();
            !is_hidden
                && !path.is_dir()
                && ["toml", "json", "jsonl"]
                    .iter()
                    .any(|known| end.eq_ignore_ascii_case(known))
        };
        let entries = fs::read_dir(folder.join("tests")).into_iter().flatten().flatten();
        let mut cases: Vec<_> = entries.map(|entry| entry.path()).filter(is_case).collect();
        cases.sort();
        cases
    }

    /// Runs the case at `path` in a workspace from `open`, and returns each way in which it did not go as expected.
    pub async fn check(
        path: &Path,
        folder: &Path,
        package: &Package,
        open: Open<'_>,
        observer: Arc<dyn Observer>,
    ) -> Result<Vec<String>, ToolError> {
        if recorded::is_recording(path) {
            recorded::run(Arc::new(recorded::read(path, folder)?), package, open, observer).await
        } else {
            Self::read(path, folder)?.run(package, open, observer).await
        }
    }

    /// Reads a case of the plugin in `folder`, with the files that it names.
    fn read(path: &Path, folder: &Path) -> Result<Self, ToolError> {
        let document = Document::read(&inside(folder, path).map_err(ToolError::usage)?).map_err(ToolError::usage)?;
        let mut case: Self = document.parse().map_err(ToolError::usage)?;
        let include = |name: &str| {
            let file = inside(folder, &path.with_file_name(name))?;
            read_bounded(&file, nocturn_sandbox::MAX_MESSAGE)
                .and_then(decode)
                .map_err(|error| format!("cannot read {name}: {error}"))
        };
        let answers = case.calls.iter_mut().flat_map(CannedCall::values);
        for value in case
            .args
            .values_mut()
            .chain(case.files.values_mut())
            .chain(answers)
            .chain(case.expect.values())
        {
            expand(value, &include).map_err(|(name, reason)| {
                let pointer = document.parse().ok().and_then(|whole| pointer_to_file(&whole, &name));
                ToolError::usage(document.error_at(&pointer.unwrap_or_default(), &reason))
            })?;
        }
        let complaint = case
            .calls
            .iter()
            .enumerate()
            .find_map(|(index, call)| call.complaint(index));
        let complaint = complaint.or_else(|| case.expect.complaint());
        complaint.map_or(Ok(case), |(pointer, message)| {
            Err(ToolError::usage(document.error_at(&pointer, &message)))
        })
    }

    async fn run(
        self,
        package: &Package,
        open: Open<'_>,
        observer: Arc<dyn Observer>,
    ) -> Result<Vec<String>, ToolError> {
        let tool = match (self.tool, package.manifest.tools.as_slice()) {
            (Some(tool), _) => tool,
            (None, [only]) => only.name.to_string(),
            (None, _) => {
                return Err(ToolError::usage(
                    "the plugin has several tools, so the case must name one as `tool`",
                ));
            }
        };
        let plugin = Arc::new(Plugin::local(package.clone()).with_config(self.config));
        plugin.tool(&tool)?;
        let (scratch, runtime) = scratch_workspace(open)?;
        let root = scratch.path().join(nocturn_support::layout::MNT);
        for (name, content) in &self.files {
            let path = under(&root, name)?;
            let written = path
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&path, as_text(content)));
            written
                .map_err(|error| ToolError::usage(format!("cannot make the file {}: {error}", escape_line(name))))?;
        }

        let canned = Arc::new(CannedCalls::new(self.calls));
        let session = Session::new(&runtime, Arc::new(Nobody), observer).with(canned.clone());
        let result = plugin
            .call(&session, &tool, &Value::Object(self.args).to_string())
            .await;
        Ok([canned.complaints(), self.expect.compare(&result, &root)?].concat())
    }
}

/// A workspace that lasts as long as its folder is kept.
fn scratch_workspace(open: Open<'_>) -> Result<(TempDir, Arc<Runtime>), ToolError> {
    let scratch =
        tempfile::tempdir().map_err(|error| Code::Failed.because(format!("cannot make a folder: {error}")))?;
    open(scratch.path()).map(|runtime| (scratch, runtime))
}

/// A string is itself, and any other value is its JSON, as with a tool's result.
fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Replaces each `{ "$file" = NAME }` with that file's text, and each date with its own.
///
/// An error is the file's name, and what is wrong with it.
fn expand(value: &mut Value, include: &impl Fn(&str) -> Result<String, String>) -> Result<(), (String, String)> {
    if let Some(name) = value.get(FILE).and_then(Value::as_str) {
        *value = include(name).map_err(|reason| (name.to_owned(), reason))?.into();
    } else if let Some(date) = value.get_mut(DATE) {
        *value = date.take();
    }
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| expand(item, include)),
        Value::Object(fields) => fields.values_mut().try_for_each(|field| expand(field, include)),
        _ => Ok(()),
    }
}

/// A JSON pointer to where `value` first includes the file `name`.
fn pointer_to_file(value: &Value, name: &str) -> Option<String> {
    let through = |key: &str, inner| {
        pointer_to_file(inner, name).map(|rest| format!("/{}{rest}", key.replace('~', "~0").replace('/', "~1")))
    };
    match value {
        _ if value.get(FILE).is_some_and(|file| file == name) => Some(format!("/{FILE}")),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, item)| through(&index.to_string(), item)),
        Value::Object(fields) => fields.iter().find_map(|(key, field)| through(key, field)),
        _ => None,
    }
}

/// `path`, unless it leads out of `folder`: a stranger's test must not hand the user's files to their plugin.
fn inside(folder: &Path, path: &Path) -> Result<PathBuf, String> {
    match path
        .canonicalize()
        .and_then(|real| Ok(real.starts_with(folder.canonicalize()?)))
    {
        Ok(true) => Ok(path.to_owned()),
        Ok(false) => Err(format!("{} is outside the plugin's folder", path.display())),
        Err(error) => Err(format!("cannot read {}: {error}", path.display())),
    }
}

fn under(root: &Path, name: &str) -> Result<PathBuf, ToolError> {
    let path = RelativePath::exact(name).filter(|path| !path.is_root());
    let path =
        path.ok_or_else(|| ToolError::usage(format!("`{}` is not a plain path from the root", escape_line(name))))?;
    Ok(root.join(path.as_str()))
}
