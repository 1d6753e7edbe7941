//! What to fetch: an address, and which version and folder of what is there.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use nocturn_support::serde_as_text;
use nocturn_support::text::is_unprintable;
use serde::{Deserialize, Serialize};

use super::{Address, Commit, Sha256};
use crate::skill::FILE_NAME;

const LONGEST: usize = 1024;

/// A repository or an archive, and the part of it that is wanted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// Where it is.
    pub url: Address,
    /// What an update follows, instead of the repository's default branch.
    #[serde(rename = "ref", default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reference>,
    /// The folder to install from, instead of the top.
    #[serde(default, skip_serializing_if = "Subfolder::is_top")]
    pub path: Subfolder,
    /// The commit to take, whatever the reference has become.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
    /// The digest of the file, which makes it an archive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<Sha256>,
}

/// A branch, a tag or a commit. It is never an option, a pattern or a refspec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference(String);

/// A folder inside a source. The default is its top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subfolder(String);

impl Source {
    /// Fails if its parts do not go together.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let is_archive = self.sha256.is_some() || self.url.is_named_like_an_archive();
        match &self.url {
            _ if is_archive && self.url.for_http().is_none() => {
                Err("an archive, and --sha256, need an https:// URL; unpack a local archive, and name its folder")
            }
            _ if is_archive && self.sha256.is_none() => {
                Err("an archive needs --sha256, with the digest that its publisher gives")
            }
            _ if is_archive && (self.reference.is_some() || self.commit.is_some()) => {
                Err("a ref or a commit is for a git repository, and this is an archive")
            }
            Address::Url(url) if !is_archive && url.query().is_some() => {
                Err("a git URL has no `?`; if this is an archive, give its --sha256")
            }
            _ => Ok(()),
        }
    }

    /// Its address and the start of its commit or digest, for a table.
    pub fn in_brief(&self) -> String {
        match (&self.commit, &self.sha256) {
            (Some(commit), _) => format!("{} {commit:.12}", self.url),
            (None, Some(digest)) => format!("{} {digest:.12}", self.url),
            (None, None) => self.url.to_string(),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.url)?;
        if !self.path.is_top() {
            write!(f, ", path {}", self.path)?;
        }
        self.reference.iter().try_for_each(|it| write!(f, ", ref {it}"))?;
        self.commit.iter().try_for_each(|it| write!(f, ", commit {it}"))?;
        self.sha256.iter().try_for_each(|it| write!(f, ", SHA-256 {it}"))
    }
}

impl FromStr for Reference {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let is_special = |c: char| is_unprintable(c) || c.is_whitespace() || "~^:?*[\\".contains(c);
        let is_plain = (1..=LONGEST).contains(&text.len())
            && !text.starts_with(['-', '+', '/'])
            && !text.contains(is_special)
            && !text.contains("..")
            && !text.contains("@{");
        is_plain
            .then(|| Self(text.to_owned()))
            .ok_or("a ref is the plain name of a branch, a tag or a commit")
    }
}

impl Subfolder {
    pub(super) fn is_top(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn as_path(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl FromStr for Subfolder {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut parts: Vec<_> = text.split('/').filter(|part| !["", "."].contains(part)).collect();
        if text.len() > LONGEST || text.starts_with('/') || parts.contains(&"..") || text.contains(is_unprintable) {
            return Err("a path is a folder inside the source, such as skills/pdf");
        }
        // As in a local folder, a skill's main file stands for the skill.
        parts.pop_if(|last| last.eq_ignore_ascii_case(FILE_NAME));
        Ok(Self(parts.join("/")))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Subfolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

serde_as_text!(Reference, "a branch, a tag or a commit");
serde_as_text!(Subfolder, "a folder");
