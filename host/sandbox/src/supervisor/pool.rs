//! Idle workers, kept warm for the next call by the same owner with the same settings.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use nocturn_support::lock;

use super::Worker;
use crate::Guest;
use crate::protocol::InstanceSettings;

/// How many stay once no call is under way. One more stays for each that is, since a busy host would soon start it again.
const MAX_IDLE: usize = 8;

/// What two calls must share for one worker to serve both.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Key {
    owner: String,
    module: String,
    pub settings: InstanceSettings,
}

impl Key {
    pub(super) fn of(guest: &Guest) -> Self {
        let settings = InstanceSettings {
            functions: guest.functions.clone(),
            config: guest.config.clone(),
            memory: guest.limits.memory.0,
            kept: guest.kept.is_some(),
            verbose: guest.verbose,
            asks_ambient: guest.asks_ambient,
            root: guest.root,
            command: guest.command.clone(),
        };
        Self {
            owner: guest.owner.clone(),
            module: guest.module.digest.clone(),
            settings,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Pool {
    /// Most recently used first.
    idle: Mutex<VecDeque<(Key, Worker)>>,
    calls: AtomicUsize,
}

/// Counts as a call under way until it is dropped. The workers that are then too many end.
pub(super) struct Busy<'a>(&'a Pool);

impl Pool {
    pub(super) fn busy(&self) -> Busy<'_> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        Busy(self)
    }

    pub(super) fn take(&self, key: &Key) -> Option<Worker> {
        let mut idle = lock(&self.idle);
        let index = idle.iter().position(|(other, _)| other == key)?;
        idle.remove(index)?.1.if_running()
    }

    pub(super) fn clear(&self) {
        lock(&self.idle).clear();
    }

    /// The caller is [busy](Self::busy).
    pub(super) fn put(&self, key: Key, worker: Worker) {
        lock(&self.idle).push_front((key, worker));
    }
}

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        let others = self.0.calls.fetch_sub(1, Ordering::Relaxed) - 1;
        lock(&self.0.idle).truncate(MAX_IDLE + others);
    }
}
