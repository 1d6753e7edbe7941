//! Standing rules, from `[gate]` in `nocturn.toml` and from the command line.

use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use crate::defaults::Defaults;
use crate::pattern::{Haystack, Reading, covers_read, names};
use crate::{Action, Decision, DefaultRule, EntryKind, FileTarget, Kind, PathPattern, PathRule, Pattern, RootId};

/// The rules of one process.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    deny: Vec<Pattern>,
    ask: Vec<Pattern>,
    allow: Vec<Pattern>,
    private: Vec<PathPattern>,
    default: Defaults,
    #[serde(skip)]
    flags: Flags,
    /// For files and for memory notes, made when they are first needed.
    #[serde(skip)]
    path_rules: [OnceLock<Arc<[PathRule]>>; 2],
    /// Whether any rule or default could stand in the way of a read, or make a file private.
    #[serde(skip)]
    has_say_in_reads: OnceLock<bool>,
}

/// The rules given to one process alone.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Actions that need no asking.
    pub allow: Vec<Pattern>,
    /// Actions that are refused.
    pub deny: Vec<Pattern>,
    /// Files that mark whoever reads them.
    pub private: Vec<PathPattern>,
    /// What becomes of the rest.
    pub default: Vec<DefaultRule>,
}

/// What policy says, with the rule behind it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum PolicyDecision {
    Allow(String),
    Deny(String),
    /// The grants decide, and then a human.
    Ask(String),
    /// The grants decide, and then it is denied.
    DenyByDefault(String),
}

impl Policy {
    /// Adds the rules given to this process alone.
    pub fn with_flags(mut self, flags: Flags) -> Self {
        flags.default.iter().for_each(|rule| self.default.set(*rule));
        Self { flags, ..self }
    }

    /// A line for each rule that cannot mean what it seems to. `look` tells what is at a path under the root.
    pub fn warnings(&self, look: &dyn Fn(&str) -> Option<EntryKind>) -> Vec<String> {
        let restrictions = self.restrictions().map(|(_, rule)| (rule, true));
        let all = restrictions.chain(self.flags.allow.iter().chain(&self.allow).map(|rule| (rule, false)));
        let private = self
            .private()
            .filter_map(|(_, paths)| Pattern::misreading_as_private(paths, look));
        all.filter_map(|(rule, restricts)| rule.misreading(restricts, look))
            .chain(private)
            .collect()
    }

    /// The denies, the asks and the private files under `root`.
    pub(crate) fn path_rules(&self, root: &RootId) -> Arc<[PathRule]> {
        let [files, notes] = &self.path_rules;
        let (rules, kinds) = match root {
            RootId::Files(_) => (files, [Kind::File, Kind::Read].as_slice()),
            RootId::Memory => (notes, [Kind::Memory].as_slice()),
            RootId::Scratch | RootId::Program => return Arc::default(),
        };
        let collect = || {
            let restrictions = self.restrictions().filter(|(_, rule)| kinds.contains(&rule.kind()));
            let restrictions = restrictions.filter_map(|(label, rule)| {
                Some((format!("{label} {rule}"), rule.paths()?, rule.kind() == Kind::Read))
            });
            let private = self.private().filter(|_| *root != RootId::Memory);
            let all = restrictions.chain(private.map(|(label, paths)| (format!("{label} {paths}"), paths, true)));
            // A rule on every path needs no link to reach one.
            let partial = all.filter(|(_, paths, _)| !paths.is_any());
            partial
                .map(|(name, paths, is_of_reads)| PathRule::new(name, paths, is_of_reads))
                .collect()
        };
        rules.get_or_init(collect).clone()
    }

    pub(crate) fn has_say_in_reads(&self) -> bool {
        *self.has_say_in_reads.get_or_init(|| {
            self.default.is_set(Kind::Read)
                || self.private().next().is_some()
                || self.restrictions().any(|(_, rule)| rule.kind() == Kind::Read)
        })
    }

