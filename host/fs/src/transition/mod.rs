//! A change to many paths under one root, as what each of them is before and after. Swapping the two takes it back.

mod check;
mod perform;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use nocturn_gate::{Action, AddedFolder, Aliases, Call, Decision, Links, RelativePath, RootId, View};
use nocturn_support::digest::random_name;
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, ToolError};
use serde::{Deserialize, Serialize};

use crate::disk::{Disk, Stamp};
use crate::{PrivateFiles, Reader, Root, Time};

/// How many paths a message names.
const MOST_NAMED: usize = 10;

/// A change under one root. The undo journal stores it in this form.
#[derive(Debug, Serialize, Deserialize)]
pub struct Transition {
    /// The root's name, which is also the way to it from the workspace.
    pub root: String,
    /// Where each added folder is that it changes something in.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub added: BTreeMap<RelativePath, PathBuf>,
    /// The name that a file has while it is written. It is fixed, so that what a crash leaves can be found.
    pub(super) draft: String,
    /// Sorted, so a folder comes before what is in it.
    pub steps: Vec<Step>,
}

/// What happens to one path.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    /// The path.
    pub path: RelativePath,
    /// What is there first.
    pub before: State,
    /// What is there in the end.
    pub after: State,
    /// The private file that each of the two was made of.
    #[serde(default, skip_serializing_if = "is_not_private")]
    pub(crate) private: [Option<String>; 2],
}

fn is_not_private(origins: &[Option<String>; 2]) -> bool {
    origins.iter().all(Option::is_none)
}

impl Step {
    /// Notes whether the file at `location` is private as it is stored, and in the preview that has the `layer`.
    pub(crate) fn note_privacy(&mut self, location: &Path, layer: &PrivateFiles) -> io::Result<()> {
        if layer.is_empty()? {
            return Ok(());
        }
        let before = layer.stored().origin_at(location)?;
        // A file that is private only by its content keeps that, unless the layer says otherwise.
        let is_by_path = layer.stored().origin(location, None, Time::now())?.is_some();
        let after = layer
            .origin(location, None, Time::now())?
            .or(before.clone().filter(|_| !is_by_path));
        let has_content = |state: &State| matches!(state, State::File { .. } | State::Renamed { .. });
        self.private = [
            before.filter(|_| has_content(&self.before)),
            after.filter(|_| has_content(&self.after)),
        ];
        Ok(())
    }
}

/// What is at a path. A mode of `None` is whatever a new file or folder gets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum State {
    Absent,
    Folder {
        mode: Option<u32>,
        /// Present if the run chose a time for the folder.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        modified: Option<Time>,
    },
    File {
        mode: Option<u32>,
        content: Range<usize>,
        /// Present if the run chose a time for the file.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        modified: Option<Time>,
    },
    Link {
        target: String,
    },
    /// Something that is renamed and never copied: the `before` of one step, and the `after` of another. It goes by way
    /// of `via`, so that files can trade places.
    #[serde(rename = "carried")]
    Renamed {
        stamp: Stamp,
        #[serde(rename = "stopover")]
        via: RelativePath,
    },
}

/// The content of every file in a change, end to end.
#[derive(Debug, Default)]
pub struct Pack(pub Vec<u8>);

impl Pack {
    pub(super) fn add(&mut self, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<Range<usize>> {
        let start = self.0.len();
        write(&mut self.0).map(|()| start..self.0.len())
    }

    /// A pack that is read from the disk is first checked by [`Transition::fits`].
    pub fn get(&self, range: &Range<usize>) -> &[u8] {
        self.0.get(range.clone()).unwrap_or_default()
    }
}

impl State {
    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    pub(super) fn is_same(&self, other: &Self, pack: &Pack) -> bool {
        match (self, other) {
            (
                Self::File {
                    mode,
                    content,
                    modified,
                },
                Self::File {
                    mode: other_mode,
                    content: other,
                    modified: other_time,
                },
            ) => (mode, modified) == (other_mode, other_time) && pack.get(content) == pack.get(other),
            _ => self == other,
        }
    }
}

impl Transition {
    /// A transition under `root` that has no steps.
    pub fn under(root: &RootId) -> Self {
        let draft = format!(".nocturn-{}", random_name(16));
        Self {
            root: root.name().to_owned(),
            added: BTreeMap::new(),
            draft,
            steps: Vec::new(),
        }
    }

    /// Turns it into the transition that takes it back.
    pub fn reverse(&mut self) {
        for step in &mut self.steps {
            std::mem::swap(&mut step.before, &mut step.after);
            step.private.reverse();
        }
    }

    /// The step that changes `path`.
    pub fn step(&self, path: &str) -> Option<&Step> {
        self.steps
            .get(self.steps.binary_search_by(|step| step.path.as_str().cmp(path)).ok()?)
    }

