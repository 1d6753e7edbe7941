//! What the page asks for. It is the page's own, and changes with it.
//!
//! Text that a guest chose leaves here escaped, because a browser too reorders and hides characters.

mod grants;
mod log;
mod questions;

use std::sync::{Arc, Weak};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{delete, get, post};
use nocturn_approvals::ApprovalQueue;
use nocturn_gate::Gate;
use nocturn_support::store::StoreError;
use nocturn_workspace::Workspace;
use tokio::sync::Mutex;

use crate::Tokens;
use crate::problem::Problem;

/// The only body is the name of a choice.
const LARGEST_BODY: usize = 1024;

struct Api {
    workspace: Arc<Workspace>,
    tokens: Arc<Tokens>,
    /// Open pages keep it alive, so a server that nobody is watching holds up no run.
    queue: Mutex<Weak<ApprovalQueue>>,
}

pub(crate) fn routes(workspace: &Arc<Workspace>, tokens: &Arc<Tokens>) -> Router {
    Router::new()
        .route("/questions", get(questions::watch))
        .route("/questions/{id}", post(questions::answer))
        .route("/grants", get(grants::list))
        .route("/grants/{id}", delete(grants::revoke))
        .route("/log", get(log::latest))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .with_state(Arc::new(Api {
            workspace: workspace.clone(),
            tokens: tokens.clone(),
            queue: Mutex::default(),
        }))
}

impl Api {
    /// Reads or changes the gate's files, away from the thread that enforces guests' deadlines.
    async fn with_gate<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Gate) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, Problem> {
        let workspace = self.workspace.clone();
        let done = tokio::task::spawn_blocking(move || work(workspace.gate())).await;
        done.map_err(Problem::failed)?.map_err(Problem::failed)
    }
}
