//! The one way that a plugin or a skill comes and goes. Grants and secrets never outlive the code that they were for.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nocturn_gate::{Caller, Gate, Grant};
use nocturn_mcp_client::Servers;
use nocturn_secrets::{Credential, Vault};
use nocturn_support::folder::{self, Draft};
use nocturn_support::store::{StoreError, lock_beside};
use nocturn_tool::ToolError;

use crate::plugin::Registry;
use crate::skill::Library;

/// What installs plugins and skills in one workspace.
pub struct Installer {
    /// The workspace's folder.
    pub workspace: PathBuf,
    /// Its gate, which has the grants.
    pub gate: Arc<Gate>,
    /// Its secrets.
    pub vault: Arc<Vault>,
    /// Its plugins.
    pub plugins: Arc<Registry>,
    /// Its skills.
    pub skills: Arc<Library>,
    /// Its MCP servers, whose names no plugin's tool may take.
    pub servers: Arc<Servers>,
}

/// An install, an upgrade or a removal, with all of its files already drafted.
pub(crate) struct Change<'a> {
    /// The folder that it is about.
    pub home: &'a Path,
    pub files: Files,
    /// Whose grants go.
    pub revoked: Vec<Caller>,
    pub secrets: SecretChange,
}

pub(crate) enum Files {
    /// These are put in place, in order.
    Put(Vec<Draft>),
    Remove,
}

/// What becomes of the secrets whose names start with `prefix`.
pub(crate) enum SecretChange {
    None,
    Rebind {
        prefix: String,
        old: Vec<Credential>,
        new: Vec<Credential>,
    },
    /// Unless they `may_exist`, a vault that cannot be opened is no obstacle.
    Remove {
        prefix: String,
        may_exist: bool,
    },
}

impl Installer {
    /// Keeps other processes from installing or removing a plugin, until it is dropped.
    pub fn lock_plugins(&self) -> Result<File, ToolError> {
        Ok(lock_beside(self.plugins.folder())?)
    }

    /// Makes a change, and returns the stored grants that went with it. The caller holds the lock on its folder.
    ///
    /// Secrets and grants go once the drafts are whole, so that a full disk costs none, and before the files change, so
    /// that a crash in between leaves less permitted and never more.
    pub(crate) fn commit(&self, change: Change<'_>) -> Result<Vec<Grant>, ToolError> {
        match &change.secrets {
            SecretChange::None => {}
            SecretChange::Rebind { prefix, old, new } => self.vault.rebind(prefix, old, new)?,
            SecretChange::Remove { prefix, may_exist } => {
                self.vault
                    .remove_under(prefix)
                    .or_else(|error| if *may_exist { Err(error) } else { Ok(()) })?;
            }
        }
        let dropped = self
            .gate
            .grants()
            .revoke(|grant| change.revoked.contains(&grant.caller))?;
        match change.files {
            Files::Put(drafts) => drafts
                .into_iter()
                .try_for_each(Draft::commit)
                .map_err(StoreError::io("write", change.home)),
            Files::Remove => folder::remove(change.home).map_err(StoreError::io("remove", change.home)),
        }?;
        Ok(dropped)
    }
}
