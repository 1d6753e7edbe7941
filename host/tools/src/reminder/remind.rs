use jiff::Timestamp;
use nocturn_gate::{Kind, Mark, Reminding};
use nocturn_notices::Notice;
use nocturn_support::text::{clip, escape_line};
use nocturn_support::units::Span;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Remind {
    /// A delay such as `in 30m` or `in 2 days`, or a time to come in RFC 3339.
    when: String,
    /// What to say.
    message: String,
    /// A heading for it.
    title: Option<String>,
}

/// A reminder that has been set.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scheduled {
    /// What `remind_cancel` takes.
    id: String,
    /// When it falls due, in UTC.
    fire_at: String,
}

impl BaseTool for Remind {
    const NAME: &str = "remind";
    const DESCRIPTION: &str = "Set a reminder, which outlives this run";
    const GATE: Option<Kind> = Some(Kind::Remind);
    const EFFECTS: Effects = Effects::ADDS;
    type Output = Json<Scheduled>;

    async fn run(self, context: &Context) -> Result<Json<Scheduled>, ToolError> {
        let notice = Notice::new(self.message, self.title)?;
        moment(&self.when)?;
        // What is read from now on cannot be in it.
        let mark = Mark::default();
        mark.add(context.call.mark().first());
        let webhook = context.world.notifier.permit_webhook(&context.call).await?;
        let permit = context.call.check(Reminding).await?;
        // Worked out again, because a delay counts from the user's answer.
        let reminder = context
            .world
            .reminders
            .add(&permit, &webhook, &mark, moment(&self.when)?, notice)?;
        Ok(Json(Scheduled {
            fire_at: reminder.fire_at(),
            id: reminder.id,
        }))
    }
}

fn moment(when: &str) -> Result<Timestamp, ToolError> {
    let now = Timestamp::now();
    let text = clip(when.trim(), 100);
    let parsed = match text.to_lowercase().strip_prefix("in ") {
        Some(delay) => delay.parse().ok().and_then(|Span(delay)| now.checked_add(delay).ok()),
        None => text.parse().ok(),
    };
    let invalid = |why: &str| Code::InvalidArgs.because(format!("`{}` {why}", escape_line(&text)));
    match parsed {
        Some(moment) if moment > now => Ok(moment),
        Some(_) => Err(invalid(&format!("is in the past; it is now {now:.0}"))),
        None => Err(invalid(
            "is not a time; write it like `in 30m`, or with its offset like 2030-01-31T09:00:00+01:00",
        )),
    }
}
