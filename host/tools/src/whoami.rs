use std::pin::Pin;
use std::sync::Arc;

use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::definition::{BaseTool, Json};
use crate::{Context, World};

/// An application's way of telling who is there.
pub type Recogniser = Arc<dyn Fn() -> Pin<Box<dyn Future<Output = Result<Identity, ToolError>> + Send>> + Send + Sync>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Whoami {}

/// Who the user seems to be.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Identity {
    /// Their name, or nothing if they were not recognised.
    pub name: String,
    /// How sure the application is, from 0 to 1.
    pub confidence: f64,
}

impl BaseTool for Whoami {
    const NAME: &str = "whoami";
    const DESCRIPTION: &str = "Tell who the user is; only in an application that supplies a recogniser";
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Identity>;

    fn lacks(world: &World) -> Option<&'static str> {
        world
            .recogniser
            .is_none()
            .then_some("an application that embeds nocturn and supplies a recogniser")
    }

    async fn run(self, context: &Context) -> Result<Json<Identity>, ToolError> {
        let recognise = context
            .world
            .recogniser
            .as_ref()
            .ok_or_else(|| Code::UnknownTool.because("there is no recogniser"))?;
        let identity = recognise().await?;
        if !(0.0..=1.0).contains(&identity.confidence) {
            return Err(Code::Failed.because("the recogniser's confidence is not between 0 and 1"));
        }
        Ok(Json(identity))
    }
}
