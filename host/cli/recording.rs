//! `--record` and `--replay`, for the commands that run something.

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueHint::FilePath;
use nocturn_runtime::{Interceptor, Recorder, Recording, Replayer, Session};
use nocturn_workspace::Workspace;

use crate::args::Global;
use crate::exit::Stop;

#[derive(Debug, clap::Args)]
pub struct RecordingFlags {
    /// Write each call and its result to this file
    #[arg(long, value_name = "FILE", value_hint = FilePath)]
    record: Option<PathBuf>,
    /// Answer each call from this recording, and stop at the first that differs
    #[arg(long, value_name = "FILE", value_hint = FilePath, conflicts_with = "record")]
    replay: Option<PathBuf>,
}

impl RecordingFlags {
    pub fn is_replay(&self) -> bool {
        self.replay.is_some()
    }

    /// Opens the workspace. A replay sends nothing, so it leaves the reminders that are due to the next command.
    pub fn open(&self, global: &Global) -> Result<Arc<Workspace>, Stop> {
        if self.is_replay() {
            global.open_idle()
        } else {
            global.open()
        }
    }

    /// `session`, recording or replaying if the flags say so.
    pub fn apply(&self, session: Session) -> Result<Session, Stop> {
        let interceptor: Arc<dyn Interceptor> = match (&self.record, &self.replay) {
            (Some(path), _) => Arc::new(Recorder::new(path, &session)?),
            (_, Some(path)) => Arc::new(Replayer::new(Arc::new(Recording::read(path)?), &session)),
            (None, None) => return Ok(session),
        };
        Ok(session.with(interceptor))
    }
}