    /// An action for each path. As for the tools, a folder with a change inside needs none of its own.
    pub fn actions(&self, links: &[Arc<Links>]) -> Vec<Action> {
        let root = RootId::named(&self.root);
        let folders: HashSet<_> = self.paths().filter_map(|path| path.folders().next()).collect();
        let leaves = self.paths().filter(|path| !folders.contains(path.as_str()));
        leaves
            .map(|path| root.change(path.clone(), Aliases::of(path, links)))
            .collect()
    }

    /// What gives its paths other names: its added folders, and the links that the rules at the gate of `call` name.
    pub fn links(&self, workspace: &Path, call: &Call) -> Result<Vec<Arc<Links>>, ToolError> {
        Ok(self.reader(workspace, call.view(&RootId::named(&self.root)))?.links())
    }

    /// Its paths that `view` does not let its caller read without asking.
    pub fn unreadable(&self, workspace: &Path, view: View) -> Result<HashSet<RelativePath>, ToolError> {
        if !view.is_ruled() || self.steps.is_empty() {
            return Ok(HashSet::new());
        }
        let reader = self.reader(workspace, view)?;
        let links = reader.links();
        let target = |path: &RelativePath| reader.target_at(path.clone(), links.clone(), false);
        Ok(self
            .paths()
            .filter(|path| reader.view().decision(&target(path)) != Decision::Allow)
            .cloned()
            .collect())
    }

    /// The private files that its diff has something of, if that leaves out the `hidden` paths that are there now.
    pub fn private_in_diff(
        &self,
        workspace: &Path,
        view: View,
        hidden: &HashSet<RelativePath>,
    ) -> Result<Vec<String>, ToolError> {
        let is_ruled = view.is_ruled() && !self.steps.is_empty();
        let reader = is_ruled.then(|| self.reader(workspace, view)).transpose()?;
        let links = reader.as_ref().map(Reader::links).unwrap_or_default();
        let by_rule = |path: &RelativePath| {
            let reader = reader.as_ref()?;
            let target = reader.target_at(path.clone(), links.clone(), false);
            reader.view().private_by(&target).map(|_| path.to_string())
        };
        let mut names = Vec::new();
        for step in &self.steps {
            let [old, new] = &step.private;
            if let State::File { .. } = step.before {
                if hidden.contains(&step.path) {
                    continue;
                }
                names.extend(by_rule(&step.path).or_else(|| old.clone()));
            }
            if let State::File { .. } = step.after {
                names.extend(new.clone());
            }
        }
        Ok(names)
    }

    fn reader(&self, workspace: &Path, view: View) -> Result<Reader, ToolError> {
        Ok(Reader::new(Root::on(self.open_disk(workspace)?), view))
    }

    fn paths(&self) -> impl Iterator<Item = &RelativePath> {
        self.steps.iter().map(|step| &step.path)
    }

    fn open_disk(&self, workspace: &Path) -> Result<Disk, ToolError> {
        let folder = workspace.join(&self.root);
        let added = self.added.iter().map(|(name, location)| AddedFolder {
            name: name.clone(),
            location: location.clone(),
            is_read_only: false,
        });
        let open = || {
            // A folder that the user chose is named by where it really was. The change was ruled on for no other place.
            let chosen = Some(&folder).filter(|_| Path::new(&self.root).is_absolute());
            for place in chosen.into_iter().chain(self.added.values()) {
                let about = |why: &dyn fmt::Display| {
                    io::Error::other(format!("{}: {why}", escape_line(&place.to_string_lossy())))
                };
                if place.canonicalize().map_err(|error| about(&error))? != *place {
                    return Err(about(&"a symlink now leads from there to another folder"));
                }
            }
            Disk::open_ambient(&folder, RootId::named(&self.root), added.collect())
        };
        open().map_err(|error| Code::Failed.because(format!("cannot open {}: {error}", escape_line(&self.root))))
    }

    /// Whether `pack` has all the content that the steps refer to.
    pub fn fits(&self, pack: &Pack) -> bool {
        let mut states = self.steps.iter().flat_map(|step| [&step.before, &step.after]);
        states.all(|state| !matches!(state, State::File { content, .. } if pack.0.get(content.clone()).is_none()))
    }
}

/// Names the paths under `root` that are not what they were.
pub fn changed_meanwhile(root: &str, paths: &[RelativePath], when: &str) -> ToolError {
    let named: Vec<_> = paths
        .iter()
        .take(MOST_NAMED)
        .map(|path| escape_line(path.as_str()))
        .collect();
    let more = if paths.len() > MOST_NAMED {
        format!(" and {} more", paths.len() - MOST_NAMED)
    } else {
        String::new()
    };
    Code::Failed.because(format!(
        "{}{more} under {} changed {when}",
        named.join(", "),
        escape_line(root)
    ))
}
