//! What changes when a model makes a session's calls.

use std::collections::BTreeSet;
use std::sync::Mutex;

use nocturn_gate::Caller;
use nocturn_support::lock;
use nocturn_tools::Audience;

use crate::{Call, Context, Interceptor, Outcome};

const MOST_WARNINGS: usize = 10;

/// Tells each tool that a model is asking. A model sees no stderr, so it gets the tools' warnings after its result.
#[derive(Default)]
pub struct ForModel {
    /// Those of the outermost call, and of the calls inside it.
    warnings: Mutex<BTreeSet<String>>,
}

impl Interceptor for ForModel {
    fn before_call(&self, call: &Call<'_>, context: &mut Context) {
        context.authority.audience = match (call.parent, &call.role.principal.caller) {
            (None, _) => Audience::Model,
            (Some(_), Caller::Plugin(_) | Caller::Skill(_)) => Audience::User,
            (Some(_), _) => Audience::ModelsScript,
        };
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
    }
}
