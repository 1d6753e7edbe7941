//! The command line's grammar, and the options that every command takes.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgAction, ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueHint};
use nocturn_gate::{DefaultRule, Flags, PathPattern, Pattern};
use nocturn_net::CredentialHeader;
use nocturn_support::units::{Size, Span};
use nocturn_workspace::{AddDir, Options, Workspace};

use crate::commands::{
    agent, approvals, call, chat, completions, doctor, explain, grants, init, log, mcp, plugin, private, python, run,
    secret, serve, skill, sync, undo, update,
};
use crate::exit::Stop;
use crate::terminal;

/// The global options that can be repeated.
const LISTS: [&str; 6] = ["add_dir", "allow", "deny", "default", "private", "header"];

/// The global options that take one value.
const SETTINGS: [&str; 4] = ["workspace", "mnt", "timeout", "memory"];

const AFTER_HELP: &str = "\
Examples:
  nocturn run -e 'console.log(6 * 7)'
  nocturn run --mnt notes --allow 'file:out/**' report.js
  nocturn call file_search --arg 'pattern=*.md'
  nocturn call --mnt examples/notes --plugin plugins/tasks list

Exit status:
  0 done   1 failed   2 bad usage, manifest or module   3 denied   4 a limit was hit";

/// Run code you do not trust, and know everything it can touch
#[derive(Parser)]
#[command(name = "nocturn", version, after_help = AFTER_HELP, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run JavaScript, TypeScript, Python or a WASI program
    Run(run::Args),
    /// Call a tool
    Call(call::Args),
    /// Take back the last change that was applied from a preview
    #[command(after_help = undo::EXAMPLES)]
    Undo,
    /// List every tool, with its source and the kind of permission that it needs
    #[command(after_help = "Examples:\n  nocturn tools\n  nocturn tools --json    # with each tool's schema")]
    Tools,
    /// Write, build, test and install plugins
    #[command(subcommand, after_help = plugin::EXAMPLES)]
    Plugin(plugin::Command),
    /// Install, check and run skills
    #[command(subcommand, after_help = skill::EXAMPLES)]
    Skill(skill::Command),
    /// Install exactly the plugins and skills that a lock file names
    Sync(sync::Args),
    /// Show what is new in the sources of plugins and skills, and install it
    Update(update::Args),
    /// Add, list and remove the packages that Python programs can import
    #[command(subcommand, after_help = python::EXAMPLES)]
    Python(python::Command),
    /// Write a commented nocturn.toml that hides .env files and keys, and turns on Node mode
    #[command(after_help = init::EXAMPLES)]
    Init,
    /// Say whether the gate would allow an action, ask about it or deny it, and why
    Explain(explain::Args),
    /// List the files that have become private, and forget them
    #[command(subcommand, after_help = private::EXAMPLES)]
    Private(private::Command),
    /// List, add and revoke remembered permissions
    #[command(subcommand, after_help = grants::EXAMPLES)]
    Grants(grants::Command),
    /// Store, list and remove secrets, which scripts and plugins never see
    #[command(subcommand, after_help = secret::EXAMPLES)]
    Secret(secret::Command),
    /// Answer the questions of runs, agents and MCP clients that have no terminal
    #[command(after_help = approvals::EXAMPLES)]
    Approvals,
    /// Show the audit log
    Log(log::Args),
    /// Serve the tools to an MCP client over stdin and stdout, or manage other MCP servers
    Mcp(mcp::Args),
    /// Serve MCP over HTTP and an approvals page, and run scheduled agents
    Serve(serve::Args),
    /// Talk to a model that uses the tools, through the gate
    Chat(chat::Args),
    /// List and run agents: briefs that a model carries out, each in its own cage
    #[command(subcommand, after_help = agent::EXAMPLES)]
    Agent(agent::Command),
    /// Check that the sandbox holds on this machine, and look for plugin toolchains
    #[command(after_help = doctor::EXAMPLES)]
    Doctor,
    /// Print a completion script for a shell
    Completions(completions::Args),
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// The folder that holds all state [default: nocturn/workspaces/main in your data folder]
    #[arg(short, long, env = "NOCTURN_WORKSPACE", value_name = "DIR", value_hint = ValueHint::DirPath)]
    workspace: Option<PathBuf>,
    /// The folder that the file tools see [default: the workspace's mnt/]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    mnt: Option<PathBuf>,
    /// Show another folder inside that one, read-only with :ro; repeatable
    #[arg(long, value_name = "[NAME=]DIR[:ro]", value_hint = ValueHint::DirPath)]
    add_dir: Vec<AddDir>,
    /// Permit without asking, such as 'file:out/**' or net:example.com; repeatable
    #[arg(long, value_name = "KIND:PATTERN")]
    allow: Vec<Pattern>,
    /// Refuse, whatever else permits it; repeatable
    #[arg(long, value_name = "KIND:PATTERN")]
    deny: Vec<Pattern>,
    /// What becomes of the actions that no rule or grant covers, such as file=deny; repeatable
    #[arg(long, value_name = "KIND=allow|ask|deny")]
    default: Vec<DefaultRule>,
    /// Files whose readers need leave to send anything, such as 'notes/**'; repeatable
    #[arg(long, value_name = "PATTERN")]
    private: Vec<PathPattern>,
    /// A request header that your own scripts may set, such as Authorization; repeatable
    #[arg(long, value_name = "NAME")]
    header: Vec<CredentialHeader>,
    /// The time limit for a call, not counting waits for your answer [default: 30s]
    #[arg(long, value_name = "TIME")]
    timeout: Option<Span>,
    /// The memory limit for a script or plugin [default: 128MiB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Size>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Confirm an install, an update, a removal or a previewed change; this never answers the gate
    #[arg(short, long, global = true)]
    pub yes: bool,
    /// Show plugins' debug and trace logs
    #[arg(short, long, global = true)]
    verbose: bool,
    /// The workspace, once the command has opened it.
    #[arg(skip)]
    pub opened: OnceLock<Arc<Workspace>>,
}

