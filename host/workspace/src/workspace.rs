//! One folder, opened. Opening reads `nocturn.toml` and nothing else: every other part waits until a call needs it.

use std::path::Path;
use std::sync::Arc;

use nocturn_assistant::{Assistant, ModelSettings};
use nocturn_fs::{PrivateFiles, Root, RunFiles, kind_at};
use nocturn_gate::{AuditLog, Caller, Flags, Gate, Grants, Pattern};
use nocturn_knowledge::{Knowledge, Memory};
use nocturn_mcp_client::Servers;
use nocturn_model::{Extra, Provider, ProviderSettings};
use nocturn_net::Network;
use nocturn_notices::{Notifier, Reminders};
use nocturn_packages::Installer;
use nocturn_packages::plugin::Registry;
use nocturn_packages::skill::{Library, SkillLoad, SkillRun};
use nocturn_runtime::{CodeTypes, Context, RemoteTools, Role, Runtime, RuntimeParts};
use nocturn_sandbox::{Limits, Sandbox};
use nocturn_secrets::{Credential, Recipient, SecretName, Vault};
use nocturn_support::{layout, process};
use nocturn_tool::{ToolError, ToolSet};
use nocturn_tools::{ScriptTerms, World};

use crate::Options;
use crate::config::Config;
use crate::credentials::CredentialSettings;
use crate::mount::{open_code, open_root, read_only_warning};

/// An open workspace.
pub struct Workspace {
    runtime: Arc<Runtime>,
    installer: Installer,
    assistant: Arc<Assistant>,
    /// The keys of `[model]` and `[embeddings]`.
    model_keys: Vec<Credential>,
    recovery: Option<Result<String, ToolError>>,
    warnings: Vec<String>,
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
        let private = PrivateFiles::of_workspace(&folder);
        let files = open_root(&folder, options.mnt.as_deref(), config.dirs, options.added)?.knowing(&private);
        let mut model = config.model.map(ModelSettings::split);
        if let (Some((settings, ..)), Some(name)) = (&mut model, options.model) {
            settings.name = name;
        }

        let providers = model.iter().map(|(model, ..)| model).chain(&config.embeddings);
        providers
            .clone()
            .flat_map(|it| &it.key_env)
            .for_each(|variable| process::withhold(variable));
        let borrowed_keys = providers.filter_map(ProviderSettings::key_from_environment).collect();
        let vault = Arc::new(Vault::new(folder.join("vault.enc"), borrowed_keys));
        let policy = config.gate.with_flags(options.rules);
        let mut warnings = policy.warnings(&|path| kind_at(&files, path));
        warnings.extend(read_only_warning(&files));
        let censor = vault.clone();
        let gate = Gate::new(
            policy,
            Grants::new(folder.join("grants.json")),
            AuditLog::new(folder.join("audit.jsonl")).censored(move |text| censor.censor(text)),
        );
        let script_terms = ScriptTerms {
            headers: config
                .net
                .headers
                .iter()
                .cloned()
                .chain(options.headers)
                .map(Into::into)
                .collect(),
            credentials: config
                .credentials
                .into_iter()
                .map(CredentialSettings::into_attachment)
                .collect(),
        };
        let network = Arc::new(Network::new(config.net));
        let plugins = Arc::new(Registry::new(folder.join("plugins")));
        let skills = Arc::new(Library::new(folder.join("skills"), plugins.clone()));
        let servers = Arc::new(Servers::new(config.mcp, &folder, &network, &vault));

        let report = options.on_indexing.unwrap_or(|_| {});
        let provider = |table, settings, extra: Extra| Provider {
            table,
            settings,
            dialect: Arc::new(extra.into()),
            network: network.clone(),
            secrets: vault.clone(),
            report,
        };
        let model = model.map(|(settings, extra, budget)| (provider("model", settings, extra), budget));
        let embeddings = config
            .embeddings
            .map(|settings| provider("embeddings", settings, Extra::default()));
        let model_keys = model
            .iter()
            .map(|(model, _)| model)
            .chain(&embeddings)
            .map(Provider::credential)
            .collect();
        let knowledge = embeddings.map(|it| Knowledge::new(folder.join("knowledge.index"), Arc::new(it), report));

