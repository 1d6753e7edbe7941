//! `nocturn python`

use nocturn_packages::python::{Change, Package, Packages, Requirement};
use nocturn_support::text::escape_line;

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Table};

pub const EXAMPLES: &str = "\
Examples:
  nocturn python add pyyaml 'requests>=2.32'
  nocturn python list
  nocturn python remove pyyaml";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Fetch packages and what they depend on, with your uv or pip, and run none of their code
    Add {
        /// A package, with a version if you want one
        #[arg(required = true, value_name = "PACKAGE")]
        packages: Vec<Requirement>,
    },
    /// List the workspace's packages
    List,
    /// Remove packages, and leave what they depend on
    Remove {
        /// A package
        #[arg(required = true, value_name = "PACKAGE")]
        packages: Vec<String>,
    },
}

pub async fn run(command: Command, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let installed = Packages::of(workspace.folder());
    match command {
        Command::Add { packages } => {
            terminal::say("Fetching.");
            add(installed.prepare_adding(&packages).await?, global).await
        }
        Command::List => list(&installed.list(), global.json),
        Command::Remove { packages } => {
            let change = installed.prepare_removing(&packages)?;
            let names: Vec<_> = change.removed.iter().map(|package| package.name.as_str()).collect();
            let removed = format!("Removed {}.", escape_line(&names.join(", ")));
            change.commit()?;
            terminal::say(&removed);
            Ok(())
        }
    }
}

async fn add(change: Change, global: &Global) -> Result<(), Stop> {
    if change.added.is_empty() {
        terminal::say("That is installed already.");
        return Ok(());
    }
    let describe = |package: &Package| {
        let old = change.removed.iter().find(|old| old.name == package.name);
        let replaces = old.map(|old| format!("; replaces {}", old.version)).unwrap_or_default();
        let native = if package.had_native_code {
            "; its native code is left out"
        } else {
            ""
        };
        let line = format!(
            "{} {} ({}{replaces}{native})",
            package.name, package.version, package.size
        );
        format!("{}\n", escape_line(&line))
    };
    let details: String = change.added.iter().map(describe).collect();
    let count = terminal::count(change.added.len(), "package");
    terminal::confirm(&details, &format!("Add {count}?"), global.yes).await?;
    change.commit()?;
    terminal::say(&format!("Added {count}."));
    Ok(())
}

fn list(packages: &[Package], json: bool) -> Result<(), Stop> {
    let table = Table {
        headings: ["PACKAGE", "VERSION", "SIZE"],
        row: |package: &Package| [package.name.clone(), package.version.clone(), package.size.to_string()],
        when_empty: "No package is installed.",
    };
    Ok(table.print(packages, json)?)
}
