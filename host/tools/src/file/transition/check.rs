//! Whether the disk is as a transition expects. A file is judged by its content, so merely touching it is no change.

use std::io;

use nocturn_gate::RelativePath;
use nocturn_tool::ToolError;

use super::{Pack, State, Step, Transition};
use crate::Root;
use crate::file::root::failed;
use crate::file::stamp::Shape;

impl Transition {
    /// The paths that stand in its way.
    pub(crate) fn conflicts(&self, root: &Root, pack: &Pack) -> Result<Vec<RelativePath>, ToolError> {
        let mut conflicts = Vec::new();
        for step in &self.steps {
            conflicts.extend(self.conflict(step, root, pack).map_err(failed("look at", &step.path))?);
        }
        conflicts.sort_unstable();
        conflicts.dedup();
        Ok(conflicts)
    }

    fn conflict(&self, step: &Step, root: &Root, pack: &Pack) -> io::Result<Option<RelativePath>> {
        let Step { path, before, after } = step;
        if !root.holds(path, before, pack)? {
            return Ok(Some(path.clone()));
        }
        if let Some((folder, _)) = path.split()
            && !folder.is_root()
            && self.step(folder.as_str()).is_none()
            && !root.holds(&folder, &State::Folder { mode: None }, pack)?
        {
            return Ok(Some(folder));
        }
        if before.is_folder() && !after.is_folder() {
            for entry in root.list(path)? {
                let (inside, _) = entry?;
                if self.step(inside.as_str()).is_none() {
                    return Ok(Some(inside));
                }
            }
        }
        Ok(None)
    }
}

impl Root {
    pub(super) fn holds(&self, path: &RelativePath, state: &State, pack: &Pack) -> io::Result<bool> {
        let Some(found) = self.stamp(path)? else { return Ok(*state == State::Absent) };
        Ok(match (state, found.shape) {
            (State::Folder { .. }, Shape::Folder) => true,
            (State::Carried { stamp, .. }, _) => found == *stamp,
            (State::Link { target }, Shape::Link) => self.link_text(path).is_ok_and(|text| text == *target),
            (State::File { mode, content }, Shape::File)
                if found.length == content.len() as u64 && mode.is_none_or(|mode| mode == found.mode) =>
            {
                let mut bytes = Vec::with_capacity(content.len());
                self.load(path, found.length, &mut bytes)?;
                bytes == pack.get(content)
            }
            _ => false,
        })
    }
}
