//! `nocturn log`

mod summary;

use std::io::{self, BufWriter, Write};

use nocturn_gate::{Caller, Entry, Subject, Verdict};
use nocturn_support::store::StoreError;
use nocturn_support::text::escape_line;
use nocturn_support::units::Size;

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, style};

const EXAMPLES: &str = "\
Examples:
  nocturn log -n 20
  nocturn log --summary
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
    /// Only what the gate or the leak scanner refused
    #[arg(long)]
    denied: bool,
    /// List what the last run, or the one that --run names, read, changed and reached
    #[arg(long, conflicts_with_all = ["last", "denied"])]
    summary: bool,
}

impl Args {
    fn wants(&self, entry: &Entry) -> bool {
        self.caller.as_ref().is_none_or(|caller| entry.caller == *caller)
            && self.run.as_ref().is_none_or(|run| entry.run.starts_with(run))
            && (!self.denied || entry.is_refusal())
    }
}

pub fn run(args: &Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let log = workspace.gate().audit();
    let wanted = |entry: Result<Entry, StoreError>| {
        let entry = entry.inspect_err(|error| terminal::warn(&error.to_string())).ok();
        entry.filter(|entry| args.wants(entry))
    };
    if args.summary {
        return summary::print(log.entries()?.filter_map(wanted), args.run.as_deref(), log, global.json);
    }
    let mut out = anstream::AutoStream::new(
        Box::new(BufWriter::new(io::stdout())) as Box<dyn Write>,
        anstream::AutoStream::choice(&io::stdout()),
    );
    let print = |entry: Entry| {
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
        None => log.entries()?.filter_map(wanted).try_for_each(print)?,
        Some(count) => {
            let newest = Vec::from_iter(log.latest(Size(u64::MAX))?.filter_map(wanted).take(count));
            newest.into_iter().rev().try_for_each(print)?;
        }
    }
    Ok(out.flush()?)
}

fn in_words(entry: &Entry) -> String {
    let text = |field: &Option<String>| escape_line(field.as_deref().unwrap_or_default()).into_owned();
    let ruling = |word| {
        let kind = entry.kind.map(|kind| kind.as_str()).unwrap_or_default();
        let target = request(&entry.subject).or_else(|| entry.target.clone());
        format!("{word} {kind}:{} ({})", text(&target), text(&entry.by))
    };
    let (style, event) = match entry.ruling {
        Some(Verdict::Allow) => (style::GOOD, ruling("allow")),
        Some(Verdict::Deny) => (style::ERROR, ruling("deny")),
        None if entry.is_refusal() => (style::ERROR, ending(entry)),
        None => (style::PLAIN, ending(entry)),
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

/// How a call ended, and what it was about.
fn ending(
    Entry {
        outcome,
        why,
        subject,
        preview,
        ..
    }: &Entry,
) -> String {
    let parts = [
        outcome.clone(),
        request(subject).or_else(|| subject.path.clone()),
        subject.to.as_ref().map(|to| format!("to {to}")),
        subject
            .sent
            .filter(|sent| *sent > 0)
            .map(|sent| format!("({sent} bytes sent)"))
            .filter(|_| why.is_none()),
        preview.then(|| "(preview)".to_owned()),
        why.as_ref().map(|why| format!("({why})")),
    ];
    escape_line(&Vec::from_iter(parts.into_iter().flatten()).join(" ")).into_owned()
}

fn request(Subject { method, url, .. }: &Subject) -> Option<String> {
    Some(format!("{} {}", method.as_ref()?, url.as_ref()?))
}
