//! A call's last line in the log: what the call was about, and how it ended.

use std::sync::atomic::Ordering;

use nocturn_support::lock;
use nocturn_support::store::StoreError;
use nocturn_support::text::clip;

use super::Call;
use crate::{Entry, HttpRequest, Subject};

/// In characters. No path that a tool takes is longer.
const LONGEST_NAME: usize = 4096;
const LONGEST_REASON: usize = 500;

/// How a call ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ending<'a> {
    /// `ok`, an error code, `limit` or `cancelled`.
    pub outcome: &'a str,
    /// For a refusal, its message.
    pub why: Option<&'a str>,
    /// What refused it, if that was not the gate.
    pub by: Option<&'a str>,
}

impl Subject {
    pub(super) fn set_request(&mut self, request: &HttpRequest) {
        self.method = Some(request.method.to_string());
        self.url = Some(name(request.without_query()));
    }
}

impl Call {
    /// Notes the path that it is about, or that it moves or copies.
    pub fn note_path(&self, path: &str) {
        lock(&self.subject).path = Some(name(path));
    }

    /// Notes where it moves or copies that to.
    pub fn note_destination(&self, path: &str) {
        lock(&self.subject).to = Some(name(path));
    }

    /// Notes a file whose content it takes, although its tool is not one that just reads its path.
    pub fn note_read(&self, path: &str) {
        let read = &mut lock(&self.subject).read;
        if read.iter().all(|other| other != path) {
            read.push(name(path));
        }
    }

    /// Notes the request that it makes, before any redirect.
    pub fn note_request(&self, request: &HttpRequest) {
        let mut subject = lock(&self.subject);
        subject.set_request(request);
        subject.sent = Some(request.sent());
    }

    /// Notes a URL as it was written, which keeps a secret in it in a form that the log can cut out.
    pub fn note_written_url(&self, method: &str, url: &str) {
        let url = url.split(['?', '#']).next().filter(|url| !url.contains('@'));
        let mut subject = lock(&self.subject);
        subject.method = Some(method.to_owned());
        // It is not cut short, since half of a secret would not be found.
        subject.url = url.filter(|url| url.len() <= LONGEST_NAME).map(str::to_owned);
    }

    /// If it goes well, leaves its last line to [`Run::write_held_lines`](super::Run::write_held_lines), or to the run's next
    /// line. Whoever asks for this lets nothing come of the result until then.
    pub fn hold_last_line(&mut self) {
        self.holds_last_line = true;
    }

    /// Writes the call's last line.
    pub fn finish(&self, Ending { outcome, why, by }: Ending<'_>) -> Result<(), StoreError> {
        if self.finished.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let entry = Entry {
            outcome: Some(outcome.to_owned()),
            why: why.map(|why| clip(why, LONGEST_REASON).into_owned()),
            by: by.map(str::to_owned),
            subject: std::mem::take(&mut *lock(&self.subject)),
            ..self.entry()
        };
        if self.holds_last_line && outcome == "ok" {
            lock(&self.run.held).push_back(entry);
            return Ok(());
        }
        self.run.log(entry)
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        // Whoever cancelled the call is no longer listening for an error.
        let _ = self.finish(Ending {
            outcome: "cancelled",
            ..Ending::default()
        });
    }
}

fn name(text: &str) -> String {
    clip(text, LONGEST_NAME).into_owned()
}
