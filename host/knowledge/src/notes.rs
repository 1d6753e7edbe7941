//! Memory notes: Markdown files in a folder of their own, out of the file tools' reach.
//!
//! A note's summary is kept in front matter, so that one atomic write stores both. Reading takes it off again.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use nocturn_fs::{Pack, PrivateFiles, Reader, Root, Transition};
use nocturn_gate::{Mark, RelativePath, RootId, View};
use nocturn_support::document::decode_lossy;
use nocturn_tool::{Code, ToolError};

/// How much of a note is read for its summary.
const START: u64 = 4 << 10;
const OPENING: &str = "---\nsummary: ";
const CLOSING: &str = "\n---\n";

/// Where the notes are. The folder is made when a tool first needs it.
#[derive(Debug)]
pub struct Memory {
    folder: PathBuf,
    private: Arc<PrivateFiles>,
    /// In a preview, the folder with its overlay.
    previewed: Option<OnceLock<Root>>,
}

impl Memory {
    /// The notes in `folder`, which is not touched yet.
    pub fn new(folder: PathBuf, private: Arc<PrivateFiles>) -> Self {
        Self {
            folder,
            private,
            previewed: None,
        }
    }

    /// The same notes, with changes kept in an overlay.
    pub fn overlaid(&self) -> Self {
        Self {
            folder: self.folder.clone(),
            private: self.private.clone(),
            previewed: Some(OnceLock::new()),
        }
    }

    /// Takes the changes in its overlay, with their content in `pack`.
    pub fn take_transition(&self, pack: &mut Pack) -> Result<Transition, ToolError> {
        let root = self.previewed.as_ref().and_then(OnceLock::get);
        root.map_or_else(
            || Ok(Transition::under(&RootId::Memory)),
            |root| root.take_transition(pack),
        )
    }

    /// Each note's path and summary, in the order of the paths. A note is read only when it is reached. One without a
    /// summary has its first line for one, and a private one has none. `skip` is told of each folder that cannot be listed.
    pub fn catalogue(
        &self,
        view: View,
        skip: &mut dyn FnMut(ToolError),
    ) -> Result<impl ExactSizeIterator<Item = (String, String)> + use<>, ToolError> {
        let root = self.folder.exists().then(|| self.open()).transpose()?;
        let notes = root.map(|root| Reader::new(root, view));
        let mut paths = Vec::new();
        if let Some(notes) = &notes
            && let Ok(top) = notes.permit_reading("")?
        {
            paths = notes.documents(&top, &["md"], skip)?;
        }
        Ok(paths.into_iter().map(move |path| {
            let summary = notes.as_ref().and_then(|notes| summary_of(notes, &path));
            (path.to_string(), summary.unwrap_or_default())
        }))
    }

    /// Their folder.
    pub fn open(&self) -> Result<Root, ToolError> {
        let root = Root::create_ambient(&self.folder, RootId::Memory)
            .map_err(|error| Code::Failed.because(format!("cannot open the memory folder: {error}")))?
            .knowing(&self.private);
        Ok(match &self.previewed {
            Some(previewed) => previewed.get_or_init(|| root.overlaid()).clone(),
            None => root,
        })
    }
}

fn summary_of(notes: &Reader, path: &RelativePath) -> Option<String> {
    let mark = Mark::default();
    let notes = notes.clone().marking(&mark);
    let permit = notes.permit_reading(path.as_str()).ok()?.ok()?;
    let start = notes.open(&permit).ok()?.read_page(0, Some(START)).ok()?;
    if mark.is_set() {
        return Some("(private)".to_owned());
    }
    let start = decode_lossy(&start);
    let (summary, note) = split(&start).unwrap_or((String::new(), &start));
    let first = summary.lines().chain(note.lines()).find(|line| !line.trim().is_empty());
    first.map(str::to_owned)
}

/// A note as it is stored. One that merely looks as if it had a summary gets an empty one, so it reads back whole.
pub fn with_summary(summary: &str, note: &str) -> String {
    if summary.is_empty() && without_summary(note).is_none() {
        return note.to_owned();
    }
    format!("{OPENING}{}{CLOSING}{note}", serde_json::Value::from(summary))
}

/// A stored note without its summary, if it has one.
pub fn without_summary(stored: &str) -> Option<&str> {
    split(stored).map(|(_, note)| note)
}

/// The summary and the note after it, if `stored` has a summary, whichever line ends an editor has left.
fn split(stored: &str) -> Option<(String, &str)> {
    let mut lines = stored.split_inclusive('\n');
    let [first, summary, last] = [lines.next()?, lines.next()?, lines.next()?];
    let text = serde_json::from_str(summary.strip_prefix("summary: ")?).ok()?;
    let is_fenced = first.trim_start_matches('\u{feff}').trim_end() == "---" && last.trim_end() == "---";
    Some((
        text,
        stored
            .get(first.len() + summary.len() + last.len()..)
            .filter(|_| is_fenced)?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_note_reads_back_as_it_was_written() {
        let lookalike = with_summary("theirs", "body");
        for note in ["", "plain", "---\ntitle: x\n---\nbody", &lookalike] {
            for summary in ["", "a \"quoted\"\n---\nsummary"] {
                let stored = with_summary(summary, note);
                assert_eq!(without_summary(&stored).unwrap_or(&stored), note);
            }
        }
    }
}
