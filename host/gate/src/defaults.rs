//! What becomes of an action that no rule and no grant covers: `[gate.default]` and `--default`.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use nocturn_support::text::{clip, suggestion};
use serde::Deserialize;

use crate::pattern::KindName;
use crate::{Access, Action, Kind};

/// One of the gate's three answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It goes ahead.
    Allow,
    /// A human decides.
    Ask,
    /// It is refused, and nobody is asked.
    Deny,
}

impl Decision {
    const ALL: [Self; 3] = [Self::Allow, Self::Ask, Self::Deny];

    const fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

impl FromStr for Decision {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL
            .into_iter()
            .find(|it| it.as_str().eq_ignore_ascii_case(text.trim()));
        let meant = || suggestion(text, Self::ALL.map(Self::as_str));
        found.ok_or_else(|| format!("`{}` is not allow, ask or deny{}", clip(text, 40), meant()))
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

nocturn_support::serde_as_text!(Decision, "allow, ask or deny");

/// The default for one kind, written `KIND=allow|ask|deny`.
#[derive(Clone, Copy, Debug)]
pub struct DefaultRule(KindName, Decision);

impl FromStr for DefaultRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, decision) = text
            .split_once('=')
            .ok_or("write it as KIND=allow, KIND=ask or KIND=deny")?;
        Ok(Self(kind.parse()?, decision.parse()?))
    }
}

/// The defaults that were set.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Defaults(HashMap<KindName, Decision>);

impl Defaults {
    /// Puts `rule` in place of what was set for its kind.
    pub(crate) fn set(&mut self, DefaultRule(kind, decision): DefaultRule) {
        if kind == KindName::Whole(Kind::Net) {
            self.0.remove(&KindName::NetRead);
        }
        self.0.insert(kind, decision);
    }

    pub(crate) fn is_set(&self, kind: Kind) -> bool {
        self.0.contains_key(&KindName::Whole(kind))
    }

    /// The default for `action`, with the name that it has in the log.
    pub(crate) fn of(&self, action: &Action) -> (Decision, String) {
        let only_reads = matches!(action, Action::Net(net) if net.access == Access::Read);
        let mut names = only_reads
            .then_some(KindName::NetRead)
            .into_iter()
            .chain([KindName::Whole(action.kind())]);
        match (names.find_map(|name| Some((name, *self.0.get(&name)?))), action) {
            // It acts as `net:*` and `send:*` do.
            (Some((_, Decision::Allow)), _) if action.net().is_some_and(|net| net.endpoint.host.is_local()) => {
                (Decision::Ask, "default for a loopback or private address".to_owned())
            }
            (Some((name, decision)), _) => (decision, format!("default {name}={decision}")),
            (None, Action::Read(_) | Action::Notify | Action::Remind) => (Decision::Allow, "default".to_owned()),
            (None, _) => (Decision::Ask, "default".to_owned()),
        }
    }
}
