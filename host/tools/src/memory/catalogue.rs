//! Which notes there are, for a model that is about to start.

use nocturn_fs::Reader;
use nocturn_gate::{Permit, ReadTarget, RelativePath};
use nocturn_tool::ToolError;

use super::{Memory, split};

/// How much of a note is read for its summary.
const START: u64 = 4 << 10;

impl Memory {
    /// Each note's path and summary, in the order of the paths. A note is read only when it is reached, and one without
    /// a summary has its first line for one.
    pub fn catalogue(
        &self,
        permit: Permit<ReadTarget>,
    ) -> Result<impl ExactSizeIterator<Item = (String, String)>, ToolError> {
        let root = self.folder.exists().then(|| self.open()).transpose()?.map(|root| Reader::new(&root, permit));
        let paths = root.as_ref().map(|root| root.documents(&RelativePath::default(), &["md"])).transpose()?;
        Ok(paths.unwrap_or_default().into_iter().map(move |path| {
            let start = root.as_ref().and_then(|root| root.read(&path, 0, Some(START)).ok()).unwrap_or_default();
            let start = String::from_utf8_lossy(&start);
            let (summary, note) = split(&start).unwrap_or((String::new(), start.trim_start_matches('\u{feff}')));
            let first = summary.lines().chain(note.lines()).find(|line| !line.trim().is_empty());
            (path.to_string(), first.unwrap_or_default().to_owned())
        }))
    }
}
