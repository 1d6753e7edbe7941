//! The share of the connections that MCP clients may hold. The rest is the page's, so that however many of a client's calls
//! are waiting for an answer, the human can still get in to give one.

use std::sync::{Arc, OnceLock};

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::connections::MOST_CONNECTIONS;
use crate::problem::Problem;

const FOR_CLIENTS: usize = MOST_CONNECTIONS / 4 * 3;

/// The slots that are free.
#[derive(Clone)]
pub(crate) struct ConnectionLimit(Arc<Semaphore>);

/// One connection's slot. It takes one with its first request to `/mcp`, and keeps it until it closes.
#[derive(Clone, Default)]
pub(crate) struct ConnectionSlot(Arc<OnceLock<OwnedSemaphorePermit>>);

impl ConnectionLimit {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Semaphore::new(FOR_CLIENTS)))
    }
}

/// Refuses a request, and closes its connection, if there is no slot for that.
pub(crate) async fn take(
    State(ConnectionLimit(free)): State<ConnectionLimit>,
    Extension(ConnectionSlot(slot)): Extension<ConnectionSlot>,
    request: Request,
    next: Next,
) -> Response {
    if slot.get().is_some() || free.try_acquire_owned().is_ok_and(|permit| slot.set(permit).is_ok()) {
        return next.run(request).await;
    }
    let why = format!("MCP clients hold {FOR_CLIENTS} connections, which is the limit; make fewer calls at once");
    (
        [(header::CONNECTION, "close")],
        Problem::new(StatusCode::SERVICE_UNAVAILABLE, why),
    )
        .into_response()
}
