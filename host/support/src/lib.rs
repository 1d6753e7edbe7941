//! What every layer needs and none owns: files that survive a crash, documents with errors that point at a line, and
//! text that stays text. Nothing here knows about guests, tools or permissions.

#![expect(clippy::disallowed_methods, reason = "it owns nocturn's stored files")]

pub mod digest;
pub mod document;
pub mod folder;
pub mod json;
pub mod layout;
pub mod process;
pub mod store;
pub mod text;
pub mod units;

/// Locks a mutex whose data stays valid if a holder panics, which is true of every mutex in nocturn.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
