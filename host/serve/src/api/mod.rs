//! What the page asks for. It is the page's own, and changes with it.
//!
//! Text that a guest chose leaves here escaped, because a browser too reorders and hides characters.

mod grants;
mod log;
mod questions;
mod revocations;

use std::sync::{Arc, Weak};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::{delete, get, post};
use nocturn_approvals::ApprovalQueue;
use nocturn_gate::Gate;
use nocturn_support::store::StoreError;
use nocturn_workspace::Workspace;
use revocations::Revocations;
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
    revocations: Revocations,
}

pub(crate) fn routes(workspace: &Arc<Workspace>, tokens: &Arc<Tokens>) -> Router {
    Router::new()
        // Only a token that is accepted gets this far.
        .route("/token", get(StatusCode::NO_CONTENT))
        .route("/questions", get(questions::watch))
        .route("/questions/{id}", post(questions::answer))
        .route("/grants", get(grants::list))
        .route("/grants/{id}", delete(grants::revoke))
        .route("/grants/{id}/restore", post(grants::restore))
        .route("/log", get(log::latest))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .with_state(Arc::new(Api {
            workspace: workspace.clone(),
            tokens: tokens.clone(),
            queue: Mutex::default(),
            revocations: Revocations::default(),
        }))
}

impl Api {
    /// Reads the gate's files.
    async fn with_gate<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Gate) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, Problem> {
        let workspace = self.workspace.clone();
        off_thread(move || work(workspace.gate()).map_err(Problem::failed)).await
    }
}

/// Does work on the disk away from the thread that enforces guests' deadlines.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    tokio::task::spawn_blocking(work).await.map_err(Problem::failed)?
}
