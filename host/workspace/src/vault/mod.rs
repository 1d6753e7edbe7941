//! `vault.enc`: a workspace's secrets. It is not read, and no key is derived, until something needs one.

mod cipher;
mod master;
mod ownership;

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use cipher::{Key, Sealed};
pub use master::PASSPHRASE;
use nocturn_support::lock;
use nocturn_support::store::{Stamp, lock_beside, replace};
use nocturn_tool::{Code, ToolError};
use nocturn_tools::{Secret, SecretSource, Secrets};
pub use ownership::{SecretName, credential_name};
use zeroize::Zeroizing;

const LAST_RESORT: &str = "if you cannot restore it, move the vault away and set its secrets again";

/// A workspace's vault.
pub struct Vault {
    path: PathBuf,
    /// API keys from the environment, which are scanned for like the rest, and never stored.
    borrowed: Vec<Secret>,
    key: Mutex<Option<Key>>,
    /// What the file held when it was last read.
    opened: Mutex<Option<(Option<Stamp>, Arc<Secrets>)>>,
}

impl Vault {
    pub(crate) fn new(path: PathBuf, borrowed: Vec<Secret>) -> Self {
        Self { path, borrowed, key: Mutex::default(), opened: Mutex::default() }
    }

    /// Reads, changes and writes back, while no other process does. `change` says whether it changed anything.
    fn update(&self, change: impl FnOnce(&mut Vec<Secret>) -> bool) -> Result<bool, ToolError> {
        let _lock = lock_beside(&self.path).map_err(|error| Code::Failed.because(error))?;
        let mut key = lock(&self.key);
        let mut all = self.read(&mut key)?;
        if !change(&mut all) {
            return Ok(false);
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        let mut write = || {
            let content = Zeroizing::new(serde_json::to_vec(&all).map_err(|error| error.to_string())?);
            let found = key.take().map_or_else(Key::generate, Ok)?;
            replace(&self.path, &key.insert(found).seal(&content)?).map_err(|error| error.to_string())
        };
        write().map(|()| true).map_err(|reason| self.failed("write", &reason))
    }

    /// What the file holds. Afterwards `key` is the file's, or `None` if there is no file.
    fn read(&self, key: &mut Option<Key>) -> Result<Vec<Secret>, ToolError> {
        let known = key.take();
        let read = || {
            let bytes = match fs::read(&self.path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
                read => read.map_err(|error| error.to_string())?,
            };
            let sealed = Sealed::parse(&bytes)?;
            // serde's own message could quote a secret.
            serde_json::from_slice(&key.insert(sealed.key(known)?).open(&sealed)?).map_err(|_| damaged())
        };
        read().map_err(|reason| self.failed("open", &reason))
    }

    fn failed(&self, verb: &str, reason: &str) -> ToolError {
        Code::Failed.because(format!("cannot {verb} {}: {reason}", self.path.display()))
    }
}

impl SecretSource for Vault {
    fn open(&self) -> Result<Arc<Secrets>, ToolError> {
        let stamp = match Stamp::of(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            stamp => Some(stamp.map_err(|error| self.failed("open", &error.to_string()))?),
        };
        match &mut *lock(&self.opened) {
            Some((seen, secrets)) if *seen == stamp => Ok(secrets.clone()),
            stale => {
                let all = [self.read(&mut lock(&self.key))?, self.borrowed.clone()].concat();
                Ok(stale.insert((stamp, Arc::new(Secrets::new(all)?))).1.clone())
            }
        }
    }

    fn if_open(&self) -> Option<Arc<Secrets>> {
        lock(&self.opened).as_ref().map(|(_, secrets)| secrets.clone())
    }
}

fn damaged() -> String {
    format!("it is damaged; {LAST_RESORT}")
}

fn random<const N: usize>() -> Result<[u8; N], String> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(|error| format!("the system has no random numbers: {error}"))
}
