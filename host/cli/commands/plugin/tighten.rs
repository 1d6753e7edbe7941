//! `nocturn plugin tighten`

use std::io::{self, Write};
use std::path::Path;

use nocturn_packages::plugin::{Package, Tightening};

use crate::exit::Stop;
use crate::terminal::{self, count};

pub const EXAMPLES: &str = "\
Examples:
  nocturn call --plugin hello greet --arg name=world --record hello/tests/world.jsonl
  nocturn plugin tighten hello";

pub fn run(folder: &Path, json: bool) -> Result<(), Stop> {
    let found = Tightening::of(&Package::read_manifest(folder)?.0, folder)?;
    if json {
        return Ok(writeln!(io::stdout(), "{}", terminal::json_line(&found))?);
    }
    writeln!(
        io::stdout(),
        "uses = {}\nhosts = {}",
        toml_list(&found.uses),
        toml_list(&found.hosts)
    )?;
    for (key, paths) in [("reads", &found.reads), ("writes", &found.writes)] {
        paths
            .iter()
            .try_for_each(|paths| writeln!(io::stdout(), "{key} = {}", toml_list(paths)))?;
    }
    let recordings = count(found.recordings, "recording");
    if found.unneeded.is_empty() {
        terminal::say(&format!("The manifest allows no more than was needed in {recordings}."));
    } else {
        terminal::say(&format!(
            "By {recordings}, the manifest can do without:\n  {}",
            found.unneeded.join("\n  ")
        ));
    }
    if !found.missing.is_empty() {
        terminal::warn(&format!(
            "the manifest lacks what a recording needs: {}",
            found.missing.join(", ")
        ));
    }
    if !found.unrecorded.is_empty() {
        terminal::warn(&format!(
            "there is no recording of {}, which may need more",
            found.unrecorded.join(", ")
        ));
    }
    Ok(())
}

/// A pattern is written with printable characters alone, which TOML quotes as JSON does.
fn toml_list(items: impl IntoIterator<Item: std::fmt::Display>) -> String {
    format!(
        "[{}]",
        items
            .into_iter()
            .map(|item| terminal::json_line(&item.to_string()))
            .collect::<Vec<_>>()
            .join(", ")
    )
}
