//! The answering side.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use nocturn_support::digest::random_name;
use serde::Serialize;
use tokio::net::UnixListener;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{AbortHandle, JoinSet};

use crate::wire::{Asked, Concluded, Connection, Taken, VERSION};
use crate::{AttachError, Choice, Prompt, sockets};

/// How many questions a queue shows at once. Any more wait to be accepted.
pub(crate) const MOST_PENDING: usize = 64;

/// How long an asker has to say that it took an answer. One that is silent is suspended, and will read it on waking.
const RECEIPT_TIMEOUT: Duration = Duration::from_secs(5);

/// How long it then has to say what came of a yes. Applying a preview can take a while.
const CONCLUSION_TIMEOUT: Duration = Duration::from_secs(20);

/// How long to wait when there is no descriptor left to accept with.
const BACK_OFF: Duration = Duration::from_millis(100);

/// A choice, and where to say what came of it.
type Reply = (Choice, oneshot::Sender<Receipt>);

/// Where a workspace's questions arrive while a human is there. Dropping it leaves those that wait to the other queues.
#[derive(Debug)]
pub struct ApprovalQueue {
    pending: watch::Sender<Vec<Pending>>,
    socket: PathBuf,
    listening: AbortHandle,
}

/// A question that waits for its answer.
#[derive(Clone, Debug, Serialize)]
pub struct Pending {
    /// Random, so that a late answer cannot land on another question, even at another queue.
    pub id: String,
    /// The id of the process that asks.
    pub process: u32,
    /// When it asked.
    pub since: Timestamp,
    /// What it asks.
    #[serde(flatten)]
    pub prompt: Prompt,
    #[serde(skip)]
    reply: mpsc::Sender<Reply>,
}

/// What came of an answer that reached its asker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Receipt {
    /// Things went as it said.
    Confirmed,
    /// They did not, for this reason, which is escaped.
    Failed(String),
    /// The asker is suspended or still busy, or it ended before it said.
    Unconfirmed,
}

/// Why an answer did not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unanswerable {
    /// It is no longer waiting.
    #[error("this question was answered already, or its run has ended")]
    Gone,
    /// It is still waiting, for another answer.
    #[error("this question does not offer that choice")]
    NotOffered,
}

impl ApprovalQueue {
    /// Starts taking the questions of the workspace in this folder.
    pub async fn attach(workspace: &Path) -> Result<Self, AttachError> {
        let (listener, socket) = sockets::listen(workspace).await?;
        let pending = watch::Sender::default();
        Ok(Self {
            listening: tokio::spawn(listen(listener, pending.clone())).abort_handle(),
            pending,
            socket,
        })
    }

    /// The questions that are waiting, oldest first, as they come and go.
    pub fn pending(&self) -> watch::Receiver<Vec<Pending>> {
        self.pending.subscribe()
    }

    /// Answers a question with one of the choices that it offers. This succeeds at most once for each.
    pub async fn answer(&self, id: &str, choice: Choice) -> Result<Receipt, Unanswerable> {
        let mut reply = Err(Unanswerable::Gone);
        self.pending.send_if_modified(|pending| {
            if let Some((at, question)) = pending.iter().enumerate().find(|(_, question)| question.id == id) {
                let is_offered = question.prompt.offers.iter().any(|offer| offer.choice == choice);
                reply = if is_offered {
                    Ok(pending.remove(at).reply)
                } else {
                    Err(Unanswerable::NotOffered)
                };
            }
            reply.is_ok()
        });
        let (taken, receipt) = oneshot::channel();
        reply?.send((choice, taken)).await.map_err(|_| Unanswerable::Gone)?;
        receipt.await.map_err(|_| Unanswerable::Gone)
    }
}

impl Drop for ApprovalQueue {
    fn drop(&mut self) {
        // If this fails, the next queue clears it away.
        let _ = std::fs::remove_file(&self.socket);
        self.listening.abort();
    }
}

async fn listen(listener: UnixListener, pending: watch::Sender<Vec<Pending>>) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < MOST_PENDING => match accepted {
                Ok((stream, _)) => drop(connections.spawn(serve_question(Connection::new(stream), pending.clone()))),
                Err(_) => tokio::time::sleep(BACK_OFF).await,
            },
        }
    }
}

/// Keeps one question on the list until it is answered or its asker hangs up.
async fn serve_question(mut connection: Connection, pending: watch::Sender<Vec<Pending>>) -> Option<()> {
    let Asked {
        process, since, prompt, ..
    } = connection.receive().await.filter(|it: &Asked| it.version == VERSION)?;
    let id = random_name(32);
    let (reply, mut replies) = mpsc::channel(1);
    pending.send_modify(|pending| {
        pending.push(Pending {
            id: id.clone(),
            process,
            since,
            prompt,
            reply,
        })
    });
    let (choice, taken) = tokio::select! {
        reply = replies.recv() => reply?,
        () = connection.ended() => {
            pending.send_modify(|pending| pending.retain(|question| question.id != id));
            return None;
        }
    };
    connection.send(&choice).await?;
    taken.send(receipt(&mut connection).await?).ok()
}

/// What the asker says of the choice that it was sent. `None` if it took another queue's instead.
async fn receipt(connection: &mut Connection) -> Option<Receipt> {
    let Ok(taken) = tokio::time::timeout(RECEIPT_TIMEOUT, connection.receive::<Taken>()).await else {
        return Some(Receipt::Unconfirmed);
    };
    if !taken?.will_conclude {
        return Some(Receipt::Confirmed);
    }
    let concluded = tokio::time::timeout(CONCLUSION_TIMEOUT, connection.receive()).await;
    Some(match concluded {
        Ok(Some(Concluded { failure })) => failure.map_or(Receipt::Confirmed, Receipt::Failed),
        Ok(None) | Err(_) => Receipt::Unconfirmed,
    })
}
