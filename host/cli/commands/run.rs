//! `nocturn run`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use nocturn_runtime::{Command, GuestCode, Language, Script, ScriptSettings, Session};
use nocturn_sandbox::Module;
use nocturn_support::document::read_bounded;

use super::input::{self, STDIN};
use crate::args::Global;
use crate::exit::Stop;
use crate::preview::PreviewFlag;
use crate::program::ProgramArgs;
use crate::recording::RecordingFlags;
use crate::terminal::{Console, StandardInput, StandardStreams};

const EXAMPLES: &str = "\
Examples:
  nocturn run -e 'console.log(await nocturn.fs.list())'
  nocturn run --mnt notes --allow 'file:out/**' report.js 2026
  sort names.txt | nocturn run --mnt . --env DEBUG=1 tools/greet.ts
  nocturn run --mnt notes --preview tidy.py
  nocturn run --mnt . grep.wasm -- -n TODO src
  echo 'print((await fetch(\"https://example.com\")).status)' | nocturn run --allow net-read:example.com";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// JavaScript, TypeScript, Python, a WASI command (.wasm or .wat), or - for a script on stdin
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,
    /// Run this code instead of a file
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// What the code of -e or of stdin is written in
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    lang: Option<Lang>,
    /// A folder that the script can read, and import from, as /code
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    code: Option<PathBuf>,
    #[command(flatten)]
    preview: PreviewFlag,
    #[command(flatten)]
    recording: RecordingFlags,
    #[command(flatten)]
    program: ProgramArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
#[value(rename_all = "lower")]
enum Lang {
    #[value(alias = "js")]
    JavaScript,
    #[value(alias = "ts")]
    TypeScript,
    #[value(alias = "py")]
    Python,
}

impl From<Lang> for Language {
    fn from(lang: Lang) -> Self {
        match lang {
            Lang::JavaScript => Self::JavaScript,
            Lang::TypeScript => Self::TypeScript,
            Lang::Python => Self::Python,
        }
    }
}

enum Runnable {
    Script(Script),
    Command(GuestCode, ScriptSettings),
}

pub async fn run(mut args: Args, global: &Global) -> Result<(), Stop> {
    let mut settings = args.program.settings()?;
    // With -e there is no file, so the first word is an argument like the rest.
    if let Some(first) = args.file.take_if(|_| args.eval.is_some()) {
        settings.argv.insert(0, first.display().to_string());
    }
    let file = args.file;
    let has_stdin = args.eval.is_some() || file.as_deref().is_some_and(|file| file != STDIN);
    let mut runnable = Runnable::read(args.eval, file.as_deref(), args.lang.map(Into::into), settings)?;
    if let Runnable::Command(_, settings) = &runnable
        && (settings.node || args.code.is_some())
    {
        return Err(Stop::usage(
            "--node and --code are for scripts, and this is a WASI program; leave them out",
        ));
    }
    let console = Console::new();
    let workspace = args.recording.open(global)?;
    let mut session = args.recording.apply(console.session(&workspace))?;
    if let Some(folder) = &args.code {
        session = session.with_code(workspace.open_code(folder)?);
    }
    if let Some(file) = file.as_deref().filter(|file| *file != STDIN) {
        session.note_source(file)?;
    }
    if let Runnable::Script(script) = &mut runnable {
        script.settings.node |= workspace.runtime().node_mode;
        script.path = script.path.take().or_else(|| session.place_of(file.as_deref()?));
    }
    args.preview
        .run(session, global, async |session| {
            runnable.run(session, &console, has_stdin).await
        })
        .await
}

impl Runnable {
    fn read(
        eval: Option<String>,
        file: Option<&Path>,
        language: Option<Language>,
        settings: ScriptSettings,
    ) -> Result<Self, Stop> {
        let (name, source) = match (eval, file) {
            (Some(code), _) => ("[eval]", code),
            (None, Some(file)) if language.is_none() && is_module(file) => {
                return Ok(Self::Command(read_module(file)?, settings));
            }
            (None, Some(file)) if file != STDIN => {
                return Ok(Self::Script(Script {
                    name: file.display().to_string(),
                    source: input::text(file)?,
                    language: language.or_else(|| Language::of_file(file)).unwrap_or_default(),
                    path: None,
                    is_file: true,
                    package: None,
                    settings,
                }));
            }
            (None, None) if io::stdin().is_terminal() => {
                return Err(Stop::usage(
                    "there is nothing to run; name a file, pass -e CODE, or pipe a script in",
                ));
            }
            (None, _) => ("[stdin]", input::text(STDIN.as_ref())?),
        };
        Ok(Self::Script(Script::inline(
            name,
            source,
            language.unwrap_or_default(),
            settings,
        )))
    }

    async fn run(&self, session: &Session, console: &Console, has_stdin: bool) -> Result<(), Stop> {
        let stdin = &StandardInput::default();
        let ended = match self {
            Self::Script(script) => session.run_script(script, has_stdin.then_some(stdin)).await,
            Self::Command(code, ScriptSettings { argv, env, .. }) => {
                let streams = StandardStreams::new()?;
                let ended = Command {
                    code,
                    args: argv,
                    env,
                    stdin,
                    streams: &streams,
                }
                .run(session)
                .await;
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
