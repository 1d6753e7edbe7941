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

use crate::child::{Child, GRACE, OutputTail};
use crate::credentials::Values;
use crate::failed;
use crate::http::{self, Http, HttpError};
use crate::limits::{Monitor, first};
use crate::oauth::Login;
use crate::progress::{Watched, Watchers};
use crate::settings::{Location, Program};
use crate::stdio::Lines;

/// How long a server has to show that it is not stuck.
const LIVENESS_TIMEOUT: Duration = Duration::from_secs(5);

/// How long the cancellation of a call has to get out, before the connection closes.
const CANCELLATION_DELAY: Duration = Duration::from_millis(100);

/// Dropping it ends the connection.
pub(crate) struct Connection {
    pub peer: Peer<RoleClient>,
    /// What the server was given.
    pub values: Values,
    thread_handle: ThreadHandle,
}

/// The host's hold on a connection's thread.
struct ThreadHandle {
    shared: Arc<Shared>,
    /// Why the connection ended, once the server is gone.
    end_reason: watch::Receiver<Option<ToolError>>,
}

struct Shared {
    monitor: Arc<Monitor>,
    /// How many requests have had no answer since the server was last known to be well.
    unanswered: AtomicUsize,
    watchers: Watchers,
}

impl Drop for ThreadHandle {
    fn drop(&mut self) {
        self.shared.monitor.end(failed("was stopped"));
    }
}

impl Connection {
    /// Starts a server and greets it. `keep` gets the thread, which must be joined before the host ends.
    pub(crate) async fn open(
        location: &Location,
        values: Values,
        network: &Network,
        login: Option<Arc<Login>>,
        secrets: Arc<Secrets>,
        keep: impl FnOnce(JoinHandle<()>),
    ) -> Result<Self, ToolError> {
        let monitor = Arc::new(Monitor::new());
        let target = match location {
            Location::Program(program) => Target::Program(program.clone(), values.clone(), secrets),
            Location::Url { url, .. } => Target::Http(Http::new(url, &values, network, login, monitor.clone())?),
        };
        let shared = Arc::new(Shared {
            monitor,
            unanswered: 0.into(),
            watchers: Watchers::default(),
        });
        let (ended, end_reason) = watch::channel(None);
        let (ready, peer) = oneshot::channel();
        let thread_handle = ThreadHandle {
            shared: shared.clone(),
            end_reason,
        };
        let cannot = |error| failed(format!("cannot be started: {error}"));
        let thread = std::thread::Builder::new().name("mcp".to_owned()).spawn(move || {
            let why = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
                Ok(runtime) => {
                    let why = runtime.block_on(
                        ConnectionThread {
                            shared,
                            ready: Some(ready),
                        }
                        .run(&target),
                    );
                    // A lookup that is still under way cannot be cancelled.
                    runtime.shutdown_background();
                    why
                }
                Err(error) => cannot(error),
            };
            ended.send_replace(Some(why));
        });
        keep(thread.map_err(cannot)?);
        match peer.await {
            Ok(peer) => Ok(Self {
                peer,
                values,
                thread_handle,
            }),
            Err(_) => Err(first(thread_handle.end_reason.clone()).await),
        }
    }

    /// Waits for the answer to a request that was made of [`Self::peer`].
    pub(crate) async fn ask<T>(&self, request: impl Future<Output = Result<T, ServiceError>>) -> Result<T, ToolError> {
        let Shared {
            monitor, unanswered, ..
        } = &*self.thread_handle.shared;
        unanswered.fetch_add(1, Ordering::Relaxed);
        let answer = tokio::select! {
            biased;
            answer = request => answer,
            _ = monitor.ended() => Err(ServiceError::TransportClosed),
        };
        let answer = match answer {
            Ok(answer) => Ok(answer),
            Err(ServiceError::McpError(error)) => Err(refused(&error)),
            Err(ServiceError::TransportSend(error)) if monitor.reason().is_none() => match send_error(error) {
                Some(error) => return Err(error),
                None => return Err(self.stop().await),
            },
            Err(ServiceError::TransportSend(_) | ServiceError::TransportClosed) => return Err(self.stop().await),
            Err(_) => Err(failed("sent an answer that is not valid MCP")),
        };
        unanswered.fetch_sub(1, Ordering::Relaxed);
        answer
    }

    pub(crate) fn watchers(&self) -> &Watchers {
        &self.thread_handle.shared.watchers
    }

    pub(crate) fn is_open(&self) -> bool {
        self.thread_handle.shared.monitor.reason().is_none() && !self.peer.is_transport_closed()
    }

    /// Whether a server that left a request unanswered still answers others. No request may be waiting.
    pub(crate) async fn is_responsive(&self) -> bool {
        let unanswered = &self.thread_handle.shared.unanswered;
        if unanswered.load(Ordering::Relaxed) > 0 {
            let answer = timeout(
                LIVENESS_TIMEOUT,
                self.peer.send_request(crate::catalogue::request(None)),
            )
            .await;
            if !matches!(answer, Ok(Ok(_))) {
                return false;
            }
            unanswered.store(0, Ordering::Relaxed);
        }
        true
    }

    /// Ends the connection if it has not ended, and says why it did once the server is gone.
    pub(crate) async fn stop(&self) -> ToolError {
        self.thread_handle.shared.monitor.end(stopped());
        first(self.thread_handle.end_reason.clone()).await
    }
}

