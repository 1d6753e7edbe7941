//! The files of one plugin or skill, as they are installed or as they would be: their digest, and how two versions differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use nocturn_support::document::{Document, decode, read_bounded};
use nocturn_support::store::StoreError;
use nocturn_support::text::escape_line;
use nocturn_tool::ToolError;
use similar::TextDiff;
use walkdir::WalkDir;

use super::unpacker::shown;
use super::{Kind, Sha256};
use crate::plugin::{Installation, MANIFESTS, PIN, SKILL};
use crate::skill::{Contents, FILE_NAME, Found};

/// After this long on one file, a diff is still right, but may be longer than it need be.
const DIFF_PATIENCE: Duration = Duration::from_millis(500);

/// Each file by its path in the installed folder.
#[derive(Debug, Default)]
pub(super) struct Snapshot(BTreeMap<PathBuf, FileState>);

#[derive(Debug)]
struct FileState {
    digest: Sha256,
    /// Where its text can be read.
    place: PathBuf,
}

/// How the files of a new version differ from the installed ones. Every line is escaped.
#[derive(Debug, Default)]
pub struct FileChanges {
    /// The lines of a unified diff of what a model is told: Markdown files, and a plugin's manifest.
    pub instructions: Vec<String>,
    /// A line for each other file that is added, changed or removed.
    pub others: Vec<String>,
}

impl Snapshot {
    /// What is installed in `home`.
    pub(super) fn of_installed(home: &Path, kind: Kind) -> Result<Self, ToolError> {
        let mut snapshot = Self::default();
        if !home.exists() {
            return Ok(snapshot);
        }
        for entry in WalkDir::new(home).follow_links(true) {
            let entry = entry.map_err(|error| StoreError::io("read", home)(error.into()))?;
            let name = entry.path().strip_prefix(home).unwrap_or(entry.path());
            if entry.file_type().is_file() && !(kind == Kind::Plugin && name == Path::new(PIN)) {
                snapshot.add_file(name.to_owned(), entry.path())?;
            }
        }
        Ok(snapshot)
    }

    pub(super) fn of_skill(skill: &Found) -> Result<Self, ToolError> {
        let mut snapshot = Self::default();
        snapshot.add_contents(Path::new(""), &skill.contents).map(|()| snapshot)
    }

    pub(super) fn of_plugin(plan: &Installation) -> Result<Self, ToolError> {
        let mut snapshot = Self::default();
        for (name, place, content) in plan.package.files() {
            let state = FileState {
                digest: Sha256::of(content).map_err(ToolError::failed)?,
                place: place.to_owned(),
            };
            snapshot.0.insert(name, state);
        }
        if let Some(skill) = &plan.skill {
            snapshot.add_contents(Path::new(SKILL), &skill.contents)?;
        }
        Ok(snapshot)
    }

    /// The SHA-256 of each file's own SHA-256, a space, its path and a zero byte, in the order of the paths' parts.
    pub(super) fn digest(&self) -> Result<Sha256, ToolError> {
        let mut listing = Vec::new();
        for (name, file) in &self.0 {
            listing.extend(format!("{} ", file.digest).bytes());
            listing.extend(name.as_os_str().as_encoded_bytes());
            listing.push(0);
        }
        Sha256::of(&listing[..]).map_err(ToolError::failed)
    }

    pub(super) fn changes_from(&self, old: &Self) -> FileChanges {
        let names: BTreeSet<_> = self.0.keys().chain(old.0.keys()).collect();
        let mut names = Vec::from_iter(names);
        names.sort_by_key(|name| !name.ends_with(FILE_NAME));
        let mut changes = FileChanges::default();
        for name in names {
            let versions = [old, self].map(|snapshot| snapshot.0.get(name));
            let verb = match versions {
                [Some(before), Some(after)] if before.digest == after.digest => continue,
                [Some(_), Some(_)] => "changes",
                [None, _] => "adds",
                [_, None] => "removes",
            };
            match is_instructions(name).then(|| diff(versions)).flatten() {
                Some(lines) => changes
                    .instructions
                    .extend([format!("{verb} {}", shown(name))].into_iter().chain(lines)),
                None => changes.others.push(format!("{verb} {}", shown(name))),
            }
        }
        changes
    }

    fn add_contents(&mut self, folder: &Path, contents: &Contents) -> Result<(), ToolError> {
        let mut files = contents.paths().zip(contents.sources());
        files.try_for_each(|(name, place)| self.add_file(folder.join(name), place))
    }

    fn add_file(&mut self, name: PathBuf, place: &Path) -> Result<(), ToolError> {
        let state = FileState {
            digest: File::open(place)
                .and_then(Sha256::of)
                .map_err(StoreError::io("read", place))?,
            place: place.to_owned(),
        };
        self.0.insert(name, state);
        Ok(())
    }
}

fn is_instructions(name: &Path) -> bool {
    MANIFESTS.iter().any(|manifest| name == Path::new(manifest))
        || name.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"))
}

/// `None` if either version is not text, or is too large to be read as a document.
fn diff(versions: [Option<&FileState>; 2]) -> Option<Vec<String>> {
    let [before, after] = versions.map(|file| match file {
        Some(file) => read_bounded(&file.place, Document::LIMIT).and_then(decode).ok(),
        None => Some(String::new()),
    });
    let [before, after] = [before?, after?].map(|text| text.replace("\r\n", "\n").replace('\r', "\n"));
    let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(&before, &after);
    let text = diff
        .unified_diff()
        .context_radius(2)
        .missing_newline_hint(false)
        .to_string();
    // Escaped as lines, so that characters which only a model would see are shown too.
    Some(
        text.lines()
            .map(|line| escape_line(&line.replace('\t', "    ")).into_owned())
            .collect(),
    )
}
