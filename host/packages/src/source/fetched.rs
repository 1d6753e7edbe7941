//! A source in a temporary folder, and what could be installed from it.

use std::fs::{self, Permissions};
use std::io::Seek;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use nocturn_net::Network;
use nocturn_support::folder::file_named;
use nocturn_tool::ToolError;
use tempfile::TempDir;
use url::Url;
use walkdir::WalkDir;

use super::git::Repository;
use super::snapshot::Snapshot;
use super::unpacker::{LARGEST_CONTENT, LARGEST_DOWNLOAD, Unpacker, shown};
use super::{Entry, Kind, Lock, Sha256, Source, archive};
use crate::Installer;
use crate::plugin::{CODE, Installation, MANIFESTS};
use crate::skill::{Found, Links, Survey};

const MOST_SUGGESTIONS: usize = 10;

/// How a fetch is going.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// It has begun.
    Started(&'a Source),
    /// Bytes have come.
    Received {
        /// How many so far.
        done: u64,
        /// How many there will be, if the server has said.
        total: Option<u64>,
    },
    /// Something of the source is left out.
    Warning(&'a str),
    /// It is over, for better or worse.
    Ended,
}

/// What fetches sources for one workspace.
#[derive(Clone, Copy)]
pub struct Fetcher<'a> {
    /// What would install them.
    pub installer: &'a Installer,
    /// Its way to archives.
    pub network: &'a Network,
    /// Who is told how it goes.
    pub report: &'a dyn Fn(Progress<'_>),
}

/// A source's files. They are removed when this is dropped, so it must outlive the installs that are planned from it.
#[derive(Debug)]
pub struct Fetched {
    /// What was fetched, with its commit if it is a repository.
    pub source: Source,
    /// The top of its files.
    root: PathBuf,
    /// The folder to install from.
    folder: PathBuf,
    _temporary: TempDir,
}

impl Fetcher<'_> {
    /// Fetches `source`. Nothing outside a temporary folder changes.
    pub async fn fetch(&self, source: &Source) -> Result<Fetched, ToolError> {
        source.check().map_err(ToolError::usage)?;
        // There is no use in fetching what could not be recorded.
        Lock::of(self.installer)?;
        (self.report)(Progress::Started(source));
        let fetched = self.fetch_checked(source.clone()).await;
        (self.report)(Progress::Ended);
        let (fetched, warnings) = fetched.map_err(|error| error.context(&format!("cannot fetch {}", source.url)))?;
        warnings.iter().for_each(|it| (self.report)(Progress::Warning(it)));
        Ok(fetched)
    }

    async fn fetch_checked(&self, mut source: Source) -> Result<(Fetched, Vec<String>), ToolError> {
        let temporary = tempfile::Builder::new()
            .prefix("nocturn-fetch-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()
            .map_err(no_room)?;
        let make = |name: &Path| {
            let folder = temporary.path().join(name);
            fs::create_dir_all(&folder).and_then(|()| folder.canonicalize())
        };
        let root = make(&Path::new("files").join(source.url.folder_name())).map_err(no_room)?;
        let unpacker = Unpacker::new(root.clone());
        let (folder, warnings) = if let Some((url, expected)) = source.url.for_http().zip(source.sha256.as_ref()) {
            let file = self.download(url, expected).await?;
            (archive::unpack(file, &source.path, unpacker)?, Vec::new())
        } else {
            let repository = Repository::create(make(Path::new("git")).map_err(no_room)?, &source.url).await?;
            let received = |done| (self.report)(Progress::Received { done, total: None });
            let commit = repository.fetch(&source, &received).await?;
            let unpacked = repository.unpack(&commit, &source.path, unpacker).await?;
            source.commit = Some(commit);
            unpacked
        };
        let fetched = Fetched {
            source,
            root,
            folder,
            _temporary: temporary,
        };
        Ok((fetched, warnings))
    }

    async fn download(&self, url: &Url, expected: &Sha256) -> Result<fs::File, ToolError> {
        let mut file = tempfile::tempfile().map_err(no_room)?;
        let received = |done, total| (self.report)(Progress::Received { done, total });
        self.network
            .download(url, LARGEST_DOWNLOAD, &mut file, &received)
            .await?;
        let found = file.rewind().and_then(|()| Sha256::of(&file)).map_err(no_room)?;
        if found != *expected {
            return Err(ToolError::failed(format!("its SHA-256 is {found}, and not {expected}")));
        }
        Ok(file)
    }
}

