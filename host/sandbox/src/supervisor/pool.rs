//! Idle workers, kept warm for the next call by the same owner with the same settings.

use std::collections::VecDeque;
use std::sync::Mutex;

use nocturn_support::lock;

use super::Worker;
use crate::Guest;
use crate::protocol::InstanceSettings;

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

/// Most recently used first.
#[derive(Debug, Default)]
pub(super) struct Pool(Mutex<VecDeque<(Key, Worker)>>);

impl Pool {
    pub(super) fn take(&self, key: &Key) -> Option<Worker> {
        let mut idle = lock(&self.0);
        let index = idle.iter().position(|(other, _)| other == key)?;
        idle.remove(index)?.1.if_running()
    }

    pub(super) fn clear(&self) {
        lock(&self.0).clear();
    }

    pub(super) fn put(&self, key: Key, worker: Worker) {
        let mut idle = lock(&self.0);
        idle.push_front((key, worker));
        idle.truncate(MAX_IDLE);
    }
}
