//! The chats that a workspace has.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nocturn_model::Message;
use nocturn_support::folder;
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Name, ToolError};
use serde::Serialize;

use super::file::{Header, Line, Reader, remove_if_closed};

/// A stored chat, in brief.
#[derive(Debug, Serialize)]
pub struct Summary {
    /// What it is resumed by.
    pub id: String,
    /// When it began.
    pub started: Timestamp,
    /// When it was last added to.
    pub updated: Timestamp,
    /// The agent whose run it is.
    pub agent: Option<Name>,
    /// The start of its first message.
    pub title: String,
}

/// A folder of chats.
pub struct Chats(PathBuf);

impl Chats {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// Every chat, the latest first, or the reason why it cannot be read. Each is read only when it is reached.
    pub fn list(&self) -> impl Iterator<Item = Result<Summary, ToolError>> {
        let updated = |path: &Path| path.metadata().and_then(|file| file.modified()).ok()?.try_into().ok();
        let mut all: Vec<_> = self
            .ids()
            .filter_map(|id| Some((updated(&self.path(&id))?, id)))
            .collect();
        all.sort();
        all.into_iter().rev().map(|(updated, id)| {
            let read = Reader::open(&self.path(&id)).and_then(|(header, mut rest)| Ok((header, rest.next()?)));
            let (Header { started, agent, .. }, first) = read.map_err(ToolError::failed)?;
            let title = match first {
                Some(Line::Message(Message::User { text })) => {
                    clip(text.trim().lines().next().unwrap_or_default(), 80).into()
                }
                _ => String::new(),
            };
            Ok(Summary {
                id,
                started,
                updated,
                agent,
                title,
            })
        })
    }

    /// Removes all but the `most` latest runs of `agent`. One that cannot be removed now is left for the next time.
    pub(super) fn prune(&self, agent: &Name, most: usize) {
        let runs = self.list().flatten().filter(|chat| chat.agent.as_ref() == Some(agent));
        // Release 1 promised to keep its runs.
        let is_later = |run: &Summary| Reader::open(&self.path(&run.id)).is_ok_and(|(header, _)| header.version > 1);
        for old in Vec::from_iter(runs.skip(most).filter(is_later)) {
            let _ = remove_if_closed(&self.path(&old.id));
        }
    }

    /// The id of the one chat whose id starts with `start`.
    pub(super) fn find(&self, start: &str) -> Result<String, ToolError> {
        let mut found = self.ids().filter(|id| id.starts_with(&start.to_lowercase()));
        let problem = match (found.next(), found.next()) {
            (Some(id), None) => return Ok(id),
            (Some(_), Some(_)) => "several chats have an id",
            (None, _) => "no chat has an id",
        };
        let start = clip(start, 64);
        Err(ToolError::usage(format!(
            "{problem} that starts with `{}`; see `nocturn chat --list`",
            escape_line(&start)
        )))
    }

    pub(super) fn path(&self, id: &str) -> PathBuf {
        self.0.join(format!("{id}.jsonl"))
    }

    fn ids(&self) -> impl Iterator<Item = String> + use<> {
        let ids = folder::entries(&self.0)
            .filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(".jsonl")?.to_owned()));
        ids.filter(|id| !id.starts_with('.'))
    }
}
