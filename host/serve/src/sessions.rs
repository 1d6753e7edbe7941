//! The sessions of clients of 2025-11-25 and earlier. They are rmcp's, with an eye on each request's stream.
//!
//! Such a client may resume a stream that breaks, so rmcp goes on with a call that nobody listens to, and keeps every
//! result. Here a call learns that its client has gone, and a result that has been sent is dropped.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use futures_util::{Stream, stream};
use nocturn_mcp_server::{Connected, Presence, WeakPresence};
use nocturn_support::lock;
use rmcp::model::{ClientJsonRpcMessage, GetExtensions, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::streamable_http_server::session::ServerSseMessage;
use rmcp::transport::streamable_http_server::session::local::{
    LocalSessionHandle, LocalSessionManager, LocalSessionManagerError as Error, SessionTransport,
    StreamableHttpMessageReceiver,
};
use rmcp::transport::streamable_http_server::{SessionId, SessionManager};

/// How soon a client is told to resume a broken stream. Its question is withdrawn if it takes much longer.
const RETRY: Duration = Duration::from_millis(500);

/// How long a result that could not be sent waits for its client to resume the stream.
const KEEP_UNSENT: Duration = Duration::from_secs(10);

pub(crate) struct Sessions {
    pub local: LocalSessionManager,
    /// The requests that have not ended, by their session and the number of their stream.
    requests: Mutex<HashMap<(SessionId, Option<u64>), WeakPresence>>,
}

impl Sessions {
    pub(crate) fn new() -> Self {
        let mut local = LocalSessionManager::default();
        local.session_config.sse_retry = Some(RETRY);
        local.session_config.completed_cache_ttl = KEEP_UNSENT;
        Self {
            local,
            requests: Mutex::default(),
        }
    }

    async fn session(&self, id: &SessionId) -> Result<LocalSessionHandle, Error> {
        let session = self.local.sessions.read().await.get(id).cloned();
        session.ok_or_else(|| Error::SessionNotFound(id.clone()))
    }
}

impl SessionManager for Sessions {
    type Error = Error;
    type Transport = SessionTransport;

    async fn create_stream(
        &self,
        id: &SessionId,
        mut message: ClientJsonRpcMessage,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static, Error> {
        let session = self.session(id).await?;
        let events = session.establish_request_wise_channel().await?;
        let presence = Presence::default();
        let connected = presence.connect();
        {
            let mut requests = lock(&self.requests);
            requests.retain(|_, other| other.upgrade().is_some());
            requests.insert((id.clone(), events.http_request_id), presence.downgrade());
        }
        if let JsonRpcMessage::Request(request) = &mut message {
            request.request.extensions_mut().insert(presence);
        }
        session.push_message(message, events.http_request_id).await?;
        Ok(Delivery::stream(session, events, Some(connected)))
    }

    async fn resume(
        &self,
        id: &SessionId,
        last_event_id: String,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static, Error> {
        let session = self.session(id).await?;
        let events = session.resume(last_event_id.parse()?).await?;
        let connected = lock(&self.requests)
            .get(&(id.clone(), events.http_request_id))
            .and_then(WeakPresence::upgrade)
            .map(|presence| presence.connect());
        Ok(Delivery::stream(session, events, connected))
    }

    async fn create_session(&self) -> Result<(SessionId, SessionTransport), Error> {
        self.local.create_session().await
    }

    async fn initialize_session(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> Result<ServerJsonRpcMessage, Error> {
        self.local.initialize_session(id, message).await
    }

    async fn has_session(&self, id: &SessionId) -> Result<bool, Error> {
        self.local.has_session(id).await
    }

    async fn close_session(&self, id: &SessionId) -> Result<(), Error> {
        self.local.close_session(id).await
    }

    async fn accept_message(&self, id: &SessionId, message: ClientJsonRpcMessage) -> Result<(), Error> {
        self.local.accept_message(id, message).await
    }

    async fn create_standalone_stream(
        &self,
        id: &SessionId,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static, Error> {
        self.local.create_standalone_stream(id).await
    }
}

/// One connection's share of a stream. It is dropped when the connection closes.
struct Delivery {
    session: LocalSessionHandle,
    events: StreamableHttpMessageReceiver,
    has_sent_result: bool,
    _connected: Option<Connected>,
}

impl Delivery {
    fn stream(
        session: LocalSessionHandle,
        events: StreamableHttpMessageReceiver,
        connected: Option<Connected>,
    ) -> impl Stream<Item = ServerSseMessage> + Send + Sync + 'static {
        let delivery = Self {
            session,
            events,
            has_sent_result: false,
            _connected: connected,
        };
        stream::unfold(delivery, Self::next)
    }

    async fn next(mut self) -> Option<(ServerSseMessage, Self)> {
        if self.has_sent_result
            && let Some(request) = self.events.http_request_id
        {
            // This fails only if the session has ended, which drops the result too.
            let _ = self.session.close_request_wise_channel(request).await;
            return None;
        }
        let event = self.events.inner.recv().await?;
        self.has_sent_result = matches!(
            event.message.as_deref(),
            Some(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_))
        );
        Some((event, self))
    }
}
