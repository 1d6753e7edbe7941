//! The part of a model's call that happens on the dispatch path.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use nocturn_gate::Caller;
use nocturn_support::lock;
use nocturn_tools::Audience;
use serde_json::Value;

use super::{Conversation, OnProgress, outputs};
use crate::{Call, Context, Interceptor, Outcome};

const MOST_WARNINGS: usize = 10;

/// What a tool is given when a model calls it itself.
#[derive(Clone)]
pub(crate) struct ModelsCall {
    pub conversation: Arc<Conversation>,
    pub on_progress: OnProgress,
}

/// Tells each tool that a model is asking. A model sees no stderr, so it gets the tools' warnings after its result.
pub(super) struct ForModel {
    call: ModelsCall,
    /// Those of the outermost call, and of the calls inside it.
    warnings: Mutex<BTreeSet<String>>,
    /// The outermost call's result as an MCP server gave it.
    pub whole: Mutex<Option<Value>>,
}

impl ForModel {
    pub(super) fn new(call: ModelsCall) -> Self {
        Self {
            call,
            warnings: Mutex::default(),
            whole: Mutex::default(),
        }
    }
}

fn audience(call: &Call<'_>) -> Audience {
    match (call.parent, &call.role.principal.caller) {
        (None, _) => Audience::Model,
        (Some(_), Caller::Plugin(_) | Caller::Skill(_)) => Audience::User,
        (Some(_), _) => Audience::ModelsScript,
    }
}

impl Interceptor for ForModel {
    fn before_call(&self, call: &Call<'_>, context: &mut Context) {
        context.authority.audience = audience(call);
        if call.parent.is_none() {
            context.model = Some(self.call.clone());
            context.whole = Some(Mutex::default());
        }
    }

    /// It gives only what the model was already allowed, so it is in no cage.
    fn answer_call(&self, call: &Call<'_>) -> Option<Outcome> {
        let is_for_output = call.tool == outputs::TOOL && !matches!(audience(call), Audience::User);
        is_for_output.then(|| lock(&self.call.conversation.outputs).read(call.args))
    }

    fn after_call(&self, call: &Call<'_>, context: &Context, outcome: &mut Outcome) {
        let mut warnings = lock(&self.warnings);
        let room = MOST_WARNINGS.saturating_sub(warnings.len());
        warnings.extend(lock(&context.authority.warnings).iter().take(room).cloned());
        if call.parent.is_some() {
            return;
        }
        let warnings = std::mem::take(&mut *warnings);
        if let Ok(result) = outcome {
            result.extend(warnings.iter().map(|warning| format!("\nwarning: {warning}")));
        }
        *lock(&self.whole) = context.take_whole();
    }
}
