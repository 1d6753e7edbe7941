//! `nocturn.lock`: where each plugin and skill that was fetched came from, and exactly what it was.
//!
//! The installer publishes a change to it in the same step as the grants, so it agrees with the files after a crash too.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use nocturn_support::document::{decode, read_bounded};
use nocturn_support::layout::LOCK;
use nocturn_support::store::{Format, Staged, Store, StoreError};
use nocturn_support::text::{clip, escape_line};
use nocturn_support::units::Size;
use nocturn_tool::{Name, ToolError};
use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use super::{Sha256, Source};
use crate::Installer;
use crate::plugin::Permissions;
use crate::skill::{SkillDocument, SkillName};

const LARGEST: Size = Size::mib(16);

/// In a skill's `uses`, every base tool. It is not spelt out, since a skill has those that a later release adds too.
const EVERY_TOOL: &str = "*";

/// The content of a lock file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Lock {
    /// Plugins and then skills, by name.
    pub installs: Vec<Entry>,
}

#[derive(Deserialize)]
struct Unchecked {
    installs: Vec<Entry>,
}

impl Format for Lock {
    const VERSION: u32 = 1;
}

/// What can be installed from a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A plugin, with the skill that it brings.
    Plugin,
    /// A skill.
    Skill,
}

/// One install.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// What it is.
    pub kind: Kind,
    /// What it is installed as.
    pub name: String,
    /// Where it came from, with a commit or an archive's digest.
    pub source: Source,
    /// For a skill, its own folder below the source's, since another there may come to have its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The digest of its installed files.
    pub digest: Sha256,
    /// What it can touch.
    pub permissions: Permissions,
}

/// Where something that is installed came from.
#[derive(Clone, Debug, Serialize)]
pub struct Origin {
    /// What the lock says.
    #[serde(flatten)]
    pub source: Source,
    /// Whether its files differ from the lock's, because they or the lock have been edited.
    pub modified: bool,
}

/// What an install or a removal does to the lock.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LockEdit {
    Record(Box<Entry>),
    Forget(Kind, String),
}

impl Lock {
    /// The workspace's own, which is empty if there is no such file.
    pub fn of(installer: &Installer) -> Result<Self, ToolError> {
        let path = installer.workspace.join(LOCK);
        if path.exists() {
            Self::read(&path)
        } else {
            Ok(Self::default())
        }
    }

    /// The one at `path`, which may be a stranger's.
    pub fn read(path: &Path) -> Result<Self, ToolError> {
        let text = read_bounded(path, LARGEST).and_then(decode);
        let text = text.map_err(|error| ToolError::usage(StoreError::io("read", path)(error)))?;
        Store::new(path.to_owned()).parse(&text).map_err(|error| {
            // What is wrong with it is quoted from it.
            ToolError::usage(escape_line(&clip(&error.to_string(), 2000)))
        })
    }

    /// Its entry for a plugin or a skill.
    pub fn find(&self, kind: Kind, name: &str) -> Option<&Entry> {
        self.installs.iter().find(|entry| entry.is(kind, name))
    }

    /// Where an installed plugin or skill came from, unless that was a folder.
    pub fn origin(&self, installer: &Installer, kind: Kind, name: &str) -> Option<Origin> {
        self.find(kind, name).map(|entry| Origin {
            source: entry.source.clone(),
            modified: !entry.is_installed(installer),
        })
    }
}

impl TryFrom<Unchecked> for Lock {
    type Error = String;

    fn try_from(Unchecked { installs }: Unchecked) -> Result<Self, String> {
        let mut seen = BTreeSet::new();
        for entry in &installs {
            let is_name = match entry.kind {
                Kind::Plugin => entry.name.parse::<Name>().is_ok(),
                Kind::Skill => entry.name.parse::<SkillName>().is_ok(),
            };
            let complaint = match entry.source.check() {
                _ if !is_name => "that is not a name",
                _ if !seen.insert((entry.kind, entry.name.to_lowercase())) => "it is there twice",
                Err(complaint) => complaint,
                Ok(()) if entry.source.commit.is_none() && entry.source.sha256.is_none() => "it has no commit",
                Ok(()) => continue,
            };
            return Err(format!("{} `{}`: {complaint}", entry.kind, clip(&entry.name, 100)));
        }
        Ok(Self { installs })
    }
}

