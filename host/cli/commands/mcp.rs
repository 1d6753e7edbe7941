//! `nocturn mcp`

use std::sync::Arc;

use nocturn_approvals::Relay;
use nocturn_mcp_server::{Options, Server};
use nocturn_support::text::escape_line;
use tokio::signal::unix::{SignalKind, signal};

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  claude mcp add nocturn -- nocturn mcp -w ~/my-workspace
  codex mcp add nocturn -- nocturn mcp -w ~/my-workspace --mnt ~/notes --allow 'file:out/**'
  nocturn mcp -w ~/my-workspace --tools 'code_run,file_read,file_search,weather_*'

Give -w, because a client may not pass on the variables that choose your workspace, and with it your rules.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    options: Options,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let existed = global.folder()?.exists();
    let workspace = global.open()?;
    // A client may start this without the variables that choose the workspace, and then none of the user's rules hold.
    let folder = workspace.folder().to_string_lossy();
    let folder = escape_line(&folder);
    terminal::say(&if existed {
        format!("Opened the existing workspace {folder}.")
    } else {
        format!("Created the new workspace {folder}, which has no rules. If you meant another, name it with -w.")
    });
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
