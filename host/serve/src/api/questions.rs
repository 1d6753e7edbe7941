//! The questions that are waiting, as a stream of events, and their answers.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use nocturn_approvals::{ApprovalQueue, Choice, Receipt, Unanswerable};
use nocturn_support::text::escape_line;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::mpsc;

use super::Api;
use crate::problem::Problem;
use crate::tokens::POLL_INTERVAL;
use crate::{Role, guard};

/// How long one stream lasts before the page must ask for another. A phone that sleeps or leaves the network says no
/// goodbye, and would otherwise keep runs waiting.
const ATTACHED_FOR: Duration = Duration::from_secs(25);

/// How long the queue outlasts a stream, so that neither the next lease nor a reload denies what is waiting.
const DETACH_DELAY: Duration = Duration::from_secs(5);

type Events = mpsc::Sender<Result<Event, axum::Error>>;

/// Each event is the whole list, so a page that missed one has lost nothing.
pub(super) async fn watch(State(api): State<Arc<Api>>, headers: HeaderMap) -> Result<impl IntoResponse, Problem> {
    let queue = attend(&api).await?;
    let token = guard::bearer(&headers).to_owned();
    let (events, mut stream) = mpsc::channel(1);
    tokio::spawn(async move {
        let _ = tokio::time::timeout(ATTACHED_FOR, report(&api, &queue, &token, events)).await;
        tokio::time::sleep(DETACH_DELAY).await;
    });
    // The header asks a proxy to pass each event on at once.
    Ok((
        [("x-accel-buffering", "no")],
        Sse::new(futures_util::stream::poll_fn(move |cx| stream.poll_recv(cx))),
    ))
}

/// The queue that all open pages share, which is attached if this is the first.
async fn attend(api: &Api) -> Result<Arc<ApprovalQueue>, Problem> {
    let mut shared = api.queue.lock().await;
    let queue = match shared.upgrade() {
        Some(queue) => queue,
        None => Arc::new(
            ApprovalQueue::attach(api.workspace.folder())
                .await
                .map_err(Problem::failed)?,
        ),
    };
    *shared = Arc::downgrade(&queue);
    Ok(queue)
}

/// Sends the list whenever it changes, until the page leaves or its token is renewed.
async fn report(api: &Api, queue: &ApprovalQueue, token: &str, events: Events) -> Option<()> {
    let mut pending = queue.pending();
    let mut is_news = true;
    let workspace = escape_line(&api.workspace.folder().to_string_lossy()).into_owned();
    while api.tokens.holds(token, Role::Approver) {
        if is_news {
            let news = json!({ "workspace": workspace, "questions": *pending.borrow_and_update() });
            events.send(Event::default().json_data(news)).await.ok()?;
        }
        is_news = tokio::select! {
            changed = tokio::time::timeout(POLL_INTERVAL, pending.changed()) => changed.is_ok(),
            () = events.closed() => break,
        };
    }
    Some(())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Answer {
    choice: Choice,
}

/// The status is 204 only if things went as the answer said, and 202 if the asker has not said how they went.
pub(super) async fn answer(
    State(api): State<Arc<Api>>,
    Path(id): Path<String>,
    Json(Answer { choice }): Json<Answer>,
) -> Result<StatusCode, Problem> {
    let refused = |reason| match reason {
        Unanswerable::Gone => Problem::new(StatusCode::GONE, reason),
        Unanswerable::NotOffered => Problem::new(StatusCode::UNPROCESSABLE_ENTITY, reason),
    };
    let queue = api
        .queue
        .lock()
        .await
        .upgrade()
        .ok_or_else(|| refused(Unanswerable::Gone))?;
    match queue.answer(&id, choice).await.map_err(refused)? {
        Receipt::Confirmed => Ok(StatusCode::NO_CONTENT),
        Receipt::Unconfirmed => Ok(StatusCode::ACCEPTED),
        Receipt::Failed(reason) => Err(Problem::new(StatusCode::CONFLICT, reason)),
    }
}
