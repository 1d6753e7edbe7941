//! Grants, to see, to revoke and to put back. There is no way to add one.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use jiff::Timestamp;
use nocturn_gate::{Caller, Grant};
use nocturn_support::digest::digest;
use nocturn_support::text::escape_line;
use serde::Serialize;

use super::{Api, off_thread};
use crate::problem::Problem;

#[derive(Serialize)]
pub(super) struct Row {
    id: String,
    caller: Caller,
    pattern: String,
    root: Option<String>,
    expires: Option<Timestamp>,
    /// Whether it outlasts this server.
    stored: bool,
}

pub(super) async fn list(State(api): State<Arc<Api>>) -> Result<Json<Vec<Row>>, Problem> {
    let row = |grant: Grant, stored| Row {
        id: id_of(&grant),
        pattern: escape_line(&grant.pattern.to_string()).into_owned(),
        root: grant.root.map(|root| escape_line(&root).into_owned()),
        caller: grant.caller,
        expires: grant.expires,
        stored,
    };
    api.with_gate(move |gate| {
        // A server runs for weeks, so what it remembers until it ends must be as easy to take back as the rest.
        let mut rows: Vec<_> = gate
            .grants()
            .of_this_process()
            .into_iter()
            .map(|grant| row(grant, false))
            .collect();
        rows.sort_by(|a, b| (&a.pattern, &a.id).cmp(&(&b.pattern, &b.id)));
        rows.extend(gate.grants().list()?.into_iter().rev().map(|grant| row(grant, true)));
        Ok(Json(rows))
    })
    .await
}

/// It is no error if the grant has gone already.
pub(super) async fn revoke(State(api): State<Arc<Api>>, Path(id): Path<String>) -> Result<StatusCode, Problem> {
    off_thread(move || {
        api.revocations
            .revoke(&api.workspace, &id, |grant| id_of(grant) == id)?;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

/// Puts back the grant that [`revoke`] has just taken under this name.
pub(super) async fn restore(State(api): State<Arc<Api>>, Path(id): Path<String>) -> Result<StatusCode, Problem> {
    off_thread(move || {
        api.revocations.restore(&api.workspace, &id)?;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

/// A name that stays the same as other grants come and go.
fn id_of(
    Grant {
        caller, pattern, root, ..
    }: &Grant,
) -> String {
    let root = root.as_deref().unwrap_or_default();
    digest(&[
        caller.to_string().as_bytes(),
        pattern.to_string().as_bytes(),
        root.as_bytes(),
    ])
}
