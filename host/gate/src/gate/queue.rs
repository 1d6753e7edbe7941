//! A run's questions, put one at a time. An answer also settles the identical ones that are waiting when it is given.

use std::sync::{Arc, Mutex, Weak};

use nocturn_support::lock;
use tokio::sync::{MutexGuard, OnceCell};

use super::denial::Reason;
use crate::{Answer, Approver, Question};

/// How often in a row a human has to say no before a run may ask no more. Its clock stands still during a question, so
/// nothing else would stop it from asking until they give in.
pub(super) const MOST_REFUSALS: u32 = 10;

type Shared = OnceCell<Option<Answer>>;

#[derive(Default)]
pub(super) struct Queue {
    /// The noes since the last yes. Held while a question is open, and until its answer has been remembered.
    refusals: tokio::sync::Mutex<u32>,
    waiting: Mutex<Vec<(Question, Weak<Shared>)>>,
}

/// A question that has not had its turn.
pub(super) struct Place<'a> {
    queue: &'a Queue,
    answer: Arc<Shared>,
}

/// The front of the queue.
pub(super) struct Turn<'a> {
    answer: Arc<Shared>,
    refusals: MutexGuard<'a, u32>,
}

impl Queue {
    pub(super) fn join(&self, question: &Question) -> Place<'_> {
        Place {
            queue: self,
            answer: self.answer_to_come(question),
        }
    }

    fn answer_to_come(&self, question: &Question) -> Arc<Shared> {
        let mut waiting = lock(&self.waiting);
        waiting.retain(|(_, answer)| answer.upgrade().is_some_and(|answer| !answer.initialized()));
        waiting
            .iter()
            .filter(|(other, _)| other == question)
            .find_map(|(_, answer)| answer.upgrade())
            .unwrap_or_else(|| {
                let answer = Arc::default();
                waiting.push((question.clone(), Arc::downgrade(&answer)));
                answer
            })
    }
}

impl<'a> Place<'a> {
    pub(super) async fn turn(self) -> Turn<'a> {
        Turn {
            answer: self.answer,
            refusals: self.queue.refusals.lock().await,
        }
    }
}

impl Turn<'_> {
    /// The answer that was given while this waited, or else a new one.
    pub(super) async fn answer(&mut self, approver: &dyn Approver, question: &Question) -> Result<Answer, Reason> {
        let nobody = || Reason::Nobody(approver.absence());
        if let Some(answer) = self.answer.get() {
            return answer.ok_or_else(nobody);
        }
        if *self.refusals >= MOST_REFUSALS {
            return Err(Reason::TooManyRefusals);
        }
        let answer = self
            .answer
            .get_or_init(|| approver.ask(question))
            .await
            .ok_or_else(nobody)?;
        *self.refusals = if matches!(answer, Answer::Deny | Answer::Declined) {
            *self.refusals + 1
        } else {
            0
        };
        Ok(answer)
    }
}
