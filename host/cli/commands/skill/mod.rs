//! `nocturn skill`

mod check;
mod install;
mod installed;

use std::path::PathBuf;

use clap::ValueHint::DirPath;
pub use install::describe;
use nocturn_packages::skill::{ScriptStatus, SkillScript};
use nocturn_support::text::escape_line;

use crate::args::Global;
use crate::exit::Stop;
use crate::links::LinksFlag;
use crate::preview::PreviewFlag;
use crate::program::ProgramArgs;
use crate::recording::RecordingFlags;
use crate::source::SourceFlags;
use crate::terminal::{Console, StandardInput};

pub const EXAMPLES: &str = "\
Examples:
  nocturn skill install skills
  nocturn skill show summarize-url
  nocturn skill run summarize-url scripts/extract.js -- https://example.com
  nocturn skill check my-skill";

const INSTALL_EXAMPLES: &str = "\
Examples:
  nocturn skill install skills
  nocturn skill install ~/skills --only pdf
  nocturn skill install github:OWNER/REPO --path skills --only pdf
  nocturn skill install https://example.com/skills.zip --sha256 DIGEST";

const RUN_EXAMPLES: &str = "\
Examples:
  nocturn skill run summarize-url scripts/extract.js -- https://example.com
  nocturn skill run --mnt . my-skill scripts/report.py data.csv
  nocturn skill run my-skill python -m scripts.check -- --strict";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Install one skill, or every skill in a folder, a repository or an archive
    #[command(after_help = INSTALL_EXAMPLES)]
    Install {
        /// The folder to search at any depth, a git URL, or the URL of a .tar.gz or .zip
        #[arg(value_name = "SOURCE", value_hint = DirPath)]
        folder: PathBuf,
        /// Only the skill with this name; repeatable
        #[arg(long, value_name = "NAME", value_delimiter = ',')]
        only: Vec<String>,
        #[command(flatten)]
        links: LinksFlag,
        #[command(flatten)]
        source: SourceFlags,
    },
    /// List the installed skills
    List,
    /// Show a skill's instructions, its files and what its scripts can use
    Show {
        /// The skill
        name: String,
    },
    /// Run a skill's Python, JavaScript, TypeScript or wasm in the sandbox
    #[command(after_help = RUN_EXAMPLES)]
    Run {
        /// The skill
        name: String,
        /// The script's path in the skill's folder, which may follow `python` or `node`
        #[arg(required_unless_present = "module")]
        script: Option<String>,
        /// Run this module of the skill, as `python -m` does
        #[arg(short, value_name = "MODULE")]
        module: Option<String>,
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
        Command::Install {
            folder,
            only,
            links,
            source,
        } => {
            let source = source.of(&folder, false, links.into())?;
            install::run(&folder, source, &only, links.into(), global).await
        }
        Command::List => installed::list(global),
        Command::Show { name } => installed::show(&name, global),
        Command::Remove { name } => installed::remove(&name, global).await,
        Command::Check { folder } => check::run(&folder, global),
        Command::Run {
            name,
            script,
            module,
            preview,
            recording,
            program,
        } => {
            let mut settings = program.settings()?;
            let script = match module {
                Some(module) => {
                    // The first word is then an argument, unless it is the interpreter's name.
                    settings.argv.splice(
                        ..0,
                        script.filter(|word| !["python", "python3"].contains(&word.as_str())),
                    );
                    format!("-m {module}")
                }
                None => script.unwrap_or_default(),
            };
            let workspace = recording.open(global)?;
            let console = Console::new();
            let skill = workspace.skills().get(&name).map_err(Stop::usage)?;
            let script = SkillScript::read(workspace.skills(), workspace.runtime(), skill, &script, settings)?;
            let session = recording.apply(console.session(&workspace))?;
            preview
                .run(session, global, async |session| {
                    console.exit_with(script.run(session, &StandardInput::default()).await)
                })
                .await
        }
    }
}

/// A line that says whether a script can run here.
fn in_words(ScriptStatus { path, obstacles }: &ScriptStatus) -> String {
    let verdict = if obstacles.is_empty() {
        "can run here".to_owned()
    } else {
        obstacles.join("; ")
    };
    escape_line(&format!("{path}: {verdict}")).into_owned()
}

/// A description without its line breaks, which mostly fall in the middle of a sentence.
fn on_one_line(description: &str) -> String {
    description.split_whitespace().collect::<Vec<_>>().join(" ")
}
