//! Passing on how a server is getting on with a call.
//!
//! It is taken from the transport, because rmcp's handlers would get it out of order, and even after the result.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use nocturn_support::lock;
use nocturn_support::text::clip;
use rmcp::RoleClient;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, GetMeta, NumberOrString, ProgressToken, RequestParamsMeta,
    ServerJsonRpcMessage, ServerNotification,
};
use rmcp::transport::Transport;

/// In characters.
const LONGEST_MESSAGE: usize = 1000;

/// One report of a server's.
#[derive(Clone, Debug)]
pub struct Progress {
    /// How much is done.
    pub done: f64,
    /// Of how much, if the server knows.
    pub total: Option<f64>,
    /// What it is doing.
    pub message: Option<String>,
}

pub(crate) type Watcher = Arc<dyn Fn(Progress) + Send + Sync>;

/// Who wants to hear of each of a connection's calls.
#[derive(Clone, Default)]
pub(crate) struct Watchers(Arc<Mutex<HashMap<ProgressToken, Watcher>>>);

/// One of them hears until this is dropped.
pub(crate) struct Watching {
    pub token: ProgressToken,
    watchers: Watchers,
}

impl Watchers {
    pub(crate) fn add(&self, watcher: Watcher) -> Watching {
        let token = ProgressToken(NumberOrString::String(nocturn_support::digest::random_name(12).into()));
        lock(&self.0).insert(token.clone(), watcher);
        Watching {
            token,
            watchers: self.clone(),
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        lock(&self.watchers.0).remove(&self.token);
    }
}

/// A transport whose reports of progress go to the watchers.
pub(crate) struct Watched<T>(pub T, pub Watchers);

impl<T: Transport<RoleClient>> Transport<RoleClient> for Watched<T> {
    type Error = T::Error;

    /// rmcp gives each request a token of its own, and keeps that to itself.
    fn send(
        &mut self,
        mut message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        if let ClientJsonRpcMessage::Request(sent) = &mut message
            && let ClientRequest::CallToolRequest(call) = &mut sent.request
            && let Some(token) = call.params.progress_token()
        {
            call.params.meta = None;
            sent.request.get_meta_mut().set_progress_token(token);
        }
        self.0.send(message)
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let message = self.0.receive().await?;
        if let ServerJsonRpcMessage::Notification(received) = &message
            && let ServerNotification::ProgressNotification(report) = &received.notification
        {
            let report = &report.params;
            let watcher = lock(&self.1.0).get(&report.progress_token).cloned();
            watcher.inspect(|watcher| {
                watcher(Progress {
                    done: report.progress,
                    total: report.total,
                    message: report.message.clone(),
                });
            });
        }
        Some(message)
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.0.close().await
    }
}

impl Progress {
    /// Without secrets, and of a length that can be shown.
    pub(crate) fn cleaned(mut self, secrets: &nocturn_secrets::Secrets) -> Self {
        self.message = self
            .message
            .map(|text| clip(&secrets.redact_text(&text), LONGEST_MESSAGE).into_owned());
        self
    }
}
