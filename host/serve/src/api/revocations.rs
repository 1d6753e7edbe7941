//! The grants that the page has just revoked, which are the only ones that it can put back.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use axum::http::StatusCode;
use nocturn_gate::{Caller, Grant, InstallId, Revoked};
use nocturn_support::lock;
use nocturn_workspace::Workspace;

use crate::problem::Problem;

/// Longer than the page offers it for, so that a press at the last moment still works.
const RESTORABLE_FOR: Duration = Duration::from_secs(120);

/// By the id of the grant.
#[derive(Default)]
pub(super) struct Revocations(Mutex<HashMap<String, Revocation>>);

struct Revocation {
    revoked: Revoked,
    /// Which install its caller was. A grant must not pass to other code of the same name.
    install: Option<InstallId>,
    /// By the wall clock, which goes on while the machine sleeps.
    time: SystemTime,
}

impl Revocation {
    fn is_recent(&self) -> bool {
        self.time.elapsed().is_ok_and(|age| age < RESTORABLE_FOR)
    }
}

impl Revocations {
    /// Revokes the grants that `is_meant` picks, and keeps them under `id`.
    pub(super) fn revoke(
        &self,
        workspace: &Workspace,
        id: &str,
        is_meant: impl Fn(&Grant) -> bool,
    ) -> Result<(), Problem> {
        let mut recent = lock(&self.0);
        recent.retain(|_, revocation| revocation.is_recent());
        let grants = workspace.gate().grants();
        let revoked = grants.revoke_reversibly(is_meant).map_err(Problem::failed)?;
        if !revoked.has_expired() {
            let revocation = Revocation {
                install: install_of(workspace, &revoked),
                revoked,
                time: SystemTime::now(),
            };
            recent.insert(id.to_owned(), revocation);
        }
        Ok(())
    }

    /// Puts back what is kept under `id`, once.
    pub(super) fn restore(&self, workspace: &Workspace, id: &str) -> Result<(), Problem> {
        let gone = |reason| {
            Problem::new(
                StatusCode::GONE,
                format!("{reason}; `nocturn grants add` gives it anew"),
            )
        };
        let mut recent = lock(&self.0);
        let Revocation { revoked, install, .. } = recent
            .get(id)
            .filter(|revocation| revocation.is_recent())
            .ok_or_else(|| gone("this server has not just revoked it"))?;
        if revoked.has_expired() {
            return Err(gone("it has expired"));
        }
        if install_of(workspace, revoked) != *install {
            return Err(gone("its plugin or skill has been replaced or removed"));
        }
        workspace.gate().grants().restore(revoked).map_err(Problem::failed)?;
        recent.remove(id);
        Ok(())
    }
}

/// The grants of one id have one caller.
fn install_of(workspace: &Workspace, revoked: &Revoked) -> Option<InstallId> {
    match &revoked.grants().next()?.caller {
        Caller::Plugin(name) => workspace.plugins().install_id(name),
        Caller::Skill(name) => workspace.skills().install_id(name),
        Caller::Direct | Caller::Local(_) | Caller::Agent(_) | Caller::Client(_) => None,
    }
}
