//! The commonest first mistake: expecting a program to see the current folder without `--mnt`.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Mutex;

use nocturn_gate::RelativePath;
use nocturn_runtime::{Call, Context, Interceptor, Outcome};
use nocturn_support::lock;
use nocturn_support::text::escape_line;
use nocturn_tool::Code;
use serde::Deserialize;

use crate::exit::Stop;
use crate::terminal;

/// How many of the last paths that were not found are remembered.
const REMEMBERED: usize = 4;

/// Notes what a run did not find. Only the user is told what the current folder has, and only once the run has failed.
#[derive(Default)]
pub struct MissingFiles(Mutex<VecDeque<RelativePath>>);

#[derive(Deserialize)]
struct Named {
    #[serde(alias = "from")]
    path: String,
}

impl Interceptor for MissingFiles {
    fn after_call(&self, call: &Call<'_>, _: &Context, outcome: &mut Outcome) {
        if !call.tool.starts_with("file_") || !outcome.as_ref().is_err_and(|error| error.code == Code::NotFound) {
            return;
        }
        let Ok(Named { path }) = serde_json::from_str(call.args) else {
            return;
        };
        let path = path.strip_prefix("/mnt/").unwrap_or(&path).trim_start_matches("./");
        let mut missing = lock(&self.0);
        missing.truncate(REMEMBERED - 1);
        RelativePath::exact(path.trim_end_matches('/')).inspect(|path| missing.push_front(path.clone()));
    }
}

impl MissingFiles {
    /// `stop`, with advice if the current folder has something that the run did not find.
    pub fn explain(&self, stop: Stop) -> Stop {
        let missing = lock(&self.0);
        let Some(path) = missing.iter().find(|path| Path::new(path.as_str()).exists()) else {
            return stop;
        };
        let path = escape_line(path.as_str());
        let advice = format!("{path} is in the current folder, which the file tools see only with `--mnt .`");
        match stop {
            Stop::Error(mut error) => {
                error.message = format!("{}\n{advice}", error.message.trim_end());
                error.into()
            }
            Stop::Status(_) => {
                terminal::warn(&advice);
                stop
            }
            Stop::ClosedPipe | Stop::Interrupted => stop,
        }
    }
}
