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

use std::process::ExitCode;

use args::Cli;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Workers and guests' open files take far more descriptors than a process starts with. macOS allows no more than this.
const DESCRIPTORS: u64 = if cfg!(target_os = "macos") { 10_240 } else { 65_536 };

fn main() -> ExitCode {
    nocturn_sandbox::run_worker_if_asked();
    let cli = Cli::read();
    let json = cli.global.json;
    let is_server = cli.command.is_server();
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < DESCRIPTORS) {
        let current = Some(maximum.unwrap_or(u64::MAX).min(DESCRIPTORS));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
    interrupt::run(commands::run(cli), is_server).map_or_else(|stop| stop.report(json), |()| ExitCode::SUCCESS)
}
