//! Which install of a plugin or a skill a caller is. A name can pass to other code while a host runs, and what a human
//! said of the old code must not pass with it.

use std::path::PathBuf;

use nocturn_support::store::Stamp;

/// A file that every install writes anew, as it was when the caller's code was read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InstallId {
    file: PathBuf,
    stamp: Option<Stamp>,
}

impl InstallId {
    /// The install that `file` stands for now. Take it before reading the code.
    pub fn of(file: PathBuf) -> Self {
        Self {
            stamp: Stamp::of(&file).ok(),
            file,
        }
    }

    /// Whether no process has replaced or removed it since.
    pub(crate) fn is_current(&self) -> bool {
        self.stamp.is_some() && Stamp::of(&self.file).ok() == self.stamp
    }
}
