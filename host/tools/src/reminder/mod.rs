//! Reminders: notices kept in `reminders.json` until they fall due.

mod cancel;
mod delivery;
mod draft;
mod list;
mod remind;

use std::path::PathBuf;
use std::sync::Mutex;

pub(crate) use cancel::RemindCancel;
use draft::Draft;
pub(crate) use draft::Exchange;
use jiff::Timestamp;
pub(crate) use list::RemindList;
use nocturn_support::store::{Derived, Format, Store, StoreError};
use nocturn_tool::{Code, ToolError};
pub(crate) use remind::Remind;
use serde::{Deserialize, Serialize};

use crate::notice::Notice;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stored {
    id: String,
    due: Timestamp,
    #[serde(flatten)]
    pub notice: Notice,
    /// When to try again, after a delivery that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    retry: Option<Timestamp>,
}

impl Stored {
    fn next_try(&self) -> Timestamp {
        self.retry.unwrap_or(self.due)
    }

    pub(crate) fn fire_at(&self) -> String {
        format!("{:.0}", self.due)
    }
}

/// Soonest first.
#[derive(Debug, Default, Serialize, Deserialize)]
struct RemindersFile {
    reminders: Vec<Stored>,
}

impl Format for RemindersFile {
    const VERSION: u32 = 1;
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
        Self { store: Store::new(path.clone()), path, soonest: Derived::default(), draft: None }
    }

    /// Takes a reminder out, and says whether it was there.
    fn remove(&self, id: &str) -> Result<bool, StoreError> {
        self.update(|file| file.reminders.extract_if(.., |reminder| reminder.id == id).count() > 0)
    }
}

fn unusable(error: StoreError) -> ToolError {
    Code::Failed.because(error)
}
