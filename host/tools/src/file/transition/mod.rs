//! A change to many paths under one root, as what each of them is before and after. Swapping the two takes it back.

mod check;
mod perform;

use std::io;
use std::ops::Range;

use nocturn_gate::RelativePath;
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, ToolError};
use serde::{Deserialize, Serialize};

use super::stamp::Stamp;

/// How many paths a message names.
const MOST_NAMED: usize = 10;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Transition {
    /// The root's name, which is also the way to it from the workspace.
    pub root: String,
    /// The name that a file has while it is written. It is fixed, so that what a crash leaves can be found.
    pub(super) draft: String,
    /// Sorted, so a folder comes before what is in it.
    pub steps: Vec<Step>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Step {
    pub path: RelativePath,
    pub before: State,
    pub after: State,
}

/// A mode of `None` is whatever a new file or folder gets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Absent,
    Folder {
        mode: Option<u32>,
    },
    File {
        mode: Option<u32>,
        content: Range<usize>,
    },
    Link {
        target: String,
    },
    /// Something that is renamed and never copied: the `before` of one step, and the `after` of another. It goes by way
    /// of `stopover`, so that files can trade places.
    Carried {
        stamp: Stamp,
        stopover: RelativePath,
    },
}

/// The content of every file in a change, end to end.
#[derive(Debug, Default)]
pub(crate) struct Pack(pub Vec<u8>);

impl Pack {
    pub(super) fn add(&mut self, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<Range<usize>> {
        let start = self.0.len();
        write(&mut self.0).map(|()| start..self.0.len())
    }

    /// A pack that is read from the disk is first checked by [`Transition::fits`].
    pub(crate) fn get(&self, range: &Range<usize>) -> &[u8] {
        self.0.get(range.clone()).unwrap_or_default()
    }
}

impl State {
    pub(crate) fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    pub(super) fn is_same(&self, other: &Self, pack: &Pack) -> bool {
        match (self, other) {
            (Self::File { mode, content }, Self::File { mode: other_mode, content: other }) => {
                mode == other_mode && pack.get(content) == pack.get(other)
            }
            _ => self == other,
        }
    }
}

impl Transition {
    pub(crate) fn under(root: &str) -> Self {
        let draft = format!(".nocturn-{:016x}", uuid::Uuid::new_v4().as_u64_pair().1);
        Self { root: root.to_owned(), draft, steps: Vec::new() }
    }

    pub(crate) fn reverse(&mut self) {
        self.steps.iter_mut().for_each(|step| std::mem::swap(&mut step.before, &mut step.after));
    }

    pub(crate) fn step(&self, path: &str) -> Option<&Step> {
        self.steps.get(self.steps.binary_search_by(|step| step.path.as_str().cmp(path)).ok()?)
    }

    /// Whether `pack` has all the content that the steps refer to.
    pub(crate) fn fits(&self, pack: &Pack) -> bool {
        let mut states = self.steps.iter().flat_map(|step| [&step.before, &step.after]);
        states.all(|state| !matches!(state, State::File { content, .. } if pack.0.get(content.clone()).is_none()))
    }
}

/// Names the paths under `root` that are not what they were.
pub(crate) fn changed_meanwhile(root: &str, paths: &[RelativePath], when: &str) -> ToolError {
    let named: Vec<_> = paths.iter().take(MOST_NAMED).map(|path| escape_line(path.as_str())).collect();
    let more = if paths.len() > MOST_NAMED { format!(" and {} more", paths.len() - MOST_NAMED) } else { String::new() };
    Code::Failed.because(format!("{}{more} under {} changed {when}", named.join(", "), escape_line(root)))
}
