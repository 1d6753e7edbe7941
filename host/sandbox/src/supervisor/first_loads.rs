//! Calls that arrive together, for a module that is not in the cache yet. If each compiled it, they could all miss the limit.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;

use nocturn_support::lock;
use tokio::sync::watch;

use super::cache::Entry;

/// The cache entries that a worker of this host is filling.
#[derive(Debug, Default)]
pub(super) struct FirstLoads(Mutex<HashMap<PathBuf, watch::Receiver<()>>>);

/// Holds up the other loads of one entry until it is dropped.
pub(super) struct FirstLoad(#[expect(dead_code, reason = "they wait for it to close")] watch::Sender<()>);

impl FirstLoads {
    /// Returns when `entry` may be loaded. A call waits for one load at most, so those of a module that never compiles do not
    /// queue up.
    pub(super) async fn wait_or_lead(&self, entry: &Entry) -> Option<FirstLoad> {
        if entry.is_filled() {
            return None;
        }
        let mut first = {
            let mut all = lock(&self.0);
            all.retain(|_, load| load.has_changed().is_ok());
            let Some(first) = all.get(entry.folder()) else {
                let (sender, receiver) = watch::channel(());
                all.insert(entry.folder().to_owned(), receiver);
                return Some(FirstLoad(sender));
            };
            first.clone()
        };
        let _closed = first.changed().await;
        None
    }
}
