//! `nocturn grants`

use jiff::Timestamp;
use nocturn_gate::{Caller, Grant, Pattern};
use nocturn_support::text::shell_word;
use nocturn_support::units::Span;
use serde::Serialize;

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Table};

pub const EXAMPLES: &str = "\
Examples:
  nocturn grants add 'file:reports/**'
  nocturn grants add net-read:api.github.com --for plugin:github --expires 2h
  nocturn grants list
  nocturn grants revoke 'file:reports/**'";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List the grants that have not expired
    List {
        /// Only this caller's
        #[arg(long = "for", value_name = "CALLER")]
        caller: Option<Caller>,
    },
    /// Let one caller do something without being asked
    #[command(after_help = EXAMPLES)]
    Add {
        #[command(flatten)]
        which: Which,
        /// Expire after this long, such as 2h
        #[arg(long, value_name = "TIME")]
        expires: Option<Span>,
    },
    /// Take a grant back; a file grant in every folder, unless --mnt names one
    #[command(after_help = EXAMPLES)]
    Revoke(Which),
}

#[derive(Debug, clap::Args)]
pub struct Which {
    /// What it covers, such as 'file:out/**' or net:example.com
    #[arg(value_name = "KIND:PATTERN")]
    pattern: Pattern,
    /// Who it is for: direct, plugin:NAME, local:DIGEST, skill:NAME, agent:NAME or client:NAME
    #[arg(long = "for", value_name = "CALLER", default_value = "direct")]
    caller: Caller,
}

#[derive(Serialize)]
struct Row {
    caller: Caller,
    kind: &'static str,
    pattern: Pattern,
    root: Option<String>,
    expires: Option<Timestamp>,
}

pub fn run(command: Command, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let grants = workspace.gate().grants();
    let (verb, changed) = match command {
        Command::List { caller } => {
            let mut all = grants.list()?;
            all.retain(|grant| caller.as_ref().is_none_or(|caller| grant.caller == *caller));
            return list(all, global.json);
        }
        Command::Add { which, expires } => {
            workspace
                .warning_about(&which.pattern)
                .inspect(|warning| terminal::warn(warning));
            let expires = expires
                .map(|span| Timestamp::now().checked_add(span.0))
                .transpose()
                .map_err(Stop::usage)?;
            let root = workspace.root_for(&which.pattern)?;
            let grant = Grant {
                expires,
                ..Grant::new(which.caller, which.pattern, &root)
            };
            grants.add(grant.clone())?;
            ("Granted", vec![grant])
        }
        Command::Revoke(which) => {
            let root = workspace.root_for(&which.pattern)?;
            let named = Grant::new(which.caller, which.pattern, &root);
            let in_any_root = |grant: &Grant| (&grant.caller, &grant.pattern) == (&named.caller, &named.pattern);
            let only_here = global.options().mnt.is_some();
            let revoked = grants.revoke(|grant| {
                if only_here {
                    grant.is_same(&named)
                } else {
                    in_any_root(grant)
                }
            })?;
            if revoked.is_empty() {
                let caller = named.caller;
                let pattern = named.pattern.to_string();
                return Err(Stop::failed(format!(
                    "{caller} has no grant {}; see `nocturn grants list`",
                    shell_word(&pattern)
                )));
            }
            ("Revoked", revoked)
        }
    };
    if global.json {
        return list(changed, true);
    }
    for Grant {
        caller,
        pattern,
        root,
        expires,
    } in changed
    {
        let root = root.map(|root| format!(", under {root}")).unwrap_or_default();
        let until = expires
            .map(|time| format!(", until {}", terminal::local_time(time)))
            .unwrap_or_default();
        terminal::say(&format!("{verb} {pattern} for {caller}{root}{until}."));
    }
    Ok(())
}

fn list(grants: Vec<Grant>, json: bool) -> Result<(), Stop> {
    let to_row = |Grant {
                      caller,
                      pattern,
                      root,
                      expires,
                  }| Row {
        caller,
        kind: pattern.kind().as_str(),
        pattern,
        root,
        expires,
    };
    let row = |grant: &Row| {
        let expires = grant.expires.map_or("never".to_owned(), terminal::local_time);
        [
            grant.caller.to_string(),
            grant.pattern.to_string(),
            grant.root.clone().unwrap_or("-".to_owned()),
            expires,
        ]
    };
    let table = Table {
        headings: ["CALLER", "PATTERN", "ROOT", "EXPIRES"],
        row,
        when_empty: "There are no grants.",
    };
    Ok(table.print(&grants.into_iter().map(to_row).collect::<Vec<_>>(), json)?)
}
