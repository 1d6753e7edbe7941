//! Previews: a world in which changes are only simulated, and the one change that they add up to.
//!
//! The tools do not know which world they have. The change is plain data, and both what is shown and what is applied are
//! made from it alone.

mod describe;
mod diff;
mod journal;

pub use describe::Description;
pub use journal::Journal;
use nocturn_fs::{Pack, Transition};
use nocturn_gate::{Action, Batch, Permit, RelativePath};
use nocturn_notices::{Notice, ReminderChange};
use nocturn_tool::ToolError;
use serde::{Deserialize, Serialize};

use crate::World;

/// Everything that a previewed run would do.
#[derive(Debug)]
pub struct Change {
    plan: Plan,
    pack: Pack,
    notices: Vec<Notice>,
}

/// The part of a change that can be taken back.
#[derive(Debug, Serialize, Deserialize)]
struct Plan {
    files: Transition,
    memory: Transition,
    reminders: ReminderChange,
}

impl World {
    /// The same world, but with its files, notes, notifications and reminders simulated.
    pub fn previewed(&self) -> Self {
        Self {
            files: self.files.overlaid(),
            network: self.network.clone(),
            memory: self.memory.overlaid(),
            secrets: self.secrets.clone(),
            skills: self.skills.clone(),
            notifier: self.notifier.queueing(),
            reminders: self.reminders.drafting(),
            recogniser: self.recogniser.clone(),
            knowledge: self.knowledge.clone(),
            is_for_chat: false,
        }
    }

    /// Takes what has been simulated in a previewed world. This reads every file that would be replaced or removed.
    pub fn take_change(&self) -> Result<Change, ToolError> {
        let mut pack = Pack::default();
        let (files, memory) = (self.files.take_transition(&mut pack)?, self.memory.take_transition(&mut pack)?);
        let plan = Plan { files, memory, reminders: self.reminders.take_change() };
        Ok(Change { plan, pack, notices: self.notifier.take_queue() })
    }

    /// Sends the notifications of a change that has been applied.
    pub async fn announce(&self, change: &Change, permit: &Permit<Batch>) -> Result<(), ToolError> {
        self.notifier.notify_all(permit, &change.notices).await
    }
}

impl Change {
    /// Whether applying it would do nothing.
    pub fn is_empty(&self) -> bool {
        !self.can_be_undone() && self.notices.is_empty()
    }

    /// Whether it has anything but notifications.
    pub fn can_be_undone(&self) -> bool {
        let Plan { files, memory, reminders } = &self.plan;
        !(files.steps.is_empty() && memory.steps.is_empty() && reminders.is_empty())
    }

    /// Whether `action` has a part in it. A file that was made and removed again may still have left its folder.
    pub fn bears_trace_of(&self, action: &Action) -> bool {
        let touches = |transition: &Transition, path: &RelativePath| {
            path.folders().chain([path.as_str()]).any(|path| transition.step(path).is_some())
        };
        match action {
            Action::File(file) => touches(&self.plan.files, &file.path),
            Action::Memory(path) => touches(&self.plan.memory, path),
            Action::Remind => !self.plan.reminders.set.is_empty(),
            Action::Notify | Action::Net(_) | Action::Mcp(_) => true,
        }
    }
}

impl Plan {
    fn transitions(&self) -> impl Iterator<Item = &Transition> {
        [&self.files, &self.memory].into_iter().filter(|transition| !transition.steps.is_empty())
    }

    fn reverse(&mut self) {
        self.files.reverse();
        self.memory.reverse();
        self.reminders.reverse();
    }

    fn actions(&self) -> Vec<Action> {
        self.transitions().flat_map(Transition::actions).collect()
    }
}
