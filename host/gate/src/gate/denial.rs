//! Why the gate said no, and what would change its mind.

use nocturn_support::store::StoreError;
use nocturn_support::text::{escape_line, shell_word};
use nocturn_tool::{Code, ToolError};

use super::LOG_SHARE;
use super::queue::MOST_REFUSALS;
use crate::{Action, Pattern};

#[derive(Debug)]
pub(super) enum Reason {
    /// A deny rule, by name.
    Rule(String),
    /// The manifest's `hosts`.
    Ceiling,
    /// A preview has no way to pretend it.
    CannotSimulate,
    /// It would take a question, and only rules and grants were to decide.
    Uncovered,
    /// A human said no.
    Refused,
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
    pub(super) fn by(&self) -> &str {
        match self {
            Self::Rule(rule) => rule,
            Self::Ceiling => "manifest hosts",
            Self::CannotSimulate => "preview",
            Self::Uncovered => "no rule or grant",
            Self::Refused => "approver",
            Self::TooManyRefusals => "too many refusals",
            Self::LogFull => "log limit",
            Self::Nobody(_) => "nobody to ask",
            Self::Store(_) => "unusable grants file",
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

impl Denial {
    pub(super) fn new(tool: &str, action: &Action, reason: &Reason) -> Self {
        // Whoever makes a folder goes on to write in it.
        let pattern = || {
            action
                .folder()
                .and_then(|_| Pattern::wider(action))
                .unwrap_or_else(|| Pattern::exact(action))
        };
        let flag = || format!("--allow {}", shell_word(&pattern().to_string()));
        let why = match reason {
            Reason::Rule(rule) if action.file().is_some_and(|file| file.aliases.read_only_in.is_some()) => {
                format!("it is in the {}, and nothing overrides that", escape_line(rule))
            }
            Reason::Rule(rule) if action.file().is_some_and(|file| file.aliases.needed_by.is_some()) => {
                format!("it is a symlink that `{rule}` depends on, so only you can change it")
            }
            Reason::Rule(rule) => format!("`{rule}` forbids it, and nothing overrides a deny rule"),
            Reason::Ceiling => "the plugin's manifest does not list it in `hosts`".to_owned(),
            Reason::CannotSimulate => "a preview cannot simulate that; run it without --preview".to_owned(),
            Reason::Uncovered => format!(
                "-y applies only what rules and grants cover; to permit it, pass {}",
                flag()
            ),
            Reason::Refused => format!("the user said no; to permit it, pass {}", flag()),
            Reason::TooManyRefusals => format!(
                "the user said no {MOST_REFUSALS} times in a row, so this run may not ask again; to permit it, pass {}",
                flag()
            ),
            Reason::LogFull => LogFull.to_string(),
            Reason::Nobody(absence) => {
                let absence = absence.map(|words| format!(": {words}")).unwrap_or_default();
                format!("there is nobody to ask{absence}; to permit it, pass {}", flag())
            }
            Reason::Store(error) => error.to_string(),
        };
        Self(format!("{tool} may not {action}: {why}"))
    }

    pub(super) fn of_review(reason: &Reason) -> Self {
        Self(match reason {
            Reason::Nobody(Some(absence)) => format!("there is nobody to ask: {absence}"),
            Reason::Nobody(None) => "there is nobody to ask".to_owned(),
            _ => "the user said no".to_owned(),
        })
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
