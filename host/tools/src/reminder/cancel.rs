use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RemindCancel {
    /// The reminder, from `remind` or `remind_list`.
    id: String,
}

/// What became of a reminder.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Cancelled {
    /// The id that was given.
    id: String,
    /// False if no such reminder was waiting.
    cancelled: bool,
}

impl BaseTool for RemindCancel {
    const NAME: &str = "remind_cancel";
    const DESCRIPTION: &str = "Cancel any of the user's reminders";
    const EFFECTS: Effects = Effects::REPLACES;
    type Output = Json<Cancelled>;

    async fn run(self, context: &Context) -> Result<Json<Cancelled>, ToolError> {
        let cancelled = context.world.reminders.remove(&self.id)?;
        Ok(Json(Cancelled { id: self.id, cancelled }))
    }
}
