//! `nocturn serve`

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueHint::FilePath;
use nocturn_approvals::Relay;
use nocturn_gate::Caller;
use nocturn_mcp_server::{Options, Server};
use nocturn_serve::{Holder, Origin, Role, Settings, Site, StartError, Tokens, Transport};
use nocturn_workspace::Workspace;
use tokio::signal::unix::{SignalKind, signal};

use crate::args::Global;
use crate::exit::Stop;
use crate::{schedule, terminal};

const EXAMPLES: &str = "\
Examples:
  nocturn serve
  nocturn serve --origin https://box.example.com    # behind a proxy on this machine
  nocturn serve --listen 0.0.0.0:7117 --tls-cert cert.pem --tls-key key.pem
  nocturn serve token mcp";

const TOKEN_EXAMPLES: &str = "\
Examples:
  nocturn serve token mcp                 # for a client's Authorization header
  nocturn serve token mcp --client ci     # one whose caller is client:ci, with its own grants
  nocturn serve token approver --renew    # signs every page out";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// The address and port to listen on; port 0 picks a free one
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:7117")]
    listen: SocketAddr,
    /// A name that the server is reached by, such as https://box.example.com; repeatable
    #[arg(long, value_name = "URL")]
    origin: Vec<Origin>,
    /// Serve HTTPS with this chain of certificates, in PEM
    #[arg(long, value_name = "FILE", value_hint = FilePath, requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", value_hint = FilePath, requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Serve plain HTTP off loopback; only for use behind a VPN or a proxy
    #[arg(long, conflicts_with = "tls_cert")]
    plain_http: bool,
    /// Offer only these tools to MCP clients and their scripts; a trailing * matches a prefix
    #[arg(long, value_name = "TOOL,…", value_delimiter = ',')]
    tools: Option<Vec<String>>,
    /// Show models only the tools that run code and skills; their scripts keep every tool
    #[arg(long)]
    code_mode: bool,
    /// Put questions to MCP clients that offer to ask you; whoever has the MCP token can then approve its own calls
    #[arg(long)]
    elicitation: bool,
    /// Simulate the changes of each code_run and skill_run, and ask you once, with a diff, before applying them
    #[arg(long)]
    preview: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Print or renew the token for MCP clients or for the approvals page
    #[command(after_help = TOKEN_EXAMPLES)]
    Token {
        /// Which token
        purpose: Purpose,
        /// The token of the MCP client of this name, which has its own grants, marks and sessions
        #[arg(long, value_name = "NAME", value_parser = client_name)]
        client: Option<String>,
        /// Replace it first; the old one stops working at once, in a running server too
        #[arg(long)]
        renew: bool,
    },
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Purpose {
    /// For MCP clients. It calls tools, and cannot approve unless you pass --elicitation.
    Mcp,
    /// For the page. It approves, revokes and reads the log.
    Approver,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    if let Some(Command::Token { purpose, client, renew }) = args.command {
        let holder = match (purpose, client) {
            (Purpose::Mcp, Some(name)) => Holder::Client(name),
            (Purpose::Mcp, None) => Holder::Any(Role::Mcp),
            (Purpose::Approver, None) => Holder::Any(Role::Approver),
            (Purpose::Approver, Some(_)) => {
                return Err(Stop::usage("--client is for the mcp token; approvers share one"));
            }
        };
        return print_token(&workspace, &holder, renew, global.json);
    }
    let options = Options {
        tools: args.tools,
        code_mode: args.code_mode,
        no_elicitation: !args.elicitation,
        preview: args.preview,
        yes: global.yes,
    };
    let server = Server::new(workspace.clone(), options, Arc::new(Relay::new(workspace.folder())))?;
    let transport = match args.tls_cert.zip(args.tls_key) {
        Some((certificate, key)) => Transport::Tls { certificate, key },
        None if args.plain_http => Transport::Plain,
        None => Transport::Loopback,
    };
    let settings = Settings {
        address: args.listen,
        transport,
        origins: args.origin,
    };
    let site = Site::bind(&workspace, settings).await.map_err(|error| match error {
        StartError::Unprotected(_) | StartError::Tls(..) => Stop::usage(error),
        StartError::Listen(..) | StartError::Owner(_) | StartError::Tokens(_) => Stop::failed(error),
    })?;
    // This is how a service manager stops it. Ending in good order logs the calls that are cut short.
    let mut terminated = signal(SignalKind::terminate())?;
    announce(&site, &workspace)?;
    tokio::select! {
        () = site.run(server) => Ok(()),
        never = schedule::run_agents(&workspace) => never,
        _ = terminated.recv() => Ok(()),
    }
}

fn client_name(text: &str) -> Result<String, &'static str> {
    let caller = format!("client:{text}").parse::<Caller>();
    caller
        .map(|_| text.to_owned())
        .map_err(|_| "a client's name has only letters, digits, - and _")
}

fn print_token(workspace: &Workspace, holder: &Holder, renew: bool, json: bool) -> Result<(), Stop> {
    let tokens = Tokens::of(workspace);
    let token = if renew {
        tokens.renew(holder)
    } else {
        tokens.get(holder)
    }?;
    Ok(writeln!(
        io::stdout(),
        "{}",
        if json { terminal::json_line(&token) } else { token }
    )?)
}

fn announce(site: &Site, workspace: &Workspace) -> Result<(), Stop> {
    let url = site.url();
    // Anything but a terminal may be a log. The token is in the link's fragment, which a browser sends to nobody.
    let sign_in = if io::stderr().is_terminal() {
        format!("#token={}", Tokens::of(workspace).get(&Holder::Any(Role::Approver))?)
    } else {
        "     with the token from `nocturn serve token approver`".to_owned()
    };
    terminal::say(&format!(
        "Serving {} on {}\n  Approvals  {url}/{sign_in}\n  MCP        {url}/mcp  with the token from `nocturn serve token mcp`",
        workspace.folder().display(),
        site.address()
    ));
    Ok(())
}
