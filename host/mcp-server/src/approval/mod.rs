//! Carrying the gate's question to the human behind a client, and the answer back.

pub(crate) mod form;
pub(crate) mod request;
pub(crate) mod suspended;

use std::time::Duration;

use nocturn_gate::{Question, Review};

/// How long a question stays open with a client. Its guest holds a worker all that time.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(600);

/// What a human is asked about.
pub(crate) enum Topic {
    Action(Question),
    Preview(Review),
}
