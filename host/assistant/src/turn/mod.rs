//! The turn loop: ask the model, run its calls, and give it the results, until it asks for none.
//!
//! A call that was denied is a failed result like any other. Dropping the future cancels the turn at any point, and a
//! crash is no different: each reply is in the transcript before its calls run, and a call that has no result there is
//! never run again.

mod fit;
#[cfg(test)]
mod tests;

use std::num::NonZeroU32;

use async_trait::async_trait;
pub use fit::ContextSize;
pub(crate) use fit::size_of_offers;
use nocturn_model::{Attachment, Message, Model, Offer, Progress, Prompt, Reply, Show, ToolCall};
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};

/// Where a conversation is kept.
pub trait Transcript: Send {
    /// Its messages, oldest first.
    fn messages(&self) -> &[Message];

    /// Adds one for good. What is kept may be redacted, and the model is sent what is kept.
    fn add(&mut self, message: Message) -> Result<(), ToolError>;
}

/// The tools of whoever the model acts for.
#[async_trait]
pub trait ToolCaller: Sync {
    /// What there is.
    fn offers(&self) -> Vec<Offer>;

    /// Calls one, and gives its result or its failure in about `limit` bytes. Neither argument has been checked.
    async fn call(&self, name: &str, arguments: &str, limit: Size) -> (String, Vec<Attachment>);
}

/// What one turn may take.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// How often the model may be asked.
    pub steps: NonZeroU32,
    /// How much of one result it is given.
    pub result: Size,
    /// How much of the conversation it is given. The oldest turns go first, and then the current one's results shrink.
    pub history: Size,
    /// What the model can hold, if that is known.
    pub context: Option<ContextSize>,
}

/// All that a turn needs besides the conversation.
pub struct Turn<'a> {
    /// Who is asked.
    pub model: &'a dyn Model,
    /// Its standing instructions.
    pub system: &'a str,
    /// What it can call.
    pub tools: &'a dyn ToolCaller,
    /// What it may take.
    pub budget: Budget,
    /// Who watches.
    pub show: Show<'a>,
}

impl Turn<'_> {
    /// Answers the user's message that ends `transcript`, and returns the model's last words.
    pub async fn run(&self, transcript: &mut dyn Transcript) -> Result<String, ToolError> {
        let tools = self.tools.offers();
        let mut history = self.budget.history;
        let mut cause = format!("the chat is over {history}");
        if let Some(context) = self
            .budget
            .context
            .filter(|it| it.room_beside(self.system, &tools) < history)
        {
            history = context.room_beside(self.system, &tools);
            cause = format!("the model has no room for the whole chat ({})", context.advice());
        }
        if fit::latest_turns(transcript.messages(), history).len() < transcript.messages().len() {
            (self.show)(Progress::Warning(&format!(
                "{cause}, so the model no longer sees its start"
            )));
        }
        for _ in 0..self.budget.steps.get() {
            let reply = self.ask(transcript.messages(), &tools, &mut history).await?;
            // What is kept may be redacted, and what runs is what the model wrote.
            let calls = reply.calls.clone();
            transcript.add(Message::Assistant(reply))?;
            if let Some(Message::Assistant(reply)) = transcript.messages().last()
                && reply.calls.is_empty()
            {
                return Ok(reply.text.clone());
            }
            // One at a time, so that effects and questions come in the order that the model wrote them.
            for ToolCall {
                id, name, arguments, ..
            } in calls
            {
                let (text, attachments) = self.tools.call(&name, &arguments, self.budget.result).await;
                transcript.add(Message::Tool { id, text, attachments })?;
            }
        }
        Err(ToolError::limit(format!(
            "the model still wanted tools after {} steps; raise `max_steps` under [model] in nocturn.toml",
            self.budget.steps
        )))
    }

    /// Asks for a reply to the turns that fit in `history`, which is lowered for as long as the model has no room for them.
    async fn ask(&self, all: &[Message], tools: &[Offer], history: &mut Size) -> Result<Reply, ToolError> {
        loop {
            let messages = &*fit::fitted(all, *history);
            let size = fit::size_of(messages);
            // The server might drop the start without a word.
            if let Some(context) = self
                .budget
                .context
                .filter(|it| size > it.room_beside(self.system, tools))
            {
                (self.show)(Progress::Warning(&format!(
                    "the model may have no room for this turn: {}",
                    context.advice()
                )));
            }
            let prompt = Prompt {
                system: self.system,
                messages,
                tools,
            };
            let mut refusal = match self.model.reply(prompt, self.show).await {
                Err(error) if error.code == Code::TooLarge => error,
                other => return other,
            };
            *history = Size(size.0 / 2);
            if fit::size_of(&fit::fitted(all, *history)) >= size {
                refusal.message += "; this turn alone is too long, so say less or use --code-mode";
                return Err(refusal);
            }
            (self.show)(Progress::Warning(
                "the model has no room for the whole chat, so it is given less of its start",
            ));
        }
    }
}

/// Gives a result to each call that a cancelled turn left without one. Do this before the next message of the user's.
pub fn close_open_calls(transcript: &mut dyn Transcript) -> Result<(), ToolError> {
    let reasons = ["the turn was cut short during this call, which may or may not have had its effect"];
    let reasons = reasons
        .into_iter()
        .chain(std::iter::repeat("the turn was cut short before this call was made"));
    for (ToolCall { id, .. }, reason) in unanswered(transcript.messages()).into_iter().zip(reasons) {
        transcript.add(Message::Tool {
            id,
            text: Code::Failed.because(reason).to_guest(),
            attachments: Vec::new(),
        })?;
    }
    Ok(())
}

/// The calls of the last reply that have no result yet.
fn unanswered(messages: &[Message]) -> Vec<ToolCall> {
    match messages
        .iter()
        .rev()
        .enumerate()
        .find(|(_, message)| !matches!(message, Message::Tool { .. }))
    {
        Some((results, Message::Assistant(reply))) => reply.calls.iter().skip(results).cloned().collect(),
        _ => Vec::new(),
    }
}
