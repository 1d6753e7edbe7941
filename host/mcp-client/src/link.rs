//! One connection to a server, from its start to its end.
//!
//! It runs on a thread of its own. So whatever a server sends, the host's deadlines are kept, and a server can be ended in
//! good order when the host's runtime is already gone.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use nocturn_net::Network;
use nocturn_secrets::Secrets;
use nocturn_tool::{Code, ToolError};
use rmcp::model::{ClientCapabilities, ClientConfig, ErrorCode, ErrorData, Implementation, ProtocolVersion};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt};
use rmcp::transport::{DynamicTransportError, Transport};
use rmcp::{Peer, RoleClient, ServiceError};
use tokio::sync::{oneshot, watch};
use tokio::time::{sleep, timeout};

use crate::bounds::{Guard, first};
use crate::child::{Child, GRACE, LastWords};
use crate::credentials::Values;
use crate::failed;
use crate::http::{self, Http, HttpError};
use crate::settings::{Place, Program};
use crate::stdio::Lines;

/// How long a server has to show that it is not stuck.
const SIGN_OF_LIFE: Duration = Duration::from_secs(5);

/// How long the cancellation of a call has to get out, before the connection closes.
const LAST_NOTICE: Duration = Duration::from_millis(100);

/// Dropping it ends the connection.
pub(crate) struct Link {
    pub peer: Peer<RoleClient>,
    /// What the server was given.
    pub values: Values,
    switch: Switch,
}

/// The host's hold on a connection's thread.
struct Switch {
    shared: Arc<Shared>,
    /// Why the connection ended, once the server is gone.
    obituary: watch::Receiver<Option<ToolError>>,
}

struct Shared {
    guard: Arc<Guard>,
    /// How many requests have had no answer since the server was last known to be well.
    unanswered: AtomicUsize,
}

impl Drop for Switch {
    fn drop(&mut self) {
        self.shared.guard.end(failed("was stopped"));
    }
}

impl Link {
    /// Starts a server and greets it. `keep` gets the thread, which must be joined before the host ends.
    pub(crate) async fn open(
        place: &Place,
        values: Values,
        network: &Network,
        secrets: Arc<Secrets>,
        keep: impl FnOnce(JoinHandle<()>),
    ) -> Result<Self, ToolError> {
        let guard = Arc::new(Guard::new());
        let way = match place {
            Place::Program(program) => Way::Program(program.clone(), values.clone(), secrets),
            Place::Url { url, .. } => Way::Http(Http::new(url, &values, network, guard.clone())?),
        };
        let shared = Arc::new(Shared { guard, unanswered: 0.into() });
        let ((announce, obituary), (ready, peer)) = (watch::channel(None), oneshot::channel());
        let switch = Switch { shared: shared.clone(), obituary };
        let cannot = |error| failed(format!("cannot be started: {error}"));
        let thread = std::thread::Builder::new().name("mcp".to_owned()).spawn(move || {
            let why = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
                Ok(runtime) => {
                    let why = runtime.block_on(Conversation { shared, ready: Some(ready) }.hold(&way));
                    // A lookup that is still under way cannot be cancelled.
                    runtime.shutdown_background();
                    why
                }
                Err(error) => cannot(error),
            };
            announce.send_replace(Some(why));
        });
        keep(thread.map_err(cannot)?);
        match peer.await {
            Ok(peer) => Ok(Self { peer, values, switch }),
            Err(_) => Err(first(switch.obituary.clone()).await),
        }
    }

    /// Waits for the answer to a request that was made of [`Self::peer`].
    pub(crate) async fn ask<T>(&self, request: impl Future<Output = Result<T, ServiceError>>) -> Result<T, ToolError> {
        let Shared { guard, unanswered } = &*self.switch.shared;
        unanswered.fetch_add(1, Ordering::Relaxed);
        let answer = tokio::select! {
            biased;
            answer = request => answer,
            _ = guard.ended() => Err(ServiceError::TransportClosed),
        };
        let answer = match answer {
            Ok(answer) => Ok(answer),
            Err(ServiceError::McpError(error)) => Err(refused(&error)),
            Err(ServiceError::TransportSend(error)) if guard.reason().is_none() => match unsent(error) {
                Some(error) => return Err(error),
                None => return Err(self.stop().await),
            },
            Err(ServiceError::TransportSend(_) | ServiceError::TransportClosed) => return Err(self.stop().await),
            Err(_) => Err(failed("sent an answer that is not valid MCP")),
        };
        unanswered.fetch_sub(1, Ordering::Relaxed);
        answer
    }

    pub(crate) fn is_open(&self) -> bool {
        self.switch.shared.guard.reason().is_none() && !self.peer.is_transport_closed()
    }

    /// Whether a server that left a request unanswered still answers others. No request may be waiting.
    pub(crate) async fn is_responsive(&self) -> bool {
        let unanswered = &self.switch.shared.unanswered;
        if unanswered.load(Ordering::Relaxed) > 0 {
            let answer = timeout(SIGN_OF_LIFE, self.peer.send_request(crate::catalogue::request(None))).await;
            if !matches!(answer, Ok(Ok(_))) {
                return false;
            }
            unanswered.store(0, Ordering::Relaxed);
        }
        true
    }

    /// Ends the connection if it has not ended, and says why it did once the server is gone.
    pub(crate) async fn stop(&self) -> ToolError {
        self.switch.shared.guard.end(stopped());
        first(self.switch.obituary.clone()).await
    }
}

