//! How the threads of a worker are scheduled, which is only for speed. So a refusal is ignored.
#![expect(unsafe_code, reason = "std has none of these calls")]

use std::sync::atomic::{AtomicBool, Ordering};

static IS_BATCHING: AtomicBool = AtomicBool::new(false);

/// Keeps the threads that are started from now on from taking another's core when they wake. Extism wakes a timer
/// thread twice in every call, with nothing for it to do, and that would be a third of a short call's time.
pub(super) fn batch_new_threads() {
    // SAFETY: it takes only a number.
    if unsafe { libc::sched_getscheduler(0) } == libc::SCHED_OTHER {
        IS_BATCHING.store(true, Ordering::Relaxed);
        set_policy(libc::SCHED_BATCH);
    }
}

/// Undoes that for this thread alone, which is the one that the host waits for.
pub(super) fn restore_this_thread() {
    if IS_BATCHING.load(Ordering::Relaxed) {
        set_policy(libc::SCHED_OTHER);
    }
}

fn set_policy(policy: libc::c_int) {
    // SAFETY: the parameters are plain numbers, for which zero is valid, and they outlive the call.
    unsafe { libc::sched_setscheduler(0, policy, &std::mem::zeroed()) };
}
