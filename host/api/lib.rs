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

use std::path::Path;
use std::sync::Arc;

pub use approval::{Answer, Question};
pub use builder::Builder;
pub use error::Error;
use nocturn_packages::plugin::LocalPlugins;
use nocturn_runtime::{Observer, Session};
use nocturn_sandbox::Level;
pub use nocturn_sandbox::run_worker_if_asked;
use serde_json::json;

/// An open workspace. Clones share it, and any number of calls may run at once.
#[derive(Clone)]
pub struct Workspace {
    inner: Arc<nocturn_workspace::Workspace>,
    approver: Arc<dyn nocturn_gate::Approver>,
    logs: Arc<Logs>,
    local_plugins: Arc<LocalPlugins>,
}

impl Workspace {
    /// Starts to describe the workspace in `folder`, which is made when it is opened if it is missing.
    pub fn builder(folder: impl AsRef<Path>) -> Builder {
        Builder::new(folder.as_ref())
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
        let plugin = self.local_plugins.get(folder.as_ref()).map_err(Error)?;
        plugin.call(&self.session(), tool, args).await.map_err(Error)
    }

    /// Delivers the reminders that are due, as `[notify]` says or else to stderr. It is cheap enough to call every second.
    pub async fn deliver_reminders(&self) -> Result<(), Error> {
        self.inner.deliver_reminders().await.map_err(Error)
    }

    fn session(&self) -> Session {
        Session::new(self.inner.runtime(), self.approver.clone(), self.logs.clone())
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
