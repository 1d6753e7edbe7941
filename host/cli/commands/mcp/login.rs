//! `nocturn mcp login`

use std::io::{self, IsTerminal};
use std::process::Stdio;

use nocturn_mcp_client::LoginOptions;
use nocturn_support::process::{Command, Inherit};

use crate::args::Global;
use crate::commands::input::{self, STDIN};
use crate::exit::Stop;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  nocturn mcp login docs
  nocturn mcp login docs --client-id my-app --client-secret --port 8976";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The server
    name: String,
    /// Ask for this scope too, or several with spaces between
    #[arg(long)]
    scope: Vec<String>,
    /// The client that you registered, if nocturn cannot register itself
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    /// Read that client's secret from stdin
    #[arg(long, requires = "client_id")]
    client_secret: bool,
    /// The port of http://127.0.0.1:PORT/callback, to which the browser comes back
    #[arg(long)]
    port: Option<u16>,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let server = workspace.servers().get(&args.name)?;
    let client_secret = match args.client_secret {
        true if io::stdin().is_terminal() => Some(terminal::ask_hidden("The client's secret: ").await?),
        true => Some(input::text(STDIN.as_ref())?.trim().to_owned()),
        false => None,
    };
    let scopes = args.scope.iter().flat_map(|scopes| scopes.split_whitespace());
    let options = LoginOptions {
        scopes: scopes.map(str::to_owned).collect(),
        client_id: args.client_id,
        client_secret,
        port: args.port.unwrap_or(0),
    };
    let login = server.begin_login(options).await?;
    terminal::say(&format!("Open this page to log in:\n{}", login.page()));
    open_in_browser(login.page().as_str());
    login.finish().await?;
    terminal::say(&format!("Logged in to {}.", args.name));
    Ok(())
}

/// The user has been shown the page, so it does not matter if this fails.
fn open_in_browser(page: &str) {
    let usual = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let chosen = std::env::var("BROWSER").unwrap_or_else(|_| usual.to_owned());
    let mut words = chosen.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or(usual), Inherit::AllButSecrets);
    command.args(words).arg(page).kill_on_drop(false);
    let _ = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
}
