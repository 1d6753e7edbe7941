//! `nocturn secret`

use std::io::{self, IsTerminal};

use nocturn_gate::HostPattern;
use nocturn_secrets::{Recipient, SHORTEST_SCANNED, SecretName};
use nocturn_support::text::nearest;
use nocturn_workspace::Workspace;
use serde::Serialize;

use super::input::{self, STDIN};
use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Table};

/// Below this many bytes, a secret is likely to turn up in innocent text.
const SHORT: usize = 8;

pub const EXAMPLES: &str = "\
Examples:
  nocturn secret set plugin:github/token                    # asks, and hides what you type
  gh auth token | nocturn secret set plugin:github/token
  nocturn secret set github                                 # for [[credentials]] in nocturn.toml
  nocturn secret set mcp:tracker/token                      # for [mcp.tracker] in nocturn.toml
  nocturn secret set model:key                              # the API key for chats and agents
  nocturn secret list";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Store a secret, whose value comes from stdin
    #[command(after_help = EXAMPLES)]
    Set {
        /// plugin:PLUGIN/NAME, mcp:SERVER/NAME, model:key, embeddings:key or one in [[credentials]]; any other is only scanned for
        name: SecretName,
        /// Taken only to be refused without being repeated.
        #[arg(hide = true)]
        value: Vec<String>,
    },
    /// List the secrets' names, and where they are sent
    List,
    /// Remove a secret
    Remove {
        /// Its name
        name: SecretName,
    },
}

#[derive(Serialize)]
struct Row {
    name: String,
    host: Option<HostPattern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
}

impl Row {
    fn new((name, recipient): (String, Option<Recipient>)) -> Self {
        match recipient {
            Some(Recipient::Host(host)) => Self {
                name,
                host: Some(host),
                command: None,
            },
            Some(Recipient::Command(command)) => Self {
                name,
                host: None,
                command: Some(command),
            },
            None => Self {
                name,
                host: None,
                command: None,
            },
        }
    }

    fn cells(&self) -> [String; 2] {
        let recipient = self
            .host
            .as_ref()
            .map(HostPattern::to_string)
            .or_else(|| self.command.clone());
        [self.name.clone(), recipient.unwrap_or_else(|| "-".to_owned())]
    }
}

pub async fn run(command: Command, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    match command {
        Command::Set { value, .. } if !value.is_empty() => {
            return Err(Stop::usage(
                "the value comes from stdin, because other users can see a command's arguments",
            ));
        }
        Command::Set { name, .. } => {
            // A wrong passphrase is better found before the value has been typed.
            workspace.vault().list()?;
            let value = read_value(&name).await?;
            let length = value.trim().len();
            terminal::say(&match workspace.set_secret(&name, value)? {
                Some(recipient) => format!("Stored {name}, for {recipient}."),
                None if name.starts_with("mcp:") => {
                    format!("Stored {name}. No server in nocturn.toml has that credential, so it is sent nowhere.")
                }
                None if matches!(&*name, "model:key" | "embeddings:key") => {
                    format!(
                        "Stored {name}. It is sent nowhere until you add its table to nocturn.toml and set it again."
                    )
                }
                None => format!("Stored {name}. {}", unclaimed(&name, &workspace)),
            });
            if length < SHORTEST_SCANNED {
                terminal::warn("it is too short to be scanned for or redacted");
            } else if length < SHORT {
                terminal::warn("it is so short that innocent text may be taken for it, and be denied or redacted");
            }
        }
        Command::List => {
            let rows: Vec<_> = workspace.vault().list()?.into_iter().map(Row::new).collect();
            Table {
                headings: ["SECRET", "SENT TO"],
                row: Row::cells,
                when_empty: "There are no secrets.",
            }
            .print(&rows, global.json)?;
        }
        Command::Remove { name } => {
            workspace.vault().remove(&name)?;
            terminal::say(&format!("Removed {name}."));
        }
    }
    Ok(())
}

/// A plugin whose credential is optional carries on without it, so this may be the only sign of a mistyped name.
fn unclaimed(name: &str, workspace: &Workspace) -> String {
    const PREFIX: &str = "plugin:";
    if let Some(meant) = nearest(name, workspace.script_credentials().map(|it| it.secret.as_str())) {
        return format!("No entry of [[credentials]] has that secret, so it is sent nowhere. Did you mean {meant}?");
    }
    let credentials = workspace.plugins().credentials();
    // With the prefix that they all have, any two names would look alike.
    let meant = nearest(
        name.trim_start_matches(PREFIX),
        credentials.iter().filter_map(|it| it.secret.strip_prefix(PREFIX)),
    );
    let question = meant
        .map(|meant| format!(" Did you mean {PREFIX}{meant}?"))
        .unwrap_or_default();
    let nor = if name.starts_with(PREFIX) {
        ""
    } else {
        ", nor has nocturn.toml"
    };
    format!("No installed plugin has that credential{nor}, so it is sent nowhere.{question}")
}

async fn read_value(name: &SecretName) -> Result<String, Stop> {
    if io::stdin().is_terminal() {
        return terminal::ask_hidden(&format!("Value for {name} (hidden): ")).await;
    }
    let text = input::text(STDIN.as_ref())?;
    Ok(text
        .strip_suffix("\r\n")
        .or_else(|| text.strip_suffix('\n'))
        .unwrap_or(&text)
        .to_owned())
}
