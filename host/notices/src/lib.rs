//! Telling the user something, now or later. Whichever way a notice goes, its text stays text.

mod command;
mod notice;
mod notifier;
mod reminders;
mod webhook;

pub use notice::Notice;
pub use notifier::{Notifier, NotifySettings, WebhookPermit};
pub use reminders::{Reminder, ReminderChange, Reminders};
