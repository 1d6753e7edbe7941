//! What one client or chat keeps from call to call, and the way in for each of its calls.

use std::sync::{Arc, Mutex};

use nocturn_mcp_client::Progress;
use nocturn_support::json::without_lone_surrogates;
use nocturn_support::lock;
use nocturn_support::units::Size;
use nocturn_tool::schema::tidy_arguments;
use serde_json::{Value, json};

use super::instances::Instances;
use super::interceptor::{ForModel, ModelsCall};
use super::outputs::Outputs;
use super::{ToolChoice, preview};
use crate::tools::CODE_RUN;
use crate::{Outcome, Session};

/// Whoever is told how an MCP server is getting on with a call.
pub type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// One client's or chat's sessions of `code_run`, and the results that were too long for its model.
#[derive(Default)]
pub struct Conversation {
    pub(crate) instances: Instances,
    pub(super) outputs: Mutex<Outputs>,
}

/// How a model's call ended.
pub struct Answered {
    /// As code would get it.
    pub outcome: Outcome,
    /// If an MCP server gave the result, all its parts as they came, without secrets. An error's text is the outcome's.
    pub whole: Option<Value>,
}

impl Conversation {
    /// Makes a call of the model's in `session`, which `choice` has already caged.
    pub async fn call(
        self: &Arc<Self>,
        session: Session,
        choice: &ToolChoice,
        (tool, args): (&str, &str),
        on_progress: OnProgress,
    ) -> Answered {
        let mut args = without_lone_surrogates(args);
        if (args.contains("null") || args.contains(".0"))
            && let (Ok(mut parsed), Ok(found)) = (serde_json::from_str(&args), session.tools().find(tool))
        {
            tidy_arguments(&mut parsed, &found.parameters());
            args = parsed.to_string().into();
        }
        let for_model = Arc::new(ForModel::new(ModelsCall {
            conversation: self.clone(),
            on_progress,
        }));
        let session = session.with(for_model.clone());
        let outcome = if choice.previews(tool) {
            preview::call(session, tool, &args, choice.yes).await
        } else {
            session.call(tool, &args).await
        };
        let mut whole = lock(&for_model.whole).take();
        if let (Some(Value::Array(parts)), Err(error)) = (whole.as_mut().and_then(|it| it.get_mut("content")), &outcome)
        {
            parts.retain(|part| part.get("text").is_none());
            parts.insert(0, json!({ "type": "text", "text": error.to_guest() }));
        }
        Answered { outcome, whole }
    }

    /// `text`, or its start and its end if it is over `limit`. The note between them says how the model of `session` can
    /// get the rest.
    pub fn fit(&self, text: String, limit: Size, session: &Session) -> String {
        lock(&self.outputs).fit(text, limit, session.tools().admits(CODE_RUN))
    }

    /// Notes a call of `code_run` that an earlier process made, whose session has ended with that process.
    pub fn note_earlier_call(&self, tool: &str, args: &str) {
        if tool == CODE_RUN
            && let Ok(Value::Object(args)) = serde_json::from_str(args)
            && let Some(name) = args.get("session").and_then(Value::as_str)
        {
            self.instances.note_lost(name, "nocturn has been restarted");
        }
    }
}