impl Entry {
    /// Whether the workspace has exactly its files.
    pub fn is_installed(&self, installer: &Installer) -> bool {
        let digest = self.installed_files(installer).and_then(|files| files.digest());
        digest.is_ok_and(|digest| digest == self.digest)
    }

    pub(super) fn installed_files(&self, installer: &Installer) -> Result<Snapshot, ToolError> {
        Snapshot::of_installed(&self.home(installer), self.kind)
    }

    /// Puts it in the lock, unless another process has meanwhile removed or replaced its files.
    pub(super) fn record_if_installed(self, installer: &Installer) -> Result<(), ToolError> {
        let _lock = installer.lock(self.parent(installer))?;
        if self.is_installed(installer) {
            let staged = LockEdit::Record(Box::new(self)).stage(installer)?;
            staged.into_iter().try_for_each(Staged::publish)?;
        }
        Ok(())
    }

    /// The folder that it is installed in.
    pub(super) fn home(&self, installer: &Installer) -> PathBuf {
        self.parent(installer).join(&self.name)
    }

    fn parent<'a>(&self, installer: &'a Installer) -> &'a Path {
        match self.kind {
            Kind::Plugin => installer.plugins.folder(),
            Kind::Skill => &installer.skills.folder,
        }
    }

    pub(crate) fn permissions_of_skill(skill: &SkillDocument) -> Permissions {
        let every_tool = || BTreeSet::from([EVERY_TOOL.to_owned()]);
        Permissions {
            uses: skill.allowed_tools.clone().unwrap_or_else(every_tool),
            ..Permissions::default()
        }
    }

    fn is(&self, kind: Kind, name: &str) -> bool {
        self.kind == kind && self.name == name
    }
}

impl Kind {
    /// What `own` has that `other` lacks, in words, where both are the permissions of something of this kind.
    pub(crate) fn beyond(self, own: &Permissions, other: &Permissions) -> Vec<String> {
        let has_all = |it: &Permissions| self == Self::Skill && it.uses.contains(EVERY_TOOL);
        match [own, other].map(has_all) {
            [_, true] => Vec::new(),
            [true, false] => vec!["every other base tool".to_owned()],
            [false, false] => own.beyond(other),
        }
    }
}

impl LockEdit {
    /// For the install of something that has the entry `locked`, or that comes from a folder and so has none.
    pub(crate) fn for_install(kind: Kind, name: &str, locked: Option<&Entry>) -> Self {
        match locked {
            Some(entry) => Self::Record(Box::new(entry.clone())),
            None => Self::Forget(kind, name.to_owned()),
        }
    }

    /// The lock as it will be, unless it stays as it is.
    pub(crate) fn stage(&self, installer: &Installer) -> Result<Option<Staged>, ToolError> {
        let (kind, name, new) = match self {
            Self::Record(entry) => (entry.kind, &entry.name, Some(&**entry)),
            Self::Forget(kind, name) => (*kind, name, None),
        };
        // A lock that cannot be read need not keep anything from being removed. If it is repaired, `sync` asks first.
        if new.is_none() && !Lock::of(installer).is_ok_and(|lock| lock.find(kind, name).is_some()) {
            return Ok(None);
        }
        // Many keep it with their dotfiles, behind a link.
        let path = installer.workspace.join(LOCK);
        let (staged, ()) = Store::new(path.canonicalize().unwrap_or(path)).stage(|lock: &mut Lock| {
            lock.installs
                .retain(|entry| entry.kind != kind || !entry.name.eq_ignore_ascii_case(name));
            lock.installs.extend(new.cloned());
            lock.installs.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        })?;
        Ok(Some(staged))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Plugin => "plugin",
            Self::Skill => "skill",
        })
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {}", self.kind, self.name)
    }
}
