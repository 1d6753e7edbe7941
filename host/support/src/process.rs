//! The one way to start a child process. It says what the child inherits, and the child ends when it is dropped.

#![expect(clippy::disallowed_types, reason = "it starts every process")]

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use crate::lock;

/// The variable that holds the vault's passphrase, which no child inherits.
pub const PASSPHRASE: &str = "NOCTURN_MASTER_PASSPHRASE";
const BASIC: [&str; 8] = ["HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "TMPDIR", "TZ", "USER"];

/// The other variables that hold a secret. It is global because the environment is.
static WITHHELD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Keeps a variable that holds a secret from every child that is started from now on.
pub fn withhold(variable: &str) {
    lock(&WITHHELD).insert(variable.to_owned());
}

/// What a child gets of this process's environment.
#[derive(Clone, Copy, Debug)]
pub enum Inherit {
    /// No variable at all.
    Nothing,
    /// The user's name, folders, locale and time zone, and `PATH`.
    Basics,
    /// What the user's shell would give it, without nocturn's own secrets.
    AllButSecrets,
}

/// A child process that has not been started.
#[derive(Debug)]
pub struct Command(tokio::process::Command);

impl Command {
    /// A command that runs `program`.
    pub fn new(program: impl AsRef<OsStr>, inherit: Inherit) -> Self {
        let mut command = tokio::process::Command::new(program);
        let basics = BASIC.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        match inherit {
            Inherit::Nothing => command.env_clear(),
            Inherit::Basics => command.env_clear().envs(basics),
            Inherit::AllButSecrets => command.env_remove(PASSPHRASE),
        };
        for variable in &*lock(&WITHHELD) {
            command.env_remove(variable);
        }
        command.kill_on_drop(true);
        Self(command)
    }
}

impl Deref for Command {
    type Target = tokio::process::Command;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Command {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
