//! From an overlay to the steps that would make the disk look like it.

use std::collections::HashMap;
use std::io;

use cap_std::fs::MetadataExt;
use cap_tempfile::TempFile;
use nocturn_gate::RelativePath;
use nocturn_tool::ToolError;

use super::{Node, Overlay};
use crate::disk::{Shape, Stamp};
use crate::error::failed;
use crate::transition::{Pack, State, Step, Transition, changed_meanwhile};

impl Overlay {
    /// Empties the overlay. The content of its files, and of those that they replace, goes to `pack`.
    pub(super) fn take_transition(&mut self, pack: &mut Pack) -> Result<Transition, ToolError> {
        let overlay = std::mem::replace(self, Self::over(self.disk.clone()));
        let mut transition = Transition::under(&overlay.disk.id);
        let renamed = overlay.renamed(&transition);
        let Self {
            disk, changed, found, ..
        } = overlay;
        let mut stale = Vec::new();
        let mut usual_mode = None;
        for (path, node) in changed {
            let stamp = found.get(&path).copied().flatten();
            let unreadable = failed("preview the change to", &path);
            if disk.stamp(&path).map_err(unreadable)? != stamp {
                stale.push(path);
                continue;
            }
            let before = match (renamed.get(&path), stamp) {
                (Some(renamed), _) => renamed.clone(),
                (None, None) => State::Absent,
                (
                    None,
                    Some(Stamp {
                        shape: Shape::Folder,
                        mode,
                        ..
                    }),
                ) => State::Folder { mode: Some(mode) },
                (None, Some(Stamp { shape: Shape::Link, .. })) => State::Link {
                    target: disk.link_text(&path).map_err(unreadable)?,
                },
                (None, Some(Stamp { mode, length, .. })) => {
                    let content = pack.add(|bytes| disk.load(&path, length, bytes)).map_err(unreadable)?;
                    State::File {
                        mode: Some(mode),
                        content,
                    }
                }
            };
            let mut after = match node {
                None => State::Absent,
                Some(Node::Folder { mode }) => State::Folder { mode },
                Some(Node::File { mode, mut content }) => {
                    let content = pack.add(|bytes| {
                        bytes.append(&mut content);
                        Ok(())
                    });
                    State::File {
                        mode,
                        content: content.map_err(unreadable)?,
                    }
                }
                Some(Node::Moved(origin)) => renamed.get(&origin).cloned().unwrap_or(State::Absent),
            };
            // Something that was removed and made again may differ in nothing but its mode, so that has to be known.
            let mut usual = || match usual_mode {
                Some(mode) => Ok(mode),
                None => mode_of_a_new_file()
                    .map(|mode| *usual_mode.insert(mode))
                    .map_err(unreadable),
            };
            match (&before, &mut after) {
                (State::File { .. }, State::File { mode: mode @ None, .. }) => *mode = Some(usual()?),
                (State::Folder { mode: Some(old) }, State::Folder { mode: mode @ None }) => {
                    *mode = Some(usual().map(|file| file | (file & 0o444) >> 2 | old & 0o2000)?);
                }
                _ => {}
            }
            if !before.is_same(&after, pack) {
                transition.steps.push(Step { path, before, after });
            }
        }
        if stale.is_empty() {
            Ok(transition)
        } else {
            Err(changed_meanwhile(disk.id.name(), &stale, "during the run"))
        }
    }

    /// What is to be renamed, by the path that it has on the disk.
    fn renamed(&self, transition: &Transition) -> HashMap<RelativePath, State> {
        let origins = self.changed.values().filter_map(|node| match node {
            Some(Node::Moved(origin)) => Some(origin),
            _ => None,
        });
        let rename = |(number, origin): (usize, &RelativePath)| {
            // The nearest folder that stays is on the same file system, and there both before and after.
            let stays = origin.folders().find(|folder| !self.changed.contains_key(*folder));
            let folder = stays.and_then(RelativePath::exact).unwrap_or_default();
            let via = folder.join(&format!("{}-{number}", transition.draft))?;
            Some((
                origin.clone(),
                State::Renamed {
                    stamp: (*self.found.get(origin)?)?,
                    via,
                },
            ))
        };
        origins.enumerate().filter_map(rename).collect()
    }
}

/// The umask cannot be read without setting it for every thread, so this tries it out.
fn mode_of_a_new_file() -> io::Result<u32> {
    let folder = cap_tempfile::tempdir(cap_tempfile::ambient_authority())?;
    let file = TempFile::new(&folder)?;
    Ok(file.as_file().metadata()?.mode() & 0o777)
}
