//! There is no daemon: every command that opens a workspace delivers its reminders, while it runs and before it ends.

use std::time::Duration;

use tokio::sync::Notify;

use crate::args::Global;
use crate::terminal;

const INTERVAL: Duration = Duration::from_millis(500);

/// Runs `command`. A delivery that is under way when it ends is finished, or the next process would repeat it.
pub async fn deliver_during<T>(command: impl Future<Output = T>, global: &Global) -> T {
    let ended = Notify::new();
    let command = async {
        let result = command.await;
        ended.notify_one();
        result
    };
    let deliveries = async {
        // A server outlasts the repair of a damaged file, so it keeps trying, and says each thing once.
        let mut last_error = None;
        loop {
            let is_last = tokio::time::timeout(INTERVAL, ended.notified()).await.is_ok();
            if let Some(workspace) = global.opened.get() {
                let latest = workspace.deliver_reminders().await.err().map(|error| error.to_string());
                if let Some(error) = latest.as_ref().filter(|_| latest != last_error) {
                    terminal::warn(&format!("no reminder is delivered, because {error}"));
                }
                last_error = latest;
            }
            if is_last {
                return;
            }
        }
    };
    tokio::join!(command, deliveries).0
}
