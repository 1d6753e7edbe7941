//! The gate's question, and the answers that an application can give.

use std::fmt;

use async_trait::async_trait;
use nocturn_gate::{Approver, Recall, Scope};
use nocturn_support::text::escape_line;

/// May this caller do this? As text it is one line that is safe to show; its parts are not escaped.
#[derive(Clone, Debug)]
pub struct Question(nocturn_gate::Question, Vec<String>);

impl Question {
    /// Who wants to: `direct`, `plugin:<name>` and so on.
    pub fn caller(&self) -> String {
        self.0.caller.to_string()
    }

    /// With which tool.
    pub fn tool(&self) -> &str {
        &self.0.tool
    }

    /// The kind of action: `file`, `net` and so on.
    pub fn kind(&self) -> &'static str {
        self.0.action.kind().as_str()
    }

    /// The path or the host.
    pub fn target(&self) -> String {
        self.0.action.target()
    }

    /// The lines to show with it: a tool's arguments, a body's size, or the private files behind a `send`.
    pub fn arguments(&self) -> &[String] {
        &self.1
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} wants {} to {} {}",
            self.0.caller,
            escape_line(&self.0.tool),
            self.0.action.verb(),
            escape_line(&self.0.action.object())
        )
    }
}

/// What the human said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// No.
    Deny,
    /// Yes, this time.
    Once,
    /// Yes, for this caller and target, while the workspace stays open.
    WhileOpen,
    /// Yes, for this caller and target, until the grant is revoked.
    Always,
}

/// An application's function, as the gate's approver.
pub(crate) struct Asking<F>(pub F);

#[async_trait]
impl<F, R> Approver for Asking<F>
where
    F: Fn(Question) -> R + Send + Sync,
    R: Future<Output = Answer> + Send,
{
    async fn ask(&self, question: &nocturn_gate::Question) -> Option<nocturn_gate::Answer> {
        Some(
            match self.0(Question(question.clone(), question.action.details())).await {
                Answer::Deny => nocturn_gate::Answer::Deny,
                Answer::Once => nocturn_gate::Answer::Once,
                Answer::WhileOpen => nocturn_gate::Answer::Remember(Scope::Exact, Recall::Process),
                Answer::Always => nocturn_gate::Answer::Remember(Scope::Exact, Recall::Always),
            },
        )
    }
}
