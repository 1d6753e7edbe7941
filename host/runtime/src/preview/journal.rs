//! Applying a change whole or not at all, and taking it back.
//!
//! A change is written to `undo/pending` before its first effect, and renamed to `undo/last` after its last. An undo
//! renames it back and then reverts it. So whatever a crash cuts short, the cure is the same: revert what is pending.
//!
//! Both files are one line of JSON, followed by the content that it refers to.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nocturn_fs::{Pack, PrivateFiles, changed_meanwhile};
use nocturn_gate::{Batch, Gate, Permit};
use nocturn_notices::Reminders;
use nocturn_support::store::{StoreError, lock_beside, try_lock_beside};
use nocturn_support::{folder, store};
use nocturn_tool::{Code, ToolError};
use serde::{Deserialize, Serialize};

use super::change::{Change, Plan};

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Header<P> {
    version: u32,
    plan: P,
}

/// One workspace's record of the change that was applied last.
pub(crate) struct Journal {
    gate: Arc<Gate>,
    private: Arc<PrivateFiles>,
    pub workspace: PathBuf,
    folder: PathBuf,
    pending: PathBuf,
    last: PathBuf,
}

impl Journal {
    /// The journal of the workspace in this folder, which is not touched yet.
    pub(crate) fn new(workspace: &Path, gate: Arc<Gate>, private: Arc<PrivateFiles>) -> Self {
        let folder = workspace.join("undo");
        Self {
            gate,
            private,
            workspace: workspace.to_owned(),
            pending: folder.join("pending"),
            last: folder.join("last"),
            folder,
        }
    }

    /// Applies all of `change` but its notifications.
    pub(super) fn apply(
        &self,
        change: &mut Change,
        reminders: &Reminders,
        permit: &Permit<Batch>,
    ) -> Result<(), ToolError> {
        if !change.can_be_undone() {
            return Ok(());
        }
        let nothing = |error: ToolError| error.context("nothing was applied");
        let _lock = self.lock(reminders).map_err(nothing)?;
        self.ensure_unchanged(change, "since the preview").map_err(nothing)?;
        reminders
            .forget_delivered(&mut change.plan.reminders)
            .map_err(ToolError::from)
            .map_err(nothing)?;
        self.write(change)
            .map_err(StoreError::io("write", &self.pending))
            .map_err(ToolError::from)
            .map_err(nothing)?;
        let applied = self
            .perform_whole(change, reminders, permit)
            .and_then(|()| rename(&self.pending, &self.last));
        let Err(error) = applied else { return Ok(()) };
        change.plan.reverse();
        match self.perform(change, reminders, permit).and_then(|_| self.discard()) {
            Ok(()) => Err(nothing(error)),
            Err(_) => Err(error.context("only a part was applied, which the next command will try to take back")),
        }
    }

    /// Reverts the last change if the gate of `call` permits that, and returns what was done.
    pub(super) fn undo(&self, reminders: &Reminders, call: &nocturn_gate::Call) -> Result<Change, ToolError> {
        let nothing = |error: ToolError| error.context("nothing was undone");
        let _lock = self.lock(reminders).map_err(nothing)?;
        let none = || {
            Code::NotFound.because("there is nothing to undo; `undo` takes back the last change that --preview applied")
        };
        let mut change = read(&self.last)?.ok_or_else(none)?;
        change.plan.reverse();
        self.ensure_unchanged(&change, "since it was applied")
            .map_err(nothing)?;
        let mut actions = Vec::new();
        for transition in change.plan.transitions() {
            actions.extend(transition.actions(&transition.links(&self.workspace, call).map_err(nothing)?));
        }
        let permit = &call.check_undo(actions).map_err(|denial| nothing(denial.into()))?;
        rename(&self.last, &self.pending).map_err(nothing)?;
        let Err(error) = self.perform_whole(&change, reminders, permit) else {
            return self.discard().map(|()| change);
        };
        change.plan.reverse();
        match self
            .perform(&change, reminders, permit)
            .and_then(|_| rename(&self.pending, &self.last))
        {
            Ok(()) => Err(nothing(error)),
            Err(_) => Err(error.context("only a part was undone, and the next command will try the rest")),
        }
    }

    /// Reverts a change that a crash cut short, and says so in words. With none, this costs one `stat`.
    pub(crate) fn recover(&self, reminders: &Reminders) -> Result<Option<String>, ToolError> {
        if !self.pending.exists() {
            return Ok(None);
        }
        // Whoever has the lock is alive, and still at it.
        let Some(_lock) = try_lock_beside(&self.folder)? else {
            return Ok(None);
        };
        self.revert_pending(reminders)
    }

