//! Standing rules, from `[gate]` in `nocturn.toml` and from the command line.

use serde::Deserialize;

use crate::pattern::Reading;
use crate::{Action, Pattern};

/// The rules of one process.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    deny: Vec<Pattern>,
    ask: Vec<Pattern>,
    allow: Vec<Pattern>,
    #[serde(skip)]
    deny_flags: Vec<Pattern>,
    #[serde(skip)]
    allow_flags: Vec<Pattern>,
}

/// What policy says. An allow or a deny names the rule behind it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum PolicyDecision {
    Allow(String),
    Deny(String),
    Ask,
}

impl Policy {
    /// Adds the rules given to this process alone.
    pub fn with_flags(self, allow: Vec<Pattern>, deny: Vec<Pattern>) -> Self {
        Self {
            allow_flags: allow,
            deny_flags: deny,
            ..self
        }
    }

    pub(crate) fn decide(&self, action: &Action) -> PolicyDecision {
        let first = |rules: &[Pattern], reading, label: &str| {
            rules
                .iter()
                .find(|rule| rule.covers(action, reading))
                .map(|rule| format!("{label} {rule}"))
        };
        let denied = first(&self.deny_flags, Reading::Broad, "--deny");
        if let Some(rule) = denied.or_else(|| first(&self.deny, Reading::Broad, "[gate] deny")) {
            PolicyDecision::Deny(rule)
        } else if let Some(rule) = first(&self.allow_flags, Reading::Narrow, "--allow") {
            PolicyDecision::Allow(rule)
        } else if self.ask.iter().any(|rule| rule.covers(action, Reading::Plain)) {
            PolicyDecision::Ask
        } else if let Some(rule) = first(&self.allow, Reading::Narrow, "[gate] allow") {
            PolicyDecision::Allow(rule)
        } else if matches!(action, Action::Notify | Action::Remind) {
            PolicyDecision::Allow("default".to_owned())
        } else {
            PolicyDecision::Ask
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RelativePath;

    #[test]
    fn deny_beats_a_flag_which_beats_ask_which_beats_allow() {
        let action = Action::Memory(RelativePath::exact("a.md").unwrap());
        let any = || vec!["memory:*".parse().unwrap()];
        let mut policy = Policy::default();
        assert_eq!(policy.decide(&action), PolicyDecision::Ask);
        policy.allow = any();
        assert_eq!(
            policy.decide(&action),
            PolicyDecision::Allow("[gate] allow memory:*".into())
        );
        policy.ask = any();
        assert_eq!(policy.decide(&action), PolicyDecision::Ask);
        policy.allow_flags = any();
        assert_eq!(policy.decide(&action), PolicyDecision::Allow("--allow memory:*".into()));
        policy.deny = any();
        assert_eq!(
            policy.decide(&action),
            PolicyDecision::Deny("[gate] deny memory:*".into())
        );
    }

    #[test]
    fn notifying_is_allowed_until_a_rule_says_otherwise() {
        assert_eq!(
            Policy::default().decide(&Action::Notify),
            PolicyDecision::Allow("default".into())
        );
        let asking = Policy {
            ask: vec![Pattern::Notify],
            ..Policy::default()
        };
        assert_eq!(asking.decide(&Action::Notify), PolicyDecision::Ask);
    }
}
