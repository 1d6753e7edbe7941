//! A preview's reminders: a copy of the file that is never written, and the change that would make the file match it.

use std::sync::Mutex;

use nocturn_gate::{Batch, Permit};
use nocturn_support::lock;
use nocturn_support::store::StoreError;
use serde::{Deserialize, Serialize};

use super::{Reminder, Reminders, RemindersFile};

#[derive(Debug)]
pub(super) struct Draft {
    original: Vec<Reminder>,
    file: RemindersFile,
}

/// Reminders to put in, and others to take out.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ReminderChange {
    /// Those to put in.
    pub set: Vec<Reminder>,
    /// Those to take out.
    pub cancelled: Vec<Reminder>,
}

impl ReminderChange {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.set.is_empty() && self.cancelled.is_empty()
    }

    /// Turns it into the change that takes it back.
    pub fn reverse(&mut self) {
        std::mem::swap(&mut self.set, &mut self.cancelled);
    }
}

impl Reminders {
    /// The same reminders, with changes kept in a draft.
    pub fn drafting(&self) -> Self {
        Self {
            draft: Some(Mutex::default()),
            ..Self::new(self.path.clone())
        }
    }

    /// Every reminder, soonest first.
    pub fn waiting(&self) -> Result<Vec<Reminder>, StoreError> {
        if self.draft.is_some() {
            self.update(|file| file.reminders.clone())
        } else {
            Ok(self.store.read()?.reminders)
        }
    }

    pub(super) fn update<R>(&self, change: impl FnOnce(&mut RemindersFile) -> R) -> Result<R, StoreError> {
        let Some(draft) = &self.draft else {
            return self.store.update(change);
        };
        let mut draft = lock(draft);
        let draft = match &mut *draft {
            Some(draft) => draft,
            none => none.insert(self.store.read().map(|file| Draft {
                original: file.reminders.clone(),
                file,
            })?),
        };
        Ok(change(&mut draft.file))
    }

    /// Takes the changes in its draft.
    pub fn take_change(&self) -> ReminderChange {
        let Some(Draft { original, file }) = self.draft.as_ref().and_then(|draft| lock(draft).take()) else {
            return ReminderChange::default();
        };
        ReminderChange {
            set: without(&file.reminders, &original),
            cancelled: without(&original, &file.reminders),
        }
    }

    /// Leaves out what there is no longer any need to cancel, so that an undo does not bring it back.
    pub fn forget_delivered(&self, change: &mut ReminderChange) -> Result<(), StoreError> {
        if !change.cancelled.is_empty() {
            change.cancelled = without(&change.cancelled, &without(&change.cancelled, &self.waiting()?));
        }
        Ok(())
    }

    /// Makes the change. Doing this twice is the same as doing it once.
    pub fn apply(&self, _: &Permit<Batch>, change: &ReminderChange) -> Result<(), StoreError> {
        if change.is_empty() {
            return Ok(());
        }
        self.update(|file| {
            let new = without(&change.set, &file.reminders);
            file.reminders = [without(&file.reminders, &change.cancelled), new].concat();
            file.reminders.sort_by_key(|reminder| reminder.due);
        })
    }
}

fn without(all: &[Reminder], others: &[Reminder]) -> Vec<Reminder> {
    all.iter()
        .filter(|reminder| others.iter().all(|other| other.id != reminder.id))
        .cloned()
        .collect()
}
