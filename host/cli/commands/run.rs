//! `nocturn run`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use nocturn_runtime::Script;

use super::input::{self, STDIN};
use crate::args::Global;
use crate::exit::Stop;
use crate::preview::PreviewFlag;
use crate::recording::RecordingFlags;
use crate::terminal::Console;

const EXAMPLES: &str = "\
Examples:
  nocturn run -e 'console.log(await nocturn.fs.list())'
  nocturn run --mnt notes --allow 'file:out/**' report.js -- 2026
  nocturn run --mnt notes --preview tidy.js
  echo 'print((await fetch(\"https://example.com\")).status)' | nocturn run --allow net-read:example.com";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The script, or - for stdin
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,
    /// Run this code instead of a file
    #[arg(
        short,
        long,
        value_name = "CODE",
        conflicts_with = "file",
        allow_hyphen_values = true
    )]
    eval: Option<String>,
    /// A folder that the script can read as /code
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    code: Option<PathBuf>,
    #[command(flatten)]
    preview: PreviewFlag,
    #[command(flatten)]
    recording: RecordingFlags,
    /// The script's arguments, in process.argv
    #[arg(last = true)]
    args: Vec<String>,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let (name, source) = match (args.eval, args.file) {
        (Some(code), _) => ("[eval]".to_owned(), code),
        (None, Some(file)) if file.as_path() != STDIN => (file.display().to_string(), input::text(&file)?),
        (None, None) if io::stdin().is_terminal() => {
            return Err(Stop::usage(
                "there is nothing to run; name a file, pass -e CODE, or pipe a script in",
            ));
        }
        (None, _) => ("[stdin]".to_owned(), input::text(STDIN.as_ref())?),
    };
    let console = Console::new();
    let workspace = args.recording.open(global)?;
    let mut session = args.recording.apply(console.session(&workspace))?;
    if let Some(folder) = &args.code {
        session = session.with_code(workspace.open_code(folder)?);
    }
    let script = Script {
        name,
        source,
        argv: args.args,
    };
    args.preview
        .run(session, global, async |session| {
            console.exit_with(session.run_script(&script).await)
        })
        .await
}
