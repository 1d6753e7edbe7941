//! A previewed change that waits for its ruling.

use nocturn_gate::{Batch, Conclusion, Feedback, Review};
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};

use super::{Change, blocking, describe, not_applied};
use crate::{Description, Runtime, Session, audit};

/// What a previewed run would change. Dropping it changes nothing.
pub struct Proposal {
    session: Session,
    change: Change,
    batch: Batch,
    description: Description,
}

impl Proposal {
    pub(super) fn new(session: Session, change: Change, batch: Batch) -> Result<Self, ToolError> {
        Ok(Self {
            description: describe(&change, &session).map_err(not_applied)?,
            session,
            change,
            batch,
        })
    }

    /// What applying it would do.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Whether `undo` could take any of it back.
    pub fn can_be_undone(&self) -> bool {
        self.change.can_be_undone()
    }

    /// Applies it if policy and grants cover all of it. Nobody is asked.
    pub async fn apply_if_covered(self) -> Result<(), ToolError> {
        apply(&self.session, self.change, self.batch, None).await
    }

    /// Shows it to the session's approver, which can show at most `room` of text, and applies it after a yes.
    pub async fn apply_if_approved(self, room: Option<Size>) -> Result<(), ToolError> {
        let Description {
            mut summary,
            list,
            diff,
        } = self.description;
        let details = match room.filter(|room| Size::of(diff.len()) > *room) {
            None => diff,
            Some(room) if Size::of(list.len()) <= room => {
                summary += "; the diff is too long to show here";
                list
            }
            Some(room) => {
                let advice =
                    format!("even the list of changes is longer than the {room} that can be shown; split the work");
                return Err(not_applied(Code::TooLarge.because(advice)));
            }
        };

        let feedback = Feedback::default();
        let review = Review {
            callers: self.batch.callers(),
            summary,
            details,
            feedback: feedback.clone(),
        };
        let applied = apply(&self.session, self.change, self.batch, Some(review)).await;
        feedback.conclude(Conclusion::of(&applied));
        applied
    }
}

/// Applies `change` if the gate permits `batch`: after `review` if there is one, and otherwise by rules and grants.
async fn apply(session: &Session, mut change: Change, batch: Batch, review: Option<Review>) -> Result<(), ToolError> {
    let applied = session.perform("apply", |context| async move {
        let permit = match &review {
            Some(review) => context.authority.call.check_reviewed(batch, review).await,
            None => context.authority.call.check_covered(batch),
        };
        let permit = permit.map_err(|denial| not_applied(denial.into()))?;
        blocking(move || {
            let Runtime { journal, world, .. } = context.session.runtime();
            let mut result = journal.apply(&mut change, &world.reminders, &permit);
            // Logged on this thread, so that the log has the true outcome even if nobody waits for it any more.
            audit::log(&context, &mut result);
            result.map(|()| (change.notices, permit))
        })
        .await
    });
    let (notices, permit) = applied.await?;
    session
        .runtime
        .world
        .notifier
        .notify_all(&permit, &notices)
        .await
        .map_err(|error| error.context("the change was applied, but not all of its notifications were sent"))
}
