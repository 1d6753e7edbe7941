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
use nocturn_model::{Message, Model, Offer, Progress, Prompt, Reply, Show, ToolCall};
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

    /// Calls one. Neither argument has been checked.
    async fn call(&self, name: &str, arguments: &str) -> Result<String, ToolError>;
}

/// What one turn may take.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// How often the model may be asked.
    pub steps: NonZeroU32,
    /// How much of one result it is given.
    pub result: Size,
    /// How much of the conversation it is given. The oldest turns go first, and the current one never does.
    pub history: Size,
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
        if fit::latest_turns(transcript.messages(), history).len() < transcript.messages().len() {
            (self.show)(Progress::Warning(&format!(
                "the chat is over {history}, so the model no longer sees its start"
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
                let text = self
                    .tools
                    .call(&name, &arguments)
                    .await
                    .unwrap_or_else(|error| error.to_guest());
                transcript.add(Message::Tool {
                    id,
                    text: fit::shortened(text, self.budget.result),
                })?;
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
            let messages = fit::latest_turns(all, *history);
            let mut refusal = match self
                .model
                .reply(
                    Prompt {
                        system: self.system,
                        messages,
                        tools,
                    },
                    self.show,
                )
                .await
            {
                Err(error) if error.code == Code::TooLarge => error,
                other => return other,
            };
            *history = Size::of(messages.iter().map(Message::size).sum::<usize>() / 2);
            if fit::latest_turns(all, *history).len() == messages.len() {
                refusal.message += "; this turn alone is too long, so say less or lower `max_result` under [model]";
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
