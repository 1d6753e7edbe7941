//! `nocturn skill install`

use std::io::{self, Write};
use std::path::Path;

use indicatif::ProgressBar;
use nocturn_packages::python::Packages;
use nocturn_packages::skill::{self, Found, Links, Outcome, SkillName, Skipped, Survey};
use nocturn_packages::source::Source;
use nocturn_support::text::escape_line;
use nocturn_support::units::Size;
use nocturn_workspace::Workspace;
use serde::Serialize;

use super::on_one_line;
use crate::args::Global;
use crate::exit::Stop;
use crate::source;
use crate::terminal::{self, Console, style};

#[derive(Default, Serialize)]
struct Tally {
    installed: Vec<SkillName>,
    replaced: Vec<SkillName>,
    skipped: Vec<Skipped>,
}

/// Installs from `source`, or else from `folder`.
pub async fn run(
    folder: &Path,
    source: Option<Source>,
    only: &[String],
    links: Links,
    global: &Global,
) -> Result<(), Stop> {
    let workspace = global.open()?;
    let fetched = source::fetch(source, &workspace).await?;
    let Survey { found, skipped } = match &fetched {
        Some(fetched) => fetched.skills(workspace.installer(), only)?,
        None => {
            let mut survey = Survey::for_install(workspace.installer(), folder, links)?;
            if !only.is_empty() {
                survey.pick(only)?;
            }
            survey
        }
    };
    let session = Console::new().session(&workspace);
    found.iter().try_for_each(|skill| skill.ensure_not_private(&session))?;
    let mut tally = Tally {
        skipped,
        ..Tally::default()
    };
    let mut note = String::new();
    if !found.is_empty() {
        let mut details: String = found.iter().map(|skill| describe(skill, &workspace)).collect();
        details.extend(fetched.iter().map(|fetched| format!("From {}\n", fetched.source)));
        terminal::confirm(&details, &question(&found, &workspace), global.yes).await?;
        let bar = ProgressBar::new(found.len() as u64);
        let dropped = skill::install(workspace.installer(), &found, |skill, outcome| {
            tally.add(skill, outcome);
            bar.inc(1);
        });
        bar.finish_and_clear();
        note = terminal::dropped(&dropped?);
    }
    for Skipped { path, reason } in &tally.skipped {
        terminal::labelled(style::WARNING, "skipped", &escape_line(&format!("{path}: {reason}")));
    }
    let [installed, replaced, skipped] = [tally.installed.len(), tally.replaced.len(), tally.skipped.len()];
    terminal::say(&format!(
        "{installed} installed, {replaced} replaced, {skipped} skipped.{note}"
    ));
    if global.json {
        writeln!(io::stdout(), "{}", terminal::json_line(&tally))?;
    }
    match installed + replaced {
        _ if found.is_empty() => Err(Stop::usage("there is nothing that can be installed")),
        copied if copied < found.len() => Err(Stop::Status(1)),
        _ => Ok(()),
    }
}

impl Tally {
    fn add(&mut self, skill: &Found, outcome: Outcome) {
        match outcome {
            Outcome::Installed => self.installed.push(skill.document.name.clone()),
            Outcome::Replaced => self.replaced.push(skill.document.name.clone()),
            Outcome::Failed(reason) => self.skipped.push(Skipped {
                path: skill.path.display().to_string(),
                reason,
            }),
        }
    }
}

/// It sums up, because a long list has scrolled off the screen by the time that it is asked.
fn question(found: &[Found], workspace: &Workspace) -> String {
    let size = Size(found.iter().map(|skill| skill.extent().1.0).sum());
    let replaced = found
        .iter()
        .filter(|skill| workspace.skills().has_own(&skill.document.name))
        .count();
    let replacing = if replaced == 0 {
        String::new()
    } else {
        format!(", replacing {replaced}")
    };
    format!("Install {} ({size}){replacing}?", terminal::count(found.len(), "skill"))
}

/// What the user agrees to with the install of one skill.
pub fn describe(skill: &Found, workspace: &Workspace) -> String {
    let name = &skill.document.name;
    let about = terminal::summary(&on_one_line(&skill.document.description));
    let replaces = if workspace.skills().has_own(name) {
        "; replaces the installed one"
    } else {
        ""
    };
    let warnings: String = skill
        .document
        .deviations
        .iter()
        .map(|it| format!("    warning: {}\n", escape_line(it)))
        .collect();
    let scripts = skill.scripts(&Packages::of(workspace.folder()));
    let scripts: String = scripts
        .iter()
        .map(|script| format!("    {}\n", super::in_words(script)))
        .collect();
    let (files, size) = skill.extent();
    format!(
        "{name} ({}, {size}{replaces})  {}\n{warnings}{scripts}",
        terminal::count(files, "file"),
        escape_line(&about)
    )
}
