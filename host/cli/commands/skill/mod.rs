//! `nocturn skill`

mod check;
mod install;
mod installed;

use std::path::PathBuf;

use clap::ValueHint::DirPath;
use nocturn_packages::skill::SkillScript;

use crate::args::Global;
use crate::exit::Stop;
use crate::links::LinksFlag;
use crate::preview::PreviewFlag;
use crate::program::ProgramArgs;
use crate::recording::RecordingFlags;
use crate::terminal::{Console, StandardInput};

pub const EXAMPLES: &str = "\
Examples:
  nocturn skill install skills
  nocturn skill show summarize-url
  nocturn skill run summarize-url scripts/extract.js -- https://example.com
  nocturn skill check my-skill";

const RUN_EXAMPLES: &str = "\
Examples:
  nocturn skill run summarize-url scripts/extract.js -- https://example.com";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Install one skill, or every skill in a folder at any depth
    #[command(after_help = "Examples:\n  nocturn skill install skills\n  nocturn skill install ~/skills --only pdf")]
    Install {
        /// The folder to search
        #[arg(value_hint = DirPath)]
        folder: PathBuf,
        /// Only the skill with this name; repeatable
        #[arg(long, value_name = "NAME", value_delimiter = ',')]
        only: Vec<String>,
        #[command(flatten)]
        links: LinksFlag,
    },
    /// List the installed skills
    List,
    /// Show a skill's instructions, its files and what its scripts can use
    Show {
        /// The skill
        name: String,
    },
    /// Run a skill's JavaScript, TypeScript or wasm in the sandbox
    #[command(after_help = RUN_EXAMPLES)]
    Run {
        /// The skill
        name: String,
        /// The script's path in the skill's folder
        script: String,
        #[command(flatten)]
        preview: PreviewFlag,
        #[command(flatten)]
        recording: RecordingFlags,
        #[command(flatten)]
        program: ProgramArgs,
    },
    /// Remove a skill, and its grants
    Remove {
        /// The skill
        name: String,
    },
    /// Check skills strictly against the Agent Skills specification
    #[command(after_help = "Examples:\n  nocturn skill check my-skill\n  nocturn skill check skills --json")]
    Check {
        /// A skill's folder, or a folder of skills
        #[arg(default_value = ".", value_hint = DirPath)]
        folder: PathBuf,
    },
}

pub async fn run(command: Command, global: &Global) -> Result<(), Stop> {
    match command {
        Command::Install { folder, only, links } => install::run(&folder, &only, links.into(), global).await,
        Command::List => installed::list(global),
        Command::Show { name } => installed::show(&name, global),
        Command::Remove { name } => installed::remove(&name, global).await,
        Command::Check { folder } => check::run(&folder, global.json),
        Command::Run {
            name,
            script,
            preview,
            recording,
            program,
        } => {
            let settings = program.settings()?;
            let workspace = recording.open(global)?;
            let console = Console::new();
            let script = SkillScript::read(workspace.skills(), workspace.runtime(), &name, &script)?;
            let session = recording.apply(console.session(&workspace))?;
            preview
                .run(session, global, async |session| {
                    console.exit_with(script.run(session, settings, &StandardInput::default()).await)
                })
                .await
        }
    }
}

/// A description without its line breaks, which mostly fall in the middle of a sentence.
fn on_one_line(description: &str) -> String {
    description.split_whitespace().collect::<Vec<_>>().join(" ")
}
