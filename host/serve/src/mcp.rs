//! The MCP server over streamable HTTP. A client of 2026-07-28 needs no session, and each earlier one has its own.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Extension, Router};
use nocturn_mcp_server::Server;
use nocturn_support::lock;
use rmcp::transport::common::http_header::HEADER_SESSION_ID;
use rmcp::transport::streamable_http_server::{SessionId, SessionManager};
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use crate::sessions::Sessions;
use crate::tokens::POLL_INTERVAL;
use crate::{Holder, Role, Tokens, guard};

/// The largest request to a tool, with room for the message round it.
const LARGEST_BODY: usize = 17 << 20;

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
    let response = endpoint.service.handle(request).await;
    let session = response.headers().get(HEADER_SESSION_ID).cloned().or(named);
    if let Some(session) = session.and_then(|id| Some(SessionId::from(id.to_str().ok()?)))
        && let Some(quietest) = endpoint.heard_from(session).await
    {
        // This fails only if it has ended by itself.
        let _ = endpoint.sessions.close_session(&quietest).await;
    }
    response.into_response()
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
            .with_max_request_body_bytes(LARGEST_BODY);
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
