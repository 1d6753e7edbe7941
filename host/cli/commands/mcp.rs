//! `nocturn mcp`

use std::sync::Arc;

use nocturn_approvals::Relay;
use nocturn_mcp_server::{Options, Server};
use tokio::signal::unix::{SignalKind, signal};

use crate::args::Global;
use crate::exit::Stop;

const EXAMPLES: &str = "\
Examples:
  claude mcp add nocturn -- nocturn mcp
  codex mcp add nocturn -- nocturn mcp --mnt ~/notes --allow 'file:out/**'
  nocturn mcp --tools 'code_run,file_read,file_search,weather_*'";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    options: Options,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let server = Server::new(
        workspace.clone(),
        Options {
            yes: global.yes,
            ..args.options
        },
        Arc::new(Relay::new(workspace.folder())),
    )?;
    // This is how many clients end a server. Hearing it lets the calls that are under way be logged as cancelled.
    let mut terminated = signal(SignalKind::terminate())?;
    tokio::select! {
        result = server.serve_stdio() => Ok(result?),
        _ = terminated.recv() => Ok(()),
    }
}