impl Cli {
    /// Parses this process's arguments, or ends it with help or an error.
    pub fn read() -> Self {
        let words: HashSet<_> = std::env::args_os().collect();
        let is_given = |name: &str| words.contains(OsStr::new(name));
        let (matches, wants_tool_help) = match Self::grammar_for(&is_given).try_get_matches() {
            Ok(matches) => (matches, false),
            Err(error) => (Self::tool_help(&error).unwrap_or_else(|| error.exit()), true),
        };
        let mut cli = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Command::Call(args) = &mut cli.command {
            args.wants_help = wants_tool_help;
        }
        let global = &mut cli.global;
        global.add_dir = list(&matches, "add_dir");
        global.allow = list(&matches, "allow");
        global.deny = list(&matches, "deny");
        global.default = list(&matches, "default");
        global.private = list(&matches, "private");
        global.header = list(&matches, "header");
        global.workspace = setting(&matches, "workspace");
        global.mnt = setting(&matches, "mnt");
        global.timeout = setting(&matches, "timeout");
        global.memory = setting(&matches, "memory");
        cli
    }

    /// The arguments, if the help that `error` holds was asked for as `call TOOL --help`. That is the tool's to give.
    fn tool_help(error: &clap::Error) -> Option<ArgMatches> {
        let flag = clap::Arg::new("help")
            .short('h')
            .long("help")
            .action(ArgAction::SetTrue);
        let grammar = || Self::grammar().mut_subcommand("call", |call| call.disable_help_flag(true).arg(flag));
        (error.kind() == ErrorKind::DisplayHelp)
            .then(grammar)?
            .try_get_matches()
            .ok()
    }

    /// The whole grammar.
    ///
    /// The options with values are repeated on every subcommand instead of being global, because clap keeps a global
    /// option's values from one level only: a `--deny` or a `--mnt` before the subcommand would vanish if there were another
    /// after it.
    pub fn grammar() -> clap::Command {
        Self::grammar_for(&|_| true)
    }

