//! Whether the disk is as a transition expects. A file is judged by its content, so merely touching it is no change.

use std::io;
use std::path::Path;

use nocturn_gate::RelativePath;
use nocturn_tool::ToolError;

use super::{Pack, State, Step, Transition};
use crate::disk::{Disk, Shape};
use crate::error::failed;

impl Transition {
    /// The paths that stand in its way.
    pub fn conflicts(&self, workspace: &Path, pack: &Pack) -> Result<Vec<RelativePath>, ToolError> {
        let disk = &self.open_disk(workspace)?;
        let mut conflicts = Vec::new();
        for step in &self.steps {
            conflicts.extend(self.conflict(step, disk, pack).map_err(failed("look at", &step.path))?);
        }
        conflicts.sort_unstable();
        conflicts.dedup();
        Ok(conflicts)
    }

    fn conflict(&self, step: &Step, disk: &Disk, pack: &Pack) -> io::Result<Option<RelativePath>> {
        let Step {
            path, before, after, ..
        } = step;
        if !disk.holds(path, before, pack)? {
            return Ok(Some(path.clone()));
        }
        if let Some((folder, _)) = path.split()
            && !folder.is_root()
            && self.step(folder.as_str()).is_none()
            && !disk.holds(
                &folder,
                &State::Folder {
                    mode: None,
                    modified: None,
                },
                pack,
            )?
        {
            return Ok(Some(folder));
        }
        if before.is_folder() && !after.is_folder() {
            for entry in disk.entries_at(path)? {
                let (inside, _) = entry?;
                if self.step(inside.as_str()).is_none() {
                    return Ok(Some(inside));
                }
            }
        }
        Ok(None)
    }
}

impl Disk {
    pub(super) fn holds(&self, path: &RelativePath, state: &State, pack: &Pack) -> io::Result<bool> {
        let Some(found) = self.stamp(path)? else {
            return Ok(*state == State::Absent);
        };
        Ok(match (state, found.shape) {
            (State::Folder { .. }, Shape::Folder) => true,
            (State::Renamed { stamp, .. }, _) => found == *stamp,
            (State::Link { target }, Shape::Link) => self.link_text(path).is_ok_and(|text| text == *target),
            (State::File { mode, content, .. }, Shape::File)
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
