//! The asking side.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use nocturn_gate::{Answer, Approver, Conclusion, Feedback, Question, Review};
use nocturn_support::text::{clip, escape_line};
use tokio::net::UnixStream;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use crate::queue::MOST_PENDING;
use crate::wire::{Asked, Concluded, Connection, Taken, VERSION};
use crate::{Choice, Prompt, sockets};

/// How often an open question looks for queues that were attached after it was asked.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// How many questions a relay has out at once. So one busy client neither fills a queue nor uses up its server's descriptors.
pub(crate) const MOST_OPEN: usize = MOST_PENDING / 2;

/// How many characters of a failure a queue is told. Escaped, they still fit in a socket's buffer.
const LONGEST_FAILURE: usize = 600;

/// An approver that puts each question to every queue of a workspace. With none attached, there is nobody to ask.
#[derive(Debug)]
pub struct Relay {
    workspace: PathBuf,
    on_wait: fn(&Question),
    open_questions: Semaphore,
}

impl Relay {
    /// The relay of the workspace in this folder, which is not touched until there is a question.
    pub fn new(workspace: &Path) -> Self {
        Self {
            workspace: workspace.to_owned(),
            on_wait: |_| {},
            open_questions: Semaphore::new(MOST_OPEN),
        }
    }

    /// The same relay, which calls `on_wait` when a question has reached its first queue.
    pub fn announcing(self, on_wait: fn(&Question)) -> Self {
        Self { on_wait, ..self }
    }

    async fn choose(&self, prompt: Prompt, feedback: &Feedback, on_wait: impl Fn()) -> Option<Choice> {
        let asked = Asked {
            version: VERSION,
            process: std::process::id(),
            since: Timestamp::now(),
            prompt,
        };
        let _guard = self.open_questions.acquire().await.ok()?;
        // Dropping `open` hangs up, which withdraws the question: after the first answer, or when this is cancelled.
        let mut reached = HashSet::new();
        let mut open = JoinSet::new();
        loop {
            for socket in sockets::list(&self.workspace) {
                if !reached.contains(&socket)
                    && let Some(stream) = sockets::connect(&self.workspace, &socket).await
                {
                    if reached.is_empty() {
                        on_wait();
                    }
                    reached.insert(socket);
                    open.spawn(send_question(asked.clone(), stream));
                }
            }
            // With no queue left to wait for, there is nobody to ask.
            if let Ok(ended) = tokio::time::timeout(POLL_INTERVAL, open.join_next()).await
                && let Ok(Some((choice, mut connection))) = ended?
            {
                connection.send(&Taken { will_conclude: true }).await;
                feedback.listen(move |conclusion| {
                    let failure = failure_of(choice, conclusion);
                    connection.send_last(&Concluded { failure });
                });
                return Some(choice);
            }
        }
    }
}

#[async_trait]
impl Approver for Relay {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        Some(
            self.choose(question.into(), &question.feedback, || (self.on_wait)(question))
                .await?
                .answer_to(question),
        )
    }

    async fn review(&self, review: &Review) -> Option<Answer> {
        Some(
            self.choose(review.into(), &review.feedback, || {})
                .await?
                .answer_to_review(),
        )
    }

    fn absence(&self) -> Option<&'static str> {
        Some("neither `nocturn approvals` nor the page of `nocturn serve` is there to answer")
    }
}

/// What the human who chose `choice` has to be told, if things did not go as they said.
fn failure_of(choice: Choice, conclusion: &Conclusion) -> Option<String> {
    match conclusion {
        Conclusion::Allowed => None,
        Conclusion::Failed(_) if choice == Choice::Deny => None,
        Conclusion::Failed(reason) => Some(escape_line(&clip(reason, LONGEST_FAILURE)).into_owned()),
        Conclusion::Covered => Some("a grant had just let it go ahead".to_owned()),
    }
}

async fn send_question(asked: Asked, stream: UnixStream) -> Option<(Choice, Connection)> {
    let mut connection = Connection::new(stream);
    connection.send(&asked).await?;
    Some((connection.receive().await?, connection))
}
