//! The question that the gate puts to a human, and the answers that can come back.
//!
//! An answer only picks among what the question offers. It has no way to state a pattern, so an interface that
//! carries it cannot mint a grant.

use async_trait::async_trait;

use crate::{Action, Caller, Feedback, Pattern};

/// Whoever can put a question to a human.
#[async_trait]
pub trait Approver: Send + Sync {
    /// The human's answer, or `None` if there is nobody to ask.
    async fn ask(&self, question: &Question) -> Option<Answer>;

    /// The human's answer to a previewed change, of which only [`Answer::Once`] is a yes.
    async fn review(&self, _: &Review) -> Option<Answer> {
        None
    }

    /// What a denial adds when there was nobody to ask: where a human could have been.
    fn absence(&self) -> Option<&'static str> {
        None
    }
}

/// The approver of a run that no human attends.
#[derive(Debug)]
pub struct Nobody;

#[async_trait]
impl Approver for Nobody {
    async fn ask(&self, _: &Question) -> Option<Answer> {
        None
    }
}

/// May this caller do this?
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// Who wants to.
    pub caller: Caller,
    /// With which tool.
    pub tool: String,
    /// What, and to which target.
    pub action: Action,
    /// Where to hear what came of it.
    pub feedback: Feedback,
}

impl Question {
    /// What a remembered yes would cover. Not every target has a wider step.
    pub fn pattern(&self, scope: Scope) -> Option<Pattern> {
        match scope {
            Scope::Path => Pattern::around_path(&self.action),
            Scope::Exact => Some(Pattern::exact(&self.action)),
            Scope::Wider => Pattern::wider(&self.action),
        }
    }

    /// The answers that this question offers. Any other counts as a deny.
    pub fn choices(&self) -> Vec<Answer> {
        let scopes = [Scope::Path, Scope::Exact, Scope::Wider]
            .into_iter()
            .filter(|scope| self.pattern(*scope).is_some());
        let remembered = scopes.flat_map(|scope| [Recall::Process, Recall::Always].map(|r| Answer::Remember(scope, r)));
        [Answer::Deny, Answer::Once].into_iter().chain(remembered).collect()
    }
}

/// May all that a previewed run would change be applied? Its text is already escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    /// Whose changes they are.
    pub callers: Vec<Caller>,
    /// What applying would do, such as "create 2 files".
    pub summary: String,
    /// The diff.
    pub details: String,
    /// Where to hear what came of it.
    pub feedback: Feedback,
}

impl Review {
    /// Who asks. With several callers, it is the script that called the others.
    pub fn caller(&self) -> Caller {
        if let [only] = self.callers.as_slice() {
            only.clone()
        } else {
            Caller::Direct
        }
    }
}

/// A human's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// No.
    Deny,
    /// No, from an MCP client that may not have shown the question to anybody.
    Declined,
    /// Yes, this time.
    Once,
    /// Yes, and do not ask again.
    Remember(Scope, Recall),
}

/// How much a remembered yes covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// For an HTTP request, its method and the folder that its path is in.
    Path,
    /// This target.
    Exact,
    /// Its folder, or its parent domain.
    Wider,
}

/// How long a yes is remembered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recall {
    /// Until this process ends.
    Process,
    /// Until it is revoked.
    Always,
}
