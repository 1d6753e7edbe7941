//! From an overlay to the steps that would make the disk look like it.

use std::collections::HashMap;

use nocturn_gate::{RelativePath, RootId};
use nocturn_tool::ToolError;

use super::{NEW_MODE, Node, Overlay};
use crate::disk::{Shape, Stamp};
use crate::error::failed;
use crate::transition::{Pack, State, Step, Transition, changed_meanwhile};

impl Overlay {
    /// Empties the overlay. The content of its files, and of those that they replace, goes to `pack`.
    pub(super) fn take_transition(&mut self, pack: &mut Pack) -> Result<Transition, ToolError> {
        let Some(disk) = self.disk.clone() else {
            return Ok(Transition::under(&RootId::Scratch));
        };
        let overlay = std::mem::replace(self, Self::over(Some(disk.clone())));
        let mut transition = Transition::under(&disk.id);
        let renamed = overlay.renamed(&transition);
        let Self { changed, found, .. } = overlay;
        let mut stale = Vec::new();
        for (path, node) in changed {
            let stamp = found.get(&path).copied().flatten();
            let unreadable = failed("preview the change to", &path);
            if disk.stamp(&path).map_err(unreadable)? != stamp {
                stale.push(path);
                continue;
            }
            let mut before = match (renamed.get(&path), stamp) {
                (Some(renamed), _) => renamed.clone(),
                (None, None) => State::Absent,
                (
                    None,
                    Some(Stamp {
                        shape: Shape::Folder,
                        mode,
                        ..
                    }),
                ) => State::Folder {
                    mode: Some(mode),
                    modified: None,
                },
                (None, Some(Stamp { shape: Shape::Link, .. })) => State::Link {
                    target: disk.link_text(&path).map_err(unreadable)?,
                },
                (None, Some(Stamp { mode, length, .. })) => {
                    let content = pack.add(|bytes| disk.load(&path, length, bytes)).map_err(unreadable)?;
                    State::File {
                        mode: Some(mode),
                        content,
                        modified: None,
                    }
                }
            };
            let mut after = match node {
                None => State::Absent,
                Some(Node::Folder {
                    mode,
                    metadata,
                    has_chosen_time,
                }) => State::Folder {
                    mode,
                    modified: has_chosen_time.then_some(metadata.modified),
                },
                Some(Node::File { mode, file }) => {
                    let mut modified = None;
                    let content = pack.add(|bytes| file.drain_into(bytes).map(|time| modified = time));
                    State::File {
                        mode,
                        content: content.map_err(unreadable)?,
                        modified,
                    }
                }
                Some(Node::Moved(origin)) => renamed.get(&origin).cloned().unwrap_or(State::Absent),
            };
            // Something that was removed and made again may differ in nothing but its mode, so that has to be known.
            match (&mut before, &mut after) {
                (State::File { modified: old, .. }, State::File { mode, modified, .. }) => {
                    mode.get_or_insert(0o666 & *NEW_MODE);
                    *old = modified.and(stamp).map(|stamp| stamp.modified());
                }
                (State::Folder { mode: Some(old), .. }, State::Folder { mode, .. }) => {
                    mode.get_or_insert(*NEW_MODE | *old & 0o2000);
                }
                _ => {}
            }
            if !before.is_same(&after, pack) {
                if let Some(folder) = disk.folders.holder(&path) {
                    transition.added.insert(folder.name.clone(), folder.location.clone());
                }
                transition.steps.push(Step {
                    path,
                    before,
                    after,
                    private: Default::default(),
                });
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
