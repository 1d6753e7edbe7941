//! Recordings: all that passed between one run's code and the host, kept so that the run can be repeated offline.
//!
//! A guest has one thread and no authority, so it is a function of what the host tells it. A recording is that
//! conversation: each request of the ABI with its answer, and for JavaScript the clock and the entropy. Which of several
//! open calls finished first is the answer to a `wait`, and so needs nothing of its own.
//!
//! Only the outermost guest runs again. To it, a plugin that it calls is one more tool.

mod entropy;
mod event;
mod file;
mod header;
mod needs;
mod payload;
mod recorder;
mod replayer;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use event::Ask;
pub(crate) use event::Outcome;
pub use file::Recording;
pub(crate) use needs::{Needs, is_on_network};
use nocturn_gate::Caller;
use nocturn_sandbox::{Ambient, Level};
use nocturn_tool::{Fault, ToolError};
use recorder::Recorder;
use replayer::Replayer;

use crate::Session;
use crate::guest::Request;
use crate::script::CODE_RUN;
use crate::session::Role;

/// A recording that a session is making or following. An error from it must end the run, whatever the guest would catch.
pub(crate) enum Tape {
    Recording(Recorder),
    Replaying(Replayer),
}

impl Session {
    /// The same session, whose one run is written to `path` when it ends.
    pub fn recording(mut self, path: &Path) -> Result<Self, ToolError> {
        self.tape = Some(Arc::new(Tape::Recording(Recorder::new(path, &self)?)));
        Ok(self)
    }

    /// The same session, whose one run gets every answer from `recording`.
    pub fn replaying(mut self, recording: Arc<Recording>) -> Self {
        self.tape = Some(Arc::new(Tape::Replaying(Replayer::new(recording, &self))));
        self
    }

    /// Makes a call that the user named. Unless it starts a guest, it is the whole of a recording.
    pub(crate) async fn taped(&self, tool: &str, args: &str, call: impl Future<Output = Outcome>) -> Outcome {
        let workspace = &self.workspace;
        let starts_guest = || tool == CODE_RUN || matches!(workspace.plugins.owner_of(tool), Ok(Some(_)));
        match &self.tape {
            Some(tape) if !starts_guest() && workspace.all_tools.find(tool).is_ok() => {
                let outcome = tape.exchange(None, &Request::Call { tool: tool.into(), args }, Box::pin(call)).await?;
                tape.end(outcome.as_deref().map(str::as_bytes), false).and(outcome)
            }
            _ => call.await,
        }
    }
}

impl Tape {
    /// The run is of a plugin's tool, with `config` on top of the manifest's.
    pub(crate) fn note_plugin(&self, plugin: &str, tool: &str, args: &str, config: &BTreeMap<String, String>) {
        if let Self::Recording(recorder) = self {
            recorder.note_plugin(plugin, tool, args, config);
        }
    }

    /// A plugin that the outermost guest called has logged a line.
    pub(crate) fn note_log(&self, plugin: &str, level: Option<Level>, line: &str) {
        if let Self::Recording(recorder) = self {
            recorder.note_log(plugin, level, line);
        }
    }

    /// The outermost guest is about to run as `role`.
    pub(crate) fn begin(&self, role: &Role) -> Result<(), ToolError> {
        match self {
            Self::Recording(_) => Ok(()),
            Self::Replaying(replayer) => replayer.ensure_within(role),
        }
    }

    /// The answer to a request of the outermost guest's, or of the plugin `inner`. Only a recording awaits `real`.
    pub(crate) async fn exchange(
        &self,
        inner: Option<&Caller>,
        request: &Request<'_>,
        real: impl Future<Output = Outcome>,
    ) -> Result<Outcome, ToolError> {
        match self {
            Self::Recording(recorder) => {
                let outcome = real.await;
                recorder.note_exchange(inner, Ask::of(request), &outcome).map(|()| outcome)
            }
            Self::Replaying(replayer) => replayer.answer(Ask::of(request)),
        }
    }

    /// The outermost guest's clock, entropy or sleep.
    pub(crate) async fn ambient(&self, wanted: Ambient) -> Result<Vec<u8>, ToolError> {
        match self {
            Self::Recording(recorder) => recorder.ambient(wanted).await,
            Self::Replaying(replayer) => replayer.ambient(wanted),
        }
    }

    /// The run is over. It `was_stopped` if the host ended it at a moment that was not its code's doing.
    pub(crate) fn end(&self, result: Result<&[u8], &ToolError>, was_stopped: bool) -> Result<(), ToolError> {
        // A mistyped command is no run: it must neither replace a recording nor be said to differ from one.
        if result.is_err_and(|error| error.fault == Fault::Usage) {
            return Ok(());
        }
        let outcome = result.map(|bytes| String::from_utf8_lossy(bytes).into_owned()).map_err(Clone::clone);
        let ended = match self {
            Self::Recording(recorder) => recorder.save(&outcome, was_stopped),
            Self::Replaying(_) if was_stopped => Ok(()),
            Self::Replaying(replayer) => replayer.finish(&outcome),
        };
        ended.map_err(|error| match outcome {
            Ok(_) => error,
            Err(own) => ToolError { message: format!("{error}\nThe run itself failed: {own}"), ..error },
        })
    }
}
