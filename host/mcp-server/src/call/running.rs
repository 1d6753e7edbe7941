//! A call as a task of its own, so that it can outlive the request that started it. Dropping it cancels it.

use std::sync::Arc;

use async_trait::async_trait;
use nocturn_gate::{Answer, Approver, Question, Review};
use nocturn_mcp_client::Progress;
use nocturn_runtime::{Answered, OnProgress};
use nocturn_tool::Code;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use crate::approval::Topic;

/// How many reports of progress wait for a slow client. Further ones are dropped.
const MOST_REPORTS: usize = 64;

pub(crate) struct Running {
    task: JoinSet<Answered>,
    questions: mpsc::Receiver<Asked>,
    reports: mpsc::Receiver<Progress>,
}

/// What a call does next.
pub(super) enum Step {
    Asks(Box<Asked>),
    Reports(Progress),
    Ends(Answered),
}

/// A question, and the way back to the gate.
pub(super) struct Asked {
    pub question: Topic,
    pub reply: oneshot::Sender<Option<Answer>>,
}

impl Running {
    /// Starts the call that `make` builds round the approver that it is given.
    ///
    /// `absence` is that approver's word on where a human could have been.
    pub(super) fn start<F>(absence: Option<&'static str>, make: impl FnOnce(Arc<dyn Approver>, OnProgress) -> F) -> Self
    where
        F: Future<Output = Answered> + Send + 'static,
    {
        let (sender, questions) = mpsc::channel(1);
        let mut task = JoinSet::new();
        let (reporter, reports) = mpsc::channel(MOST_REPORTS);
        let report = move |progress| drop(reporter.try_send(progress));
        task.spawn(make(Arc::new(ChannelApprover { sender, absence }), Arc::new(report)));
        Self {
            task,
            questions,
            reports,
        }
    }

    pub(super) async fn next(&mut self) -> Step {
        let lost = || Answered {
            outcome: Err(Code::Failed.because("the call was lost")),
            whole: None,
        };
        tokio::select! {
            biased;
            Some(progress) = self.reports.recv() => Step::Reports(progress),
            ended = self.task.join_next() => {
                Step::Ends(ended.and_then(Result::ok).unwrap_or_else(lost))
            }
            Some(asked) = self.questions.recv() => Step::Asks(Box::new(asked)),
        }
    }
}

/// Passes the gate's questions to whichever request is driving the call.
struct ChannelApprover {
    sender: mpsc::Sender<Asked>,
    absence: Option<&'static str>,
}

impl ChannelApprover {
    async fn forward(&self, question: Topic) -> Option<Answer> {
        let (reply, answer) = oneshot::channel();
        self.sender.send(Asked { question, reply }).await.ok()?;
        answer.await.ok()?
    }
}

#[async_trait]
impl Approver for ChannelApprover {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        self.forward(Topic::Action(question.clone())).await
    }

    async fn review(&self, review: &Review) -> Option<Answer> {
        self.forward(Topic::Preview(review.clone())).await
    }

    fn absence(&self) -> Option<&'static str> {
        self.absence
    }
}
