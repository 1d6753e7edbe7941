//! What a chat adds to each call: a way to wake it, its mark, and a view of the call that has no secret in it.

use std::sync::Arc;

use nocturn_mcp_client::Progress;
use nocturn_runtime::{Call, Context, Interceptor, Observer, Outcome};
use nocturn_tools::{LostSecrets, WakeScheduler};

use super::mark::ChatMark;

/// Whoever shows a chat to a person, with its calls.
pub trait ChatObserver: Observer {
    /// The call with this number is about to be made, with `args`.
    fn call_began(&self, _number: u64, _: &Call<'_>, _args: &str) {}

    /// An MCP server has said how it is getting on with the model's call.
    fn call_reported(&self, _: &Progress) {}

    /// It has ended, other than by being cancelled.
    fn call_ended(&self, _number: u64, _: &Outcome) {}
}

pub(super) struct InChat {
    pub wakes: Arc<dyn WakeScheduler>,
    pub observer: Arc<dyn ChatObserver>,
    pub lost_secrets: Arc<LostSecrets>,
    pub mark: Arc<ChatMark>,
}

impl Interceptor for InChat {
    fn before_call(&self, call: &Call<'_>, Context { authority, .. }: &mut Context) {
        authority.wakes = Some(self.wakes.clone());
        authority.lost_secrets = Some(self.lost_secrets.clone());
        let args = authority
            .world
            .secrets
            .if_open()
            .map_or(call.args.into(), |it| it.redact_text(call.args));
        self.observer.call_began(authority.call.number(), call, &args);
    }

    /// A script may be about to leave a note in the chat with `wake`.
    fn answer_call(&self, _: &Call<'_>) -> Option<Outcome> {
        self.mark.store().err().map(Err)
    }

    fn after_call(&self, call: &Call<'_>, Context { authority, .. }: &Context, outcome: &mut Outcome) {
        if let Err(error) = self.mark.store() {
            *outcome = Err(error);
        }
        // The model is given no secret. A guest's results stay exact.
        if let (None, Ok(result)) = (call.parent, &mut *outcome) {
            authority.world.secrets.censor(result);
        }
        self.observer.call_ended(authority.call.number(), outcome);
    }
}
