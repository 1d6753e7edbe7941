//! Noticing that another process has installed or removed something. Lists are always read afresh, so this only decides
//! when to tell a client to ask again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nocturn_support::lock;
use nocturn_workspace::Workspace;

const INTERVAL: Duration = Duration::from_secs(1);

/// A summary of all that the lists are made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fingerprint(u64);

/// One workspace's changes. However many clients listen, it is looked at about twice in an interval.
pub(crate) struct Changes {
    workspace: Arc<Workspace>,
    last: Mutex<Option<(Instant, Fingerprint)>>,
}

impl Changes {
    pub(crate) fn new(workspace: Arc<Workspace>) -> Arc<Self> {
        Arc::new(Self {
            workspace,
            last: Mutex::default(),
        })
    }

    /// How things stand, or stood a moment ago.
    pub(crate) fn look(&self) -> Fingerprint {
        match &mut *lock(&self.last) {
            Some((when, seen)) if when.elapsed() < INTERVAL / 2 => *seen,
            stale => {
                let mut hasher = DefaultHasher::new();
                self.workspace.skills().stamp().hash(&mut hasher);
                // A linked plugin changes with no install at all.
                for tool in self.workspace.tools().list() {
                    (tool.name(), tool.description(), tool.parameters()).hash(&mut hasher);
                }
                stale.insert((Instant::now(), Fingerprint(hasher.finish()))).1
            }
        }
    }

    /// How things stood at the last look.
    pub(crate) fn last_seen(&self) -> Option<Fingerprint> {
        lock(&self.last).map(|(_, seen)| seen)
    }

    /// Waits for an interval, and says whether things then differ from `seen`, which is brought up to date.
    pub(crate) async fn poll(self: &Arc<Self>, seen: &mut Option<Fingerprint>) -> bool {
        tokio::time::sleep(INTERVAL).await;
        let this = self.clone();
        let now = tokio::task::spawn_blocking(move || this.look()).await.ok();
        std::mem::replace(seen, now) != now
    }
}
