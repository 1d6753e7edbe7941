//! A question as a form with one field, which has no default.
//!
//! The choices' values are the very words that the human reads. So every client can show them, whichever way of titling
//! choices it knows, and what comes back is only ever compared with what was offered.

use nocturn_gate::{Answer, Question, Recall};
use nocturn_support::text::escape_line;
use rmcp::model::{ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema, EnumSchema};

use super::Topic;

const FIELD: &str = "answer";

pub(crate) fn request(topic: &Topic) -> ElicitRequest {
    let message = match topic {
        Topic::Action(Question {
            caller, tool, action, ..
        }) => {
            let root = action
                .root()
                .map(|root| format!(" under {}", escape_line(root)))
                .unwrap_or_default();
            let arguments: String = action
                .details()
                .iter()
                .map(|line| format!("\n{}", escape_line(line)))
                .collect();
            format!(
                "nocturn: {caller} wants {} to {} {}{root}{arguments}",
                escape_line(tool),
                action.verb(),
                escape_line(&action.object())
            )
        }
        Topic::Preview(review) => {
            format!(
                "nocturn: {} wants to {}\n\n{}",
                review.caller(),
                review.summary,
                review.details
            )
        }
    };
    let field = EnumSchema::builder(choices(topic).into_iter().map(|(_, words)| words).collect())
        .title("Allow?")
        .build();
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message,
        requested_schema: ElicitationSchema::builder()
            .required_enum_schema(FIELD, field)
            .build_unchecked(),
    })
}

/// The choice that `reply` names. Anything but an accepted form with one of the offered choices is a no.
pub(crate) fn answer(topic: &Topic, reply: &ElicitResult) -> Answer {
    if reply.action != ElicitationAction::Accept {
        return Answer::Declined;
    }
    let content = reply.content.as_ref();
    let chosen = content.and_then(|content| content.get(FIELD)?.as_str());
    choices(topic)
        .into_iter()
        .find(|(_, words)| chosen == Some(words))
        .map_or(Answer::Deny, |(choice, _)| choice)
}

fn choices(topic: &Topic) -> Vec<(Answer, String)> {
    match topic {
        Topic::Action(question) => question
            .choices()
            .into_iter()
            .map(|it| (it, words(question, it)))
            .collect(),
        Topic::Preview(_) => vec![(Answer::Deny, "deny".to_owned()), (Answer::Once, "apply".to_owned())],
    }
}

fn words(question: &Question, choice: Answer) -> String {
    match choice {
        Answer::Deny | Answer::Declined => "deny".to_owned(),
        Answer::Once => "allow once".to_owned(),
        Answer::Remember(scope, recall) => {
            let pattern = question
                .pattern(scope)
                .map(|pattern| pattern.to_string())
                .unwrap_or_default();
            let until = if recall == Recall::Always {
                "always"
            } else {
                "until this process ends"
            };
            format!("allow {} {until}", escape_line(&pattern))
        }
    }
}
