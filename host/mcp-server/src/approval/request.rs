//! Asking a client of 2025-11-25 or earlier, with a request of the server's own while the call stays open.

use nocturn_gate::Answer;
use rmcp::model::{CancelledNotificationParam, ClientResult, RequestId, ServerRequest};
use rmcp::service::PeerRequestOptions;
use rmcp::{Peer, RoleServer};

use super::{TIMEOUT, Topic, form};

/// The human's answer, or `None` if the client fails, leaves or takes too long: the log must not say that a human refused.
pub(crate) async fn ask(client: &Peer<RoleServer>, question: &Topic) -> Option<Answer> {
    let request = ServerRequest::ElicitRequest(form::request(question));
    let sent = client
        .send_cancellable_request(request, PeerRequestOptions::with_timeout(TIMEOUT))
        .await
        .ok()?;
    let mut open = Open {
        client,
        id: Some(sent.id.clone()),
    };
    let reply = sent.await_response().await;
    open.id = None;
    Some(match reply.ok()? {
        ClientResult::ElicitResult(reply) => form::answer(question, &reply),
        _ => Answer::Deny,
    })
}

/// Takes a form off the human's screen when its call has been cancelled.
struct Open<'a> {
    client: &'a Peer<RoleServer>,
    id: Option<RequestId>,
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        if let (Some(id), Ok(runtime)) = (self.id.take(), tokio::runtime::Handle::try_current()) {
            let client = self.client.clone();
            let reason = "the call that asked has ended".to_owned();
            runtime.spawn(async move {
                client
                    .notify_cancelled(CancelledNotificationParam::new(Some(id), Some(reason)))
                    .await
            });
        }
    }
}
