//! The end of the audit log.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use nocturn_gate::Entry;
use nocturn_support::text::escape_line;
use nocturn_support::units::Size;
use serde::{Deserialize, Serialize};

use super::Api;
use crate::problem::Problem;

/// How far back to look. A page asks every few seconds, and that must cost the same however long the log is.
const WINDOW: Size = Size::mib(2);

const MOST_LINES: usize = 100;

#[derive(Deserialize)]
pub(super) struct Wanted {
    show: Show,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Show {
    All,
    Rulings,
    Denied,
}

#[derive(Serialize)]
pub(super) struct Latest {
    /// Newest first.
    entries: Vec<Entry>,
    /// How many lines on the way to them could not be read.
    damaged: usize,
}

pub(super) async fn latest(
    State(api): State<Arc<Api>>,
    Query(Wanted { show }): Query<Wanted>,
) -> Result<Json<Latest>, Problem> {
    let is_wanted = move |entry: &Entry| match show {
        Show::All => true,
        Show::Rulings => entry.ruling.is_some(),
        Show::Denied => entry.is_refusal(),
    };
    api.with_gate(move |gate| {
        let mut damaged = 0;
        let readable = gate
            .audit()
            .latest(WINDOW)?
            .filter_map(|entry| entry.inspect_err(|_| damaged += 1).ok());
        let entries = readable.filter(is_wanted).take(MOST_LINES).map(escaped).collect();
        Ok(Json(Latest { entries, damaged }))
    })
    .await
}

fn escaped(mut entry: Entry) -> Entry {
    let escape = |text: &mut String| *text = escape_line(text).into_owned();
    entry.texts().for_each(escape);
    let optional = [&mut entry.root, &mut entry.outcome, &mut entry.subject.method];
    optional.into_iter().flatten().chain([&mut entry.run]).for_each(escape);
    entry
}
