//! A module with no manifest: its exports are its tools, and its input and output are bytes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nocturn_gate::Caller;
use nocturn_runtime::{GuestCode, Launch, Program, Role, Session};
use nocturn_sandbox::Module;
use nocturn_support::digest::digest;
use nocturn_support::document::read_bounded;
use nocturn_tool::ToolError;

use super::Use;
use super::permissions::{every_base_tool, spell_out};

/// A `.wasm` or `.wat` file, and the terms that the user gave it.
#[derive(Debug)]
pub struct BareModule {
    name: String,
    source: PathBuf,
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
        Ok(Self {
            name,
            source: path.to_owned(),
            code: code.into(),
            uses: Vec::new(),
            config: BTreeMap::new(),
        })
    }

    /// Calls one of its exports.
    pub async fn call(self, session: &Session, export: &str, input: &[u8]) -> Result<Vec<u8>, ToolError> {
        session.note_source(&self.source)?;
        let cage = Arc::new(spell_out(&self.uses, &every_base_tool()));
        let role = Role::new(
            Caller::Local(digest(&[&self.code])),
            session.runtime().base_tools.caged(&cage),
        );
        let mut code = GuestCode::wasm(self.name, self.code);
        code.config = self.config;
        let launch = Launch::new(
            role,
            Program::Export {
                code: &code,
                export,
                input,
            },
        );
        session.launch(&format!("{}:{export}", code.name), &launch).await
    }
}
