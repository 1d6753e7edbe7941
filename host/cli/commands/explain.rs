//! `nocturn explain`

use std::io::{self, Write};

use nocturn_gate::{Caller, Decision, Explanation, WrittenAction};
use nocturn_runtime::Explained;
use nocturn_support::text::escape_line;

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  nocturn explain read:.env
  nocturn explain 'net:DELETE api.github.com/repos/acme/site' --for plugin:github
  nocturn explain --default file=deny --allow 'file:out/**' file:src/main.rs";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The action, such as file:out/a.txt or 'net:GET example.com/a'
    #[arg(value_name = "KIND:TARGET")]
    action: WrittenAction,
    /// Who would want it: direct, plugin:NAME, skill:NAME, agent:NAME or client:NAME
    #[arg(long = "for", value_name = "CALLER", default_value = "direct")]
    caller: Caller,
}

pub fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let explained = workspace
        .runtime()
        .explain(&workspace.role_of(args.caller)?, args.action)?;
    let text = if global.json {
        terminal::json_line(&explained)
    } else {
        in_words(&explained)
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn in_words(
    Explained {
        explanation: Explanation { decision, by },
        private,
    }: &Explained,
) -> String {
    let rest = match decision {
        Decision::Ask => ", and no grant covers it",
        _ if by.starts_with("default") => ", since no rule or grant covers it",
        _ => "",
    };
    let private = private.as_ref().filter(|_| *decision != Decision::Deny);
    let private = private.map(|why| {
        format!(
            "\nIt is private ({}), so whoever reads it needs leave to send.",
            escape_line(why)
        )
    });
    format!(
        "{decision}\nBy {}{rest}.{}",
        escape_line(by),
        private.unwrap_or_default()
    )
}
