//! `nocturn sync`

use std::io::{self, Write};
use std::path::PathBuf;

use nocturn_packages::source::{Candidate, Entry, Lock, Proposal};
use nocturn_support::layout::LOCK;
use nocturn_workspace::Workspace;
use serde::Serialize;

use super::{plugin, skill};
use crate::args::Global;
use crate::exit::Stop;
use crate::source;
use crate::terminal::{self, Console, count};

const EXAMPLES: &str = "\
Examples:
  nocturn sync
  nocturn sync -y team/nocturn.lock";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The lock file [default: the workspace's nocturn.lock]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    lock: Option<PathBuf>,
}

/// Each is a list of `plugin:NAME` and `skill:NAME`.
#[derive(Serialize)]
struct Tally {
    installed: Vec<String>,
    unchanged: Vec<String>,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let lock = Lock::read(&args.lock.unwrap_or_else(|| workspace.folder().join(LOCK)))?;
    let session = Console::new().session(&workspace);
    let proposals = Proposal::to_sync(source::fetcher(&workspace)?, &session, &lock).await?;
    let installed: Vec<_> = proposals.iter().map(|proposal| label(&proposal.entry)).collect();
    let unchanged = lock
        .installs
        .iter()
        .map(label)
        .filter(|it| !installed.contains(it))
        .collect();
    let tally = Tally { installed, unchanged };
    if !proposals.is_empty() {
        let details: Vec<_> = proposals
            .iter()
            .map(|proposal| in_words(proposal, &workspace))
            .collect();
        terminal::confirm(&details.join("\n"), &question(&proposals, &workspace), global.yes).await?;
    }
    proposals
        .into_iter()
        .try_for_each(|proposal| install(proposal, "Installed", &workspace))?;
    terminal::say(&format!(
        "{} installed, {} unchanged.",
        tally.installed.len(),
        tally.unchanged.len()
    ));
    if global.json {
        writeln!(io::stdout(), "{}", terminal::json_line(&tally))?;
    }
    Ok(())
}

/// How JSON names an entry.
pub(super) fn label(entry: &Entry) -> String {
    format!("{}:{}", entry.kind, entry.name)
}

/// What its own `install` command would show.
pub(super) fn in_words(proposal: &Proposal, workspace: &Workspace) -> String {
    match &proposal.candidate {
        Candidate::Plugin(plan) => plugin::plan_in_words(plan, workspace),
        Candidate::Skill(found) => format!(
            "{}    from {}\n",
            skill::describe(found, workspace),
            proposal.entry.source
        ),
    }
}

/// Installs it, and says so with `verb`.
pub(super) fn install(proposal: Proposal, verb: &str, workspace: &Workspace) -> Result<(), Stop> {
    let entry = proposal.entry.clone();
    let dropped = proposal.install(workspace.installer())?;
    terminal::say(&format!("{verb} {entry}.{}", terminal::dropped(&dropped)));
    plugin::remind_of_secrets(&entry.name, &entry.permissions.credentials, workspace);
    Ok(())
}

/// It sums up, because a long list has scrolled off the screen by the time that it is asked.
fn question(proposals: &[Proposal], workspace: &Workspace) -> String {
    let plugins = proposals
        .iter()
        .filter(|it| matches!(it.candidate, Candidate::Plugin(_)))
        .count();
    let replaced = proposals.iter().filter(|it| it.replaces(workspace.installer())).count();
    let replacing = if replaced == 0 {
        String::new()
    } else {
        format!(", replacing {replaced}")
    };
    format!(
        "Install {} and {}{replacing}?",
        count(plugins, "plugin"),
        count(proposals.len() - plugins, "skill")
    )
}