enum Target {
    Program(Program, Values, Arc<Secrets>),
    Http(Http),
}

/// The thread's side of a connection.
struct ConnectionThread {
    shared: Arc<Shared>,
    ready: Option<oneshot::Sender<Peer<RoleClient>>>,
}

impl ConnectionThread {
    async fn run(mut self, target: &Target) -> ToolError {
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        let why = self
            .attempt(
                target,
                ClientLifecycleMode::Auto {
                    preferred_versions,
                    legacy_version: None,
                },
            )
            .await;
        if self.ready.is_none() || self.shared.monitor.reason().is_some() {
            return why;
        }
        // Some older servers die of being asked `server/discover`, or refuse it in a way of their own.
        self.attempt(target, ClientLifecycleMode::Initialize).await
    }

    async fn attempt(&mut self, target: &Target, handshake: ClientLifecycleMode) -> ToolError {
        let (program, values, secrets) = match target {
            Target::Http(http) => return self.serve(http.transport(), handshake).await,
            Target::Program(program, values, secrets) => (program, values, secrets),
        };
        let output_tail = OutputTail::default();
        let (mut child, stdout, stdin) = match Child::start(program, values, &output_tail) {
            Ok(started) => started,
            Err(error) => return error,
        };
        let lines = Lines::new(stdout, stdin, self.shared.monitor.clone(), output_tail.clone());
        let mut why = tokio::select! {
            why = self.serve(lines, handshake) => why,
            // Something that it started may be holding its pipes open.
            () = child.exited() => stopped(),
        };
        if let Some(status) = child.stop().await.filter(|_| why == stopped()) {
            why.message += &format!(" ({status})");
        }
        why.message += &output_tail.quote(secrets);
        why
    }

    async fn serve(
        &mut self,
        transport: impl Transport<RoleClient> + 'static,
        handshake: ClientLifecycleMode,
    ) -> ToolError {
        let Shared {
            monitor,
            unanswered,
            watchers,
        } = &*self.shared;
        let transport = Watched(transport, watchers.clone());
        // With no capabilities, a server cannot ask for a model, a person or the roots.
        let client = Implementation::new("nocturn", env!("CARGO_PKG_VERSION"));
        let mut config = ClientConfig::new(ClientCapabilities::default(), client);
        config.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        let service = tokio::select! {
            biased;
            why = monitor.ended() => return why,
            initialised = config.serve_with_lifecycle(transport, handshake) => match initialised {
                Ok(service) => service,
                Err(error) => return monitor.reason().unwrap_or_else(|| handshake_error(error)),
            },
        };
        let _ = self.ready.take().map(|ready| ready.send(service.peer().clone()));
        let cancellation = service.cancellation_token();
        let mut serving = pin!(service.waiting());
        let why = tokio::select! {
            why = monitor.ended() => why,
            _ = &mut serving => return monitor.reason().unwrap_or_else(stopped),
        };
        if unanswered.load(Ordering::Relaxed) > 0 {
            sleep(CANCELLATION_DELAY).await;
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
fn send_error(error: DynamicTransportError) -> Option<ToolError> {
    error
        .error
        .downcast::<HttpError>()
        .ok()
        .map(|error| http::explain(*error))
}

fn handshake_error(error: ClientInitializeError) -> ToolError {
    match error {
        ClientInitializeError::ConnectionClosed(_) => stopped(),
        ClientInitializeError::TransportError { error, .. } => send_error(error).unwrap_or_else(stopped),
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => handshake_error(*fallback),
        ClientInitializeError::JsonRpcError(error) => failed(format!("refused to begin: {}", error.message)),
        ClientInitializeError::NoCompatibleProtocolVersion { .. } => {
            failed("speaks no version of the protocol that nocturn does")
        }
        _ => failed("sent a greeting that is not valid MCP"),
    }
}
