//! `nocturn skill check`

use std::io::{self, Write};
use std::path::Path;

use nocturn_packages::python::Packages;
use nocturn_packages::skill::{Skipped, Survey};
use nocturn_support::text::escape_line;

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal;

pub fn run(folder: &Path, global: &Global) -> Result<(), Stop> {
    let Survey { found, skipped } = Survey::of(folder)?;
    let packages = Packages::of(&global.folder()?);
    // These say what this host lacks, and not what is wrong with a skill.
    for skill in &found {
        for script in skill.scripts(&packages) {
            terminal::say(&format!("{}: {}", skill.document.name, super::in_words(&script)));
        }
    }
    let checked = found.len() + skipped.len();
    let deviations = found.into_iter().flat_map(|skill| {
        let path = skill.path.display().to_string();
        skill.document.deviations.into_iter().map(move |reason| Skipped {
            path: path.clone(),
            reason,
        })
    });
    let problems: Vec<_> = deviations.chain(skipped).collect();
    let mut stdout = io::stdout().lock();
    if global.json {
        writeln!(stdout, "{}", terminal::json_line(&problems))?;
    } else {
        problems
            .iter()
            .try_for_each(|it| writeln!(stdout, "{}: {}", escape_line(&it.path), escape_line(&it.reason)))?;
    }
    terminal::say(&format!(
        "Checked {}: {}.",
        terminal::count(checked, "skill"),
        terminal::count(problems.len(), "problem")
    ));
    if problems.is_empty() {
        Ok(())
    } else {
        Err(Stop::Status(1))
    }
}
