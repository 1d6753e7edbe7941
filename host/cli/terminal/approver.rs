//! Puts the gate's question to the person at the terminal, or with no terminal, to whoever has attached to the workspace.

use std::io;
use std::time::Duration;

use async_trait::async_trait;
use nocturn_approvals::{Choice, Prompt, Relay};
use nocturn_gate::{Answer, Approver, Conclusion, Question, Review};
use nocturn_support::text::escape_line;
use nocturn_workspace::Workspace;

use super::change::coloured;
use super::say;
use super::style::{BOLD, DIM, WARNING};
use super::tty::Tty;

/// How many answers that mean nothing it takes to count as a no.
const ATTEMPTS: usize = 3;

/// The gap after a question is withdrawn. Keys that were meant for it arrive in this time, and the next one discards them.
pub const PAUSE: Duration = Duration::from_millis(1500);

pub struct TerminalApprover {
    /// Held while a question is on the screen, so that an answer cannot land on another. It says whether the last one
    /// left the screen unanswered.
    turn: tokio::sync::Mutex<bool>,
    elsewhere: Relay,
}

impl TerminalApprover {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            turn: tokio::sync::Mutex::default(),
            elsewhere: relay(workspace),
        }
    }
}

#[async_trait]
impl Approver for TerminalApprover {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        let mut turn = self.turn.lock().await;
        let Some(mut tty) = Tty::open() else {
            drop(turn);
            return self.elsewhere.ask(question).await;
        };
        if std::mem::replace(&mut *turn, true) {
            tokio::time::sleep(PAUSE).await;
        }
        question.feedback.listen(|conclusion| {
            if *conclusion == Conclusion::Covered {
                say("\nWithdrawn: a grant now covers this, so it goes ahead.");
            }
        });
        let choice = choose(&mut tty, &question.into(), None).await;
        *turn = false;
        Some(choice.ok()?.answer_to(question))
    }

    async fn review(&self, review: &Review) -> Option<Answer> {
        Some(
            choose(&mut Tty::open()?, &review.into(), None)
                .await
                .ok()?
                .answer_to_review(),
        )
    }

    fn absence(&self) -> Option<&'static str> {
        self.elsewhere.absence()
    }
}

/// The approver that never uses this process's terminal. It says when it waits, or the process would seem to hang.
pub fn relay(workspace: &Workspace) -> Relay {
    Relay::new(workspace.folder()).announcing(
        |Question {
             caller, tool, action, ..
         }| {
            say(&format!(
                "Waiting for approval: {caller} wants {} to {action}.",
                escape_line(tool)
            ));
        },
    )
}

/// Shows `prompt` and reads its answer. `asker` is the process that asks, unless that is this one.
pub async fn choose(tty: &mut Tty, prompt: &Prompt, asker: Option<u32>) -> io::Result<Choice> {
    let choices = || prompt.offers.iter().map(|offer| offer.choice);
    let keys: Vec<_> = choices().map(key).collect();
    let mut text = menu(prompt, asker);
    for _ in 0..ATTEMPTS {
        text += &format!("{BOLD}Allow?{BOLD:#} [{}] ", keys.join("/").replacen('n', "N", 1));
        let Some(line) = tty.ask(&text).await? else { break };
        let typed = match line.to_lowercase().as_str() {
            "" | "no" => "n".to_owned(),
            "yes" => "y".to_owned(),
            other => other.to_owned(),
        };
        if let Some(choice) = choices().find(|choice| key(*choice) == typed) {
            return Ok(choice);
        }
        text.clear();
    }
    Ok(Choice::Deny)
}

fn key(choice: Choice) -> &'static str {
    match choice {
        Choice::Deny => "n",
        Choice::Once => "y",
        Choice::PathProcess => "p-",
        Choice::PathAlways => "a-",
        Choice::Process => "p",
        Choice::Always => "a",
        Choice::WiderProcess => "p+",
        Choice::WiderAlways => "a+",
    }
}

fn menu(
    Prompt {
        caller,
        tool,
        verb,
        target,
        arguments,
        root,
        details,
        offers,
    }: &Prompt,
    asker: Option<u32>,
) -> String {
    if let Some(details) = details {
        return format!(
            "{}\n{WARNING}nocturn:{WARNING:#} {caller} wants to {BOLD}{target}{BOLD:#}\n",
            coloured(details)
        );
    }
    let root = root
        .as_ref()
        .map(|root| format!(" {DIM}under {root}{DIM:#}"))
        .unwrap_or_default();
    let process = asker.map_or("this process".to_owned(), |id| format!("process {id}"));
    // It starts on a line of its own, so that a guest's unfinished line cannot pass for a part of it.
    let mut text =
        format!("\n{WARNING}nocturn:{WARNING:#} {caller} wants {tool} to {BOLD}{verb} {target}{BOLD:#}{root}\n");
    text.extend(arguments.iter().map(|line| format!("    {line}\n")));
    for offer in offers {
        let pattern = offer.pattern.as_deref().unwrap_or_default();
        let meaning = match offer.choice {
            Choice::Deny => "deny".to_owned(),
            Choice::Once => "allow once".to_owned(),
            Choice::PathProcess | Choice::Process | Choice::WiderProcess => {
                format!("allow {pattern} until {process} ends")
            }
            Choice::PathAlways | Choice::Always | Choice::WiderAlways => format!("allow {pattern} always"),
        };
        text += &format!("  {BOLD}{:2}{BOLD:#}  {meaning}\n", key(offer.choice));
    }
    text
}
