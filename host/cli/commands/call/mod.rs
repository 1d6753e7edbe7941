//! `nocturn call`

mod arguments;
mod help;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nocturn_packages::plugin::{BareModule, Manifest, Package, Plugin, ToolSpec, Use};
use nocturn_runtime::{RemoteTool, Session};
use nocturn_support::text::{escape_line, shell_word};
use nocturn_tool::ToolError;
use nocturn_workspace::Workspace;
use serde_json::Value;

use super::input::{self, STDIN};
use crate::args::{Global, key_value};
use crate::exit::Stop;
use crate::preview::PreviewFlag;
use crate::recording::RecordingFlags;
use crate::terminal::{self, Console};

const EXAMPLES: &str = "\
Examples:
  nocturn call file_read '{\"path\": \"todo.md\"}'
  nocturn call http_read --arg url=https://example.com --allow net-read:example.com
  nocturn call --mnt examples/notes --plugin plugins/tasks list
  nocturn call file_read --help    # lists its parameters
  nocturn call --plugin count_vowels.wasm count_vowels --input 'Hello'";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The tool; with --plugin, its short name or the module's export
    tool: String,
    /// Its arguments as a JSON object, or - to read them from stdin
    #[arg(value_name = "JSON")]
    arguments: Option<String>,
    /// One argument, typed by the tool's schema; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_value)]
    arg: Vec<(String, String)>,
    /// Run a plugin's folder, or a bare .wasm or .wat module, without installing it
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    plugin: Option<PathBuf>,
    /// Set a value in the plugin's config; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_value)]
    config: Vec<(String, String)>,
    /// A bare module's input, passed as it is
    #[arg(long, value_name = "TEXT", requires = "plugin", conflicts_with_all = ["arguments", "arg"], allow_hyphen_values = true)]
    input: Option<OsString>,
    /// The base tools that a bare module may call [default: none]
    #[arg(long, value_name = "TOOL,…", requires = "plugin", value_delimiter = ',')]
    uses: Vec<Use>,
    #[command(flatten)]
    preview: PreviewFlag,
    #[command(flatten)]
    recording: RecordingFlags,
    /// Whether `--help` was given along with the tool.
    #[arg(skip)]
    pub wants_help: bool,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    if args.wants_help {
        return help::run(&args.tool, args.plugin.as_deref(), global).await;
    }
    let workspace = args.recording.open(global)?;
    let session = args.recording.apply(Console::new().session(&workspace))?;
    let work = async |session: &Session| Ok(terminal::result(&call(&args, &workspace, session).await?, global.json)?);
    args.preview.run(session, global, work).await
}

async fn call(args: &Args, workspace: &Workspace, session: &Session) -> Result<Vec<u8>, Stop> {
    Ok(match &args.plugin {
        None => args.call_installed(workspace, session).await?.into_bytes(),
        Some(folder) if folder.is_dir() => {
            if args.input.is_some() || !args.uses.is_empty() {
                return Err(Stop::usage(
                    "--input and --uses are for a bare module, and this plugin has a manifest",
                ));
            }
            let plugin = Plugin::local(Package::read(folder)?);
            if !args.recording.is_replay() {
                warn_of_credentials(plugin.manifest(), plugin.tool(&args.tool)?, folder);
            }
            args.call_plugin(&plugin, &args.tool, session).await?.into_bytes()
        }
        Some(file) if is_part_of_plugin(file) => {
            return Err(Stop::usage(format!(
                "{} is not a module; name the folder of the plugin, or run a script with `nocturn run`",
                file.display()
            )));
        }
        Some(file) => {
            let mut module = BareModule::read(file)?;
            module.uses = args.uses.clone();
            module.config = args.config.iter().cloned().collect();
            module.call(session, &args.tool, &args.raw_input()?).await?
        }
    })
}

