//! One folder, opened. Opening reads `nocturn.toml` and nothing else: every other part waits until a call needs it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nocturn_assistant::Budget;
use nocturn_gate::{AuditLog, Caller, Gate, Grant, Grants, Kind, Pattern};
use nocturn_knowledge::{Indexing, Knowledge, Memory};
use nocturn_mcp_client::Servers;
use nocturn_net::Network;
use nocturn_notices::{Notifier, Reminders};
use nocturn_sandbox::{Limits, Sandbox};
use nocturn_secrets::{Recipient, SecretName, Vault};
use nocturn_support::layout;
use nocturn_support::store::lock_beside;
use nocturn_support::units::{Size, Span};
use nocturn_tool::{Code, Tool, ToolError, ToolSet, ToolSource};
use nocturn_tools::{Journal, Recogniser, World, base_tool};
use serde::Serialize;
use serde_json::Value;

use crate::config::Config;
use crate::mcp_servers::RemoteTools;
use crate::models::{ModelSettings, Provider, Settings};
use crate::mount::open_root;
use crate::plugin::Registry;
use crate::script::CodeRun;
use crate::skill::{Library, SkillLoad};
use crate::{Context, base};

/// What one process adds to a workspace's own configuration.
#[derive(Clone, Default)]
pub struct Options {
    /// The root of the file tools, instead of `mnt/`.
    pub mnt: Option<PathBuf>,
    /// Actions that need no asking.
    pub allow: Vec<Pattern>,
    /// Actions that are refused.
    pub deny: Vec<Pattern>,
    /// The wall-clock limit for a call.
    pub timeout: Option<Span>,
    /// The memory limit for a guest.
    pub memory: Option<Size>,
    /// The program that workers run, instead of this one.
    pub worker: Option<PathBuf>,
    /// Whether plugins' debug and trace logs are wanted.
    pub verbose: bool,
    /// An application's way to tell who the user is, without which there is no `whoami`.
    pub recogniser: Option<Recogniser>,
    /// An application's own tools.
    pub tools: Vec<Arc<dyn Tool<Context>>>,
    /// Whether it is opened for a chat, without which there is no `wake`.
    pub is_for_chat: bool,
    /// Who is told how `knowledge_search` is getting on with its index.
    pub on_indexing: Option<fn(Indexing<'_>)>,
}

/// An open workspace.
pub struct Workspace {
    folder: PathBuf,
    pub(crate) gate: Arc<Gate>,
    pub(crate) world: Arc<World>,
    pub(crate) journal: Journal,
    recovery: Option<Result<String, ToolError>>,
    pub(crate) sandbox: Sandbox,
    pub(crate) limits: Limits,
    pub(crate) verbose: bool,
    pub(crate) plugins: Arc<Registry>,
    pub(crate) servers: Arc<Servers>,
    pub(crate) skills: Arc<Library>,
    pub(crate) vault: Arc<Vault>,
    pub(crate) model: Option<(Provider, Budget)>,
    pub(crate) embeddings: Option<Arc<Provider>>,
    /// What a plugin's cage is cut from.
    pub(crate) base_tools: ToolSet<Context>,
    /// What a script has.
    pub(crate) script_tools: ToolSet<Context>,
    /// What a caller that is not a guest has.
    pub(crate) all_tools: ToolSet<Context>,
}

/// One tool, described.
#[derive(Debug, Serialize)]
pub struct Listing {
    /// Its name.
    pub name: String,
    /// `base`, `plugin:<name>` or `mcp:<name>`.
    pub source: String,
    /// The kind of action that it puts to the gate itself.
    pub gate: Option<Kind>,
    /// What it does.
    pub description: String,
    /// The schema of its arguments.
    pub parameters: Value,
}

impl Workspace {
    /// Opens the workspace in `folder`, making it if it is missing.
    pub fn open(folder: &Path, options: Options) -> Result<Arc<Self>, ToolError> {
        let worker = options.worker.or_else(nocturn_sandbox::own_program).ok_or_else(|| {
            ToolError::usage(
                "workers need a program: call nocturn::run_worker_if_asked() first in main, or name a nocturn binary",
            )
        })?;
        let folder = layout::create(folder)
            .map_err(|error| ToolError::usage(format!("cannot open the workspace {}: {error}", folder.display())))?;
        let config = Config::read(&folder)?;
        let files = open_root(&folder, options.mnt.as_deref())?;
        let limits = Limits {
            timeout: options.timeout.or(config.limits.timeout).unwrap_or(Limits::default().timeout),
            memory: options.memory.or(config.limits.memory).unwrap_or(Limits::default().memory),
        };
        let policy = config.gate.with_flags(options.allow, options.deny);
        let model = config.model.map(ModelSettings::split);
        let keys =
            model.iter().map(|(model, _)| model).chain(&config.embeddings).filter_map(Settings::key_from_environment);
        let vault = Arc::new(Vault::new(folder.join("vault.enc"), keys.collect()));
        let censor = vault.clone();
        let audit = AuditLog::new(folder.join("audit.jsonl")).censored(move |text| censor.censor(text));
        let gate = Gate::new(policy, Grants::new(folder.join("grants.json")), audit);

        let plugins = Arc::new(Registry::new(folder.join("plugins")));
        let skills = Arc::new(Library::new(folder.join("skills"), plugins.clone()));

        let (network, report) = (Arc::new(Network::new(config.net)), options.on_indexing.unwrap_or(|_| {}));
        let servers = Arc::new(Servers::new(config.mcp, &folder, &network, &vault));
        let provider =
            |table, settings| Provider { table, settings, network: network.clone(), secrets: vault.clone(), report };
        let model = model.map(|(settings, budget)| (provider("model", settings), budget));
        let embeddings = config.embeddings.map(|settings| Arc::new(provider("embeddings", settings)));
        let world = Arc::new(World {
            files,
            network: network.clone(),
            memory: Memory::new(folder.join("memory")),
            secrets: vault.clone(),
            skills: skills.clone(),
            notifier: Notifier::new(config.notify, network),
            reminders: Reminders::new(folder.join("reminders.json")),
            recogniser: options.recogniser,
            knowledge: embeddings
                .clone()
                .map(|it| Arc::new(Knowledge::new(folder.join("knowledge.index"), it, report))),
            is_for_chat: options.is_for_chat,
        });
        let base: Arc<dyn ToolSource<Context>> = Arc::new(base::BaseTools(world.clone()));
        // A base tool comes last, so that one which a later release adds displaces nothing that a user already has.
        let for_scripts: Vec<Arc<dyn ToolSource<Context>>> =
            vec![Arc::new(options.tools), plugins.clone(), Arc::new(RemoteTools(servers.clone())), base.clone()];
        let host_only: Arc<dyn ToolSource<Context>> =
            Arc::new(vec![Arc::new(CodeRun) as Arc<dyn Tool<Context>>, Arc::new(SkillLoad)]);
        let mut workspace = Self {
            journal: Journal::new(&folder, gate.clone()),
            recovery: None,
            folder,
            gate,
            world,
            sandbox: Sandbox::new(worker, layout::cache_folder()),
            limits,
            verbose: options.verbose,
            plugins,
            servers,
            skills,
            vault,
            model,
            embeddings,
            base_tools: ToolSet::new(vec![base]),
            all_tools: ToolSet::new(for_scripts.iter().cloned().chain([host_only]).collect()),
            script_tools: ToolSet::new(for_scripts),
        };
        workspace.recovery = workspace.recover();
        Ok(Arc::new(workspace))
    }

