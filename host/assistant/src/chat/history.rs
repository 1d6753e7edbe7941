//! An open chat's messages and wakes, kept in step with its file. No secret gets into either.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use nocturn_model::Message;
use nocturn_secrets::{Secrets, Vault};
use nocturn_support::lock;
use nocturn_tool::ToolError;
use nocturn_tools::WakeScheduler;

use super::file::{ChatFile, Line};
use super::wakes::{Wake, Wakes};
use crate::turn::Transcript;

pub(super) struct History {
    messages: Vec<Message>,
    /// Shared with the `wake` tool, which writes to it in mid-turn.
    store: Arc<Store>,
    /// Until the vault changes, only new messages need to be looked at.
    redacted_with: Option<Arc<Secrets>>,
}

struct Store {
    state: Mutex<(ChatFile, Wakes)>,
    vault: Arc<Vault>,
}

impl History {
    pub(super) fn new(file: ChatFile, lines: Vec<Line>, vault: &Arc<Vault>) -> Self {
        let mut wakes = Wakes::default();
        lines.iter().for_each(|line| wakes.follow(line));
        let store = Store {
            state: Mutex::new((file, wakes)),
            vault: vault.clone(),
        };
        Self {
            messages: lines.into_iter().filter_map(message_of).collect(),
            store: Arc::new(store),
            redacted_with: None,
        }
    }

    pub(super) fn wake_scheduler(&self) -> Arc<dyn WakeScheduler> {
        self.store.clone()
    }

    pub(super) fn next_wake(&self) -> Option<Wake> {
        lock(&self.store.state).1.next().cloned()
    }

    /// Takes the secrets out of what the model will be sent. Some may have been stored since they were said.
    pub(super) fn redact(&mut self, secrets: &Arc<Secrets>) {
        if self
            .redacted_with
            .replace(secrets.clone())
            .is_none_or(|last| !Arc::ptr_eq(&last, secrets))
        {
            self.messages.iter_mut().for_each(|message| redact(message, secrets));
        }
    }

    pub(super) fn wake(&mut self, wake: Wake) -> Result<(), ToolError> {
        // Its note may hold a secret that was stored after it was set.
        self.redacted_with = None;
        self.push(Line::Woke(wake))
    }

    fn push(&mut self, line: Line) -> Result<(), ToolError> {
        self.store.append(&line)?;
        self.messages.extend(message_of(line));
        Ok(())
    }
}

impl Transcript for History {
    fn messages(&self) -> &[Message] {
        &self.messages
    }

    fn add(&mut self, mut message: Message) -> Result<(), ToolError> {
        redact(&mut message, &*self.store.vault.open()?);
        self.push(Line::Message(message))
    }
}

impl Store {
    fn append(&self, line: &Line) -> Result<(), ToolError> {
        let (file, wakes) = &mut *lock(&self.state);
        file.append(line)
            .map(|()| wakes.follow(line))
            .map_err(ToolError::failed)
    }
}

impl WakeScheduler for Store {
    fn set(&self, delay: Duration, note: String) -> Result<(), ToolError> {
        lock(&self.state).1.ensure_room()?;
        let note = self.vault.open()?.redact_text(&note).into_owned();
        self.append(&Line::Wake(Wake {
            at: Timestamp::now() + delay,
            note,
        }))
    }
}

fn redact(message: &mut Message, secrets: &Secrets) {
    for text in message.texts_mut() {
        if let Cow::Owned(redacted) = secrets.redact_text(text) {
            *text = redacted;
        }
    }
}

fn message_of(line: Line) -> Option<Message> {
    match line {
        Line::Message(message) => Some(message),
        Line::Woke(wake) => Some(wake.message()),
        Line::Wake(_) => None,
    }
}
