//! A path in the one spelling that the gate rules on.

use std::borrow::Borrow;
use std::fmt;
use std::str::FromStr;

/// A path below some root, with no empty, `.` or `..` part. The root itself is the empty path.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RelativePath(String);

impl RelativePath {
    /// The path of the entry `name` in this folder, unless `name` is more or less than one part.
    pub fn join(&self, name: &str) -> Option<Self> {
        if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) {
            return None;
        }
        Some(Self(if self.is_root() {
            name.to_owned()
        } else {
            format!("{}/{name}", self.0)
        }))
    }

    /// The path with exactly this spelling, if it is a normal one.
    pub fn exact(text: &str) -> Option<Self> {
        text.split('/').try_fold(Self::default(), |path, name| path.join(name))
    }

    /// Its folder and its last part. The root has neither.
    pub fn split(&self) -> Option<(Self, &str)> {
        let (folder, name) = self.0.rsplit_once('/').unwrap_or(("", &self.0));
        (!self.is_root()).then(|| (Self(folder.to_owned()), name))
    }

    /// Where this path ends up when the folder `from` is moved to `to`. `None` if it is not `from` or inside it.
    pub fn moved(&self, from: &Self, to: &Self) -> Option<Self> {
        let mut parts = self.parts();
        let inside = from.parts().all(|part| parts.next() == Some(part));
        parts
            .try_fold(to.clone(), |path, name| path.join(name))
            .filter(|_| inside)
    }

    /// Its parts, outermost first.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.0.split('/').filter(|part| !part.is_empty())
    }

    /// The folders that it is in, innermost first, without the root.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.0.rmatch_indices('/').filter_map(|(end, _)| self.0.get(..end))
    }

    /// Whether it names the root.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Its text, which is empty for the root.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RelativePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_root() { "." } else { &self.0 })
    }
}

impl FromStr for RelativePath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::exact(text).ok_or_else(|| format!("`{text}` is not a path below a root"))
    }
}

impl Borrow<str> for RelativePath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

nocturn_support::serde_as_text!(RelativePath, "a path");
