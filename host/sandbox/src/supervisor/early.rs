//! A worker that starts before its host knows what to run. Starting the program takes about as long as parsing a command
//! line and opening a workspace do, so the two can go on at once.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use nocturn_support::lock;

use super::Worker;
use crate::own_program;

static EARLY: Mutex<Option<(PathBuf, Worker)>> = Mutex::new(None);

/// Starts the worker for this process's first guest, which must then run on the current runtime. If there is no guest, the
/// worker ends with the process. A failure is left for that guest to meet.
pub fn start_worker_early() {
    *lock(&EARLY) = own_program().and_then(|program| Some((program.clone(), Worker::spawn(&program).ok()?)));
}

pub(super) fn take(program: &Path) -> Option<Worker> {
    let (_, worker) = lock(&EARLY).take_if(|(started, _)| started == program)?;
    worker.if_running()
}
