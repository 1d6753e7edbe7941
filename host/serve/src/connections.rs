//! The open connections. When there is no room for another, one that has shown no token makes way.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::task::{AbortHandle, Id, JoinSet};
use tokio::time::Instant;

/// This many leave descriptors for the workers.
pub(crate) const MOST_CONNECTIONS: usize = 256;

/// How long a connection is safe for, so that a flood cannot close the page's before its first request is read.
const TIME_TO_SHOW_TOKEN: Duration = Duration::from_millis(250);

/// Dropping it closes them all.
#[derive(Default)]
pub(crate) struct Connections {
    tasks: JoinSet<Option<()>>,
    open: HashMap<Id, Connection>,
}

struct Connection {
    task: AbortHandle,
    peer: IpAddr,
    safe_until: Instant,
    token_shown: TokenShown,
}

/// Whether any request on a connection has carried a valid token.
#[derive(Clone, Default)]
pub(crate) struct TokenShown(Arc<AtomicBool>);

impl TokenShown {
    pub(crate) fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Connections {
    /// Starts to `serve` a connection from `peer`, once there is room for it.
    pub(crate) async fn add<F>(&mut self, peer: IpAddr, serve: impl FnOnce(TokenShown) -> F)
    where
        F: Future<Output = Option<()>> + Send + 'static,
    {
        self.make_room().await;
        let token_shown = TokenShown::default();
        let connection = Connection {
            task: self.tasks.spawn(serve(token_shown.clone())),
            peer,
            safe_until: Instant::now() + TIME_TO_SHOW_TOKEN,
            token_shown,
        };
        self.open.insert(connection.task.id(), connection);
    }

    async fn make_room(&mut self) {
        // One that has ended counts until it is joined, and then makes room at no cost to another.
        while self.open.len() >= MOST_CONNECTIONS {
            let ended = match self.tasks.try_join_next_with_id() {
                Some(ended) => Some(ended),
                None => {
                    let next_look = self.close_one();
                    let ended = tokio::time::timeout_at(next_look, self.tasks.join_next_with_id());
                    ended.await.ok().flatten()
                }
            };
            if let Some(ended) = ended {
                self.open.remove(&ended.map_or_else(|error| error.id(), |(id, _)| id));
            }
        }
    }

    /// Closes the oldest connection with no token, of the address that has most of those, unless it is still safe.
    /// Returns when to try again.
    fn close_one(&self) -> Instant {
        let now = Instant::now();
        let strangers = || self.open.values().filter(|it| !it.token_shown.get());
        let mut counts = HashMap::<IpAddr, usize>::new();
        for connection in strangers() {
            *counts.entry(connection.peer).or_default() += 1;
        }
        match strangers().max_by_key(|it| (counts.get(&it.peer), Reverse(it.safe_until))) {
            Some(connection) if connection.safe_until > now => return connection.safe_until,
            Some(connection) => connection.task.abort(),
            None => {}
        }
        now + TIME_TO_SHOW_TOKEN
    }
}
