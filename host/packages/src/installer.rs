//! The one way that a plugin or a skill comes and goes. Grants and secrets never outlive the code that they were for, and
//! an install is all or nothing.
//!
//! 1. Everything is drafted: the files, and the grants, the vault and the lock as they will be. A failure here changes nothing.
//! 2. `.install.json`, beside the installed folders, says what is left to do.
//! 3. One step makes the marker `.installing` appear in the folder, along with the new files. From here on the install
//!    is certain, and nothing in that folder runs.
//! 4. The grants, the vault and the lock are published, and the marker and `.install.json` are removed.
//!
//! After a crash, the next command does step 4 if it finds the marker, and otherwise forgets the install.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nocturn_gate::{Caller, Gate, Grant};
use nocturn_mcp_client::Servers;
use nocturn_secrets::{SecretEdits, Vault};
use nocturn_support::folder::{self, Draft};
use nocturn_support::store::{self, Format, Staged, Store, StoreError, lock_beside, try_lock_beside};
use nocturn_tool::ToolError;
use serde::{Deserialize, Serialize};

use crate::plugin::Registry;
use crate::skill::Library;
use crate::source::LockEdit;

const INTENT: &str = ".install.json";
pub(crate) const MARKER: &str = ".installing";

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

/// The authority, and the record of where it came from, that go with a change of code.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Revocation {
    /// Whose grants go.
    pub callers: Vec<Caller>,
    pub secrets: SecretEdits,
    #[serde(default)]
    pub lock: Option<LockEdit>,
}

/// The new files of an install.
pub(crate) enum Drafts {
    /// The whole folder.
    Whole(Draft),
    /// Some entries of a folder whose other files are the user's own.
    Entries(Vec<Draft>),
}

/// An install that has begun.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Intent {
    /// The name of its folder.
    name: PathBuf,
    /// Drafts in that folder, each with the name that it takes.
    entries: Vec<(PathBuf, PathBuf)>,
    revocation: Revocation,
}

impl Format for Intent {
    /// Version 2 has the change to `nocturn.lock`.
    const VERSION: u32 = 2;
}

impl Installer {
    /// Keeps other processes from installing or removing a plugin, until it is dropped.
    pub fn lock_plugins(&self) -> Result<File, ToolError> {
        self.lock(self.plugins.folder())
    }

    pub(crate) fn lock(&self, parent: &Path) -> Result<File, ToolError> {
        let lock = lock_beside(parent)?;
        self.resume(parent).map(|()| lock)
    }

    /// Finishes or forgets an install that a crash cut short. With none, this costs two `stat`s.
    pub fn recover(&self) -> Result<(), ToolError> {
        for parent in [self.plugins.folder(), &self.skills.folder] {
            // Whoever has the lock is alive, and still at it.
            if parent.join(INTENT).exists()
                && let Some(_lock) = try_lock_beside(parent)?
            {
                self.resume(parent)?;
            }
        }
        Ok(())
    }

    /// Installs `drafts` at `home`, and returns the stored grants that went. The caller holds the lock on its parent.
    pub(crate) fn install(&self, home: &Path, drafts: Drafts, revocation: Revocation) -> Result<Vec<Grant>, ToolError> {
        let failed = StoreError::io("write", home);
        let (staged, dropped) = self.stage(&revocation)?;
        let (whole, entries) = match drafts {
            // With nothing to replace and nothing to revoke, one rename does it.
            Drafts::Whole(draft) if staged.is_empty() && home.symlink_metadata().is_err() => {
                return Ok(draft.commit().map(|()| dropped).map_err(failed)?);
            }
            Drafts::Whole(draft) => (Some(draft), Vec::new()),
            Drafts::Entries(drafts) => (None, drafts.into_iter().map(Draft::keep).collect()),
        };
        let intent = Intent {
            name: home.file_name().unwrap_or_default().into(),
            entries,
            revocation,
        };
        Store::new(home.with_file_name(INTENT)).write(intent.clone())?;
        let marked = match whole {
            Some(draft) => draft.write(MARKER, b"").and_then(|()| draft.commit()),
            None => store::replace(&home.join(MARKER), b""),
        };
        let is_certain = home.join(MARKER).exists();
        finish(home, &intent, || Ok(staged))?;
        match marked {
            Err(error) if !is_certain => Err(failed(error).into()),
            _ => Ok(dropped),
        }
    }

    /// Removes what is at `home`, and returns the stored grants that went. The caller holds the lock on its parent.
    ///
    /// This writes no intent, so that it works on a full disk. The files go last, so a crash leaves less permitted.
    pub(crate) fn remove(&self, home: &Path, revocation: &Revocation) -> Result<Vec<Grant>, ToolError> {
        let (staged, dropped) = self.stage(revocation)?;
        staged.into_iter().try_for_each(Staged::publish)?;
        folder::remove(home).map_err(StoreError::io("remove", home))?;
        Ok(dropped)
    }

    fn stage(&self, revocation: &Revocation) -> Result<(Vec<Staged>, Vec<Grant>), ToolError> {
        let vault = self.vault.stage_edits(&revocation.secrets)?;
        let (grants, dropped) = self
            .gate
            .grants()
            .stage_revoking(|grant| revocation.callers.contains(&grant.caller))?
            .unzip();
        let lock = revocation.lock.as_ref().map(|edit| edit.stage(self)).transpose()?;
        let staged = vault.into_iter().chain(grants).chain(lock.flatten());
        Ok((staged.collect(), dropped.unwrap_or_default()))
    }

    fn resume(&self, parent: &Path) -> Result<(), ToolError> {
        let path = parent.join(INTENT);
        if !path.exists() {
            return Ok(());
        }
        let intent: Intent = Store::new(path).read()?;
        finish(&parent.join(&intent.name), &intent, || {
            Ok(self.stage(&intent.revocation)?.0)
        })
    }
}

/// Does what is left of an install if its marker is there, and otherwise sees that the old folder is in its place.
fn finish(
    home: &Path,
    intent: &Intent,
    stage: impl FnOnce() -> Result<Vec<Staged>, ToolError>,
) -> Result<(), ToolError> {
    let failed = StoreError::io("write", home);
    let rest = || {
        folder::recover(home).map_err(failed)?;
        if home.join(MARKER).exists() {
            for (draft, name) in &intent.entries {
                folder::put(&home.join(draft), &home.join(name)).map_err(failed)?;
            }
            stage()?.into_iter().try_for_each(Staged::publish)?;
            store::remove(&home.join(MARKER))?;
        }
        Ok(store::remove(&home.with_file_name(INTENT))?)
    };
    rest().map_err(|error: ToolError| {
        error.context(&format!(
            "the install of {} is not finished, and each command will try again",
            intent.name.display()
        ))
    })
}

/// Fails if the code in `home` may still have its predecessor's grants and secrets. Call it after reading that code.
pub(crate) fn ensure_finished(home: &Path) -> Result<(), ToolError> {
    if !home.join(MARKER).exists() {
        return Ok(());
    }
    // An install that is under way has the lock, and ends in a moment.
    let _lock = home.parent().map(lock_beside).transpose()?;
    if home.join(MARKER).exists() {
        return Err(ToolError::failed(
            "its install is not finished; any `nocturn` command finishes it, or says why it cannot",
        ));
    }
    Ok(())
}
