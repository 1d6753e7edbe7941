//! Recordings: all that passed between one run's code and the host, kept so that the run can be repeated offline.
//!
//! A guest has one thread and no authority, so it is a function of what the host tells it. A recording is that
//! conversation: each request of the ABI with its answer, and for a script or a command the clock and the entropy. Which of
//! several open calls finished first is the answer to a `wait`, and so needs nothing of its own.
//!
//! Only the outermost guest runs again. To it, a plugin that it calls is one more tool.

mod data;
mod entropy;
mod event;
mod file;
mod header;
mod needed_paths;
mod needs;
mod payload;
mod recorder;
mod replayer;
mod streams;

pub use file::{RecordedCall, Recording};
pub use needs::{Needs, is_on_network};
use nocturn_tool::{Fault, ToolError};
pub use recorder::Recorder;
pub use replayer::Replayer;

use crate::Outcome;

/// Hands how a run ended to `settle`, whose error then mentions the run's own.
fn conclude(
    result: Result<&[u8], &ToolError>,
    settle: impl FnOnce(&Outcome) -> Result<(), ToolError>,
) -> Result<(), ToolError> {
    // A mistyped command is no run: it must neither replace a recording nor be said to differ from one.
    if result.is_err_and(|error| error.fault == Fault::Usage) {
        return Ok(());
    }
    let outcome = result
        .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
        .map_err(Clone::clone);
    settle(&outcome).map_err(|error| match outcome {
        Ok(_) => error,
        Err(own) => ToolError {
            message: format!("{error}\nThe run itself failed: {own}"),
            ..error
        },
    })
}
