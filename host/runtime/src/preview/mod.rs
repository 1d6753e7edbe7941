//! Previews: an interceptor that gives each call a world in which changes are only simulated, and the one change that
//! they add up to. The tools do not know which world they have.

mod change;
mod describe;
mod diff;
mod journal;
mod proposal;

use std::collections::HashSet;
use std::sync::Arc;

use change::{Change, Plan};
pub use describe::Description;
pub(crate) use journal::Journal;
use nocturn_gate::{Deferred, RootId};
use nocturn_tool::ToolError;
use nocturn_tools::World;
pub use proposal::Proposal;

use crate::{Call, Context, Interceptor, Runtime, Session};

/// A session whose changes are only simulated, until its [`Self::proposal`] is applied.
pub struct Preview {
    real: Session,
    simulation: Arc<Simulation>,
}

/// What a call has in place of the real world, and of the gate's rulings on changing it.
struct Simulation {
    world: Arc<World>,
    deferred: Arc<Deferred>,
}

impl Interceptor for Simulation {
    fn before_call(&self, _: &Call<'_>, context: &mut Context) {
        // These two go together: a ruling may be put off only for a world in which nothing is real.
        context.authority.world = self.world.clone();
        context.authority.call.defer_to(self.deferred.clone());
    }
}

impl Preview {
    /// A preview of what is done in `session`.
    pub fn new(session: Session) -> Self {
        let real = &session.runtime.world;
        let world = World {
            files: real.files.overlaid(),
            network: real.network.clone(),
            memory: real.memory.overlaid(),
            secrets: real.secrets.clone(),
            skills: real.skills.clone(),
            notifier: real.notifier.queueing(),
            reminders: real.reminders.drafting(),
            recogniser: real.recogniser.clone(),
            knowledge: real.knowledge.clone(),
            is_for_chat: false,
        };
        Self {
            real: session,
            simulation: Arc::new(Simulation {
                world: Arc::new(world),
                deferred: Arc::default(),
            }),
        }
    }

    /// The session to make the calls in.
    pub fn session(&self) -> Session {
        self.real.clone().with(self.simulation.clone())
    }

    /// What those calls would change. `None` if that comes to nothing.
    pub async fn proposal(self) -> Result<Option<Proposal>, ToolError> {
        blocking(move || {
            let change = Change::take(&self.simulation.world).map_err(not_applied)?;
            let batch = self.simulation.deferred.take(|action| change.involves(action));
            (!change.is_empty())
                .then(|| Proposal::new(self.real, change, batch))
                .transpose()
        })
        .await
    }
}

/// Reverts the change that was applied last in the workspace of `session`, and says what that took.
pub async fn undo(session: &Session) -> Result<Description, ToolError> {
    let Runtime { journal, world, .. } = session.runtime();
    let undone = session.perform("undo", |context| async move {
        journal.undo(&world.reminders, &context.authority.call)
    });
    describe(&undone.await?, session).map_err(|error| error.context("the change was undone, but cannot be shown"))
}

/// A description may be on its way to an MCP client, so it has no secret, and nothing of a file that the caller may not read.
/// Whatever it shows that is private marks the session.
fn describe(change: &Change, session: &Session) -> Result<Description, ToolError> {
    let Runtime { journal, world, .. } = session.runtime();
    let Plan {
        files,
        memory,
        reminders,
    } = &change.plan;
    let view = session.view(&RootId::named(&files.root));
    let hidden = files.unreadable(&journal.workspace, view.clone())?;
    let mark = session.run.mark();
    mark.add(files.private_in_diff(&journal.workspace, view, &hidden)?);
    mark.add(memory.private_in_diff(&journal.workspace, session.view(&RootId::Memory), &HashSet::new())?);
    mark.add(
        reminders
            .cancelled
            .iter()
            .filter_map(|it| it.origin().map(str::to_owned)),
    );
    let mut description = Description::of(change, &hidden);
    let Description { summary, list, diff } = &mut description;
    [summary, list, diff]
        .into_iter()
        .for_each(|text| world.secrets.censor(text));
    Ok(description)
}

fn not_applied(error: ToolError) -> ToolError {
    error.context("nothing was applied")
}

/// Does work on the disk without holding up the runtime.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ToolError> + Send + 'static,
) -> Result<T, ToolError> {
    tokio::task::spawn_blocking(work).await.map_err(ToolError::failed)?
}
