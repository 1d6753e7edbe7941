//! Who makes a call, and what they have.

use std::sync::Arc;

use nocturn_gate::{Caller, Principal};
use nocturn_sandbox::RootAccess;
use nocturn_tool::{Code, Tool, ToolError, ToolSet};
use nocturn_tools::Terms;

use crate::Context;

/// Tools that would let a guest start another interpreter, or pull instructions into a model's context.
pub const HOST_ONLY: [(&str, &str); 4] = [
    ("code_types", "it is for the model that writes the script"),
    (
        "code_run",
        "a guest cannot start the interpreter; run the code in place",
    ),
    (
        "skill_load",
        "it gives instructions to a model; use skill_read for a skill's files",
    ),
    (
        "skill_run",
        "a guest cannot start the interpreter; run the code in place",
    ),
];

/// A caller and its cage.
#[derive(Clone)]
pub struct Role {
    /// Who it is to the gate.
    pub principal: Arc<Principal>,
    /// All that it can call.
    pub tools: ToolSet<Context>,
    /// What its manifest adds or takes away.
    pub terms: Arc<Terms>,
}

impl Role {
    /// A caller that has no ceiling, header or credential.
    pub fn new(caller: Caller, tools: ToolSet<Context>) -> Self {
        Self {
            principal: Arc::new(caller.into()),
            tools,
            terms: Arc::default(),
        }
    }

    /// What WASI may do for it under the root, or `None` if it has no file tool.
    pub(crate) fn root_access(&self) -> Option<RootAccess> {
        let cage = self.tools.cage();
        let has_file_tool = cage.is_none_or(|cage| cage.iter().any(|tool| tool.starts_with("file_")));
        has_file_tool.then(|| RootAccess {
            read: self.tools.admits("file_read"),
            list: self.tools.admits("file_list"),
            stat: self.tools.admits("file_stat"),
        })
    }

    pub(crate) fn find(&self, tool: &str) -> Result<Arc<dyn Tool<Context>>, ToolError> {
        self.tools
            .find(tool)
            .map_err(|error| match HOST_ONLY.iter().find(|(name, _)| *name == tool) {
                Some((name, why)) if error.code == Code::UnknownTool => {
                    Code::UnknownTool.because(format!("{name} is never callable from a guest: {why}"))
                }
                _ => error,
            })
    }
}
