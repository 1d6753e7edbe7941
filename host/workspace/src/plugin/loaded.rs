//! A plugin that is ready to be called: its package, who it is to the gate, and its cage.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use nocturn_gate::{Caller, Edition, Principal};
use nocturn_net::Attachment;
use nocturn_sandbox::{Declared, Guest, Invocation, Limits, Module};
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Code, Effects, Tool, ToolError};
use nocturn_tools::{Terms, base_tool};
use serde_json::{Value, json};

use super::{CredentialSpec, Instance, Language, Manifest, Package, Reach, ToolSpec};
use crate::guest::{self, PluginLog};
use crate::session::Role;
use crate::{Context, Session, Workspace};

/// A plugin, installed or not.
#[derive(Debug)]
pub struct Plugin {
    package: Package,
    caller: Caller,
    reach: Reach,
    edition: Option<Edition>,
    /// The config that was set on top of its manifest's.
    overrides: BTreeMap<String, String>,
    /// Made on the first call, because that hashes the module. A kept instance lives in here.
    guest: OnceLock<Guest>,
}

impl Plugin {
    /// A plugin that is run from where it is. Its content is its identity, so no installed plugin's grants are its.
    pub fn local(package: Package) -> Self {
        let (caller, reach) = (Caller::Local(package.digest()), Reach::of(&package.manifest));
        Self::new(package, caller, reach, None)
    }

    pub(super) fn new(package: Package, caller: Caller, reach: Reach, edition: Option<Edition>) -> Self {
        Self { package, caller, reach, edition, overrides: BTreeMap::new(), guest: OnceLock::new() }
    }

    /// The same plugin with these config values on top of its own, and no instance yet.
    pub fn with_config(&self, config: impl IntoIterator<Item = (String, String)>) -> Self {
        let (mut package, mut overrides) = (self.package.clone(), self.overrides.clone());
        overrides.extend(config);
        package.manifest.config.extend(overrides.clone());
        Self { overrides, ..Self::new(package, self.caller.clone(), self.reach.clone(), self.edition.clone()) }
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
    pub fn reach(&self) -> &Reach {
        &self.reach
    }

    /// Its tool with this short name.
    pub fn tool(&self, name: &str) -> Result<&ToolSpec, ToolError> {
        let Manifest { name: plugin, tools, .. } = self.manifest();
        tools.iter().find(|tool| *tool.name == *name).ok_or_else(|| {
            let names: Vec<_> = tools.iter().map(|tool| &*tool.name).collect();
            let (name, names) = (clip(name, 64), names.join(", "));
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
        Arc::new(PluginTool { name: self.manifest().full_name(spec), plugin: self.clone(), spec: spec.clone() })
    }

    pub(super) fn guest(&self, workspace: &Workspace) -> &Guest {
        self.guest.get_or_init(|| {
            let (manifest, host) = (self.manifest(), workspace.limits);
            let limits = Limits {
                timeout: manifest.limits.timeout.map_or(host.timeout, |own| own.min(host.timeout)),
                memory: manifest.limits.memory.map_or(host.memory, |own| own.min(host.memory)),
            };
            let module = match self.package.language() {
                Language::JavaScript => Module::quickjs(),
                Language::Wasm => Module::new(self.package.code.clone()),
            };
            let mut guest = Guest::new(manifest.name.to_string(), self.caller.to_string(), module, limits);
            (guest.functions, guest.verbose) = (self.reach.uses.clone(), workspace.verbose);
            guest.config = manifest.config.clone();
            if manifest.instance == Instance::Kept {
                guest.keep_instance();
            }
            guest
        })
    }

    /// Makes one call into its guest.
    pub(super) async fn invoke(&self, invocation: &Invocation, context: &Context) -> Result<Vec<u8>, ToolError> {
        let workspace = &context.session.workspace;
        let role = Role {
            principal: Arc::new(Principal {
                caller: self.caller.clone(),
                hosts: self.reach.hosts.clone(),
                edition: self.edition.clone(),
            }),
            tools: workspace.base_tools.caged(&Arc::new(self.reach.uses.clone())),
            terms: Arc::new(Terms {
                headers: self.reach.headers.clone(),
                credentials: self.attachments(),
                only_skill: None,
            }),
        };
        let mut log =
            PluginLog::new(&self.manifest().name, &context.session, self.package.language() == Language::JavaScript);
        log.is_inner = context.is_from_guest;
        guest::run(context, &role, self.guest(workspace), invocation, &log).await
    }

    /// The secrets that go with its requests. One that is not installed has none, whatever it calls itself.
    fn attachments(&self) -> Vec<Attachment> {
        let Caller::Plugin(plugin) = &self.caller else { return Vec::new() };
        let attach = |it: &CredentialSpec| Attachment { credential: it.of_plugin(plugin), header: it.header.clone() };
        self.reach.credentials.iter().map(attach).collect()
    }

    /// The QuickJS guest's input for this plugin, without the brace that closes it.
    pub(super) fn javascript_input(&self) -> String {
        let source = Value::from(String::from_utf8_lossy(&self.package.code));
        let config: &BTreeMap<_, _> = &self.manifest().config;
        format!(r#"{{"name":"plugin.js","source":{source},"config":{}"#, json!(config))
    }

    async fn call(&self, tool: &ToolSpec, args: &str, context: &Context) -> Result<String, ToolError> {
        if let Some(tape) = context.session.tape.as_ref().filter(|_| !context.is_from_guest) {
            tape.note_plugin(&self.manifest().name, &tool.name, args, &self.overrides);
        }
        let (export, before, after) = match self.package.language() {
            Language::JavaScript => {
                ("call_tool", format!(r#"{},"tool":"{}","args":"#, self.javascript_input(), tool.name), "}")
            }
            Language::Wasm => (&*tool.name, String::new(), ""),
        };
        // The worker runs nothing unless this range is one JSON value, so `args` cannot add keys of its own.
        let declared =
            Declared { schema: json!(tool.parameters).to_string(), args: before.len()..before.len() + args.len() };
        let input = [before.as_str(), args, after].concat().into_bytes();
        let output =
            self.invoke(&Invocation { export: export.to_owned(), input, declared: Some(declared) }, context).await?;
        String::from_utf8(output).map_err(|_| {
            Code::Failed.because(format!("{} returned bytes that are not UTF-8 text", self.manifest().full_name(tool)))
        })
    }
}

impl Session {
    /// Calls one of `plugin`'s tools by its short name, as the caller `direct`.
    pub async fn call_plugin(&self, plugin: &Plugin, tool: &str, args: &str) -> Result<String, ToolError> {
        let tool = plugin.tool(tool)?;
        let context = self.begin_direct(&plugin.manifest().full_name(tool));
        context.finish(plugin.call(tool, args, &context).await)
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
        Effects::of_all(self.plugin.reach.uses.iter().map(of_tool).chain(own_state))
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        self.plugin.call(&self.spec, args, context).await
    }
}
