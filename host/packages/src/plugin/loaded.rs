//! A plugin that is ready to be called: its package, who it is to the gate, and its cage.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use nocturn_gate::{Caller, InstallId, Principal};
use nocturn_net::Attachment;
use nocturn_runtime::{Context, GuestCode, Launch, Program, Role, Runtime, Session};
use nocturn_sandbox::{Interpreter, KeptInstance};
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Code, Effects, Tool, ToolError};
use nocturn_tools::{Terms, base_tool};
use serde_json::Value;

use super::{CredentialSpec, Instance, Language, Manifest, Package, Permissions, ToolSpec};

/// A plugin, installed or not.
#[derive(Debug)]
pub struct Plugin {
    package: Package,
    caller: Caller,
    permissions: Permissions,
    install: Option<InstallId>,
    /// The config that was set on top of its manifest's.
    overrides: BTreeMap<String, String>,
    /// Made on the first call, because that hashes the module. A kept instance lives in here.
    code: OnceLock<GuestCode>,
}

impl Plugin {
    /// A plugin that is run from where it is. Its content is its identity, so no installed plugin's grants are its.
    pub fn local(package: Package) -> Self {
        let caller = Caller::Local(package.digest());
        let permissions = Permissions::of(&package.manifest);
        Self::new(package, caller, permissions, None)
    }

    pub(super) fn new(package: Package, caller: Caller, permissions: Permissions, install: Option<InstallId>) -> Self {
        Self {
            package,
            caller,
            permissions,
            install,
            overrides: BTreeMap::new(),
            code: OnceLock::new(),
        }
    }

    /// The same plugin with these config values on top of its own, and no instance yet.
    pub fn with_config(&self, config: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut package = self.package.clone();
        let mut overrides = self.overrides.clone();
        overrides.extend(config);
        package.manifest.config.extend(overrides.clone());
        Self {
            overrides,
            ..Self::new(
                package,
                self.caller.clone(),
                self.permissions.clone(),
                self.install.clone(),
            )
        }
    }

    /// Its manifest and code.
    pub fn package(&self) -> &Package {
        &self.package
    }

    /// Its manifest.
    pub fn manifest(&self) -> &Manifest {
        &self.package.manifest
    }

    /// Who it is to the gate.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// What it can touch.
    pub fn permissions(&self) -> &Permissions {
        &self.permissions
    }

    /// Its tool with this short name.
    pub fn tool(&self, name: &str) -> Result<&ToolSpec, ToolError> {
        let Manifest {
            name: plugin, tools, ..
        } = self.manifest();
        tools.iter().find(|tool| *tool.name == *name).ok_or_else(|| {
            let names: Vec<_> = tools.iter().map(|tool| &*tool.name).collect();
            let name = clip(name, 64);
            let names = names.join(", ");
            Code::UnknownTool.because(format!(
                "{plugin} has no tool `{}`; it has {}",
                escape_line(&name),
                clip(&names, 500)
            ))
        })
    }

    /// Its tools, under their full names.
    pub(super) fn tools(self: &Arc<Self>) -> impl Iterator<Item = Arc<dyn Tool<Context>>> {
        self.manifest().tools.iter().map(|spec| self.offer(spec))
    }

    pub(super) fn offer(self: &Arc<Self>, spec: &ToolSpec) -> Arc<dyn Tool<Context>> {
        Arc::new(PluginTool {
            name: self.manifest().full_name(spec),
            plugin: self.clone(),
            spec: spec.clone(),
        })
    }

    /// Calls one of its tools by its short name.
    pub async fn call(self: &Arc<Self>, session: &Session, tool: &str, args: &str) -> Result<String, ToolError> {
        session.call_tool(self.offer(self.tool(tool)?), args).await
    }

    pub(super) fn code(&self) -> &GuestCode {
        self.code.get_or_init(|| {
            let Manifest {
                name,
                config,
                instance,
                node,
                ..
            } = self.manifest();
            let source = |it| GuestCode::source(name.to_string(), it, &String::from_utf8_lossy(&self.package.code));
            let mut code = match self.package.language() {
                Language::JavaScript => source(Interpreter::QuickJs),
                Language::Python => source(Interpreter::Python),
                Language::Wasm => GuestCode::wasm(name.to_string(), self.package.code.clone()),
            };
            code.config = config.clone();
            code.node = *node;
            code.overrides = self.overrides.clone();
            code.kept = (*instance == Instance::Kept).then(KeptInstance::default);
            code
        })
    }

    /// Who it is to the gate, with its cage.
    pub fn role(&self, runtime: &Runtime) -> Role {
        Role {
            principal: Arc::new(Principal {
                caller: self.caller.clone(),
                ceilings: self.permissions.ceilings(),
                install: self.install.clone(),
            }),
            tools: runtime.base_tools.caged(&Arc::new(self.permissions.uses.clone())),
            terms: Arc::new(Terms {
                headers: self.permissions.headers.clone(),
                credentials: self.attachments(),
                ..Terms::default()
            }),
        }
    }

    /// `program`, which is of its own code, in its cage and under its limits. Code that is private marks the run.
    pub(super) fn launch<'a>(&self, session: &Session, program: Program<'a>) -> Result<Launch<'a>, ToolError> {
        for source in self.package.sources() {
            session.note_source(source)?;
        }
        Ok(Launch {
            role: self.role(session.runtime()),
            program,
            limits: self.manifest().limits,
        })
    }

    /// The secrets that go with its requests. One that is not installed has none, whatever it calls itself.
    fn attachments(&self) -> Vec<Attachment> {
        let Caller::Plugin(plugin) = &self.caller else {
            return Vec::new();
        };
        let attach = |it: &CredentialSpec| Attachment {
            credential: it.of_plugin(plugin),
            header: it.header.clone(),
        };
        self.permissions.credentials.iter().map(attach).collect()
    }
}

struct PluginTool {
    name: String,
    plugin: Arc<Plugin>,
    spec: ToolSpec,
}

#[async_trait]
impl Tool<Context> for PluginTool {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.spec.description
    }

    fn parameters(&self) -> Value {
        self.spec.parameters.clone().into()
    }

    /// These follow from its cage, and not from anything that it says of itself.
    fn effects(&self) -> Effects {
        let of_tool = |name: &String| base_tool(name).map_or(Effects::ANY, |tool| tool.effects);
        let own_state = (self.plugin.manifest().instance == Instance::Kept).then_some(Effects::REPLACES);
        Effects::of_all(self.plugin.permissions.uses.iter().map(of_tool).chain(own_state))
    }

    fn launches_guest(&self) -> bool {
        true
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let Self { name, plugin, spec } = self;
        let program = Program::Tool {
            code: plugin.code(),
            tool: &spec.name,
            schema: &spec.parameters,
            args,
        };
        let output = context.launch(&plugin.launch(context.session(), program)?).await?;
        String::from_utf8(output)
            .map_err(|_| Code::Failed.because(format!("{name} returned bytes that are not UTF-8 text")))
    }
}
