//! The two kinds of name that stand for exactly one content.

use std::fmt;
use std::io::{self, Read};
use std::str::FromStr;

use nocturn_support::serde_as_text;
use sha2::Digest;

/// The full name of a git commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit(String);

/// A SHA-256 digest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sha256(String);

impl Sha256 {
    /// The digest of all that `content` has.
    pub(super) fn of(mut content: impl Read) -> io::Result<Self> {
        let mut hasher = sha2::Sha256::new();
        io::copy(&mut content, &mut hasher)?;
        Ok(Self(format!("{:x}", hasher.finalize())))
    }
}

fn hexadecimal(text: &str, digits: usize) -> Option<String> {
    (text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| text.to_ascii_lowercase())
}

impl FromStr for Commit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hexadecimal(text.trim(), 40)
            .map(Self)
            .ok_or("a commit is 40 hexadecimal digits")
    }
}

impl FromStr for Sha256 {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // Release pages show a digest with this in front.
        hexadecimal(text.trim().trim_start_matches("sha256:"), 64)
            .map(Self)
            .ok_or("a SHA-256 digest is 64 hexadecimal digits")
    }
}

impl fmt::Display for Commit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Sha256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

serde_as_text!(Commit, "a commit");
serde_as_text!(Sha256, "a SHA-256 digest");
