//! The packages that a workspace's Python programs can import. They are one folder, which changes all at once.

mod fetch;
mod requirement;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use nocturn_support::folder::{self, Draft};
use nocturn_support::layout::PYTHON_PACKAGES;
use nocturn_support::store::lock_beside;
use nocturn_support::text::{escape_line, suggestion};
use nocturn_support::units::Size;
use nocturn_tool::ToolError;
pub use requirement::Requirement;
use requirement::normalised;
use serde::Serialize;
use walkdir::WalkDir;

/// A workspace's packages.
#[derive(Debug)]
pub struct Packages(PathBuf);

/// One of them.
#[derive(Debug, Serialize)]
pub struct Package {
    /// In its normal form.
    pub name: String,
    /// Its version.
    pub version: String,
    /// The size of its files.
    pub size: Size,
    /// Whether it came with native code, which was left out.
    pub had_native_code: bool,
    /// From the folder of all packages.
    #[serde(skip)]
    files: Vec<PathBuf>,
}

/// A change that is ready to be made. No other can start while it is.
pub struct Change {
    /// What it adds, each in the place of any other version.
    pub added: Vec<Package>,
    /// What it takes away.
    pub removed: Vec<Package>,
    draft: Draft,
    _lock: File,
}

impl Packages {
    /// Those of the workspace in `folder`.
    pub fn of(folder: &Path) -> Self {
        Self(folder.join(PYTHON_PACKAGES))
    }

    /// All of them, by name.
    pub fn list(&self) -> Vec<Package> {
        list(&self.0).into_values().collect()
    }

    /// Whether one of them gives a top-level module.
    pub fn has_module(&self, name: &str) -> bool {
        self.0.join(name).is_dir() || self.0.join(format!("{name}.py")).is_file()
    }

    /// Fetches `wanted` and what they depend on, and runs none of it. Others keep their versions.
    pub async fn prepare_adding(&self, wanted: &[Requirement]) -> Result<Change, ToolError> {
        let (lock, draft) = self.begin()?;
        let mut installed = list(&self.0);
        let is_free = |package: &&Package| wanted.iter().any(|it| it.name == package.name && it.names_version());
        let pins: Vec<_> = installed.values().filter(|package| !is_free(package)).collect();
        fetch::into(draft.path(), wanted, &pins).await?;
        leave_out_native_code(draft.path()).map_err(unwritable)?;
        let mut added = Vec::new();
        let mut removed = Vec::new();
        for (name, package) in list(draft.path()) {
            let old = installed.remove(&name);
            if old.as_ref().is_none_or(|old| old.version != package.version) {
                added.push(package);
                removed.extend(old);
            }
        }
        self.keep(installed.values(), &draft).map_err(unwritable)?;
        Ok(Change {
            added,
            removed,
            draft,
            _lock: lock,
        })
    }

    /// As with pip, what they depend on stays.
    pub fn prepare_removing(&self, names: &[String]) -> Result<Change, ToolError> {
        let (lock, draft) = self.begin()?;
        let mut installed = list(&self.0);
        let mut removed = Vec::new();
        for name in names {
            removed.push(installed.remove(&normalised(name)).ok_or_else(|| {
                let meant = suggestion(name, installed.keys().map(String::as_str));
                ToolError::usage(format!("no package named `{}` is installed{meant}", escape_line(name)))
            })?);
        }
        self.keep(installed.values(), &draft).map_err(unwritable)?;
        Ok(Change {
            added: Vec::new(),
            removed,
            draft,
            _lock: lock,
        })
    }

    fn begin(&self) -> Result<(File, Draft), ToolError> {
        self.0.parent().map_or(Ok(()), folder::create).map_err(unwritable)?;
        let lock = lock_beside(&self.0)?;
        let draft = folder::recover(&self.0).and_then(|()| Draft::new(&self.0));
        Ok((lock, draft.map_err(unwritable)?))
    }

    fn keep<'a>(&self, packages: impl Iterator<Item = &'a Package>, draft: &Draft) -> io::Result<()> {
        for file in packages.flat_map(|package| &package.files) {
            let copy = draft.path().join(file);
            copy.parent().map_or(Ok(()), fs::create_dir_all)?;
            // Two packages may share a file, such as a namespace's.
            if !copy.exists() {
                fs::copy(self.0.join(file), copy)?;
            }
        }
        Ok(())
    }
}

impl Change {
    /// Makes it.
    pub fn commit(self) -> Result<(), ToolError> {
        let synced = WalkDir::new(self.draft.path())
            .into_iter()
            .try_for_each(|file| File::open(file?.path())?.sync_all());
        synced.and_then(|()| self.draft.commit()).map_err(unwritable)
    }
}

fn unwritable(error: io::Error) -> ToolError {
    ToolError::failed(format!("cannot change the workspace's Python packages: {error}"))
}

/// A wheel's `NAME-VERSION.dist-info/RECORD` lists its files.
fn list(folder: &Path) -> BTreeMap<String, Package> {
    let read = |entry: String| {
        let (name, version) = entry.strip_suffix(".dist-info")?.rsplit_once('-')?;
        let record = fs::read_to_string(folder.join(&entry).join("RECORD")).ok()?;
        let paths = record
            .lines()
            .filter_map(|line| Some(PathBuf::from(line.rsplitn(3, ',').nth(2)?.trim_matches('"'))));
        let is_inside = |path: &PathBuf| path.components().all(|part| matches!(part, Component::Normal(_)));
        let length = |path: &PathBuf| {
            Some(
                folder
                    .join(path)
                    .symlink_metadata()
                    .ok()
                    .filter(fs::Metadata::is_file)?
                    .len(),
            )
        };
        let files: Vec<_> = paths.filter(|path| is_inside(path) && length(path).is_some()).collect();
        let package = Package {
            name: normalised(name),
            version: version.to_owned(),
            size: Size(files.iter().filter_map(length).sum()),
            had_native_code: files.iter().any(|path| is_native(path)),
            files,
        };
        Some((package.name.clone(), package))
    };
    folder::names(folder).into_iter().filter_map(read).collect()
}

fn is_native(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.to_string_lossy().split('.').skip(1).any(|part| part == "so"))
}

/// Each such file stays, empty, so that importing it says what is wrong.
fn leave_out_native_code(folder: &Path) -> io::Result<()> {
    for file in WalkDir::new(folder) {
        let file = file?;
        if file.file_type().is_file() && is_native(file.path()) {
            fs::remove_file(file.path())?;
            File::create_new(file.path())?;
        }
    }
    Ok(())
}
