use nocturn_gate::{Kind, Notifying};
use nocturn_notices::Notice;
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Notify {
    /// What to say.
    message: String,
    /// A heading for it.
    title: Option<String>,
}

/// A notification on its way.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Sent {
    /// Always true: one that cannot be sent is a failure.
    sent: bool,
}

impl BaseTool for Notify {
    const NAME: &str = "notify";
    const DESCRIPTION: &str = "Show the user a notification";
    const GATE: Option<Kind> = Some(Kind::Notify);
    const EFFECTS: Effects = Effects::ADDS;
    type Output = Json<Sent>;

    async fn run(self, context: &Context) -> Result<Json<Sent>, ToolError> {
        let notice = Notice::new(self.message, self.title)?;
        let notifier = &context.world.notifier;
        let webhook = notifier.permit_webhook(&context.call).await?;
        notifier
            .notify(&context.call.check(Notifying).await?, &webhook, &notice)
            .await?;
        Ok(Json(Sent { sent: true }))
    }
}
