//! Running a script for a model, to which what it prints is the result of a call.

use std::sync::Mutex;

use nocturn_support::lock;

use crate::{Context, Launch, Outcome, Program, Role, Script};

impl Context {
    /// Runs `script` in `role` with an empty stdin, and returns what it printed. So does its error.
    pub async fn run_for_output(&self, role: Role, script: &Script) -> Outcome {
        let printed = Mutex::new(Vec::new());
        let output = |_, bytes: &[u8]| {
            lock(&printed).extend_from_slice(bytes);
            Ok(())
        };
        let program = Program::Script {
            script,
            stdin: None,
            output: &output,
        };
        let ended = self.launch(&Launch::new(role, program)).await;
        let printed = String::from_utf8_lossy(&lock(&printed)).into_owned();
        let Err(mut error) = ended else { return Ok(printed) };
        if !printed.is_empty() {
            error.message = format!("{}\n\nBefore that, it printed:\n{printed}", error.message.trim_end());
        }
        Err(error)
    }
}
