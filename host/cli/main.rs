//! The `nocturn` command. It parses arguments, carries the gate's questions to a terminal, and prints; every decision is
//! the workspace's.

mod args;
mod commands;
mod exit;
mod interrupt;
mod preview;
mod reminders;
mod schedule;
mod tape;
mod terminal;

use std::process::ExitCode;

use args::Cli;

fn main() -> ExitCode {
    nocturn_sandbox::run_worker_if_asked();
    let cli = Cli::read();
    let (json, is_server) = (cli.global.json, cli.command.is_server());
    interrupt::run(commands::run(cli), is_server).map_or_else(|stop| stop.report(json), |()| ExitCode::SUCCESS)
}