    /// The rule that makes `file` private.
    pub(crate) fn private_by(&self, file: &FileTarget) -> Option<String> {
        self.private().next()?;
        let could_match = quick_test(Some(file));
        let mut rules = self.private().filter(|(_, paths)| could_match(paths, Reading::Broad));
        let (label, paths) = rules.find(|(_, paths)| covers_read(paths, file, Reading::Broad))?;
        Some(format!("{label} {paths}"))
    }

    /// The denies and the asks, each after where it is written.
    fn restrictions(&self) -> impl Iterator<Item = (&str, &Pattern)> {
        labelled([
            ("--deny", &self.flags.deny),
            ("[gate] deny", &self.deny),
            ("[gate] ask", &self.ask),
        ])
    }

    fn private(&self) -> impl Iterator<Item = (&str, &PathPattern)> {
        labelled([("--private", &self.flags.private), ("[gate] private", &self.private)])
    }

    pub(crate) fn decide(&self, action: &Action) -> PolicyDecision {
        let changed = action.file().filter(|_| action.kind() != Kind::Read);
        if let Some(folder) = changed.and_then(|file| file.aliases.read_only_in.as_ref()) {
            return PolicyDecision::Deny(format!("read-only folder {folder}"));
        }
        if let Some(rule) = changed.and_then(|file| file.aliases.needed_by.as_deref()) {
            return PolicyDecision::Deny(rule.to_owned());
        }
        let could_match = quick_test(action.file());
        let first = |rules: &[Pattern], reading, label: &str| {
            rules
                .iter()
                .find(|rule| {
                    rule.paths().is_none_or(|paths| could_match(paths, reading)) && rule.covers(action, reading)
                })
                .map(|rule| format!("{label} {rule}"))
        };
        let denied = first(&self.flags.deny, Reading::Broad, "--deny");
        if let Some(rule) = denied.or_else(|| first(&self.deny, Reading::Broad, "[gate] deny")) {
            PolicyDecision::Deny(rule)
        } else if let Some(rule) = first(&self.flags.allow, Reading::Narrow, "--allow") {
            PolicyDecision::Allow(rule)
        } else if let Some(rule) = first(&self.ask, Reading::Broad, "[gate] ask") {
            PolicyDecision::Ask(rule)
        } else if let Some(rule) = first(&self.allow, Reading::Narrow, "[gate] allow") {
            PolicyDecision::Allow(rule)
        } else {
            match self.default.of(action) {
                (Decision::Allow, name) => PolicyDecision::Allow(name),
                (Decision::Ask, name) => PolicyDecision::Ask(name),
                (Decision::Deny, name) => PolicyDecision::DenyByDefault(name),
            }
        }
    }
}

fn labelled<'a, T, const N: usize>(lists: [(&'a str, &'a Vec<T>); N]) -> impl Iterator<Item = (&'a str, &'a T)> {
    let with_label = |(label, rules): (&'a str, &'a Vec<T>)| rules.iter().map(move |rule| (label, rule));
    lists.into_iter().flat_map(with_label)
}

/// Rules out most patterns for `file` without matching them, so that many rules cost little more than a few.
fn quick_test(file: Option<&FileTarget>) -> impl Fn(&PathPattern, Reading) -> bool + use<> {
    let is_folder = file.is_some_and(|file| file.is_folder);
    let spellings = file.map_or_else(Haystack::default, |file| {
        let spellings = names(file, Reading::Broad).flat_map(|name| [name.as_str(), "/"]);
        Haystack::new(spellings.collect())
    });
    // An allow covers a folder if it names anything in it.
    move |paths, reading| is_folder && reading == Reading::Narrow || paths.could_match_in(&spellings)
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
        assert_eq!(policy.decide(&action), PolicyDecision::Ask("default".into()));
        policy.allow = any();
        assert_eq!(
            policy.decide(&action),
            PolicyDecision::Allow("[gate] allow memory:*".into())
        );
        policy.ask = any();
        assert_eq!(
            policy.decide(&action),
            PolicyDecision::Ask("[gate] ask memory:*".into())
        );
        policy.flags.allow = any();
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
        assert!(matches!(asking.decide(&Action::Notify), PolicyDecision::Ask(_)));
    }
}
