//! Remembered answers, in `grants.json` or for the life of this process.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;

use jiff::Timestamp;
use nocturn_support::lock;
use nocturn_support::store::{Derived, Format, Staged, Store, StoreError};
use serde::{Deserialize, Serialize};

use crate::pattern::{Reading, anchors};
use crate::{Action, Caller, InstallId, Pattern, Principal};

/// One caller's standing permission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
// A misspelt `expires` must not turn into a grant that lasts for ever.
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// Whose it is.
    pub caller: Caller,
    /// What it covers.
    pub pattern: Pattern,
    /// For files, the root that it was given for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    /// When it stops holding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Timestamp>,
}

impl Grant {
    /// A grant without an expiry, given while the file tools are under `root`.
    pub fn new(caller: Caller, pattern: Pattern, root: &str) -> Self {
        let root = pattern.kind().is_under_root().then(|| root.to_owned());
        Self {
            caller,
            pattern,
            root,
            expires: None,
        }
    }

    /// Whether the two differ in nothing but expiry.
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.caller, &self.pattern, &self.root) == (&other.caller, &other.pattern, &other.root)
    }

    fn is_live(&self) -> bool {
        self.expires.is_none_or(|expires| Timestamp::now() < expires)
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct GrantsFile {
    grants: Vec<Grant>,
}

impl Format for GrantsFile {
    /// Version 2 has more kinds of patterns and of callers.
    const VERSION: u32 = 2;
}

/// Grants by caller and anchor, so that a ruling costs the same however many there are.
#[derive(Debug, Default)]
struct Index(HashMap<Caller, HashMap<String, Vec<Grant>>>);

impl Index {
    fn of(file: GrantsFile) -> Self {
        let mut index = Self::default();
        file.grants.into_iter().for_each(|grant| index.insert(grant));
        index
    }

    fn insert(&mut self, grant: Grant) {
        self.0
            .entry(grant.caller.clone())
            .or_default()
            .entry(grant.pattern.anchor())
            .or_default()
            .push(grant);
    }

    fn grants(&self) -> impl Iterator<Item = &Grant> {
        self.0.values().flat_map(HashMap::values).flatten()
    }

    fn find(&self, caller: &Caller, action: &Action) -> Option<String> {
        let by_anchor = self.0.get(caller)?;
        let holds = |grant: &&Grant| {
            grant.root.as_deref() == action.root() && grant.is_live() && grant.pattern.covers(action, Reading::Narrow)
        };
        let anchors = anchors(action);
        let above = anchors.iter().filter_map(|anchor| by_anchor.get(anchor));
        // A folder may be made or listed for a grant on something below it.
        let below = action.folder().into_iter().flat_map(|folder| {
            let is_below = |anchor: &str| {
                let rest = anchor.strip_prefix(folder.as_str());
                folder.is_root() || rest.is_some_and(|rest| rest.starts_with('/'))
            };
            by_anchor
                .iter()
                .filter(move |(anchor, _)| is_below(anchor))
                .map(|(_, grants)| grants)
        });
        let found = above.chain(below).flatten().find(holds)?;
        Some(format!("grant {}", found.pattern))
    }
}

/// Grants that were taken back. Only [`Grants::revoke_reversibly`] makes one, so restoring it cannot mint a grant.
#[derive(Debug)]
pub struct Revoked {
    stored: Vec<Grant>,
    of_this_process: Vec<(Option<InstallId>, Grant)>,
}

impl Revoked {
    /// Each of them.
    pub fn grants(&self) -> impl Iterator<Item = &Grant> {
        let of_this_process = self.of_this_process.iter().map(|(_, grant)| grant);
        self.stored.iter().chain(of_this_process)
    }

    /// Whether all of them have run out by now.
    pub fn has_expired(&self) -> bool {
        !self.grants().any(Grant::is_live)
    }
}

/// A workspace's grants. Another process's changes take effect at the next ruling.
#[derive(Debug)]
pub struct Grants {
    store: Store<GrantsFile>,
    stored: Derived<Index>,
    /// No other process can revoke these, so each holds only for the install that it was given to.
    this_process: Mutex<HashMap<Option<InstallId>, Index>>,
}

impl Grants {
    /// The grants stored at `path`, which is not read until a ruling needs it.
    pub fn new(path: PathBuf) -> Self {
        Self {
            store: Store::new(path),
            stored: Derived::default(),
            this_process: Mutex::default(),
        }
    }

    /// The stored grants that have not expired.
    pub fn list(&self) -> Result<Vec<Grant>, StoreError> {
        Ok(self.store.read()?.grants.into_iter().filter(Grant::is_live).collect())
    }

    /// The grants that hold until this process ends, in no order.
    pub fn of_this_process(&self) -> Vec<Grant> {
        let installs = lock(&self.this_process);
        let current = installs
            .iter()
            .filter(|(install, _)| install.as_ref().is_none_or(InstallId::is_current));
        current.flat_map(|(_, index)| index.grants()).cloned().collect()
    }

    /// Stores a grant, in place of any that differs only in expiry.
    pub fn add(&self, grant: Grant) -> Result<(), StoreError> {
        self.store.update(|file| {
            file.grants.retain(|other| other.is_live() && !other.is_same(&grant));
            file.grants.push(grant);
        })
    }

    /// Removes the grants that `is_meant` picks, and returns those that were stored.
    pub fn revoke(&self, is_meant: impl Fn(&Grant) -> bool) -> Result<Vec<Grant>, StoreError> {
        let Some((staged, revoked)) = self.stage_revoking(is_meant)? else {
            return Ok(Vec::new());
        };
        staged.publish().map(|()| revoked)
    }

    /// The same, but the stored ones hold until the result is published. `None` if none is stored.
    pub fn stage_revoking(
        &self,
        is_meant: impl Fn(&Grant) -> bool,
    ) -> Result<Option<(Staged, Vec<Grant>)>, StoreError> {
        for grants in lock(&self.this_process)
            .values_mut()
            .flat_map(|it| it.0.values_mut())
            .flat_map(HashMap::values_mut)
        {
            grants.retain(|grant| !is_meant(grant));
        }
        // With nothing to write, a full disk is no obstacle to removing a plugin.
        if !self.list()?.iter().any(&is_meant) {
            return Ok(None);
        }
        let staged = self.store.stage(|file| {
            file.grants.retain(Grant::is_live);
            file.grants.extract_if(.., |grant| is_meant(grant)).collect()
        });
        staged.map(Some)
    }

    /// Like [`Self::revoke`], but returns all that [`Self::restore`] needs.
    pub fn revoke_reversibly(&self, is_meant: impl Fn(&Grant) -> bool) -> Result<Revoked, StoreError> {
        let mut of_this_process = Vec::new();
        for (install, index) in lock(&self.this_process).iter() {
            let meant = index.grants().filter(|grant| is_meant(grant));
            of_this_process.extend(meant.map(|grant| (install.clone(), grant.clone())));
        }
        Ok(Revoked {
            stored: self.revoke(is_meant)?,
            of_this_process,
        })
    }

    /// Puts grants back as they were, with their expiry. One that has been given again since is left as it is now.
    pub fn restore(&self, revoked: &Revoked) -> Result<(), StoreError> {
        for grant in &revoked.stored {
            self.store.update(|file| {
                file.grants.retain(Grant::is_live);
                if !file.grants.iter().any(|other| other.is_same(grant)) {
                    file.grants.push(grant.clone());
                }
            })?;
        }
        let mut installs = lock(&self.this_process);
        for (install, grant) in &revoked.of_this_process {
            let index = installs.entry(install.clone()).or_default();
            if !index.grants().any(|other| other.is_same(grant)) {
                index.insert(grant.clone());
            }
        }
        Ok(())
    }

    pub(crate) fn add_for_this_process(&self, grant: Grant, install: Option<InstallId>) {
        lock(&self.this_process).entry(install).or_default().insert(grant);
    }

    /// The name of a grant that lets `principal` do this.
    pub(crate) fn find(&self, principal: &Principal, action: &Action) -> Result<Option<String>, StoreError> {
        let Principal { caller, install, .. } = principal;
        let remembered = lock(&self.this_process)
            .get(install)
            .and_then(|index| index.find(caller, action));
        if let Some(grant) = remembered.filter(|_| install.as_ref().is_none_or(InstallId::is_current)) {
            return Ok(Some(format!("{grant} (this process)")));
        }
        Ok(self.stored.get(&self.store, Index::of)?.find(caller, action))
    }
}