    /// The same, with those options only on the subcommands that `is_wanted`. Repeating them on all takes a millisecond.
    fn grammar_for(is_wanted: &dyn Fn(&str) -> bool) -> clap::Command {
        fn repeat(command: clap::Command, options: &[clap::Arg], is_wanted: &dyn Fn(&str) -> bool) -> clap::Command {
            command.mut_subcommands(|inner| match is_wanted(inner.get_name()) {
                true => repeat(inner.args(options), options, is_wanted),
                false => inner,
            })
        }
        let command = Self::command();
        let options: Vec<_> = command
            .get_arguments()
            .filter(|arg| LISTS.iter().chain(&SETTINGS).any(|id| arg.get_id() == id))
            .cloned()
            .collect();
        repeat(command, &options, is_wanted)
    }
}

/// What was given to the command, and to each subcommand in turn.
fn levels(matches: &ArgMatches) -> impl Iterator<Item = &ArgMatches> {
    std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1))
}

/// The values of one of the [`LISTS`], wherever they were given.
fn list<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Vec<T> {
    let given = levels(matches).filter_map(|level| level.get_many::<T>(id));
    given.flatten().cloned().collect()
}

/// The value of one of the [`SETTINGS`], wherever it was given. Two that differ end the process with an error.
fn setting<T: Clone + PartialEq + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Option<T> {
    let mut given = levels(matches)
        .filter(|level| level.value_source(id) == Some(ValueSource::CommandLine))
        .filter_map(|level| level.get_one::<T>(id));
    let first = given.next();
    if given.any(|other| Some(other) != first) {
        let message = format!("--{id} is given twice, with different values; keep one");
        Cli::command().error(ErrorKind::ArgumentConflict, message).exit();
    }
    first.or_else(|| matches.get_one(id)).cloned()
}

impl Command {
    /// Whether it serves many calls at once, and so is worth a thread for each core.
    pub fn is_server(&self) -> bool {
        matches!(self, Self::Serve(_)) || matches!(self, Self::Mcp(args) if args.serves())
    }
}

impl Global {
    /// What the flags add to a workspace's own configuration.
    pub fn options(&self) -> Options {
        Options {
            mnt: self.mnt.clone(),
            added: self.add_dir.clone(),
            rules: Flags {
                allow: self.allow.clone(),
                deny: self.deny.clone(),
                private: self.private.clone(),
                default: self.default.clone(),
            },
            headers: self.header.clone(),
            timeout: self.timeout,
            memory: self.memory,
            verbose: self.verbose,
            on_indexing: Some(terminal::show_indexing),
            ..Options::default()
        }
    }

    /// Opens the workspace that the flags name.
    pub fn open(&self) -> Result<Arc<Workspace>, Stop> {
        self.open_with(self.options())
    }

    /// The same, with other options than the flags' own.
    pub fn open_with(&self, options: Options) -> Result<Arc<Workspace>, Stop> {
        let workspace = self.open_folder(options)?;
        Ok(self.opened.get_or_init(|| workspace).clone())
    }

    /// The same, for a command that is not to deliver its reminders.
    pub fn open_idle(&self) -> Result<Arc<Workspace>, Stop> {
        self.open_folder(self.options())
    }

    /// The folder of the workspace that the flags name, which may not exist yet.
    pub fn folder(&self) -> Result<PathBuf, Stop> {
        let folder = self.workspace.clone().or_else(nocturn_support::layout::default_folder);
        folder.ok_or_else(|| Stop::usage("you have no home folder; name a workspace with --workspace"))
    }

    fn open_folder(&self, options: Options) -> Result<Arc<Workspace>, Stop> {
        let folder = self.folder()?;
        let workspace = Workspace::open(&folder, options)?;
        workspace.warnings().iter().for_each(|warning| terminal::warn(warning));
        if let Some(recovery) = workspace.recovery() {
            terminal::warn(recovery.as_ref().unwrap_or_else(|error| &error.message));
        }
        Ok(workspace)
    }
}

/// Parses `KEY=VALUE`.
pub fn key_value(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(key, _)| !key.is_empty());
    pair.map(|(key, value)| (key.to_owned(), value.to_owned()))
        .ok_or("write it as KEY=VALUE")
}
