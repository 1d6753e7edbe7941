//! Putting an action to a human, and remembering the answer.

use std::time::Duration;

use super::{Call, Reason, Ruling, Standing};
use crate::{Action, Answer, Conclusion, Feedback, Grant, Question, Recall};

/// How often a question that waits looks for a grant that covers it, which any process may have stored.
const GRANT_POLL_INTERVAL: Duration = Duration::from_millis(250);

impl Call {
    /// Waits for a human's answer or for a grant, whichever comes first, and logs the ruling.
    pub(super) async fn ask(&self, action: &Action) -> Result<(), Reason> {
        let question = Question {
            caller: self.principal.caller.clone(),
            tool: self.tool.clone(),
            action: action.clone(),
            feedback: Feedback::default(),
        };
        let ruling = tokio::select! {
            biased;
            ruling = self.answered_ruling(&question) => ruling,
            grant = self.until_covered(action) => {
                question.feedback.conclude(Conclusion::Covered);
                Ok(grant)
            }
        };
        let logged = self.log_ruling(action, ruling);
        let told = logged.as_ref().map_err(|reason| self.denial(action, reason));
        question.feedback.conclude(Conclusion::of(&told));
        logged
    }

    /// Waits until a grant covers `action`, and names it. Grants that cannot be read leave the question to the human.
    async fn until_covered(&self, action: &Action) -> String {
        loop {
            tokio::time::sleep(GRANT_POLL_INTERVAL).await;
            if let Standing::Allowed(grant) = self.standing(action) {
                return grant;
            }
        }
    }

    async fn answered_ruling(&self, question: &Question) -> Ruling {
        let action = &question.action;
        // First, so that even an instant answer settles every call that was waiting for the lock.
        let place = self.run.questions.join(question);
        let mut _guards = Vec::new();
        for question_lock in &self.question_locks {
            _guards.push(question_lock.read().await);
        }
        let mut turn = place.turn().await;
        if let Some(ruling) = self.standing(action).settled() {
            return ruling;
        }
        let (scope, recall) = match turn.answer(self.run.approver.as_ref(), question).await? {
            Answer::Deny => return Err(Reason::Refused),
            Answer::Declined => return Err(Reason::Declined),
            Answer::Once => return Ok("approver".to_owned()),
            // It was replaced or removed while the question was open, and a grant would go to whatever has its name next.
            Answer::Remember(..) if self.principal.install.as_ref().is_some_and(|it| !it.is_current()) => {
                question.feedback.conclude(Conclusion::Failed(format!(
                    "it was allowed only this once, because {} was replaced or removed while it waited",
                    question.caller
                )));
                return Ok("approver".to_owned());
            }
            Answer::Remember(scope, recall) => (scope, recall),
        };
        let pattern = question.pattern(scope).ok_or(Reason::Refused)?;
        let by = format!("approver, granting {pattern}");
        let grant = Grant::new(question.caller.clone(), pattern, action.root().unwrap_or_default());
        match recall {
            Recall::Process => self
                .run
                .gate
                .grants
                .add_for_this_process(grant, self.principal.install.clone()),
            Recall::Always => self.run.gate.grants.add(grant).map_err(Reason::Store)?,
        }
        Ok(by)
    }
}
