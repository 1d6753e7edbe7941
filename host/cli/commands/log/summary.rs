//! `nocturn log --summary`: all that one run touched.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use nocturn_gate::{AuditLog, Entry, Kind, Verdict};
use nocturn_support::text::escape_line;
use serde::Serialize;

use super::request;
use crate::exit::Stop;
use crate::terminal;

#[derive(Default, Serialize)]
struct Summary {
    /// The files and the notes whose content it took.
    read: BTreeSet<String>,
    changed: BTreeSet<String>,
    reached: BTreeSet<String>,
}

/// What the gate has allowed one call.
#[derive(Default)]
struct Allowed {
    changes: Vec<String>,
    requests: Vec<String>,
}

/// Prints the summary of the run that the last of `wanted` belongs to. If `id` is given, they must all belong to one.
pub(super) fn print(
    wanted: impl Iterator<Item = Entry>,
    id: Option<&str>,
    log: &AuditLog,
    json: bool,
) -> Result<(), Stop> {
    let mut last: Option<String> = None;
    for Entry { run, .. } in wanted {
        if let Some(id) = id.filter(|_| last.as_ref().is_some_and(|other| *other != run)) {
            return Err(Stop::usage(format!(
                "several runs have an id that starts with `{}`",
                escape_line(id)
            )));
        }
        last = Some(run);
    }
    let run = last.ok_or_else(|| Stop::failed("the log has no such run; see `nocturn log`"))?;
    let summary = Summary::of(log.entries()?.flatten().filter(|entry| entry.run == run));
    let text = if json {
        terminal::json_line(&summary)
    } else {
        summary.in_words(&run)
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

impl Summary {
    fn of(entries: impl Iterator<Item = Entry>) -> Self {
        let mut summary = Self::default();
        let mut open = HashMap::<_, Allowed>::new();
        for entry in entries {
            match entry.outcome.as_deref() {
                None => open.entry(entry.call).or_default().add(entry),
                Some(outcome) => {
                    // Any other failure may have come after a part of the change.
                    let did_nothing = matches!(outcome, "denied" | "not_found" | "invalid_args");
                    summary.add_allowed(open.remove(&entry.call).unwrap_or_default(), did_nothing);
                    summary.add_reads(entry);
                }
            }
        }
        open.into_values()
            .for_each(|allowed| summary.add_allowed(allowed, false));
        summary
    }

    fn add_allowed(&mut self, Allowed { changes, requests }: Allowed, did_nothing: bool) {
        self.changed.extend(changes.into_iter().filter(|_| !did_nothing));
        self.reached.extend(requests);
    }

    fn add_reads(
        &mut self,
        Entry {
            tool, outcome, subject, ..
        }: Entry,
    ) {
        let own = subject
            .path
            .filter(|_| outcome.as_deref() == Some("ok"))
            .and_then(|path| match tool.as_str() {
                "file_read" | "file_copy" => Some(path),
                "memory_read" => Some(format!("memory:{path}")),
                _ => None,
            });
        // The others are the run's own: /tmp and /code.
        self.read.extend(
            own.into_iter()
                .chain(subject.read)
                .filter(|path| !path.starts_with('/')),
        );
    }

    fn in_words(&self, run: &str) -> String {
        let mut text = format!("Run {}", escape_line(run));
        for (verb, names) in [
            ("Read", &self.read),
            ("Changed", &self.changed),
            ("Reached", &self.reached),
        ] {
            text += &format!("\n{verb}{}", if names.is_empty() { " nothing" } else { "" });
            text.extend(names.iter().map(|name| format!("\n  {}", escape_line(name))));
        }
        text
    }
}

impl Allowed {
    fn add(
        &mut self,
        Entry {
            kind,
            target,
            ruling,
            subject,
            ..
        }: Entry,
    ) {
        let Some((kind, target)) = kind.zip(target) else { return };
        let (list, name) = match kind {
            Kind::File => (&mut self.changes, target),
            Kind::Memory => (&mut self.changes, format!("memory:{target}")),
            Kind::Net | Kind::Send => (&mut self.requests, request(&subject).unwrap_or(target)),
            Kind::Mcp | Kind::App => (&mut self.requests, format!("{}:{target}", kind.as_str())),
            Kind::Read | Kind::Notify | Kind::Remind => return,
        };
        // A request can have further rulings, on its send and on its address, and goes out only if all of them allow it.
        list.pop_if(|earlier| *earlier == name);
        list.extend((ruling == Some(Verdict::Allow)).then_some(name));
    }
}
