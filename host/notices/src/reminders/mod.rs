//! Reminders: notices kept in `reminders.json` until they fall due.

mod delivery;
mod draft;

use std::path::PathBuf;
use std::sync::Mutex;

use draft::Draft;
pub use draft::ReminderChange;
use jiff::Timestamp;
use nocturn_gate::{Mark, Permit, Reminding};
use nocturn_support::digest::random_name;
use nocturn_support::store::{Derived, Format, Store, StoreError};
use nocturn_tool::{Code, ToolError};
use serde::{Deserialize, Serialize};

use crate::{Notice, WebhookPermit};

const MOST_PENDING: usize = 500;

/// A reminder that has not been delivered yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reminder {
    /// What it is cancelled by.
    pub id: String,
    due: Timestamp,
    /// What it says.
    #[serde(flatten)]
    pub notice: Notice,
    /// When to try again, after a delivery that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    retry: Option<Timestamp>,
    /// Present if a marked run set it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    private: Option<Private>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Private {
    /// A private file that its run had read.
    from: String,
    /// The only webhook that it may go to, which is the one that was ruled on.
    webhook: Option<String>,
}

impl Reminder {
    fn next_try(&self) -> Timestamp {
        self.retry.unwrap_or(self.due)
    }

    /// The private file that it may be made of.
    pub fn origin(&self) -> Option<&str> {
        Some(&self.private.as_ref()?.from)
    }

    /// When it falls due, in UTC.
    pub fn fire_at(&self) -> String {
        format!("{:.0}", self.due)
    }
}

/// Soonest first.
#[derive(Debug, Default, Serialize, Deserialize)]
struct RemindersFile {
    reminders: Vec<Reminder>,
}

impl Format for RemindersFile {
    /// Version 2 has private reminders.
    const VERSION: u32 = 2;
}

/// A workspace's reminders.
#[derive(Debug)]
pub struct Reminders {
    path: PathBuf,
    store: Store<RemindersFile>,
    /// Lets a running host look every moment, and read the file only when it has changed.
    soonest: Derived<Option<Timestamp>>,
    /// In a preview, where changes go instead. It is made when a tool first needs it.
    draft: Option<Mutex<Option<Draft>>>,
}

impl Reminders {
    /// The reminders stored at `path`, which is not touched yet.
    pub fn new(path: PathBuf) -> Self {
        Self {
            store: Store::new(path.clone()),
            path,
            soonest: Derived::default(),
            draft: None,
        }
    }

    /// Sets a reminder, which is private if `mark` is set.
    pub fn add(
        &self,
        _: &Permit<Reminding>,
        webhook: &WebhookPermit,
        mark: &Mark,
        due: Timestamp,
        notice: Notice,
    ) -> Result<Reminder, ToolError> {
        let full = || Code::TooLarge.because(format!("{MOST_PENDING} reminders are already waiting; cancel some"));
        // Looked at first, so that a loop which keeps trying does not keep rewriting the file.
        if self.waiting()?.len() >= MOST_PENDING {
            return Err(full());
        }
        let id = random_name(12);
        let reminder = Reminder {
            id,
            due,
            notice,
            retry: None,
            private: mark.first().map(|from| Private {
                from,
                webhook: webhook.host(),
            }),
        };
        let added = self.update(|file| {
            let place = file.reminders.partition_point(|other| other.due <= due);
            (file.reminders.len() < MOST_PENDING).then(|| file.reminders.insert(place, reminder.clone()))
        });
        added?.map(|()| reminder).ok_or_else(full)
    }

    /// Makes a reminder an ordinary one, and says whether it was private.
    pub fn forget_privacy(&self, id: &str) -> Result<bool, StoreError> {
        self.update(|file| {
            let named = file.reminders.iter_mut().find(|reminder| reminder.id == id);
            named.and_then(|reminder| reminder.private.take()).is_some()
        })
    }

    /// Takes a reminder out, and says whether it was there.
    pub fn remove(&self, id: &str) -> Result<bool, StoreError> {
        self.update(|file| file.reminders.extract_if(.., |reminder| reminder.id == id).count() > 0)
    }
}
