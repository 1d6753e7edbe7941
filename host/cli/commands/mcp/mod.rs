//! `nocturn mcp`

mod login;
mod servers;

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
  nocturn mcp -w ~/my-workspace --code-mode

Give -w, because a client may not pass on the variables that choose your workspace, and with it your rules.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Add another MCP server, whose tools then go through the gate
    #[command(after_help = servers::EXAMPLES)]
    Add(servers::Add),
    /// Add the servers that another client's JSON file lists
    #[command(after_help = servers::EXAMPLES)]
    Import {
        /// A file with `mcpServers` or `servers`, such as .mcp.json
        #[arg(value_hint = clap::ValueHint::FilePath)]
        file: std::path::PathBuf,
    },
    /// List the servers that have been added, and start none
    List,
    /// Remove a server, with its secrets and grants
    Remove {
        /// The server
        name: String,
    },
    /// Log in to a server with OAuth, in your browser
    #[command(after_help = login::EXAMPLES)]
    Login(login::Args),
}

impl Args {
    /// Whether it serves a client, and does not manage other servers.
    pub const fn serves(&self) -> bool {
        self.command.is_none()
    }
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    match args.command {
        None => serve(args.options, global).await,
        Some(Command::Add(add)) => servers::add(add, global),
        Some(Command::Import { file }) => servers::import(&file, global).await,
        Some(Command::List) => servers::list(global),
        Some(Command::Remove { name }) => servers::remove(&name, global).await,
        Some(Command::Login(args)) => login::run(args, global).await,
    }
}

async fn serve(options: Options, global: &Global) -> Result<(), Stop> {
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
            ..options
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
