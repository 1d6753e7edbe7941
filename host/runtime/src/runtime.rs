//! All that the sessions of one workspace share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use nocturn_gate::{Caller, Gate, Mark, Nobody};
use nocturn_sandbox::{Limits, Sandbox};
use nocturn_support::layout;
use nocturn_support::units::Size;
use nocturn_tool::{Tool, ToolError, ToolSet, ToolSource};
use nocturn_tools::{ScriptTerms, World};

use crate::preview::Journal;
use crate::tools::{BaseTools, CodeRun};
use crate::{Context, Role, audit};

/// What a [`Runtime`] is made of.
pub struct RuntimeParts<'a> {
    /// The workspace's folder.
    pub folder: &'a Path,
    /// Its gate.
    pub gate: Arc<Gate>,
    /// What its base tools act on.
    pub world: World,
    /// Its workers.
    pub sandbox: Sandbox,
    /// What a call may use, unless a manifest says less.
    pub limits: Limits,
    /// What a run may write.
    pub write_limit: Size,
    /// Whether plugins' debug and trace logs are wanted.
    pub verbose: bool,
    /// Whether the user's and models' scripts run in Node mode.
    pub node_mode: bool,
    /// The headers and the credentials of the callers that have no manifest.
    pub script_terms: ScriptTerms,
    /// What a script has besides the base tools. Of two tools with one name, the earlier source's wins.
    pub script_tools: Vec<Arc<dyn ToolSource<Context>>>,
    /// What a caller that is no guest has besides those and `code_run`.
    pub host_tools: Vec<Arc<dyn Tool<Context>>>,
}

/// One workspace's gate, tools and workers.
pub struct Runtime {
    /// Its gate.
    pub gate: Arc<Gate>,
    /// What its base tools act on.
    pub world: Arc<World>,
    /// Its workers.
    pub sandbox: Sandbox,
    /// What a call may use, unless a manifest says less.
    pub limits: Limits,
    /// What a plugin's cage is cut from.
    pub base_tools: ToolSet<Context>,
    /// What a script has.
    pub script_tools: ToolSet<Context>,
    /// What a caller that is no guest has.
    pub all_tools: ToolSet<Context>,
    /// The headers and the credentials of the callers that have no manifest.
    pub script_terms: ScriptTerms,
    /// Whether the user's and models' scripts run in Node mode.
    pub node_mode: bool,
    pub(crate) python_packages: PathBuf,
    pub(crate) write_limit: Size,
    pub(crate) verbose: bool,
    pub(crate) journal: Journal,
}

impl Runtime {
    /// Puts the parts together, and touches nothing yet.
    pub fn new(parts: RuntimeParts<'_>) -> Self {
        let RuntimeParts {
            folder,
            gate,
            world,
            sandbox,
            limits,
            write_limit,
            verbose,
            node_mode,
            script_terms,
            mut script_tools,
            mut host_tools,
        } = parts;
        let world = Arc::new(world);
        let base: Arc<dyn ToolSource<Context>> = Arc::new(BaseTools(world.clone()));
        // A base tool comes last, so that one which a later release adds displaces nothing that a user already has.
        script_tools.push(base.clone());
        host_tools.push(Arc::new(CodeRun));
        Self {
            journal: Journal::new(folder, gate.clone(), world.files.private_files().clone()),
            gate,
            world,
            sandbox,
            limits,
            write_limit,
            verbose,
            node_mode,
            script_terms,
            python_packages: folder.join(layout::PYTHON_PACKAGES),
            base_tools: ToolSet::new(vec![base]),
            all_tools: ToolSet::new(
                script_tools
                    .iter()
                    .cloned()
                    .chain([Arc::new(host_tools) as _])
                    .collect(),
            ),
            script_tools: ToolSet::new(script_tools),
        }
    }

    /// `caller`, who has no manifest, with `tools`.
    pub(crate) fn role_of(&self, caller: Caller, tools: ToolSet<Context>) -> Role {
        Role {
            terms: Arc::new(self.script_terms.of(&caller)),
            ..Role::new(caller, tools)
        }
    }

    /// Takes back a change that a crash cut short, and returns what the user should be told of that.
    pub fn recover(&self) -> Option<Result<String, ToolError>> {
        let recovered = self.journal.recover(&self.world.reminders).transpose()?;
        let call =
            self.gate
                .begin(Arc::new(Nobody), Mark::default())
                .call(&Arc::new(Caller::Direct.into()), "recover", None);
        // A log that cannot be written is reported by the first real call.
        let _ = call.finish(audit::ending(&recovered));
        Some(recovered)
    }
}
