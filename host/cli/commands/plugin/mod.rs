//! `nocturn plugin`

#![expect(
    clippy::disallowed_methods,
    reason = "`new` and `build` write in the author's own folder"
)]

mod build;
mod describe;
mod installed;
mod languages;
mod new;
mod test;
mod tighten;

use std::path::PathBuf;

use clap::ValueHint::DirPath;
pub use installed::{plan_in_words, remind_of_secrets, upgrade_in_words};
use languages::Language;
pub use languages::survey::{Toolchain, toolchains};
use nocturn_tool::Name;

use crate::args::Global;
use crate::exit::Stop;
use crate::links::LinksFlag;
use crate::source::SourceFlags;

pub const EXAMPLES: &str = "\
Examples:
  nocturn plugin new hello --lang rust
  nocturn plugin build hello
  nocturn plugin test hello
  nocturn plugin install hello
  nocturn call hello_greet --arg name=world";

const INSTALL_EXAMPLES: &str = "\
Examples:
  nocturn plugin install plugins/tasks
  nocturn plugin install --link -y .
  nocturn plugin install github:OWNER/REPO --ref v1.2 --path plugins/weather
  nocturn plugin install https://example.com/weather.tar.gz --sha256 DIGEST";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Start a plugin in a new folder
    #[command(after_help = EXAMPLES)]
    New {
        /// Its name, which is also the folder's
        name: Name,
        /// What it is written in
        #[arg(long, default_value = "js")]
        lang: Language,
    },
    /// Build a plugin from its sources, and check it against its manifest
    #[command(after_help = "Examples:\n  nocturn plugin build\n  nocturn plugin build plugins/feed")]
    Build {
        /// The plugin's folder
        #[arg(default_value = ".", value_hint = DirPath)]
        folder: PathBuf,
    },
    /// Run the cases in a plugin's tests/ folder
    #[command(after_help = "Examples:\n  nocturn plugin test\n  nocturn plugin test plugins/feed --only atom")]
    Test {
        /// The plugin's folder
        #[arg(default_value = ".", value_hint = DirPath)]
        folder: PathBuf,
        /// Only the cases whose names contain this
        #[arg(long, value_name = "TEXT")]
        only: Option<String>,
    },
    /// Print the narrowest `uses`, `hosts`, `reads` and `writes` that a plugin's recorded tests need
    #[command(after_help = tighten::EXAMPLES)]
    Tighten {
        /// The plugin's folder
        #[arg(default_value = ".", value_hint = DirPath)]
        folder: PathBuf,
    },
    /// Show what a plugin can reach, and install or upgrade it
    #[command(after_help = INSTALL_EXAMPLES)]
    Install {
        /// The plugin's folder, a git URL, or the URL of a .tar.gz or .zip
        #[arg(default_value = ".", value_name = "SOURCE", value_hint = DirPath)]
        folder: PathBuf,
        /// Run it from that folder instead of a copy, for development
        #[arg(long)]
        link: bool,
        #[command(flatten)]
        links: LinksFlag,
        #[command(flatten)]
        source: SourceFlags,
    },
    /// List the installed plugins
    List,
    /// Show what an installed plugin offers and can reach
    Show {
        /// The plugin
        name: String,
    },
    /// Remove a plugin, with its grants and its secrets
    Remove {
        /// The plugin
        name: String,
    },
}

pub async fn run(command: Command, global: &Global) -> Result<(), Stop> {
    match command {
        Command::New { name, lang } => new::run(&name, lang),
        Command::Build { folder } => build::run(&folder, global).await,
        Command::Test { folder, only } => test::run(&folder, only.as_deref(), global).await,
        Command::Tighten { folder } => tighten::run(&folder, global.json),
        Command::Install {
            folder,
            link,
            links,
            source,
        } => {
            let source = source.of(&folder, link, links.into())?;
            installed::install(&folder, source, link, links.into(), global).await
        }
        Command::List => installed::list(global),
        Command::Show { name } => installed::show(&name, global),
        Command::Remove { name } => installed::remove(&name, global).await,
    }
}
