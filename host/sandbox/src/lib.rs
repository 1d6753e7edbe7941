//! Runs one guest with no authority, under limits.
//!
//! The host process never parses, compiles or runs guest code. The `supervisor` starts workers, which are this same
//! program run again, and talks to each in the frames of `protocol`. Everything under `worker` runs in those processes,
//! and is the only code in nocturn that names `extism` or `wasmtime`. This crate knows nothing of tools or permissions:
//! whatever a guest asks for is handed to a [`Host`].

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it owns the compile cache, and the workers' sockets"
)]

mod clock;
mod examination;
mod guest;
mod protocol;
mod rings;
mod spin;
mod supervisor;
mod worker;

pub use clock::{Clock, Pause};
pub use examination::{Attempt, Examination, Probe, Stage, Wall};
pub use guest::{CommandLine, Guest, Interpreter, KeptInstance, Limits, Module, RootAccess, Terminals};
pub use nocturn_builtins::is_time_zone;
pub use protocol::{
    Ambient, Declared, FILE_IMPORT, Failure, HttpReply, Interface, Invocation, Level, MAX_MESSAGE, Output,
};
pub use supervisor::{Host, Nesting, Sandbox, Stream, start_worker_early};
pub use worker::{own_program, run_worker_if_asked};
// For the fuzzer.
#[doc(hidden)]
pub use {
    protocol::encode,
    supervisor::{frames, receive},
};
