//! Telling the user something: on the terminal, or however `[notify]` says. Whichever way it goes, the text stays text.

mod command;
mod notify;
mod webhook;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use command::CommandLine;
use nocturn_net::Network;
use nocturn_support::lock;
use nocturn_support::text::{escape_block, escape_line};
use nocturn_tool::{Code, ToolError};
pub(crate) use notify::Notify;
use serde::{Deserialize, Serialize};
use url::Url;

const LONGEST_MESSAGE: usize = 4096;
const LONGEST_TITLE: usize = 256;
const MOST_IN_A_MINUTE: usize = 30;

/// How long a command or a webhook has.
const PATIENCE: Duration = Duration::from_secs(10);

/// Something to tell the user.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Notice {
    pub title: String,
    pub message: String,
}

impl Notice {
    pub(crate) fn new(message: String, title: Option<String>) -> Result<Self, ToolError> {
        let title = title.unwrap_or_default();
        if message.trim().is_empty() {
            return Err(Code::InvalidArgs.because("the message is empty"));
        }
        if message.len() > LONGEST_MESSAGE || title.len() > LONGEST_TITLE {
            return Err(Code::TooLarge
                .because(format!("a message may have {LONGEST_MESSAGE} bytes, and a title {LONGEST_TITLE}")));
        }
        Ok(Self { title, message })
    }

    /// Writes it to stderr. Its later lines are indented, so that none can pass for nocturn's own.
    pub(crate) fn print(&self, label: &str) -> io::Result<()> {
        let title = if self.title.is_empty() { String::new() } else { format!("{}: ", escape_line(&self.title)) };
        let message = escape_block(self.message.trim_end()).replace('\n', "\n  ");
        io::stderr().write_all(format!("{label}: {title}{message}\n").as_bytes())
    }
}

/// `[notify]` in `nocturn.toml`. With neither a command nor a webhook, notices go to the terminal.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NotifySettings {
    command: Option<CommandLine>,
    webhook: Option<Url>,
    /// Whether the webhook takes JSON, instead of plain text.
    json: bool,
}

/// One workspace's way to the user.
#[derive(Debug)]
pub struct Notifier {
    settings: NotifySettings,
    /// When guests' notifications of the last minute were sent, oldest first.
    recent: Mutex<VecDeque<Instant>>,
    /// In a preview, where notices wait instead.
    queue: Option<Mutex<Vec<Notice>>>,
}

impl Notifier {
    /// A notifier with these settings.
    pub fn new(settings: NotifySettings) -> Self {
        Self { settings, recent: Mutex::default(), queue: None }
    }

    /// A notifier that sends nothing, and keeps it for [`Self::take_queue`].
    pub(crate) fn queueing(&self) -> Self {
        Self { queue: Some(Mutex::default()), ..Self::new(self.settings.clone()) }
    }

    pub(crate) fn take_queue(&self) -> Vec<Notice> {
        self.queue.as_ref().map(|queue| std::mem::take(&mut *lock(queue))).unwrap_or_default()
    }

    /// Counts one notification against the bound that keeps a loop from flooding the user.
    pub(crate) fn take_turn(&self) -> Result<(), ToolError> {
        let mut recent = lock(&self.recent);
        // A queue is sent all at once, however long it took to fill.
        recent.retain(|sent| self.queue.is_some() || sent.elapsed() < Duration::from_secs(60));
        if recent.len() >= MOST_IN_A_MINUTE {
            return Err(
                Code::TooLarge.because(format!("at most {MOST_IN_A_MINUTE} notifications are sent in a minute"))
            );
        }
        recent.push_back(Instant::now());
        Ok(())
    }

    /// Sends `notice` every way that is configured. `label` says what it is, on a terminal.
    pub(crate) async fn send(&self, notice: &Notice, label: &str, network: &Network) -> Result<(), String> {
        if let Some(queue) = &self.queue {
            lock(queue).push(notice.clone());
            return Ok(());
        }
        let NotifySettings { command, webhook, json } = &self.settings;
        if command.is_none() && webhook.is_none() {
            return notice.print(label).map_err(|error| format!("cannot write to the terminal: {error}"));
        }
        let send = async {
            if let Some(command) = command {
                command.run(notice).await.map_err(|reason| format!("the [notify] command {reason}"))?;
            }
            if let Some(url) = webhook {
                webhook::post(network, url, notice, *json)
                    .await
                    .map_err(|reason| format!("the [notify] webhook failed: {reason}"))?;
            }
            Ok(())
        };
        tokio::time::timeout(PATIENCE, send)
            .await
            .map_err(|_| format!("[notify] did not finish within {PATIENCE:?}"))?
    }
}
