//! Finding the documents in a folder, for the host's own catalogues of them.

use std::path::Path;

use nocturn_gate::RelativePath;
use nocturn_tool::{Code, ToolError};

use super::Root;

const MOST_ENTRIES: usize = 100_000;

impl Root {
    /// The files under `folder` that have one of these extensions, in any letter case, sorted. Hidden files and folders
    /// are passed over, and so are symlinks to folders.
    pub(crate) fn documents(&self, folder: &RelativePath, extensions: &[&str]) -> Result<Vec<RelativePath>, ToolError> {
        let (mut folders, mut found, mut seen) = (vec![folder.clone()], Vec::new(), 0);
        while let Some(next) = folders.pop() {
            for entry in self.entries(&next)? {
                let (path, kind) = entry?;
                seen += 1;
                if seen > MOST_ENTRIES {
                    return Err(Code::TooLarge.because(format!("{folder} has more than {MOST_ENTRIES} entries")));
                }
                let extension = Path::new(path.as_str()).extension().unwrap_or_default();
                if path.split().is_none_or(|(_, name)| name.starts_with('.')) {
                    continue;
                } else if kind.is_dir() {
                    folders.push(path);
                } else if extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)) {
                    found.push(path);
                }
            }
        }
        found.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        Ok(found)
    }
}
