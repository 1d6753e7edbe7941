//! A question as it is shown, and the names of its answers.

use nocturn_gate::{Answer, Caller, Question, Recall, Review, Scope};
use nocturn_support::text::escape_line;
use serde::{Deserialize, Serialize};

/// What a human needs to see of a question. Its text is escaped, so every character of it shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    /// Who asks.
    pub caller: Caller,
    /// With which tool.
    pub tool: String,
    /// What it wants to do to the target, such as "change".
    pub verb: String,
    /// The path, the host or the URL.
    pub target: String,
    /// What else there is to know, a line each: a tool's arguments, a body's size, or the private files.
    #[serde(default)]
    pub arguments: Vec<String>,
    /// For a file, the root that it is under.
    pub root: Option<String>,
    /// For a previewed change, the diff, which has to be shown with the question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<String>,
    /// The only answers that count.
    pub offers: Vec<Offer>,
}

/// One answer that a question offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// Its name.
    pub choice: Choice,
    /// What it would grant. This is for reading: the asking process works it out for itself.
    pub pattern: Option<String>,
}

/// The name of an answer, which is all that ever travels back to the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    /// No.
    Deny,
    /// Yes, this time.
    Once,
    /// Yes for requests like this one to the same folder of its host, until the asking process ends.
    PathProcess,
    /// Yes for those, until it is revoked.
    PathAlways,
    /// Yes for this target, until the asking process ends.
    Process,
    /// Yes for this target, until it is revoked.
    Always,
    /// Yes for one step wider, until the asking process ends.
    WiderProcess,
    /// Yes for one step wider, until it is revoked.
    WiderAlways,
}

impl From<&Question> for Prompt {
    fn from(question: &Question) -> Self {
        let shown = |text: &str| escape_line(text).into_owned();
        let offer = |answer| {
            let pattern = if let Answer::Remember(scope, _) = answer {
                question.pattern(scope)
            } else {
                None
            };
            Offer {
                choice: answer.into(),
                pattern: pattern.map(|pattern| shown(&pattern.to_string())),
            }
        };
        Self {
            caller: question.caller.clone(),
            tool: shown(&question.tool),
            verb: question.action.verb().to_owned(),
            target: shown(&question.action.object()),
            arguments: question.action.details().iter().map(|line| shown(line)).collect(),
            root: question.action.root().map(shown),
            details: None,
            offers: question.choices().into_iter().map(offer).collect(),
        }
    }
}

impl From<&Review> for Prompt {
    fn from(review: &Review) -> Self {
        Self {
            caller: review.caller(),
            tool: "this run".to_owned(),
            verb: "apply its changes:".to_owned(),
            target: review.summary.clone(),
            arguments: Vec::new(),
            root: None,
            details: Some(review.details.clone()),
            offers: [Choice::Deny, Choice::Once]
                .map(|choice| Offer { choice, pattern: None })
                .into(),
        }
    }
}

impl Choice {
    /// The answer of this name to a previewed change, which is never remembered.
    pub fn answer_to_review(self) -> Answer {
        if self == Self::Once { Answer::Once } else { Answer::Deny }
    }

    /// The answer of this name that `question` offers. A name that it does not offer is a no.
    pub fn answer_to(self, question: &Question) -> Answer {
        question
            .choices()
            .into_iter()
            .find(|answer| Self::from(*answer) == self)
            .unwrap_or(Answer::Deny)
    }
}

impl From<Answer> for Choice {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Deny | Answer::Declined => Self::Deny,
            Answer::Once => Self::Once,
            Answer::Remember(Scope::Path, Recall::Process) => Self::PathProcess,
            Answer::Remember(Scope::Path, Recall::Always) => Self::PathAlways,
            Answer::Remember(Scope::Exact, Recall::Process) => Self::Process,
            Answer::Remember(Scope::Exact, Recall::Always) => Self::Always,
            Answer::Remember(Scope::Wider, Recall::Process) => Self::WiderProcess,
            Answer::Remember(Scope::Wider, Recall::Always) => Self::WiderAlways,
        }
    }
}
