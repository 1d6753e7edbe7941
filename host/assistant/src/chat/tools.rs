//! A session's tools, as a chat's model is offered them and is given their results.

use std::sync::Arc;

use async_trait::async_trait;
use nocturn_model::{Attachment, Offer};
use nocturn_runtime::{Answered, Conversation, OnProgress, Session, ToolChoice};
use nocturn_support::units::Size;
use serde_json::Value;

use crate::turn::ToolCaller;

/// Providers refuse a request with more.
const MOST_ATTACHMENTS: usize = 8;

pub(super) struct ChatTools<'a> {
    pub session: Session,
    pub choice: ToolChoice,
    pub conversation: &'a Arc<Conversation>,
    pub on_progress: OnProgress,
    pub has_skills: bool,
}

#[async_trait]
impl ToolCaller for ChatTools<'_> {
    fn offers(&self) -> Vec<Offer> {
        let scripts = self.session.script_tools().list();
        // Code mode is for models with little room.
        let is_of_use = |name: &str| self.has_skills || !self.choice.code_mode || !name.starts_with("skill_");
        let mut tools = self.session.tools().list();
        tools.retain(|tool| self.choice.shows(tool.name(), &scripts) && is_of_use(tool.name()));
        Vec::from_iter(tools.iter().map(|tool| Offer {
            name: tool.name().into(),
            description: self.choice.description(&**tool, &scripts),
            parameters: tool.parameters(),
        }))
    }

    async fn call(&self, name: &str, arguments: &str, limit: Size) -> (String, Vec<Attachment>) {
        let (session, on_progress) = (self.session.clone(), self.on_progress.clone());
        let Answered { outcome, whole } = self
            .conversation
            .call(session, &self.choice, (name, arguments), on_progress)
            .await;
        let (text, attachments) = match whole {
            Some(whole) => in_parts(&whole),
            None => (outcome.unwrap_or_else(|error| error.to_guest()), Vec::new()),
        };
        (self.conversation.fit(text, limit, &self.session), attachments)
    }
}

/// An MCP server's result as lines of text, and the images and sounds that those name.
fn in_parts(whole: &Value) -> (String, Vec<Attachment>) {
    let (mut lines, mut attachments) = (Vec::new(), Vec::new());
    for part in whole.get("content").and_then(Value::as_array).into_iter().flatten() {
        let field = |name| part.get(name).and_then(Value::as_str).map(str::to_owned);
        match (field("text"), field("mimeType").zip(field("data"))) {
            (Some(text), _) => lines.push(text),
            (None, Some((media_type, data))) => {
                lines.push(format!("[{media_type}, {}]", Size::of(data.len() / 4 * 3)));
                attachments.extend((attachments.len() < MOST_ATTACHMENTS).then_some(Attachment { media_type, data }));
            }
            (None, None) => lines.push(part.to_string()),
        }
    }
    // Most servers repeat it as text.
    let is_new = |value: &&Value| {
        !lines
            .iter()
            .any(|line| serde_json::from_str::<Value>(line).is_ok_and(|it| it == **value))
    };
    let structured = whole.get("structuredContent").filter(is_new).map(Value::to_string);
    lines.extend(structured);
    (lines.join("\n"), attachments)
}
