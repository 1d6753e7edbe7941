//! Delivering reminders once, however many processes have the workspace open.
//!
//! One process at a time delivers, and it takes a reminder out only after sending it. So a crash in between repeats that
//! one reminder, and nothing can lose one.

use std::time::Duration;

use jiff::Timestamp;
use nocturn_support::store::{StoreError, try_lock_beside};

use super::{Reminder, Reminders};
use crate::Notifier;

const RETRY_AFTER: Duration = Duration::from_secs(300);

impl Reminders {
    /// Delivers the reminders that are due, unless another process is at it. With none due, this costs one `stat`.
    pub async fn deliver(&self, notifier: &Notifier) -> Result<(), StoreError> {
        let now = Timestamp::now();
        let soonest = self
            .soonest
            .get(&self.store, |file| file.reminders.iter().map(Reminder::next_try).min())?;
        if soonest.is_none_or(|soonest| soonest > now) {
            return Ok(());
        }
        let Some(_lock) = try_lock_beside(&self.path.with_extension("delivery"))? else {
            return Ok(());
        };
        while let Some(due) = self.store.read()?.reminders.into_iter().find(|it| it.next_try() <= now) {
            let webhook = notifier.webhook().map(|endpoint| endpoint.to_string());
            let may_use_webhook = due.private.as_ref().is_none_or(|private| private.webhook == webhook);
            let Err(reason) = notifier.send(&due.notice, "reminder", may_use_webhook).await else {
                self.remove(&due.id)?;
                continue;
            };
            let _ = due
                .notice
                .print(&format!("warning: {reason}, so this reminder waits for another try"));
            // The rest would fail the same way, each after its own wait.
            let retry = Timestamp::now().checked_add(RETRY_AFTER).ok();
            return self.store.update(|file| {
                file.reminders
                    .iter_mut()
                    .filter(|it| it.next_try() <= now)
                    .for_each(|it| it.retry = retry);
            });
        }
        Ok(())
    }
}
