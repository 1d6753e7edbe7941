//! `nocturn update`

use std::io::{self, Write};

use nocturn_packages::source::{Candidate, Entry, FileChanges, Lock, Proposal, Update};
use nocturn_support::text::{escape_line, suggestion};
use nocturn_tool::Fault;
use nocturn_workspace::Workspace;
use serde::Serialize;

use super::plugin;
use super::sync::{self, label};
use crate::args::Global;
use crate::exit::Stop;
use crate::source;
use crate::terminal::{self, Console, style};

const EXAMPLES: &str = "\
Examples:
  nocturn update
  nocturn update weather skill:pdf";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The plugins and skills, each as NAME, plugin:NAME or skill:NAME [default: all that came from a URL]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

/// Each is a list of `plugin:NAME` and `skill:NAME`.
#[derive(Default, Serialize)]
struct Tally {
    updated: Vec<String>,
    unchanged: Vec<String>,
    declined: Vec<String>,
    failed: Vec<String>,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let lock = Lock::of(workspace.installer())?;
    let entries = pick(&lock, &args.names)?;
    if entries.is_empty() {
        terminal::say("Nothing was installed from a URL.");
    }
    let session = Console::new().session(&workspace);
    let updates = Proposal::to_update(source::fetcher(&workspace)?, &session, &entries).await;
    let mut tally = Tally::default();
    let mut refusal = None;
    for (locked, update) in entries.into_iter().zip(updates) {
        let outcome = match update {
            Ok(Update::Available(proposal)) => offer(locked, *proposal, &workspace, global.yes).await,
            Ok(unchanged) => {
                if matches!(unchanged, Update::Pinned) {
                    terminal::say(&format!("To update {locked}, install its new archive."));
                }
                tally.unchanged.push(label(locked));
                continue;
            }
            Err(error) => Err(error.into()),
        };
        match outcome {
            Ok(Answer::Yes) => tally.updated.push(label(locked)),
            Ok(Answer::No(reason)) => {
                tally.declined.push(label(locked));
                refusal = Some(reason);
            }
            Err(Stop::Error(error)) => {
                terminal::labelled(style::ERROR, "error", &error.message);
                tally.failed.push(label(locked));
            }
            Err(stop) => return Err(stop),
        }
    }
    let Tally {
        updated,
        unchanged,
        declined,
        failed,
    } = &tally;
    let [updated, unchanged, declined, failed] = [updated, unchanged, declined, failed].map(Vec::len);
    terminal::say(&format!(
        "{updated} updated, {unchanged} unchanged, {declined} declined, {failed} failed."
    ));
    if global.json {
        writeln!(io::stdout(), "{}", terminal::json_line(&tally))?;
    }
    match refusal {
        // Its words are that nothing was changed.
        Some(reason) if updated + failed == 0 => Err(reason),
        // There was no terminal to ask on.
        Some(Stop::Error(reason)) if reason.fault == Fault::Usage => Err(reason.into()),
        _ if declined + failed > 0 => Err(Stop::Status(1)),
        _ => Ok(()),
    }
}

enum Answer {
    Yes,
    No(Stop),
}

fn pick<'a>(lock: &'a Lock, names: &[String]) -> Result<Vec<&'a Entry>, Stop> {
    let means = |name: &String, entry: &Entry| *name == entry.name || *name == label(entry);
    let entries = || lock.installs.iter();
    if let Some(name) = names.iter().find(|name| !entries().any(|entry| means(name, entry))) {
        return Err(Stop::usage(format!(
            "nothing named `{}` was installed from a URL{}",
            escape_line(name),
            suggestion(name, entries().map(|entry| entry.name.as_str()))
        )));
    }
    Ok(entries()
        .filter(|entry| names.is_empty() || names.iter().any(|name| means(name, entry)))
        .collect())
}

/// Shows one update, and installs it after a yes.
async fn offer(locked: &Entry, proposal: Proposal, workspace: &Workspace, yes: bool) -> Result<Answer, Stop> {
    let installer = workspace.installer();
    let (details, question) = if proposal.replaces(installer) {
        let [gained, lost] = proposal.permission_changes(installer);
        // The permissions may have scrolled off the screen, so the question has the gist of them.
        let gist = if gained.is_empty() { "" } else { ", which asks for more" };
        let edited = if locked.is_installed(installer) {
            ""
        } else {
            "Its installed files have been edited. The changes below include undoing those edits.\n"
        };
        let details = [
            format!(
                "{} {}\n  from {}\n  to   {}\n",
                locked.kind, locked.name, locked.source, proposal.entry.source
            ),
            edited.to_owned(),
            permissions_in_words(&proposal, &gained, &lost),
            files_in_words(&proposal.file_changes(installer)?),
        ];
        (details.concat(), format!("Update {locked}{gist}?"))
    } else {
        (sync::in_words(&proposal, workspace), format!("Install {locked}?"))
    };
    match terminal::confirm(&details, &question, yes).await {
        Ok(()) => sync::install(proposal, "Updated", workspace).map(|()| Answer::Yes),
        Err(reason @ Stop::Error(_)) => Ok(Answer::No(reason)),
        Err(stop) => Err(stop),
    }
}

fn permissions_in_words(proposal: &Proposal, gained: &[String], lost: &[String]) -> String {
    let changes = match &proposal.candidate {
        Candidate::Plugin(plan) => plugin::upgrade_in_words(plan).trim_start().to_owned(),
        Candidate::Skill(_) => {
            let gained = gained.iter().map(|it| format!("  + gains {it}\n"));
            let lost = lost.iter().map(|it| format!("  - loses {it}\n"));
            let lines: String = gained.chain(lost).collect();
            let verdict = if lines.is_empty() { "are the same" } else { "change" };
            format!("Its scripts' tools {verdict}. A skill's grants are dropped when it is replaced.\n{lines}")
        }
    };
    section("Permissions", &Vec::from_iter(changes.lines().map(str::to_owned)))
}

fn files_in_words(FileChanges { instructions, others }: &FileChanges) -> String {
    section("Instructions", instructions) + &section("Other files", others)
}

/// The lines are indented, so that none of a stranger's can pass for a heading.
fn section(heading: &str, lines: &[String]) -> String {
    let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    format!(
        "\n{heading}\n{}",
        if body.is_empty() { "  No change.\n" } else { &body }
    )
}
