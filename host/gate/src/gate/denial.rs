//! Why the gate said no, and what would change its mind.

use std::borrow::Cow;

use nocturn_support::lock;
use nocturn_support::store::StoreError;
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Code, ToolError};

use super::queue::MOST_REFUSALS;
use super::{Call, LOG_SHARE};
use crate::{Action, Kind};

#[derive(Debug)]
pub(super) enum Reason {
    /// A deny rule, by name.
    Rule(String),
    /// No rule or grant covers it, and this default denies.
    Default(String),
    /// The list of this name in the manifest.
    Ceiling(&'static str),
    /// A preview has no way to pretend it.
    CannotSimulate,
    /// It would take a question, and only rules and grants were to decide.
    Uncovered,
    /// A human said no.
    Refused,
    /// An MCP client said no, and a human may have had no part in that.
    Declined,
    /// A human has said no so often that they were not asked again.
    TooManyRefusals,
    /// The run has had its share of the log.
    LogFull,
    /// There was no human, with the approver's own words for that.
    Nobody(Option<&'static str>),
    /// The grants or the log could not be used, and the gate fails closed.
    Store(StoreError),
}

impl Reason {
    /// The `by` of the ruling's line in the log.
    pub(super) fn by(&self) -> Cow<'_, str> {
        Cow::Borrowed(match self {
            Self::Rule(rule) | Self::Default(rule) => rule,
            Self::Ceiling(list) => return format!("manifest {list}").into(),
            Self::CannotSimulate => "preview",
            Self::Uncovered => "no rule or grant",
            Self::Refused => "approver",
            Self::Declined => "client",
            Self::TooManyRefusals => "too many refusals",
            Self::LogFull => "log limit",
            Self::Nobody(_) => "nobody to ask",
            Self::Store(_) => "unusable grants file",
        })
    }

    /// Whether `--allow` would have made a difference.
    pub(super) fn yields_to_flag(&self) -> bool {
        matches!(
            self,
            Self::Default(_)
                | Self::Uncovered
                | Self::Refused
                | Self::Declined
                | Self::TooManyRefusals
                | Self::Nobody(_)
        )
    }

    fn in_words(&self) -> String {
        match self {
            Self::Rule(rule) => format!("`{rule}` forbids it, and nothing overrides a deny rule"),
            Self::Default(default) => format!("no rule or grant covers it, and the {default} asks nobody"),
            Self::Ceiling(list) => format!("the plugin's manifest does not list it in `{list}`"),
            Self::CannotSimulate => "a preview cannot simulate that; run it without --preview".to_owned(),
            Self::Uncovered => "-y applies only what rules and grants cover".to_owned(),
            Self::Refused => "the user said no".to_owned(),
            Self::Declined => "the MCP client declined the question. If it never showed it, as Codex does not under \
                               `approval_policy = \"never\"`, change that setting, or start nocturn with --no-elicitation \
                               and answer with `nocturn approvals`"
                .to_owned(),
            Self::TooManyRefusals => {
                format!("the answer was no {MOST_REFUSALS} times in a row, so this run may not ask again")
            }
            Self::LogFull => LogFull.to_string(),
            Self::Nobody(Some(absence)) => format!("there is nobody to ask: {absence}"),
            Self::Nobody(None) => "there is nobody to ask".to_owned(),
            Self::Store(error) => error.to_string(),
        }
    }
}

/// Why a run may make no more calls.
#[derive(Debug, thiserror::Error)]
#[error("this run has reached its limit of {LOG_SHARE} in the audit log; make fewer calls, or split the work")]
pub struct LogFull;

/// A refusal: what was refused, why, and what to do about it, on one line that is safe to show.
///
/// The advice is part of the message so that it survives being passed on by a script or a plugin.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Denial(String);

impl Call {
    /// Says why `action` was refused. Its advice covers all else that a flag could have permitted in this run too.
    pub(super) fn denial(&self, action: &Action, reason: &Reason) -> Denial {
        let aliases = action
            .file()
            .filter(|_| action.kind() != Kind::Read)
            .map(|file| &file.aliases);
        let mut why = match reason {
            Reason::Rule(rule) if aliases.is_some_and(|it| it.read_only_in.is_some()) => {
                format!("it is in the {}, and nothing overrides that", escape_line(rule))
            }
            Reason::Rule(rule) if aliases.is_some_and(|it| it.needed_by.is_some()) => {
                format!("it is a symlink that `{rule}` depends on, so only you can change it")
            }
            _ => reason.in_words(),
        };
        if reason.yields_to_flag() {
            let mut hints = lock(&self.run.hints);
            hints.add(action);
            why += &format!("; to permit it, pass {}", hints.flags(action));
        }
        let after = match action {
            Action::Send(send) => format!(" after reading {}", escape_line(&send.named_files())),
            _ => String::new(),
        };
        Denial(format!("{} may not {action}{after}: {why}", self.tool))
    }
}

impl Denial {
    pub(super) fn of_read(tool: &str, written: &str, reason: &Reason) -> Self {
        let written = clip(if written.is_empty() { "." } else { written }, 200);
        Self(format!(
            "{tool} may not read {}: {}",
            escape_line(&written),
            reason.in_words()
        ))
    }

    /// It names neither the entry nor the rule, which may spell the entry out.
    pub(super) fn of_contents(tool: &str, written: &str) -> Self {
        Self(format!(
            "{tool} may not take all of {}: something in it may not be read, and `nocturn log --denied` says what",
            escape_line(&clip(written, 200))
        ))
    }

    pub(super) fn of_review(reason: &Reason) -> Self {
        Self(reason.in_words())
    }

    pub(super) fn and_others(self, count: usize) -> Self {
        if count == 0 {
            self
        } else {
            Self(format!("{self} (`nocturn log --denied` lists {count} more)"))
        }
    }
}

impl From<Denial> for ToolError {
    fn from(denial: Denial) -> Self {
        Code::Denied.because(denial)
    }
}
