use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RemindList {}

/// A reminder that has not been delivered yet.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reminder {
    /// What `remind_cancel` takes.
    id: String,
    /// When it falls due, in UTC.
    fire_at: String,
    /// What it says.
    message: String,
    /// Its heading, which may be empty.
    title: String,
}

impl BaseTool for RemindList {
    const NAME: &str = "remind_list";
    const DESCRIPTION: &str = "List all of the user's waiting reminders, soonest first";
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Vec<Reminder>>;

    async fn run(self, context: &Context) -> Result<Self::Output, ToolError> {
        let secrets = context.world.secrets.open()?;
        let describe = |it: nocturn_notices::Reminder| Reminder {
            fire_at: it.fire_at(),
            id: it.id,
            message: secrets.redact_text(&it.notice.message).into_owned(),
            title: secrets.redact_text(&it.notice.title).into_owned(),
        };
        let waiting = context.world.reminders.waiting()?;
        let private = waiting.iter().filter(|it| it.origin().is_some());
        context.call.mark().add(private.map(|it| format!("reminder:{}", it.id)));
        Ok(Json(waiting.into_iter().map(describe).collect()))
    }
}
