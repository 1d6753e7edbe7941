//! One call, and what its tool is given.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use nocturn_fs::RunFiles;
use nocturn_support::lock;
use nocturn_tool::ToolError;
use nocturn_tools::Reply;
use serde_json::Value;
use tokio::sync::RwLock;

use crate::for_model::ModelsCall;
use crate::launch::Background;
use crate::{Launch, Role, Session};

/// How a request ends.
pub type Response = Result<Reply, ToolError>;

/// How a call ends.
pub type Outcome = Result<String, ToolError>;

/// One use of a tool.
pub struct Call<'a> {
    /// Who makes it.
    pub role: &'a Role,
    /// The number of the call whose guest makes it.
    pub parent: Option<u64>,
    /// The name that was asked for.
    pub tool: &'a str,
    /// Its arguments, which nobody has checked. They are empty if it has none that can be read.
    pub args: &'a str,
    /// Present if it runs while its guest goes on.
    pub(crate) background: Option<Background>,
    /// Whether its guest gets the result at once, and its last line is written when the sandbox says that it has replied.
    pub(crate) holds_last_line: bool,
    /// Whether JavaScript's `fetch` makes it.
    pub(crate) is_for_fetch: bool,
    /// Whether its guest wants all the parts of an MCP server's result.
    pub(crate) is_for_whole: bool,
    /// The [`Background::question_lock`] of the call that its guest runs in, if that runs while a script goes on.
    pub(crate) outer_lock: Option<&'a Arc<RwLock<()>>>,
    /// Present if its guest may write less than the run may.
    pub(crate) run_files: Option<&'a RunFiles>,
}

impl<'a> Call<'a> {
    pub(crate) fn new(role: &'a Role, parent: Option<u64>, tool: &'a str, args: &'a str) -> Self {
        Self {
            role,
            parent,
            tool,
            args,
            background: None,
            holds_last_line: false,
            is_for_fetch: false,
            is_for_whole: false,
            outer_lock: None,
            run_files: None,
        }
    }
}

/// What a tool is given for one call.
pub struct Context {
    /// All that it can act on, and its way to the gate.
    pub authority: nocturn_tools::Context,
    pub(crate) session: Session,
    /// Whether a guest is waiting for the call.
    pub(crate) is_from_guest: bool,
    /// Present if it runs while its guest goes on.
    pub(crate) question_lock: Option<Arc<RwLock<()>>>,
    /// Present if a model makes it itself.
    pub(crate) model: Option<ModelsCall>,
    /// All the parts of an MCP server's result, once it has come. Only present if somebody wants them.
    pub(crate) whole: Option<Mutex<Option<Value>>>,
    has_launched: AtomicBool,
}

impl Context {
    pub(crate) fn new(session: &Session, call: &Call<'_>) -> Self {
        let mut authority = nocturn_tools::Context {
            world: session.runtime.world.clone(),
            call: session.run.call(&call.role.principal, call.tool, call.parent),
            run_files: call.run_files.unwrap_or(&session.files).clone(),
            terms: call.role.terms.clone(),
            slot: None,
            wakes: None,
            lost_secrets: None,
            audience: nocturn_tools::Audience::User,
            is_for_fetch: call.is_for_fetch,
            warnings: Default::default(),
        };
        if call.holds_last_line {
            authority.call.hold_last_line();
        }
        if let Some(question_lock) = call.outer_lock {
            authority.call.ask_under(question_lock.clone());
        }
        if let Some(Background { question_lock, slot }) = call.background.clone() {
            authority.call.ask_under(question_lock);
            authority.slot = Some(slot);
        }
        Self {
            authority,
            session: session.clone(),
            is_from_guest: call.parent.is_some(),
            question_lock: call.background.as_ref().map(|it| it.question_lock.clone()),
            model: None,
            whole: call.is_for_whole.then(Mutex::default),
            has_launched: AtomicBool::new(false),
        }
    }

    /// The session that the call is a part of.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Runs a guest inside this call, and returns its output.
    pub async fn launch(&self, launch: &Launch<'_>) -> Result<Vec<u8>, ToolError> {
        self.has_launched.store(true, Ordering::Relaxed);
        launch.run(self).await
    }

    pub(crate) fn take_whole(&self) -> Option<Value> {
        lock(self.whole.as_ref()?).take()
    }

    /// Whether a guest has run inside it.
    pub(crate) fn has_launched(&self) -> bool {
        self.has_launched.load(Ordering::Relaxed)
    }

    /// Holds a call of `tool`, which launches no guest, to the wall-clock limit.
    pub(crate) async fn within_limit(&self, tool: &str, call: impl Future<Output = Outcome>) -> Outcome {
        if self.is_from_guest {
            // The guest's own deadline ends this too.
            return call.await;
        }
        let limit = self.session.runtime.limits.timeout;
        tokio::select! {
            result = call => result,
            () = self.session.clock.sleep(limit.0) => Err(ToolError::limit(format!(
                "{tool} ran for longer than its limit of {limit}; raise it with --timeout"
            ))),
        }
    }
}
