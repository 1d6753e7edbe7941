//! The `nocturn` command. It parses arguments, carries the gate's questions to a terminal, and prints; every decision is
//! the workspace's.

mod args;
mod commands;
mod exit;
mod interrupt;
mod links;
mod missing_files;
mod parameters;
mod preview;
mod program;
mod recording;
mod reminders;
mod schedule;
mod schema;
mod source;
mod terminal;

use std::io;
use std::process::ExitCode;

use args::Cli;
use exit::Stop;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::runtime::{Builder, Runtime};

/// Workers and guests' open files take far more descriptors than a process starts with. macOS allows no more than this.
const DESCRIPTORS: u64 = if cfg!(target_os = "macos") { 10_240 } else { 65_536 };

fn main() -> ExitCode {
    nocturn_sandbox::run_worker_if_asked();
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < DESCRIPTORS) {
        let current = Some(maximum.unwrap_or(u64::MAX).min(DESCRIPTORS));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
    let early = std::env::args_os().nth(1).is_some_and(|first| first == "run");
    let early = early.then(runtime_with_worker);
    let cli = Cli::read();
    let json = cli.global.json;
    let runtime = early.unwrap_or_else(|| runtime(cli.command.is_server()));
    let ended = runtime
        .map_err(Stop::from)
        .and_then(|runtime| interrupt::run(commands::run(cli), runtime));
    ended.map_or_else(|stop| stop.report(json), |()| ExitCode::SUCCESS)
}

fn runtime(is_server: bool) -> io::Result<Runtime> {
    let mut builder = if is_server {
        Builder::new_multi_thread()
    } else {
        Builder::new_current_thread()
    };
    builder.enable_all().build()
}

/// `run` is sure to need a worker, so that starts while the arguments are read.
fn runtime_with_worker() -> io::Result<Runtime> {
    runtime(false).inspect(|runtime| runtime.block_on(async { nocturn_sandbox::start_worker_early() }))
}