    /// What opening it did, or could not do, about a change that a crash had cut short, in words for the user.
    pub fn recovery(&self) -> Option<&Result<String, ToolError>> {
        self.recovery.as_ref()
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where compiled code is kept.
    pub fn cache_folder(&self) -> Option<&Path> {
        self.sandbox.cache_folder()
    }

    /// Has a real worker try its walls. Until there is a vault, the folder that would hold it stands in.
    pub async fn examine_worker(&self) -> Result<nocturn_sandbox::Examination, nocturn_sandbox::Failure> {
        let vault = Some(self.folder.join("vault.enc")).filter(|vault| vault.is_file());
        self.sandbox.examine(vault.unwrap_or_else(|| self.folder.clone())).await
    }

    /// Its gate, for the grants and the audit log.
    pub fn gate(&self) -> &Gate {
        &self.gate
    }

    /// Revokes every grant of these callers, and returns those that were stored.
    pub(crate) fn forget(&self, callers: impl IntoIterator<Item = Caller>) -> Result<Vec<Grant>, ToolError> {
        let callers: HashSet<_> = callers.into_iter().collect();
        self.gate.grants().revoke(|grant| callers.contains(&grant.caller)).map_err(|error| Code::Failed.because(error))
    }

    /// The name that grants have for the root of the file tools.
    pub fn root_name(&self) -> &str {
        self.world.files.id().name()
    }

    /// Delivers the reminders that are due. A host calls this before it ends, and now and then while it runs.
    pub async fn deliver_reminders(&self) -> Result<(), ToolError> {
        Ok(self.world.reminders.deliver(&self.world.notifier).await?)
    }

    /// Its secrets.
    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    /// Stores a secret, and returns who it will be sent to, if a plugin, an MCP server or a model has such a credential.
    pub fn set_secret(&self, name: &SecretName, value: String) -> Result<Option<Recipient>, ToolError> {
        // No install can change the credential between looking it up and binding to it.
        let _lock = lock_beside(self.plugins.folder())?;
        let providers = self.model.iter().map(|(model, _)| model).chain(self.embeddings.as_deref());
        let mut credentials = self
            .plugins
            .credentials()
            .into_iter()
            .chain(self.servers.credentials())
            .chain(providers.map(Provider::credential));
        let recipient = credentials.find(|it| it.secret == **name).map(|it| it.recipient);
        self.vault.set(name, value, recipient.clone()).map(|()| recipient)
    }

    /// Its installed plugins.
    pub fn plugins(&self) -> &Registry {
        &self.plugins
    }

    /// Its skills.
    pub fn skills(&self) -> &Library {
        &self.skills
    }

    /// The tools that a caller who is not a guest has. Only a session can call them.
    pub fn tools(&self) -> &ToolSet<Context> {
        &self.all_tools
    }

    /// The tools that a script has.
    pub fn script_tools(&self) -> &ToolSet<Context> {
        &self.script_tools
    }

    /// The schema of one tool's arguments.
    pub fn parameters(&self, tool: &str) -> Result<Value, ToolError> {
        Ok(self.all_tools.find(tool)?.parameters())
    }

    /// Every tool, by name. This starts the MCP servers, and leaves out those that fail.
    pub async fn listing(&self) -> Vec<Listing> {
        self.list_servers(|_| true).await;
        let describe = |tool: &Arc<dyn Tool<Context>>| {
            let plugin = self.plugins.owner_of(tool.name()).ok().flatten();
            let (source, gate) = match (plugin, self.servers.owner_of(tool.name())) {
                (Some(plugin), _) => (plugin.caller().to_string(), None),
                (None, Some(server)) => (format!("mcp:{}", server.name()), Some(Kind::Mcp)),
                (None, None) => ("base".to_owned(), base_tool(tool.name()).and_then(|base| base.gate)),
            };
            Listing {
                name: tool.name().to_owned(),
                gate,
                source,
                description: tool.description().to_owned(),
                parameters: tool.parameters(),
            }
        };
        self.all_tools.list().iter().map(describe).collect()
    }
}
