use std::time::Duration;

use nocturn_support::units::Size;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::definition::{BaseTool, Json};
use crate::{Context, World};

const LONGEST_NOTE: Size = Size(4 << 10);

/// A chat's way of resuming itself.
pub trait WakeScheduler: Send + Sync {
    /// Has the chat take a turn on `note`, after `delay`.
    fn set(&self, delay: Duration, note: String) -> Result<(), ToolError>;
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wake {
    /// How long from now. Below 1 counts as 1, and above 3600 as 3600.
    seconds: f64,
    /// What the model is told then.
    note: String,
}

/// A wake that has been set.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Woken {
    /// The delay that it has.
    wake_in_seconds: u64,
}

impl BaseTool for Wake {
    const NAME: &str = "wake";
    const DESCRIPTION: &str = "Resume this chat after a delay, to check on something or go on with it; only in a chat";
    const EFFECTS: Effects = Effects::ADDS;
    type Output = Json<Woken>;

    fn lacks(world: &World) -> Option<&'static str> {
        (!world.is_for_chat).then_some("a chat, from `nocturn chat`")
    }

    async fn run(self, context: &Context) -> Result<Json<Woken>, ToolError> {
        let wakes = context
            .wakes
            .as_ref()
            .ok_or_else(|| Code::UnknownTool.because("there is no chat to wake"))?;
        if Size::of(self.note.len()) > LONGEST_NOTE {
            return Err(Code::TooLarge.because(format!("the note is longer than the limit of {LONGEST_NOTE}")));
        }
        let seconds = self.seconds.round().clamp(1.0, 3600.0) as u64;
        wakes.set(Duration::from_secs(seconds), self.note).map(|()| {
            Json(Woken {
                wake_in_seconds: seconds,
            })
        })
    }
}