enum Way {
    Program(Program, Values, Arc<Secrets>),
    Http(Http),
}

/// The thread's side of a connection.
struct Conversation {
    shared: Arc<Shared>,
    ready: Option<oneshot::Sender<Peer<RoleClient>>>,
}

impl Conversation {
    async fn hold(mut self, way: &Way) -> ToolError {
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        let why = self.attempt(way, ClientLifecycleMode::Auto { preferred_versions, legacy_version: None }).await;
        if self.ready.is_none() || self.shared.guard.reason().is_some() {
            return why;
        }
        // Some older servers die of being asked `server/discover`, or refuse it in a way of their own.
        self.attempt(way, ClientLifecycleMode::Initialize).await
    }

    async fn attempt(&mut self, way: &Way, greeting: ClientLifecycleMode) -> ToolError {
        let (program, values, secrets) = match way {
            Way::Http(http) => return self.talk(http.transport(), greeting).await,
            Way::Program(program, values, secrets) => (program, values, secrets),
        };
        let last_words = LastWords::default();
        let (mut child, stdout, stdin) = match Child::start(program, values, &last_words) {
            Ok(started) => started,
            Err(error) => return error,
        };
        let lines = Lines::new(stdout, stdin, self.shared.guard.clone(), last_words.clone());
        let mut why = tokio::select! {
            why = self.talk(lines, greeting) => why,
            // Something that it started may be holding its pipes open.
            () = child.exited() => stopped(),
        };
        if let Some(status) = child.stop().await.filter(|_| why == stopped()) {
            why.message += &format!(" ({status})");
        }
        why.message += &last_words.quote(secrets);
        why
    }

    async fn talk(
        &mut self,
        transport: impl Transport<RoleClient> + 'static,
        greeting: ClientLifecycleMode,
    ) -> ToolError {
        let Shared { guard, unanswered } = &*self.shared;
        // With no capabilities, a server cannot ask for a model, a person or the roots.
        let client = Implementation::new("nocturn", env!("CARGO_PKG_VERSION"));
        let mut config = ClientConfig::new(ClientCapabilities::default(), client);
        config.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        let service = tokio::select! {
            biased;
            why = guard.ended() => return why,
            greeted = config.serve_with_lifecycle(transport, greeting) => match greeted {
                Ok(service) => service,
                Err(error) => return guard.reason().unwrap_or_else(|| ungreeted(error)),
            },
        };
        let _ = self.ready.take().map(|ready| ready.send(service.peer().clone()));
        let (cancellation, mut serving) = (service.cancellation_token(), pin!(service.waiting()));
        let why = tokio::select! {
            why = guard.ended() => why,
            _ = &mut serving => return guard.reason().unwrap_or_else(stopped),
        };
        if unanswered.load(Ordering::Relaxed) > 0 {
            sleep(LAST_NOTICE).await;
        }
        cancellation.cancel();
        let _ = timeout(GRACE * 2, serving).await;
        why
    }
}

fn stopped() -> ToolError {
    failed("stopped")
}

fn refused(ErrorData { code, message, .. }: &ErrorData) -> ToolError {
    match *code {
        ErrorCode::INVALID_PARAMS => Code::InvalidArgs.because(format!("refused the arguments: {message}")),
        ErrorCode(number) => failed(format!("failed with error {number}: {message}")),
    }
}

/// Why one HTTP request failed. For a pipe there is nothing to say, because the whole connection has.
fn unsent(error: DynamicTransportError) -> Option<ToolError> {
    error.error.downcast::<HttpError>().ok().map(|error| http::explain(*error))
}

fn ungreeted(error: ClientInitializeError) -> ToolError {
    match error {
        ClientInitializeError::ConnectionClosed(_) => stopped(),
        ClientInitializeError::TransportError { error, .. } => unsent(error).unwrap_or_else(stopped),
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => ungreeted(*fallback),
        ClientInitializeError::JsonRpcError(error) => failed(format!("refused to begin: {}", error.message)),
        ClientInitializeError::NoCompatibleProtocolVersion { .. } => {
            failed("speaks no version of the protocol that nocturn does")
        }
        _ => failed("sent a greeting that is not valid MCP"),
    }
}
