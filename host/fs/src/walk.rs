//! Walks of a folder and all that is below it.

use std::io::{self, ErrorKind};
use std::path::Path;

use cap_std::fs::FileType;
use nocturn_gate::{Decision, PathPattern, Permit, ReadTarget, RelativePath, Subtree};
use nocturn_tool::{Code, ToolError};

use crate::Reader;
use crate::error::failed;

const MOST_ENTRIES: usize = 100_000;
const MOST_MATCHES: usize = 10_000;
/// Each entry of a move costs two rulings and two lines of the log.
const MOST_MOVED: usize = 10_000;
const MOST_REMOVED: usize = 100_000;

impl Reader {
    /// The files under `start` that have one of these extensions, in any letter case, sorted. Names that begin with a dot
    /// are passed over, and so are symlinks to folders. `skip` is told of each inner folder that cannot be listed.
    pub fn documents(
        &self,
        start: &Permit<ReadTarget>,
        extensions: &[&str],
        skip: &mut dyn FnMut(ToolError),
    ) -> Result<Vec<RelativePath>, ToolError> {
        let folder = &start.path;
        let mut folders = vec![folder.clone()];
        let mut found = Vec::new();
        let mut seen = 0;
        while let Some(next) = folders.pop() {
            for entry in self.entries_in_walk(&next, start, skip) {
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

    /// The paths of the files under `start` that match `pattern` from there, sorted. It stops once it is not wanted.
    /// `skip` is told of each inner folder that cannot be listed.
    pub fn search(
        &self,
        start: &Permit<ReadTarget>,
        pattern: &PathPattern,
        is_wanted: &dyn Fn() -> bool,
        skip: &mut dyn FnMut(ToolError),
    ) -> Result<Vec<String>, ToolError> {
        let mut folders = vec![start.path.clone()];
        let mut found = Vec::new();
        while let Some(folder) = folders.pop().filter(|_| is_wanted()) {
            for entry in self.entries_in_walk(&folder, start, skip) {
                let (path, kind) = entry?;
                let below = path.moved(&start.path, &RelativePath::default()).unwrap_or_default();
                // A symlink to a folder is not entered: it could only repeat files, perhaps without end.
                let is_file =
                    || kind.is_file() || self.metadata_following(&path, kind).is_some_and(|it| it.kind.is_file());
                if kind.is_dir() {
                    folders.extend(could_hold_a_match(&below, pattern).then_some(path));
                } else if pattern.contains(&below) && is_file() {
                    self.note_seen(&path);
                    found.push(path.to_string());
                }
                if found.len() > MOST_MATCHES {
                    return Err(
                        Code::TooLarge.because(format!("more than {MOST_MATCHES} files match; narrow the search"))
                    );
                }
            }
        }
        found.sort_unstable();
        Ok(found)
    }

    /// Everything that moving `top` would carry.
    pub fn subtree_to_move(&self, top: &RelativePath) -> Result<Subtree, ToolError> {
        self.subtree(top, "move", MOST_MOVED)
    }

    /// Everything that removing `top` would take.
    pub(crate) fn subtree_to_remove(&self, top: &RelativePath) -> Result<Subtree, ToolError> {
        let subtree = self.subtree(top, "remove", MOST_REMOVED).and_then(|subtree| {
            // A name that is not UTF-8 is listed in a spelling that nothing has.
            let odd = subtree
                .leaves
                .iter()
                .filter(|leaf| leaf.as_str().contains(char::REPLACEMENT_CHARACTER))
                .filter(|leaf| !self.hides(leaf, subtree.empty_folders.contains(*leaf)));
            odd.map(|leaf| self.look(leaf)).try_for_each(|found| found.map(drop))?;
            Ok(subtree)
        });
        // To a program, `not_found` would mean that `top` is gone.
        subtree.map_err(|error| match error.code {
            Code::NotFound if self.look(top).is_ok() => ToolError::failed(error.message),
            _ => error,
        })
    }

    /// No error names an entry that is hidden. That is left in the subtree, for the gate to refuse.
    fn subtree(&self, top: &RelativePath, verb: &'static str, most: usize) -> Result<Subtree, ToolError> {
        let metadata = self
            .metadata(top)?
            .ok_or_else(|| failed(verb, top)(ErrorKind::NotFound.into()))?;
        let mut subtree = Subtree::default();
        let mut pending = vec![(top.clone(), metadata.kind)];
        while let Some((path, kind)) = pending.pop() {
            let before = pending.len();
            if kind.is_dir() {
                let entries = self.entries(&path);
                match entries.and_then(|all| all.take(most + 1).collect::<Result<Vec<_>, _>>()) {
                    Err(_) if self.hides(&path, true) => {}
                    entries => pending.extend(entries?),
                }
                subtree
                    .empty_folders
                    .extend((pending.len() == before).then(|| path.clone()));
            }
            if pending.len() > before {
                &mut subtree.folders
            } else {
                &mut subtree.leaves
            }
            .push(path);
            if subtree.folders.len() + subtree.leaves.len() + pending.len() > most + 1 {
                return Err(
                    Code::TooLarge.because(format!("the folder has more than {most} entries; {verb} it in parts"))
                );
            }
        }
        subtree.leaves.sort_unstable();
        Ok(subtree)
    }

    fn hides(&self, path: &RelativePath, is_folder: bool) -> bool {
        let target = || self.target_at(path.clone(), self.links(), is_folder);
        self.is_ruled() && self.view().decision(&target()) == Decision::Deny
    }

    /// The entries of `folder` that are not hidden, as far as they can be listed. Only the walk's `start` gives an error.
    fn entries_in_walk<'a>(
        &'a self,
        folder: &'a RelativePath,
        start: &'a Permit<ReadTarget>,
        skip: &'a mut dyn FnMut(ToolError),
    ) -> impl Iterator<Item = Result<(RelativePath, FileType), ToolError>> + use<'a> {
        // A yes to the start is a yes to the folders in it. No other is worth a question.
        let takes_asking = |folder| self.decision_on(folder, FileType::dir(), start) == Decision::Ask;
        let listed = if takes_asking(folder) && !takes_asking(&start.path) {
            let why = io::Error::new(
                ErrorKind::PermissionDenied,
                "that takes a ruling, so name it as the place to start",
            );
            Err(failed("list", folder)(why))
        } else {
            self.entries(folder)
        };
        let (entries, error) = match listed {
            Ok(entries) => (Some(entries), None),
            Err(error) => (None, Some(Err(error))),
        };
        let is_hidden =
            |(path, kind): &(RelativePath, FileType)| self.decision_on(path, *kind, start) == Decision::Deny;
        let shown = entries
            .into_iter()
            .flatten()
            .filter(move |entry| !entry.as_ref().is_ok_and(is_hidden));
        shown.chain(error).map_while(move |entry| match entry {
            Err(error) if *folder != start.path => {
                skip(error);
                None
            }
            entry => Some(entry),
        })
    }
}

fn could_hold_a_match(folder: &RelativePath, pattern: &PathPattern) -> bool {
    let fixed = pattern.anchor().split('/').filter(|part| !part.is_empty());
    folder.parts().zip(fixed).all(|(part, fixed)| part == fixed)
        && pattern.depth().is_none_or(|depth| folder.parts().count() < depth)
}
