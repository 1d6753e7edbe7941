//! A session whose changes are simulated, the proposal that it ends with, and taking an applied one back.

use std::sync::Arc;

use nocturn_gate::{Batch, Caller, Deferred, Denial, Nobody, Permit, Review};
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};
pub use nocturn_tools::Description;
use nocturn_tools::{Change, World};

use crate::{Context, Session, Workspace};

/// What a previewed session has in place of the real world, and of the gate's rulings on changing it.
#[derive(Clone)]
pub(crate) struct Preview {
    pub world: Arc<World>,
    pub deferred: Arc<Deferred>,
}

/// What a previewed run would change. Dropping it changes nothing.
pub struct Proposal {
    session: Session,
    change: Change,
    batch: Batch,
    description: Description,
}

impl Session {
    /// The same session, in which changes are only simulated until its [`Self::proposal`] is applied.
    pub fn previewed(mut self) -> Self {
        self.preview = Some(Preview { world: Arc::new(self.workspace.world.previewed()), deferred: Arc::default() });
        self
    }

    /// Takes what this session's calls have simulated. `None` if that comes to nothing.
    pub async fn proposal(&self) -> Result<Option<Proposal>, ToolError> {
        let mut session = self.clone();
        let Some(Preview { world, deferred }) = session.preview.take() else { return Ok(None) };
        let proposal = aside(move || {
            let change = world.take_change().map_err(not_applied)?;
            let batch = deferred.take(|action| change.bears_trace_of(action));
            let description = session.describe(&change);
            Ok((!change.is_empty()).then_some(Proposal { session, change, batch, description }))
        });
        proposal.await
    }

    /// Reverts the change that was applied last in this workspace, and says what that took.
    pub fn undo(&self) -> Result<Description, ToolError> {
        let (context, Workspace { journal, world, .. }) = (self.begin_direct("undo"), &*self.workspace);
        let rule = |actions| context.authority.call.check_undo(actions).map_err(|it| Code::Denied.because(it));
        context.finish(journal.undo(&world.reminders, rule)).map(|change| self.describe(&change))
    }

    fn describe(&self, change: &Change) -> Description {
        let mut description = change.describe();
        // It may be on its way to an MCP client.
        let Description { summary, list, diff } = &mut description;
        [summary, list, diff].into_iter().for_each(|text| self.workspace.world.secrets.censor(text));
        description
    }
}

impl Proposal {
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
        let context = self.session.begin_direct("apply");
        let permit = context.authority.call.check_covered(self.batch);
        apply(self.change, permit, context).await
    }

    /// Shows it to the session's approver, which can show at most `room` of text, and applies it after a yes.
    pub async fn apply_if_approved(self, room: Option<Size>) -> Result<(), ToolError> {
        let Description { mut summary, list, diff } = self.description;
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
        let context = self.session.begin_direct("apply");
        let review = Review { callers: self.batch.callers(), summary, details };
        let permit = context.authority.call.check_reviewed(self.batch, &review).await;
        apply(self.change, permit, context).await
    }
}

async fn apply(mut change: Change, permit: Result<Permit<Batch>, Denial>, context: Context) -> Result<(), ToolError> {
    let permit = match permit {
        Ok(permit) => permit,
        Err(denial) => return context.finish(Err(not_applied(Code::Denied.because(denial)))),
    };
    let workspace = context.session.workspace.clone();
    // The call ends on that thread, so the log has its true outcome even if nobody waits for it any more.
    let applied = aside(move || {
        let Workspace { journal, world, .. } = &*context.session.workspace;
        context.finish(journal.apply(&mut change, &world.reminders, &permit)).map(|()| (change, permit))
    });
    let (change, permit) = applied.await?;
    workspace.world.announce(&change, &permit).await.map_err(|error| ToolError {
        message: format!("the change was applied, but not all of its notifications were sent: {error}"),
        ..error
    })
}

impl Workspace {
    /// Takes back a change that a crash cut short, and returns what the user should be told of that.
    pub(crate) fn recover(&self) -> Option<Result<String, ToolError>> {
        let recovered = self.journal.recover(&self.world.reminders).transpose()?;
        let call = self.gate.begin(Arc::new(Nobody)).call(&Arc::new(Caller::Direct.into()), "recover", None);
        // A log that cannot be written is reported by the first real call.
        let _ = call.finish(recovered.as_ref().map_or_else(|error| error.code.as_str(), |_| "ok"));
        Some(recovered)
    }
}

fn not_applied(error: ToolError) -> ToolError {
    ToolError { message: format!("nothing was applied: {error}"), ..error }
}

/// Does work on the disk without holding up the runtime.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ToolError> + Send + 'static,
) -> Result<T, ToolError> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Code::Failed.because(error))?
}
