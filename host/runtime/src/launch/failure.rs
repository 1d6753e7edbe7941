//! From the sandbox's reasons for giving no result to errors that say what to do.

use nocturn_sandbox::{Failure, Guest, Limits};
use nocturn_tool::{Code, ToolError};

/// `host` is the workspace's limits, which the guest's manifest may have lowered.
pub(super) fn explain(failure: Failure, guest: &Guest, host: &Limits) -> ToolError {
    let name = &guest.name;
    let own = &guest.limits;
    let remedy = |is_lowered, flag| {
        if is_lowered {
            "its manifest sets that limit"
        } else {
            flag
        }
    };
    match failure {
        Failure::Module(reason) => ToolError::usage(format!("cannot run {name}: {reason}")),
        Failure::Arguments(reason) => Code::InvalidArgs.because(format!("invalid arguments for {name}: {reason}")),

        Failure::Reported(text) | Failure::Aborted(text) => ToolError::from_guest(&text),
        Failure::Crashed(_) => Code::Failed.because(format!("{name} {failure}")),
        Failure::Timeout(_) => {
            let remedy = remedy(own.timeout < host.timeout, "raise it with --timeout");
            ToolError::limit(format!("{name} {failure}; {remedy}"))
        }
        Failure::Memory => {
            let remedy = remedy(own.memory < host.memory, "raise it with --memory");
            ToolError::limit(format!(
                "{name} needs more memory than its limit of {}; {remedy}",
                own.memory
            ))
        }
        Failure::Output | Failure::Compiling(_) => ToolError::limit(format!("{name} {failure}")),
        Failure::TooManyWaiting => ToolError::limit(format!("{name} {failure}; answer some of them first")),
        Failure::Host(reason) => Code::Failed.because(format!("{name} was stopped: {reason}")),
    }
}