    fn lock(&self, reminders: &Reminders) -> Result<File, ToolError> {
        let lock = lock_beside(&self.folder)?;
        // Another process has crashed since this one started. The user has to hear of that before anything builds on it.
        self.revert_pending(reminders)?
            .map_or(Ok(lock), |words| Err(Code::Failed.because(words)))
    }

    #[expect(
        clippy::disallowed_methods,
        reason = "the change that it takes back was ruled on before the crash"
    )]
    fn revert_pending(&self, reminders: &Reminders) -> Result<Option<String>, ToolError> {
        let stuck = |error: ToolError| error.context("a change that was cut short cannot be taken back");
        let Some(mut change) = read(&self.pending).map_err(ToolError::from).map_err(stuck)? else {
            return Ok(None);
        };
        change.plan.reverse();
        let permit = &self
            .gate
            .permit_recovery(change.plan.transitions().flat_map(|it| it.actions(&[])).collect());
        let left = self.perform(&change, reminders, permit).map_err(|error| {
            let advice = format!(
                "{error}; to leave the files as they are, remove {}",
                self.pending.display()
            );
            stuck(Code::Failed.because(advice))
        })?;
        self.discard()?;
        let except = left.map(|left| format!(", except that {left}")).unwrap_or_default();
        Ok(Some(format!(
            "a change was cut short, and has now been taken back{except}"
        )))
    }

    fn ensure_unchanged(&self, change: &Change, when: &str) -> Result<(), ToolError> {
        change.plan.transitions().try_for_each(|transition| {
            let paths = transition.conflicts(&self.workspace, &change.pack)?;
            if paths.is_empty() {
                Ok(())
            } else {
                Err(changed_meanwhile(&transition.root, &paths, when))
            }
        })
    }

    fn perform_whole(&self, change: &Change, reminders: &Reminders, permit: &Permit<Batch>) -> Result<(), ToolError> {
        self.perform(change, reminders, permit)?.map_or(Ok(()), Err)
    }

    /// Does all that it can. The inner error names what someone else has changed, and so was left alone.
    fn perform(
        &self,
        change: &Change,
        reminders: &Reminders,
        permit: &Permit<Batch>,
    ) -> Result<Option<ToolError>, ToolError> {
        let mut left = None;
        for transition in change.plan.transitions() {
            let paths = transition.perform(&self.workspace, &change.pack, &self.private, permit)?;
            left = left.or((!paths.is_empty()).then(|| changed_meanwhile(&transition.root, &paths, "meanwhile")));
        }
        reminders.apply(permit, &change.plan.reminders)?;
        Ok(left)
    }

    fn write(&self, change: &Change) -> io::Result<()> {
        folder::create(&self.folder)?;
        let header = serde_json::to_vec(&Header {
            version: VERSION,
            plan: &change.plan,
        })?;
        store::replace_with_parts(&self.pending, &[&header, b"\n", &change.pack.0])
    }

    fn discard(&self) -> Result<(), ToolError> {
        Ok(store::remove(&self.pending)?)
    }
}

fn read(path: &Path) -> Result<Option<Change>, StoreError> {
    let Some(mut bytes) = store::read_if_present(path)? else {
        return Ok(None);
    };
    let length = bytes
        .split_inclusive(|byte| *byte == b'\n')
        .next()
        .map_or(0, <[u8]>::len);
    let header: Vec<_> = bytes.drain(..length).collect();
    let pack = Pack(bytes);
    let damaged = |reason: &dyn ToString| StoreError::Damaged(path.to_owned(), reason.to_string());
    let Header::<serde::de::IgnoredAny> { version, .. } = serde_json::from_slice(&header).map_err(|it| damaged(&it))?;
    if version > VERSION {
        return Err(StoreError::Newer(path.to_owned(), version));
    }
    let Header::<Plan> { plan, .. } = serde_json::from_slice(&header).map_err(|it| damaged(&it))?;
    if !plan.transitions().all(|transition| transition.fits(&pack)) {
        return Err(damaged(&"its end is missing"));
    }
    Ok(Some(Change {
        plan,
        pack,
        notices: Vec::new(),
    }))
}

fn rename(from: &Path, to: &Path) -> Result<(), ToolError> {
    Ok(store::rename(from, to).map_err(StoreError::io("write", to))?)
}