/// Says that a plugin which is not installed goes without its credentials, since a server would only answer 401.
fn warn_of_credentials(manifest: &Manifest, tool: &ToolSpec, folder: &Path) {
    if manifest.credentials.is_empty() {
        return;
    }
    let names: Vec<_> = manifest.credentials.iter().map(|it| &*it.name).collect();
    let secrets = manifest
        .credentials
        .iter()
        .map(|it| it.of_plugin(&manifest.name).secret);
    let settings: String = secrets
        .map(|secret| format!("  nocturn secret set {secret}\n"))
        .collect();
    terminal::warn(&format!(
        "its requests go without its credential {}, because secrets are only for installed plugins, and any folder can \
         take any name. To try it with one:\n  nocturn plugin install --link {}\n{settings}  nocturn call {}",
        names.join(" and "),
        escape_line(&shell_word(&folder.to_string_lossy())),
        manifest.full_name(tool)
    ));
}

/// Whether `path` is a manifest or a script, which is better refused as such than as an invalid module.
fn is_part_of_plugin(path: &Path) -> bool {
    path.extension().is_some_and(|end| {
        ["js", "json", "py", "toml"]
            .iter()
            .any(|known| end.eq_ignore_ascii_case(known))
    })
}

impl Args {
    async fn call_installed(&self, workspace: &Workspace, session: &Session) -> Result<String, Stop> {
        if self.config.is_empty() {
            let json = self.given_json()?;
            let pairs = self.arg.clone();
            if pairs.is_empty() {
                return Ok(session.call(&self.tool, &json).await?);
            }
            let given = json.clone();
            let merge = move |schema: &Value| arguments::merge(&json, &pairs, schema).map_err(ToolError::usage);
            let server = workspace.servers().owner_of(&self.tool);
            if let Some(server) = server.filter(|_| matches!(workspace.plugins().owner_of(&self.tool), Ok(None))) {
                // Until the server has started there is no schema, so this is what is asked about and recorded.
                // Arguments that are no JSON object are left for the call to refuse, and to log.
                let untyped = merge(&Value::Null).unwrap_or(given);
                let tool = RemoteTool::completing(server, self.tool.clone(), Arc::new(merge));
                return Ok(session.call_tool(Arc::new(tool), &untyped).await?);
            }
            // An unknown tool has no schema, and is left for the call to report, and to log.
            let schema = session
                .tools()
                .find(&self.tool)
                .map(|tool| tool.parameters())
                .unwrap_or_default();
            return Ok(session.call(&self.tool, &merge(&schema)?).await?);
        }
        let plugin = workspace.plugins().owner_of(&self.tool)?;
        let plugin =
            plugin.ok_or_else(|| Stop::usage(format!("--config is for a plugin's tool, and {} is none", self.tool)))?;
        self.call_plugin(
            &plugin,
            self.tool.get(plugin.manifest().name.len() + 1..).unwrap_or_default(),
            session,
        )
        .await
    }

    async fn call_plugin(&self, plugin: &Plugin, tool: &str, session: &Session) -> Result<String, Stop> {
        let parameters = &plugin.tool(tool)?.parameters;
        let args = self.json(|| parameters.clone().into())?;
        Ok(Arc::new(plugin.with_config(self.config.clone()))
            .call(session, tool, &args)
            .await?)
    }

    /// The JSON argument, with each `--arg` added.
    fn json(&self, schema: impl FnOnce() -> Value) -> Result<String, Stop> {
        let json = self.given_json()?;
        if self.arg.is_empty() {
            Ok(json)
        } else {
            arguments::merge(&json, &self.arg, &schema()).map_err(Stop::usage)
        }
    }

    fn given_json(&self) -> Result<String, Stop> {
        Ok(match self.arguments.as_deref() {
            Some(STDIN) => input::text(STDIN.as_ref())?,
            given => given.unwrap_or("{}").to_owned(),
        })
    }

    fn raw_input(&self) -> Result<Vec<u8>, Stop> {
        Ok(match (&self.input, self.arguments.as_deref()) {
            _ if !self.arg.is_empty() => self.json(Value::default)?.into_bytes(),
            (Some(text), _) => text.clone().into_vec(),
            (None, Some(STDIN)) => input::bytes(STDIN.as_ref())?,
            (None, text) => text.unwrap_or_default().into(),
        })
    }
}
