//! Standing rules, from `[gate]` in `nocturn.toml` and from the command line.

use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use crate::pattern::Reading;
use crate::{Action, EntryKind, PathRule, Pattern, RootId};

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
    /// For files and for memory notes, made when one is first changed.
    #[serde(skip)]
    path_rules: [OnceLock<Arc<[PathRule]>>; 2],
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

    /// A line for each rule that cannot mean what it seems to. `look` tells what is at a path under the root.
    pub fn warnings(&self, look: &dyn Fn(&str) -> Option<EntryKind>) -> Vec<String> {
        let restrictions = self.restrictions().map(|(_, rule)| (rule, true));
        let all = restrictions.chain(self.allow_flags.iter().chain(&self.allow).map(|rule| (rule, false)));
        all.filter_map(|(rule, restricts)| rule.misreading(restricts, look))
            .collect()
    }

    pub(crate) fn path_rules(&self, root: &RootId) -> Arc<[PathRule]> {
        if *root == RootId::Scratch {
            return Arc::default();
        }
        let [files, notes] = &self.path_rules;
        let of_root = |(label, rule): (&str, &Pattern)| match (rule, root) {
            // A rule on every path needs no link to reach one.
            (Pattern::File(paths), RootId::Files(_)) | (Pattern::Memory(paths), RootId::Memory) if !paths.is_any() => {
                Some(PathRule::new(format!("{label} {rule}"), paths))
            }
            _ => None,
        };
        let rules = if *root == RootId::Memory { notes } else { files };
        rules
            .get_or_init(|| self.restrictions().filter_map(of_root).collect())
            .clone()
    }

    /// The denies and the asks, each after where it is written.
    fn restrictions(&self) -> impl Iterator<Item = (&str, &Pattern)> {
        let lists = [
            ("--deny", &self.deny_flags),
            ("[gate] deny", &self.deny),
            ("[gate] ask", &self.ask),
        ];
        lists
            .into_iter()
            .flat_map(|(label, rules)| rules.iter().map(move |rule| (label, rule)))
    }

    pub(crate) fn decide(&self, action: &Action) -> PolicyDecision {
        if let Some(folder) = action.file().and_then(|file| file.aliases.read_only_in.as_ref()) {
            return PolicyDecision::Deny(format!("read-only folder {folder}"));
        }
        if let Some(rule) = action.file().and_then(|file| file.aliases.needed_by.as_deref()) {
            return PolicyDecision::Deny(rule.to_owned());
        }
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
        } else if self.ask.iter().any(|rule| rule.covers(action, Reading::Broad)) {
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
        let action = RootId::Memory.change(RelativePath::exact("a.md").unwrap(), Default::default());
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
