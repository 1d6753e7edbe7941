//! A module with no manifest: its exports are its tools, and its input and output are bytes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use nocturn_gate::Caller;
use nocturn_sandbox::{Guest, Invocation, Module};
use nocturn_support::digest::digest;
use nocturn_support::document::read_bounded;
use nocturn_tool::ToolError;

use super::Use;
use super::reach::{every_base_tool, spell_out};
use crate::Session;
use crate::guest::{self, PluginLog};
use crate::session::Role;

/// A `.wasm` or `.wat` file, and the terms that the user gave it.
#[derive(Debug)]
pub struct BareModule {
    name: String,
    code: Arc<[u8]>,
    /// Its cage.
    pub uses: Vec<Use>,
    /// Its Extism config.
    pub config: BTreeMap<String, String>,
}

impl BareModule {
    /// Reads a module, which gets an empty cage and no config.
    pub fn read(path: &Path) -> Result<Self, ToolError> {
        let code = read_bounded(path, Module::MAX_SIZE)
            .map_err(|error| ToolError::usage(format!("cannot read {}: {error}", path.display())))?;
        let name = path.file_name().unwrap_or_default().display().to_string();
        Ok(Self { name, code: code.into(), uses: Vec::new(), config: BTreeMap::new() })
    }
}

impl Session {
    /// Calls one of a bare module's exports, as the caller `direct`.
    pub async fn call_module(&self, module: &BareModule, export: &str, input: Vec<u8>) -> Result<Vec<u8>, ToolError> {
        let (caller, cage) = (Caller::Local(digest(&[&module.code])), spell_out(&module.uses, &every_base_tool()));
        let code = Module::new(module.code.clone());
        let mut guest = Guest::new(module.name.clone(), caller.to_string(), code, self.workspace.limits);
        (guest.functions, guest.config, guest.verbose) = (cage.clone(), module.config.clone(), self.workspace.verbose);
        let tools = self.workspace.base_tools.caged(&Arc::new(cage));
        let role = Role { principal: Arc::new(caller.into()), tools, terms: Arc::default() };

        let context = self.begin_direct(&format!("{}:{export}", module.name));
        let invocation = Invocation { export: export.to_owned(), input, declared: None };
        let log = PluginLog::new(&module.name, self, false);
        context.finish(guest::run(&context, &role, &guest, &invocation, &log).await)
    }
}