        let runtime = Arc::new(Runtime::new(RuntimeParts {
            folder: &folder,
            gate: gate.clone(),
            world: World {
                files,
                network: network.clone(),
                memory: Memory::new(folder.join("memory"), private),
                secrets: vault.clone(),
                skills: skills.clone(),
                notifier: Notifier::new(config.notify, network),
                reminders: Reminders::new(folder.join("reminders.json")),
                recogniser: options.recogniser,
                knowledge: knowledge.map(Arc::new),
                is_for_chat: options.is_for_chat,
            },
            sandbox: Sandbox::new(worker, layout::cache_folder()),
            limits: Limits {
                timeout: options
                    .timeout
                    .or(config.limits.timeout)
                    .unwrap_or(Limits::default().timeout),
                memory: options
                    .memory
                    .or(config.limits.memory)
                    .unwrap_or(Limits::default().memory),
            },
            write_limit: config.limits.write.unwrap_or(RunFiles::DEFAULT_WRITE_LIMIT),
            verbose: options.verbose,
            node_mode: config.javascript.node,
            script_terms,
            script_tools: vec![
                Arc::new(options.tools),
                plugins.clone(),
                Arc::new(RemoteTools(servers.clone())),
            ],
            host_tools: vec![
                Arc::new(CodeTypes(servers.clone())),
                Arc::new(SkillLoad(skills.clone())),
                Arc::new(SkillRun(skills.clone())),
            ],
        }));
        let assistant = Assistant {
            folder: folder.clone(),
            runtime: runtime.clone(),
            model,
            skills: skills.clone(),
            servers: servers.clone(),
        };
        let installer = Installer {
            workspace: folder,
            gate,
            vault,
            plugins,
            skills,
            servers,
        };
        warnings.extend(installer.recover().err().map(|error| error.message));
        Ok(Arc::new(Self {
            warnings,
            recovery: runtime.recover(),
            runtime,
            installer,
            assistant: Arc::new(assistant),
            model_keys,
        }))
    }

    /// Opens one for a plugin's test case, under the limits in `options`. Changes are allowed, and the network is not.
    pub fn open_for_case(folder: &Path, options: Options) -> Result<Arc<Runtime>, ToolError> {
        let rules = |rules: [&str; 2]| {
            rules
                .iter()
                .map(|rule| rule.parse().map_err(ToolError::usage))
                .collect::<Result<_, _>>()
        };
        let options = Options {
            mnt: None,
            added: Vec::new(),
            rules: Flags {
                allow: rules(["file:*", "memory:*"])?,
                deny: rules(["net:*", "mcp:*"])?,
                ..Flags::default()
            },
            ..options
        };
        Ok(Self::open(folder, options)?.runtime.clone())
    }

    /// What opening it did, or could not do, about a change that a crash had cut short, in words for the user.
    pub fn recovery(&self) -> Option<&Result<String, ToolError>> {
        self.recovery.as_ref()
    }

    /// What else the user should hear of before it is used, such as rules that cannot mean what they seem to.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why a grant of `pattern` would not mean what it seems to, if it would not.
    pub fn warning_about(&self, pattern: &Pattern) -> Option<String> {
        pattern.misreading(false, &|path| kind_at(&self.runtime.world.files, path))
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.installer.workspace
    }

    /// What its sessions run on.
    pub fn runtime(&self) -> &Arc<Runtime> {
        &self.runtime
    }

    /// What installs its plugins and skills.
    pub fn installer(&self) -> &Installer {
        &self.installer
    }

    /// Its model, chats and agents.
    pub fn assistant(&self) -> &Arc<Assistant> {
        &self.assistant
    }

    /// Its gate, for the grants and the audit log.
    pub fn gate(&self) -> &Gate {
        &self.runtime.gate
    }

    /// Its secrets.
    pub fn vault(&self) -> &Vault {
        &self.installer.vault
    }

    /// Its installed plugins.
    pub fn plugins(&self) -> &Registry {
        &self.installer.plugins
    }

    /// Its skills.
    pub fn skills(&self) -> &Library {
        &self.installer.skills
    }

    /// The MCP servers that it is a client of.
    pub fn servers(&self) -> &Servers {
        &self.installer.servers
    }

    /// The tools that a caller who is not a guest has. Only a session can call them.
    pub fn tools(&self) -> &ToolSet<Context> {
        &self.runtime.all_tools
    }

    /// The name that grants have for the root of the file tools.
    pub fn root_name(&self) -> &str {
        self.runtime.world.files.id().name()
    }

    /// The root that a grant of `pattern` holds under: that of the file tools, or an added folder that it starts with.
    pub fn root_for(&self, pattern: &Pattern) -> Result<String, ToolError> {
        let folders = self.runtime.world.files.folders();
        let added = folders.map(|folders| folders.root_for(pattern)).transpose();
        let added = added.map_err(ToolError::usage)?.flatten();
        Ok(added.unwrap_or_else(|| self.root_name().to_owned()))
    }

    /// Opens a folder for a program to see as `/code`. It is refused where a root would be.
    pub fn open_code(&self, folder: &Path) -> Result<Root, ToolError> {
        Ok(open_code(self.folder(), folder)?.knowing(self.runtime.world.files.private_files()))
    }

    /// Who `caller` is to the gate, with the cage and the ceilings that it was installed with.
    pub fn role_of(&self, caller: Caller) -> Result<Role, ToolError> {
        match &caller {
            Caller::Plugin(name) => Ok(self.plugins().get(name)?.role(&self.runtime)),
            Caller::Skill(name) => self.skills().role_of(name, &self.runtime),
            _ => Ok(Role::new(caller, self.tools().clone())),
        }
    }

    /// The credentials in `nocturn.toml` that are for scripts, skills, agents and clients.
    pub fn script_credentials(&self) -> impl Iterator<Item = &Credential> {
        self.runtime
            .script_terms
            .credentials
            .iter()
            .map(|(it, _)| &it.credential)
    }

    /// Asks MCP servers for their tools. `is_wanted` chooses them by how their tools' names start.
    pub async fn list_servers(&self, is_wanted: impl Fn(&str) -> bool) {
        self.servers().list(is_wanted, self.runtime.limits.timeout).await;
    }

    /// Stores a secret, and returns who it will be sent to, if anything has such a credential.
    pub fn set_secret(&self, name: &SecretName, value: String) -> Result<Option<Recipient>, ToolError> {
        // No install can change the credential between looking it up and binding to it.
        let _lock = self.installer.lock_plugins()?;
        let mut credentials = self
            .plugins()
            .credentials()
            .into_iter()
            .chain(self.servers().credentials())
            .chain(self.script_credentials().cloned())
            .chain(self.model_keys.clone());
        let recipient = credentials.find(|it| it.secret == **name).map(|it| it.recipient);
        self.vault().set(name, value, recipient.clone()).map(|()| recipient)
    }

    /// Delivers the reminders that are due. A host calls this before it ends, and now and then while it runs.
    pub async fn deliver_reminders(&self) -> Result<(), ToolError> {
        let World {
            reminders, notifier, ..
        } = &*self.runtime.world;
        Ok(reminders.deliver(notifier).await?)
    }
}
