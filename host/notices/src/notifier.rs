//! Sending a notice now: to the terminal, or however `[notify]` says.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nocturn_gate::{Batch, Call, Endpoint, Kind, NetTarget, Notifying, Permit, Sending};
use nocturn_net::Network;
use nocturn_support::lock;
use nocturn_tool::{Code, ToolError};
use serde::Deserialize;
use url::Url;

use crate::command::CommandLine;
use crate::{Notice, webhook};

const MOST_IN_A_MINUTE: usize = 30;

/// How long a command or a webhook has.
const TIMEOUT: Duration = Duration::from_secs(10);

/// `[notify]` in `nocturn.toml`. With neither a command nor a webhook, notices go to the terminal.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NotifySettings {
    command: Option<CommandLine>,
    webhook: Option<Url>,
    /// Whether the webhook takes JSON, instead of plain text.
    json: bool,
}

/// Leave to send a notice to the webhook, or the proof that there is none.
#[derive(Debug)]
pub struct WebhookPermit(Option<Permit<Sending>>);

impl WebhookPermit {
    /// The webhook's host.
    pub(crate) fn host(&self) -> Option<String> {
        self.0.as_ref().map(|permit| permit.to.endpoint.to_string())
    }
}

/// One workspace's way to the user.
#[derive(Debug)]
pub struct Notifier {
    settings: NotifySettings,
    network: Arc<Network>,
    /// When guests' notifications of the last minute were sent, oldest first.
    recent: Mutex<VecDeque<Instant>>,
    /// In a preview, where notices wait instead.
    queue: Option<Mutex<Vec<Notice>>>,
}

impl Notifier {
    /// A notifier with these settings.
    pub fn new(settings: NotifySettings, network: Arc<Network>) -> Self {
        Self {
            settings,
            network,
            recent: Mutex::default(),
            queue: None,
        }
    }

    /// A notifier that sends nothing, and keeps it for [`Self::take_queue`].
    pub fn queueing(&self) -> Self {
        Self {
            queue: Some(Mutex::default()),
            ..Self::new(self.settings.clone(), self.network.clone())
        }
    }

    /// Takes the notices that are waiting.
    pub fn take_queue(&self) -> Vec<Notice> {
        self.queue
            .as_ref()
            .map(|queue| std::mem::take(&mut *lock(queue)))
            .unwrap_or_default()
    }

    /// Has the gate rule on the webhook, if there is one, as a place where the run of `call` sends.
    pub async fn permit_webhook(&self, call: &Call) -> Result<WebhookPermit, ToolError> {
        // Nothing can be posted to a URL that is no target.
        let Some(Ok(webhook)) = self.settings.webhook.as_ref().map(NetTarget::post_to_secret) else {
            return Ok(WebhookPermit(None));
        };
        let permit = call.check_send(webhook, call.mark().files());
        Ok(WebhookPermit(Some(permit.await?)))
    }

    pub(crate) fn webhook(&self) -> Option<Endpoint> {
        Endpoint::of(self.settings.webhook.as_ref()?).ok()
    }

    /// Sends a notification.
    pub async fn notify(&self, _: &Permit<Notifying>, _: &WebhookPermit, notice: &Notice) -> Result<(), ToolError> {
        self.send_counted(notice).await
    }

    /// Sends the notifications that a preview had queued.
    pub async fn notify_all(&self, permit: &Permit<Batch>, notices: &[Notice]) -> Result<(), ToolError> {
        if !notices.is_empty() && !permit.has(Kind::Notify) {
            return Err(Code::Denied.because("no notification was permitted"));
        }
        for notice in notices {
            self.send_counted(notice).await?;
        }
        Ok(())
    }

    async fn send_counted(&self, notice: &Notice) -> Result<(), ToolError> {
        self.count()?;
        self.send(notice, "notification", true).await.map_err(ToolError::failed)
    }

    /// Counts one notification against the bound that keeps a loop from flooding the user.
    fn count(&self) -> Result<(), ToolError> {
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
    pub(crate) async fn send(&self, notice: &Notice, label: &str, may_use_webhook: bool) -> Result<(), String> {
        if let Some(queue) = &self.queue {
            lock(queue).push(notice.clone());
            return Ok(());
        }
        let NotifySettings { command, webhook, json } = &self.settings;
        let webhook = webhook.as_ref().filter(|_| may_use_webhook);
        if command.is_none() && webhook.is_none() {
            return notice
                .print(label)
                .map_err(|error| format!("cannot write to the terminal: {error}"));
        }
        let send = async {
            if let Some(command) = command {
                command
                    .run(notice)
                    .await
                    .map_err(|reason| format!("the [notify] command {reason}"))?;
            }
            if let Some(url) = webhook {
                webhook::post(&self.network, url, notice, *json)
                    .await
                    .map_err(|reason| format!("the [notify] webhook failed: {reason}"))?;
            }
            Ok(())
        };
        tokio::time::timeout(TIMEOUT, send)
            .await
            .map_err(|_| format!("[notify] did not finish within {TIMEOUT:?}"))?
    }
}
