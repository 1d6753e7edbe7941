//! What ceilings, rules, grants and defaults make of an action, before any human is asked.

use serde::Serialize;

use super::denial::Reason;
use super::{Gate, Principal};
use crate::policy::PolicyDecision;
use crate::{Action, Decision, ReadTarget};

#[derive(Debug)]
pub(super) enum Standing {
    /// By this rule or grant.
    Allowed(String),
    /// By this rule or default.
    Ask(String),
    Denied(Reason),
}

impl Standing {
    pub(super) fn decision(&self) -> Decision {
        match self {
            Self::Allowed(_) => Decision::Allow,
            Self::Ask(_) => Decision::Ask,
            Self::Denied(_) => Decision::Deny,
        }
    }

    /// The ruling, unless that takes a human.
    pub(super) fn settled(self) -> Option<super::Ruling> {
        match self {
            Self::Allowed(by) => Some(Ok(by)),
            Self::Ask(_) => None,
            Self::Denied(reason) => Some(Err(reason)),
        }
    }
}

/// What the gate would say of an action, and why.
#[derive(Debug, Serialize)]
pub struct Explanation {
    /// Its answer.
    pub decision: Decision,
    /// The ceiling, rule, grant or default that gives it, as the log would name that.
    pub by: String,
}

impl Gate {
    /// What it would say if `principal` wanted to do `action`. It decides nothing and logs nothing.
    pub fn explain(&self, principal: &Principal, action: &Action) -> Explanation {
        let standing = self.standing(principal, action);
        Explanation {
            decision: standing.decision(),
            by: match standing {
                Standing::Allowed(by) | Standing::Ask(by) => by,
                Standing::Denied(Reason::Store(error)) => error.to_string(),
                Standing::Denied(reason) => reason.by().into_owned(),
            },
        }
    }

    /// The same for a read.
    pub fn explain_read(&self, principal: &Principal, target: &ReadTarget) -> Explanation {
        let unruled = Action::Read(target.root.file(
            target.path.clone(),
            Default::default(),
            false,
            Default::default(),
        ));
        self.explain(principal, target.action.as_ref().unwrap_or(&unruled))
    }

    pub(super) fn standing(&self, principal: &Principal, action: &Action) -> Standing {
        if let Some(ceiling) = principal.ceilings.exceeded_by(action) {
            return Standing::Denied(Reason::Ceiling(ceiling));
        }
        let otherwise = match self.policy.decide(action) {
            PolicyDecision::Allow(rule) => return Standing::Allowed(rule),
            PolicyDecision::Deny(rule) => return Standing::Denied(Reason::Rule(rule)),
            PolicyDecision::Ask(rule) => Standing::Ask(rule),
            PolicyDecision::DenyByDefault(default) => Standing::Denied(Reason::Default(default)),
        };
        match self.grants.find(principal, action) {
            Ok(grant) => grant.map_or(otherwise, Standing::Allowed),
            Err(error) => Standing::Denied(Reason::Store(error)),
        }
    }
}
