//! The MCP server over streamable HTTP. A client of 2026-07-28 needs no session, and each earlier one has its own.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use axum::extract::{Request, State};
use axum::http::header::CONTENT_LENGTH;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Extension, Json, Router};
use nocturn_mcp_server::{LARGEST_MESSAGE, Server, read_message};
use nocturn_support::lock;
use rmcp::transport::common::http_header::HEADER_SESSION_ID;
use rmcp::transport::streamable_http_server::{SessionId, SessionManager};
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use crate::sessions::Sessions;
use crate::tokens::POLL_INTERVAL;
use crate::{Holder, Role, Tokens, guard};

/// Many clients leave without closing their session. Past this, the one that has been quiet for longest is closed.
const MOST_SESSIONS: usize = 128;

struct Endpoints {
    server: Server,
    tokens: Arc<Tokens>,
    by_token: Mutex<HashMap<String, Arc<Endpoint>>>,
    /// Each token's server. It has the token's mark, so it outlasts an endpoint that ended while the tokens were unusable.
    servers: Mutex<HashMap<String, Server>>,
}

/// All that was opened with one token, so that renewing the token can end it.
struct Endpoint {
    service: StreamableHttpService<Server, Sessions>,
    sessions: Arc<Sessions>,
    /// The open sessions, with the one that was last heard from at the back.
    recent: Mutex<VecDeque<SessionId>>,
}

pub(crate) fn routes(server: Server, tokens: &Arc<Tokens>) -> Router {
    let endpoints = Endpoints {
        server,
        tokens: tokens.clone(),
        by_token: Mutex::default(),
        servers: Mutex::default(),
    };
    Router::new().route("/mcp", any(handle)).with_state(Arc::new(endpoints))
}

async fn handle(
    State(endpoints): State<Arc<Endpoints>>,
    Extension(holder): Extension<Holder>,
    request: Request,
) -> Response {
    let endpoint = endpoints.of(guard::bearer(request.headers()), holder);
    let named = request.headers().get(HEADER_SESSION_ID).cloned();
    let is_delete = request.method() == Method::DELETE;
    let mut response = match mended(request).await {
        Ok(request) => endpoint.service.handle(request).await,
        Err(refusal) => return refusal,
    };
    // The session has ended by now, and the Python SDK takes 202 for a failure.
    if is_delete && response.status() == StatusCode::ACCEPTED {
        *response.status_mut() = StatusCode::OK;
    }
    let session = response.headers().get(HEADER_SESSION_ID).cloned().or(named);
    if let Some(session) = session.and_then(|id| Some(SessionId::from(id.to_str().ok()?)))
        && let Some(quietest) = endpoint.heard_from(session).await
    {
        // This fails only if it has ended by itself.
        let _ = endpoint.sessions.close_session(&quietest).await;
    }
    response.into_response()
}

/// `request` with a body that rmcp can read, or else the answer to a request that cannot be read and has an id.
async fn mended(request: Request) -> Result<Request, Response> {
    if request.method() != Method::POST {
        return Ok(request);
    }
    let (mut head, body) = request.into_parts();
    let too_large = |_| {
        (
            StatusCode::PAYLOAD_TOO_LARGE,
            "the request is larger than the limit of 17 MiB",
        )
            .into_response()
    };
    let body = axum::body::to_bytes(body, LARGEST_MESSAGE).await.map_err(too_large)?;
    if let Err(Some(answer)) = read_message(&body) {
        // With any other status, the SDKs would not give it to the call that waits for it.
        return Err(Json(answer).into_response());
    }
    head.headers.remove(CONTENT_LENGTH);
    let body = nocturn_mcp_client::mended(&String::from_utf8_lossy(&body)).into_owned();
    Ok(Request::from_parts(head, body.into()))
}

impl Endpoints {
    /// The endpoint of a token that `guard::token` has let in.
    fn of(self: &Arc<Self>, token: &str, holder: Holder) -> Arc<Endpoint> {
        let open = || {
            let new = || self.server.for_client(holder.caller());
            let server = lock(&self.servers).entry(token.to_owned()).or_insert_with(new).clone();
            let endpoint = Arc::new(Endpoint::new(server));
            tokio::spawn(self.clone().end_on_renewal(token.to_owned()));
            endpoint
        };
        lock(&self.by_token)
            .entry(token.to_owned())
            .or_insert_with(open)
            .clone()
    }

    /// Ends the sessions, streams and calls of `token` once it no longer holds, which withdraws their questions too.
    async fn end_on_renewal(self: Arc<Self>, token: String) {
        while self.tokens.holds(&token, Role::Mcp) {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        if let Some(endpoint) = lock(&self.by_token).remove(&token) {
            endpoint.service.config.cancellation_token.cancel();
        }
    }
}

impl Endpoint {
    fn new(server: Server) -> Self {
        // `guard::names` has checked `Host` and `Origin`, as for every other route.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(2 * LARGEST_MESSAGE);
        let sessions = Arc::new(Sessions::new());
        let service = StreamableHttpService::new(move || Ok(server.clone()), sessions.clone(), config);
        Self {
            service,
            sessions,
            recent: Mutex::default(),
        }
    }

    /// Notes that `session` was used, and names the one to close if there are now too many.
    async fn heard_from(&self, session: SessionId) -> Option<SessionId> {
        let open = self.sessions.local.sessions.read().await;
        let mut recent = lock(&self.recent);
        recent.retain(|other| *other != session && open.contains_key(other));
        recent.extend(open.contains_key(&session).then_some(session));
        if recent.len() > MOST_SESSIONS {
            recent.pop_front()
        } else {
            None
        }
    }
}
