//! Running a script: `process.argv` in, an exit status out.

use crate::event_loop::Until;
use crate::failure::{Failure, Stop};
use crate::program::Program;
use crate::{event_loop, hooks, host, native};

/// Runs the script, and sets the output to its exit status.
pub fn run(script: &Program<'_>) -> Result<(), Failure> {
    host::HAS_PRINTED.set(false);
    let outcome = run_to_end(script);
    let status = match native::exit::status() {
        Some(status) => Ok(status),
        None => outcome.map_err(|stop| fail(script, stop)),
    };
    if script.request.get("isKept").unwrap_or(false) {
        event_loop::clear(script.ctx());
    }
    host::set_output(&status?.to_string());
    Ok(())
}

fn run_to_end<'js>(script: &Program<'js>) -> Result<u8, Stop<'js>> {
    script.tell("startScript")?;
    script.evaluate(Until::Idle)?;
    hooks::call::<()>(script.ctx(), "showValue", ())?;
    Ok(hooks::call(script.ctx(), "emitExit", ())?)
}

fn fail<'js>(script: &Program<'js>, stop: Stop<'js>) -> Failure {
    let failure = Failure::explain(script, stop);
    // The listeners still run, but nothing that they do takes the place of this failure.
    if hooks::call::<()>(script.ctx(), "emitExit", (1,)).is_err() {
        script.ctx().catch();
    }
    failure
}
