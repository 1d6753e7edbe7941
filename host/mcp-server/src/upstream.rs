//! The MCP servers that the workspace itself is a client of. Their tools can be offered only once they have been asked.

use std::sync::Arc;
use std::time::Duration;

use nocturn_runtime::ToolChoice;
use nocturn_workspace::{Workspace, server_warnings};
use tokio::sync::OnceCell;

use crate::log::Log;

/// How long a slow server may hold up a request. Some clients give up on a list after ten seconds.
const TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct Upstream {
    workspace: Arc<Workspace>,
    choice: ToolChoice,
    log: Arc<Log>,
    asked: OnceCell<()>,
}

impl Upstream {
    pub(crate) fn new(workspace: Arc<Workspace>, choice: ToolChoice, log: Arc<Log>) -> Arc<Self> {
        Arc::new(Self {
            workspace,
            choice,
            log,
            asked: OnceCell::new(),
        })
    }

    /// Asks those whose tools could be offered. One that answers late shows up as a change of the list.
    pub(crate) async fn ask(self: &Arc<Self>) {
        let this = self.clone();
        let asking = tokio::spawn(async move {
            this.workspace
                .list_servers(|start| this.choice.may_admit_from(start))
                .await;
            for warning in server_warnings(&this.workspace) {
                format!("warning: {warning}")
                    .lines()
                    .for_each(|line| this.log.post(line));
            }
        });
        let _ = tokio::time::timeout(TIMEOUT, asking).await;
        let _ = self.asked.set(());
    }

    /// A cage that is made from the list needs one, even for a client that calls before it lists.
    pub(crate) async fn prepare_cage(self: &Arc<Self>) {
        if self.choice.has_prefix() {
            self.asked.get_or_init(|| self.ask()).await;
        }
    }
}
