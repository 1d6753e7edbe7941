//! Run code you do not trust, and know everything it can touch.
//!
//! Scripts and plugins run in worker processes with no authority of their own. Each has only the tools in its cage, and
//! each call that would change a file or reach a host meets the gate: rules, then remembered grants, then your approver.
//!
//! ```no_run
//! use nocturn::{Answer, Workspace};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     nocturn::run_worker_if_asked();
//!     let workspace = Workspace::builder("workspace")
//!         .allow("file:out/**")
//!         .approver(|question| async move { if question.kind() == "net" { Answer::Once } else { Answer::Deny } })
//!         .open()?;
//!     let printed = tokio::runtime::Runtime::new()?.block_on(workspace.run_script("console.log(6 * 7)"))?;
//!     assert_eq!(printed, "42\n");
//!     Ok(())
//! }
//! ```
//!
//! The futures need a Tokio runtime with I/O and time enabled. Dropping one kills its guest, and each running guest
//! takes five file descriptors. `examples/embed.rs` is a
//! whole program. The `nocturn-*` crates behind this one are private, and change without notice.

mod approval;
mod builder;
mod error;
mod tool;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex};

pub use approval::{Answer, Question};
pub use builder::Builder;
pub use error::Error;
use nocturn_gate::{Caller, Mark};
use nocturn_packages::plugin::LocalPlugins;
use nocturn_runtime::{Observer, Session};
use nocturn_sandbox::Level;
pub use nocturn_sandbox::run_worker_if_asked;
use nocturn_support::lock;
use nocturn_tool::{Cage, Code, ToolError};
use serde_json::json;
pub use tool::{Tool, ToolInfo};

/// An open workspace. Clones share it, and any number of calls may run at once.
#[derive(Clone)]
pub struct Workspace {
    inner: Arc<nocturn_workspace::Workspace>,
    approver: Arc<dyn nocturn_gate::Approver>,
    logs: Arc<Logs>,
    local_plugins: Arc<LocalPlugins>,
    /// An application can put whatever one call gave it into the same caller's next.
    marks: Arc<Mutex<HashMap<Caller, Mark>>>,
    caller: Caller,
    cage: Option<Cage>,
}

impl Workspace {
    /// Starts to describe the workspace in `folder`, which is made when it is opened if it is missing.
    pub fn builder(folder: impl AsRef<Path>) -> Builder {
        Builder::new(folder.as_ref())
    }

    /// The same workspace for one of your users, whose caller is `client:NAME`. Each has their own grants, and what one
    /// reads of a private file holds back only that one's later calls.
    pub fn for_client(&self, name: &str) -> Result<Self, Error> {
        let caller = format!("client:{name}").parse();
        let refused = |_| Error(ToolError::usage("a client's name has only letters, digits, - and _"));
        Ok(Self {
            caller: caller.map_err(refused)?,
            ..self.clone()
        })
    }

    /// The same workspace with only those of its tools that are named, for scripts too. `code_run` is one of them.
    #[must_use]
    pub fn with_tools(&self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names = names.into_iter().map(Into::into);
        let is_had = |name: &String| self.cage.as_ref().is_none_or(|cage| nocturn_tool::admits(cage, name));
        Self {
            cage: Some(Arc::new(names.filter(is_had).collect::<BTreeSet<_>>())),
            ..self.clone()
        }
    }

    /// Its tools, by name. This starts the MCP servers in `nocturn.toml`, and leaves out those that fail.
    pub async fn tools(&self) -> Vec<ToolInfo> {
        let is_wanted = |start: &str| {
            self.cage
                .as_ref()
                .is_none_or(|cage| cage.iter().any(|it| it.starts_with(start)))
        };
        self.inner.list_servers(is_wanted).await;
        let tools = self.session().tools().list().into_iter();
        tools
            .map(|tool| ToolInfo {
                name: tool.name().to_owned(),
                description: tool.description().to_owned(),
                schema: tool.parameters().to_string(),
            })
            .collect()
    }

    /// Stores a secret, as `nocturn secret set` does.
    pub fn set_secret(&self, name: &str, value: &str) -> Result<(), Error> {
        let name = name.parse().map_err(ToolError::usage).map_err(Error)?;
        self.inner.set_secret(&name, value.to_owned()).map(drop).map_err(Error)
    }

    /// Runs JavaScript, and returns what it printed.
    pub async fn run_script(&self, source: &str) -> Result<String, Error> {
        self.call("code_run", &json!({ "source": source }).to_string()).await
    }

    /// Calls a base tool, an installed plugin's or one of your own. `args` is a JSON object.
    pub async fn call(&self, tool: &str, args: &str) -> Result<String, Error> {
        self.session().call(tool, args).await.map_err(Error)
    }

    /// Calls a tool of the plugin in `folder` by its short name, without installing the plugin.
    ///
    /// With `instance = "kept"`, its instance lasts from call to call until its files change.
    pub async fn call_plugin(&self, folder: impl AsRef<Path>, tool: &str, args: &str) -> Result<String, Error> {
        if self.cage.is_some() {
            return Err(Error(
                Code::UnknownTool.because("a plugin that is not installed is in no list of tools"),
            ));
        }
        let plugin = self.local_plugins.get(folder.as_ref()).map_err(Error)?;
        plugin.call(&self.session(), tool, args).await.map_err(Error)
    }

    /// Delivers the reminders that are due, as `[notify]` says or else to stderr. It is cheap enough to call every second.
    pub async fn deliver_reminders(&self) -> Result<(), Error> {
        self.inner.deliver_reminders().await.map_err(Error)
    }

    fn session(&self) -> Session {
        let mark = lock(&self.marks).entry(self.caller.clone()).or_default().clone();
        let session = Session::continuing(mark, self.inner.runtime(), self.approver.clone(), self.logs.clone());
        self.cage
            .iter()
            .fold(session.for_caller(self.caller.clone()), Session::caged)
    }
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Workspace").field(&self.inner.folder()).finish()
    }
}

type OnLog = dyn Fn(&str, &str) + Send + Sync;

/// Hands plugins' logs to the application. A script's output is a result here, so there is nothing else to show.
struct Logs(Box<OnLog>);

impl Observer for Logs {
    fn log(&self, plugin: &str, _: Option<Level>, line: &str) {
        self.0(plugin, line);
    }
}
