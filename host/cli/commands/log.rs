//! `nocturn log`

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};

use nocturn_gate::{Caller, Entry, Verdict};
use nocturn_support::text::escape_line;

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, style};

const EXAMPLES: &str = "\
Examples:
  nocturn log -n 20
  nocturn log --denied --for plugin:github
  nocturn log --json | jq 'select(.kind == \"net\")'";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only the last N lines
    #[arg(short = 'n', long, value_name = "N")]
    last: Option<usize>,
    /// Only this caller's lines
    #[arg(long = "for", value_name = "CALLER")]
    caller: Option<Caller>,
    /// Only the lines of the run whose id starts with this
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// Only rulings that denied
    #[arg(long)]
    denied: bool,
}

impl Args {
    fn wants(&self, entry: &Entry) -> bool {
        self.caller.as_ref().is_none_or(|caller| entry.caller == *caller)
            && self.run.as_ref().is_none_or(|run| entry.run.starts_with(run))
            && (!self.denied || entry.ruling == Some(Verdict::Deny))
    }
}

pub fn run(args: &Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let entries = workspace.gate().audit().entries()?;
    let entries = entries.filter_map(|entry| entry.inspect_err(|error| terminal::warn(&error.to_string())).ok());
    let mut entries = entries.filter(|entry| args.wants(entry));
    let mut out = anstream::AutoStream::new(
        Box::new(BufWriter::new(io::stdout())) as Box<dyn Write>,
        anstream::AutoStream::choice(&io::stdout()),
    );
    let mut print = |entry: Entry| {
        writeln!(
            out,
            "{}",
            if global.json {
                terminal::json_line(&entry)
            } else {
                in_words(&entry)
            }
        )
    };
    match args.last {
        None => entries.try_for_each(print)?,
        Some(count) => {
            let mut last = VecDeque::new();
            for entry in entries {
                last.push_back(entry);
                last.drain(..last.len().saturating_sub(count));
            }
            last.into_iter().try_for_each(&mut print)?;
        }
    }
    Ok(out.flush()?)
}

fn in_words(entry: &Entry) -> String {
    let text = |field: &Option<String>| escape_line(field.as_deref().unwrap_or_default()).into_owned();
    let ruling = |word| {
        let kind = entry.kind.map(|kind| kind.as_str()).unwrap_or_default();
        format!("{word} {kind}:{} ({})", text(&entry.target), text(&entry.by))
    };
    let (style, event) = match entry.ruling {
        Some(Verdict::Allow) => (style::GOOD, ruling("allow")),
        Some(Verdict::Deny) => (style::ERROR, ruling("deny")),
        None if entry.preview => (style::PLAIN, format!("{} (preview)", text(&entry.outcome))),
        None => (style::PLAIN, text(&entry.outcome)),
    };
    let dim = style::DIM;
    let time = terminal::local_time(entry.time);
    let run = escape_line(&entry.run);
    let tool = escape_line(&entry.tool);
    format!(
        "{dim}{time}  {run}/{:<3}{dim:#} {}  {tool}  {style}{event}{style:#}",
        entry.call, entry.caller
    )
}
