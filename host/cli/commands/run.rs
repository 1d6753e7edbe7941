//! `nocturn run`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use nocturn_runtime::{Command, GuestCode, Script, Session};
use nocturn_sandbox::Module;
use nocturn_support::document::read_bounded;

use super::input::{self, STDIN};
use crate::args::Global;
use crate::exit::Stop;
use crate::preview::PreviewFlag;
use crate::recording::RecordingFlags;
use crate::terminal::{Console, StandardStreams};

const EXAMPLES: &str = "\
Examples:
  nocturn run -e 'console.log(await nocturn.fs.list())'
  nocturn run --mnt notes --allow 'file:out/**' report.js 2026
  nocturn run --mnt notes --preview tidy.js
  nocturn run --mnt . grep.wasm -- -n TODO src
  echo 'print((await fetch(\"https://example.com\")).status)' | nocturn run --allow net-read:example.com";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The script, a WASI command (.wasm or .wat), or - for a script on stdin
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
    /// The program's arguments
    args: Vec<String>,
    /// More arguments, which may start with -
    #[arg(last = true, value_name = "ARGS")]
    more_args: Vec<String>,
}

enum Runnable {
    Script(Script),
    Command(GuestCode, Vec<String>),
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let runnable = Runnable::read(args.eval, args.file, [args.args, args.more_args].concat())?;
    let console = Console::new();
    let workspace = args.recording.open(global)?;
    let mut session = args.recording.apply(console.session(&workspace))?;
    if let Some(folder) = &args.code {
        session = session.with_code(workspace.open_code(folder)?);
    }
    args.preview
        .run(session, global, async |session| runnable.run(session, &console).await)
        .await
}

impl Runnable {
    fn read(eval: Option<String>, file: Option<PathBuf>, argv: Vec<String>) -> Result<Self, Stop> {
        let (name, source) = match (eval, file) {
            (Some(code), _) => ("[eval]".to_owned(), code),
            (None, Some(file)) if is_module(&file) => return Ok(Self::Command(read_module(&file)?, argv)),
            (None, Some(file)) if file.as_path() != STDIN => (file.display().to_string(), input::text(&file)?),
            (None, None) if io::stdin().is_terminal() => {
                return Err(Stop::usage(
                    "there is nothing to run; name a file, pass -e CODE, or pipe a script in",
                ));
            }
            (None, _) => ("[stdin]".to_owned(), input::text(STDIN.as_ref())?),
        };
        Ok(Self::Script(Script { name, source, argv }))
    }

    async fn run(&self, session: &Session, console: &Console) -> Result<(), Stop> {
        let ended = match self {
            Self::Script(script) => session.run_script(script).await,
            Self::Command(code, args) => {
                let streams = StandardStreams::new()?;
                let command = Command {
                    code,
                    args,
                    streams: &streams,
                };
                let ended = command.run(session).await;
                streams.finish()?;
                ended
            }
        };
        console.exit_with(ended)
    }
}

fn is_module(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["wasm", "wat"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn read_module(file: &Path) -> Result<GuestCode, Stop> {
    let code = read_bounded(file, Module::MAX_SIZE)
        .map_err(|error| Stop::usage(format!("cannot read {}: {error}", file.display())))?;
    let name = file.file_name().unwrap_or_default().display().to_string();
    Ok(GuestCode::wasm(name, code))
}