impl Fetched {
    /// The install of the plugin that it is.
    pub fn plugin(&self, installer: &Installer) -> Result<Installation, ToolError> {
        let plan = Installation::plan(installer, &self.folder, false, Links::Inside);
        let mut plan = plan.map_err(|error| self.with_advice(self.in_own_terms(error)))?;
        plan.locked = Some(Entry {
            kind: Kind::Plugin,
            name: plan.package.manifest.name.to_string(),
            source: self.source.clone(),
            folder: None,
            digest: Snapshot::of_plugin(&plan)?.digest()?,
            permissions: plan.permissions.clone(),
        });
        Ok(plan)
    }

    /// Its skills, or those of them that `only` names if that has any.
    pub fn skills(&self, installer: &Installer, only: &[String]) -> Result<Survey, ToolError> {
        let mut survey = self.survey(installer)?;
        if !only.is_empty() {
            survey.pick(only)?;
        }
        // Links are copied as files, so a small source could otherwise fill the disk.
        if survey.found.iter().map(|skill| skill.extent().1.0).sum::<u64>() > LARGEST_CONTENT.0 {
            return Err(ToolError::limit(format!(
                "its skills come to more than the limit of {LARGEST_CONTENT}; choose some with --only"
            )));
        }
        survey.found.iter_mut().try_for_each(|skill| self.pin(skill))?;
        Ok(survey)
    }

    /// Its skills, none of which is pinned yet.
    pub(super) fn survey(&self, installer: &Installer) -> Result<Survey, ToolError> {
        Survey::for_install(installer, &self.folder, Links::Inside).map_err(|error| self.in_own_terms(error))
    }

    /// Has the install of one of its skills recorded in the lock.
    pub(super) fn pin(&self, skill: &mut Found) -> Result<(), ToolError> {
        skill.locked = Some(Entry {
            kind: Kind::Skill,
            name: skill.document.name.to_string(),
            source: self.source.clone(),
            folder: Some(folder_of(&skill.path)),
            digest: Snapshot::of_skill(skill)?.digest()?,
            permissions: Entry::permissions_of_skill(&skill.document),
        });
        Ok(())
    }

    /// The same error, about the source instead of a temporary folder that will be gone.
    fn in_own_terms(&self, mut error: ToolError) -> ToolError {
        let url = self.source.url.to_string();
        error.message = error
            .message
            .replace(&*self.root.to_string_lossy(), url.trim_end_matches('/'));
        error
    }

    /// Adds what can be done about a folder that is no plugin.
    fn with_advice(&self, mut error: ToolError) -> ToolError {
        let has_any = |folder: &Path, names: &[&str]| names.iter().any(|name| file_named(folder, name).is_some());
        if !has_any(&self.folder, &MANIFESTS) {
            let entries = WalkDir::new(&self.folder).sort_by_file_name().into_iter().flatten();
            let plugins = entries.filter(|entry| entry.file_type().is_dir() && has_any(entry.path(), &MANIFESTS));
            let paths: Vec<_> = plugins
                .filter_map(|entry| {
                    Some(
                        self.source
                            .path
                            .as_path()
                            .join(entry.path().strip_prefix(&self.folder).ok()?),
                    )
                })
                .map(|path| shown(&path))
                .take(MOST_SUGGESTIONS)
                .collect();
            if !paths.is_empty() {
                error.message += &format!("; --path can name {}", paths.join(", "));
            }
        } else if !has_any(&self.folder, &CODE) {
            error.message += "\nAn install builds nothing. Build a copy of your own, and install that folder.";
        }
        error
    }
}

/// How the lock names the folder of a skill's `main` file.
pub(super) fn folder_of(main: &Path) -> String {
    main.parent().unwrap_or(main).display().to_string()
}

fn no_room(error: std::io::Error) -> ToolError {
    ToolError::failed(format!("cannot use a temporary folder: {error}"))
}
