//! All that a previewed run would do, as plain data. Both what is shown and what is applied are made from it alone.

use nocturn_fs::{Pack, Transition};
use nocturn_gate::{Action, RelativePath};
use nocturn_notices::{Notice, ReminderChange};
use nocturn_tool::ToolError;
use nocturn_tools::World;
use serde::{Deserialize, Serialize};

/// Everything that a previewed run would do.
#[derive(Debug)]
pub(super) struct Change {
    pub plan: Plan,
    pub pack: Pack,
    pub notices: Vec<Notice>,
}

/// The part of a change that can be taken back.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    pub files: Transition,
    pub memory: Transition,
    pub reminders: ReminderChange,
}

impl Change {
    /// Takes what has been simulated in `world`. This reads every file that would be replaced or removed.
    pub(super) fn take(world: &World) -> Result<Self, ToolError> {
        let mut pack = Pack::default();
        let files = world.files.take_transition(&mut pack)?;
        let memory = world.memory.take_transition(&mut pack)?;
        let plan = Plan {
            files,
            memory,
            reminders: world.reminders.take_change(),
        };
        Ok(Self {
            plan,
            pack,
            notices: world.notifier.take_queue(),
        })
    }

    /// Whether applying it would do nothing.
    pub(super) fn is_empty(&self) -> bool {
        !self.can_be_undone() && self.notices.is_empty()
    }

    /// Whether it has anything but notifications.
    pub(super) fn can_be_undone(&self) -> bool {
        let Plan {
            files,
            memory,
            reminders,
        } = &self.plan;
        !(files.steps.is_empty() && memory.steps.is_empty() && reminders.is_empty())
    }

    /// Whether `action` has a part in it. A file that was made and removed again may still have left its folder.
    pub(super) fn involves(&self, action: &Action) -> bool {
        let touches = |transition: &Transition, path: &RelativePath| {
            path.folders()
                .chain([path.as_str()])
                .any(|path| transition.step(path).is_some())
        };
        match action {
            Action::File(file) => touches(&self.plan.files, &file.path),
            Action::Memory(note) => touches(&self.plan.memory, &note.path),
            Action::Remind => !self.plan.reminders.set.is_empty(),
            _ => true,
        }
    }
}

impl Plan {
    pub(super) fn transitions(&self) -> impl Iterator<Item = &Transition> {
        [&self.files, &self.memory]
            .into_iter()
            .filter(|transition| !transition.steps.is_empty())
    }

    pub(super) fn reverse(&mut self) {
        self.files.reverse();
        self.memory.reverse();
        self.reminders.reverse();
    }
}
