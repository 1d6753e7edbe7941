//! Whether the client that made a call is still there to get its result.

use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::watch;

/// How long a client may be away before its question is withdrawn. One whose stream has broken may resume it.
const GRACE: Duration = Duration::from_secs(2);

/// The connections over which a call's result could go. A transport puts it among the request's extensions.
#[derive(Clone, Debug, Default)]
pub struct Presence(Arc<watch::Sender<()>>);

/// A [`Presence`] that does not outlive its call.
#[derive(Debug)]
pub struct WeakPresence(Weak<watch::Sender<()>>);

/// Says that the client is there, until it is dropped.
#[derive(Debug)]
pub struct Connected {
    _counted: watch::Receiver<()>,
}

impl Presence {
    /// Counts one more connection.
    pub fn connect(&self) -> Connected {
        Connected {
            _counted: self.0.subscribe(),
        }
    }

    /// A way to find it again while its call lasts.
    pub fn downgrade(&self) -> WeakPresence {
        WeakPresence(Arc::downgrade(&self.0))
    }

    /// Returns once the client has gone, and has not come back.
    pub(crate) async fn gone(&self) {
        loop {
            self.0.closed().await;
            tokio::time::sleep(GRACE).await;
            if self.0.is_closed() {
                return;
            }
        }
    }
}

impl WeakPresence {
    /// The presence, unless its call has ended.
    pub fn upgrade(&self) -> Option<Presence> {
        self.0.upgrade().map(Presence)
    }
}
