//! `vault.enc`: a workspace's secrets. It is not read, and no key is derived, until something needs one.

mod cipher;
mod master;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use cipher::{Key, Sealed};
use nocturn_gate::HostPattern;
use nocturn_support::lock;
use nocturn_support::store::{Staged, Stamp, lock_beside};
use nocturn_support::text::suggestion;
use nocturn_tool::{Code, ToolError};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::{Credential, Recipient, Secret, SecretName, Secrets, Withheld};

const LONGEST_VALUE: usize = 16 << 10;
const RESET_ADVICE: &str = "if you cannot restore it, move the vault away and set its secrets again";

/// What an install or a removal does to secrets, by name. Making the edits twice is the same as making them once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SecretEdits {
    removed: Vec<String>,
    bound: BTreeMap<String, HostPattern>,
}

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
    /// The vault at `path`, which is not touched yet.
    pub fn new(path: PathBuf, borrowed: Vec<Secret>) -> Self {
        Self {
            path,
            borrowed,
            key: Mutex::default(),
            opened: Mutex::default(),
        }
    }

    /// The secrets as they are now. The first call may derive a key.
    pub fn open(&self) -> Result<Arc<Secrets>, ToolError> {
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

    /// The secrets, if something has already needed them.
    pub fn if_open(&self) -> Option<Arc<Secrets>> {
        lock(&self.opened).as_ref().map(|(_, secrets)| secrets.clone())
    }

    /// [`Secrets::provide`] for a key from the environment, which does not need the file.
    pub fn provide_borrowed(&self, credential: &Credential) -> Result<Option<String>, Withheld> {
        crate::credential::provide(&self.borrowed, credential)
    }

    /// Redacts `text`, if something has already needed the secrets. Until then, the host has sent none anywhere.
    pub fn censor(&self, text: &mut String) {
        if let Some(Cow::Owned(redacted)) = self.if_open().map(|secrets| secrets.redact_text(text)) {
            *text = redacted;
        }
    }

    /// Each stored secret's name, and who it is sent to.
    pub fn list(&self) -> Result<Vec<(String, Option<Recipient>)>, ToolError> {
        let secrets = self.open()?;
        let stored = secrets
            .all
            .iter()
            .filter(|secret| secret.name.parse::<SecretName>().is_ok());
        Ok(stored.map(|secret| (secret.name.clone(), secret.recipient())).collect())
    }

    /// Stores a secret that goes to `recipient` alone, or else nowhere.
    pub fn set(&self, name: &SecretName, value: String, recipient: Option<Recipient>) -> Result<(), ToolError> {
        if value.is_empty() || value.len() > LONGEST_VALUE {
            return Err(ToolError::usage(format!(
                "a secret must have 1 to {LONGEST_VALUE} bytes, and this has {}",
                value.len()
            )));
        }
        if matches!(recipient, Some(Recipient::Host(_))) && value.contains(char::is_control) {
            return Err(ToolError::usage(
                "the value has a line break or another control character, which a header cannot carry",
            ));
        }
        self.update(|all| {
            all.retain(|secret| secret.name != **name);
            all.push(Secret::new(name.to_string(), value, recipient));
            true
        })
        .map(drop)
    }

    /// Puts `secrets`, each of which goes to `recipient` alone, in the place of all whose names start with `prefix`.
    pub fn replace_all(
        &self,
        prefix: &str,
        secrets: Vec<(String, String)>,
        recipient: &Recipient,
    ) -> Result<(), ToolError> {
        let new = secrets.into_iter().filter(|(_, value)| !value.is_empty());
        self.update(|all| {
            all.retain(|secret| !secret.name.starts_with(prefix));
            all.extend(new.map(|(name, value)| Secret::new(name, value, Some(recipient.clone()))));
            true
        })
        .map(drop)
    }

    /// Removes a secret.
    pub fn remove(&self, name: &SecretName) -> Result<(), ToolError> {
        if self.update(|all| all.extract_if(.., |secret| secret.name == **name).count() > 0)? {
            return Ok(());
        }
        let meant = suggestion(name, self.open()?.all.iter().map(|secret| secret.name.as_str()));
        Err(Code::NotFound.because(format!("there is no secret named {name}{meant}")))
    }

    /// The edits that make the secrets whose names start with `prefix` fit an install which takes their owner from `old`
    /// to `new`.
    ///
    /// A secret that was set ahead of its credential is bound now. A bound one stays only if it is in both.
    pub fn edits_to_rebind(
        &self,
        prefix: &str,
        old: &[Credential],
        new: &[Credential],
    ) -> Result<SecretEdits, ToolError> {
        let mut edits = SecretEdits::default();
        for secret in self.open()?.all.iter().filter(|secret| secret.name.starts_with(prefix)) {
            let [old, new] =
                [old, new].map(|all| Some(all.iter().find(|it| it.secret == secret.name)?.recipient.clone()));
            match (secret.recipient(), new) {
                (None, Some(Recipient::Host(host))) => drop(edits.bound.insert(secret.name.clone(), host)),
                (Some(own), new) if new.as_ref() != Some(&own) || old != new => edits.removed.push(secret.name.clone()),
                _ => {}
            }
        }
        Ok(edits)
    }

    /// The edits that remove the secrets whose names start with `prefix`.
    pub fn edits_to_remove(&self, prefix: &str) -> Result<SecretEdits, ToolError> {
        let names = self.list()?.into_iter().map(|(name, _)| name);
        Ok(SecretEdits {
            removed: names.filter(|name| name.starts_with(prefix)).collect(),
            ..SecretEdits::default()
        })
    }

    /// The vault with `edits` made, ready to be published. `None` if there are none.
    pub fn stage_edits(&self, edits: &SecretEdits) -> Result<Option<Staged>, ToolError> {
        if edits.removed.is_empty() && edits.bound.is_empty() {
            return Ok(None);
        }
        self.stage(|all| {
            all.retain(|secret| !edits.removed.contains(&secret.name));
            for secret in all {
                if let Some(host) = edits.bound.get(&secret.name) {
                    *secret = Secret::new(
                        secret.name.clone(),
                        secret.value.clone(),
                        Some(Recipient::Host(host.clone())),
                    );
                }
            }
            true
        })
    }

    /// Reads, changes and writes back, while no other process does. `change` says whether it changed anything.
    fn update(&self, change: impl FnOnce(&mut Vec<Secret>) -> bool) -> Result<bool, ToolError> {
        Ok(self.stage(change)?.map(Staged::publish).transpose()?.is_some())
    }

    fn stage(&self, change: impl FnOnce(&mut Vec<Secret>) -> bool) -> Result<Option<Staged>, ToolError> {
        let file_lock = lock_beside(&self.path)?;
        let mut key = lock(&self.key);
        let mut all = self.read(&mut key)?;
        if !change(&mut all) {
            return Ok(None);
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        let write = || {
            let content = Zeroizing::new(serde_json::to_vec(&all).map_err(|error| error.to_string())?);
            let found = key.take().map_or_else(Key::generate, Ok)?;
            Staged::new(&self.path, &[&key.insert(found).seal(&content)?], Some(file_lock))
                .map_err(|error| error.to_string())
        };
        write().map(Some).map_err(|reason| self.failed("write", &reason))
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

fn damaged() -> String {
    format!("it is damaged; {RESET_ADVICE}")
}

fn random<const N: usize>() -> Result<[u8; N], String> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map(|()| bytes)
        .map_err(|error| format!("the system has no random numbers: {error}"))
}
