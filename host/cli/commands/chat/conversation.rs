//! Turn after turn: on what the user says, and on the wakes that fall due between.

use std::future::pending;
use std::io::{IsTerminal, stdin};
use std::time::Duration;

use futures_util::StreamExt;
use jiff::Timestamp;
use nocturn_assistant::{Chat, TurnInput, Wake};
use nocturn_model::Message;
use nocturn_sandbox::MAX_MESSAGE;
use nocturn_support::text::{clip, escape_block, escape_line};
use nocturn_workspace::Workspace;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::codec::{FramedRead, LinesCodec};

use super::take_turn;
use crate::exit::Stop;
use crate::interrupt;
use crate::terminal::{self, editor, style};

/// What a shell reports for a process that SIGTERM ended.
const TERMINATED: u8 = 143;

/// Where the user's messages come from.
pub enum Input {
    /// A person at a terminal.
    Typed,
    /// A line each.
    Piped,
    /// Just this.
    One(String),
}

pub async fn run(chat: &mut Chat, workspace: &Workspace, input: Input, wait: bool, json: bool) -> Result<(), Stop> {
    match input {
        Input::Typed => {
            let _restored = editor::Restore::afterwards()?;
            let mut terminated = signal(SignalKind::terminate())?;
            tokio::select! {
                ended = with_a_person(chat, workspace, json) => ended?,
                _ = terminated.recv() => return Err(Stop::Status(TERMINATED)),
            }
        }
        Input::One(text) => {
            take_turn(chat, TurnInput::Said(text), workspace, json).await?;
            // It is not read unasked, because a pipe that was merely inherited may never end.
            if !stdin().is_terminal() && rustix::io::ioctl_fionread(stdin()).is_ok_and(|unread| unread > 0) {
                terminal::warn("the model did not get stdin; to send it, pipe your words in with it and pass `-p -`");
            }
        }
        Input::Piped => with_a_pipe(chat, workspace, json).await?,
    }
    while let Some(wake) = chat.next_wake() {
        let at = terminal::local_time(wake.at);
        if !wait {
            terminal::say(&format!(
                "A wake is set for {at}; to be there for it, add `--resume {}` to the same options.",
                chat.id()
            ));
            break;
        }
        terminal::say(&format!("Waiting for a wake at {at}."));
        take_turn(chat, announce(due(Some(wake)).await), workspace, json).await?;
    }
    Ok(())
}

async fn with_a_pipe(chat: &mut Chat, workspace: &Workspace, json: bool) -> Result<(), Stop> {
    let mut lines = FramedRead::new(
        tokio::io::stdin(),
        LinesCodec::new_with_max_length(MAX_MESSAGE.0 as usize),
    );
    loop {
        let turn_input = tokio::select! {
            biased;
            wake = due(chat.next_wake()) => announce(wake),
            line = lines.next() => match line {
                Some(Ok(line)) if line.trim().is_empty() => continue,
                Some(Ok(line)) => TurnInput::Said(line.trim_start_matches('\u{feff}').to_owned()),
                Some(Err(error)) => return Err(Stop::usage(format!("cannot read stdin: {error}"))),
                None => return Ok(()),
            },
        };
        take_turn(chat, turn_input, workspace, json).await?;
    }
}

/// Here a turn that fails or is cancelled does not end the chat.
async fn with_a_person(chat: &mut Chat, workspace: &Workspace, json: bool) -> Result<(), Stop> {
    let mut interrupts = interrupt::divert();
    greet(chat, workspace.assistant().model_name()?);
    loop {
        terminal::say("");
        let heard = tokio::select! {
            biased;
            typing = editor::typing() => Ok(typing?),
            wake = due(chat.next_wake()) => Err(wake),
            _ = interrupts.recv() => return Err(Stop::Interrupted),
        };
        let (turn_input, wake) = match heard {
            Err(wake) => (announce(wake.clone()), Some(wake)),
            Ok(typing) => match typing.line(said_by_user(chat)).await? {
                Some(line) if line.trim().is_empty() => continue,
                Some(line) if !matches!(line.trim(), "/exit" | "/quit") => (TurnInput::Said(line), None),
                _ => return Ok(()),
            },
        };
        let ended = tokio::select! {
            ended = take_turn(chat, turn_input, workspace, json) => ended,
            _ = interrupts.recv() => Err(Stop::Interrupted),
        };
        match ended {
            Err(Stop::Interrupted) => terminal::say("\nCancelled."),
            // A wake that could not even be taken would be due again at once.
            Err(error @ Stop::Error(_)) if wake.is_none() || wake != chat.next_wake() => drop(error.report(json)),
            other => other?,
        }
    }
}

fn greet(chat: &Chat, model: &str) {
    let agent = chat
        .agent()
        .map(|agent| format!(" as agent:{}", agent.name))
        .unwrap_or_default();
    terminal::say(&format!(
        "Chat {}, with {model}{agent}. Alt-Enter starts a new line, Ctrl-C cancels a turn, and Ctrl-D ends.",
        chat.id()
    ));
    let words = chat.messages().iter().rev().filter_map(|message| match message {
        Message::User { text } => Some(("asked", text)),
        Message::Assistant(reply) => Some(("answered", &reply.text)).filter(|_| !reply.text.trim().is_empty()),
        Message::Tool { .. } => None,
    });
    for (label, text) in words.take(2).collect::<Vec<_>>().into_iter().rev() {
        terminal::labelled(style::DIM, label, &clip(text.trim(), 2000));
    }
}

/// The editor's history. It would show an entry as it is, and a wake's note or a piped message may be a stranger's.
fn said_by_user(chat: &Chat) -> Vec<String> {
    let texts = chat.messages().iter().filter_map(|message| match message {
        Message::User { text } => Some(escape_block(text).into_owned()),
        _ => None,
    });
    texts.collect()
}

/// Returns `wake` when it is due, or never if there is none. A sleep does not count the time that a machine is suspended.
async fn due(wake: Option<Wake>) -> Wake {
    let Some(wake) = wake else { return pending().await };
    while let Ok(left) = Duration::try_from(Timestamp::now().duration_until(wake.at)) {
        tokio::time::sleep(left.min(Duration::from_secs(1))).await;
    }
    wake
}

fn announce(wake: Wake) -> TurnInput {
    terminal::labelled(style::BOLD, "wake", &escape_line(&clip(&wake.note, 200)));
    TurnInput::Woke(wake)
}
