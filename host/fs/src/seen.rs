//! The paths that a guest has learnt something of. A recording keeps them, so that a replay gives back none that a rule
//! has hidden since.

use nocturn_gate::{Decision, EntryKind, RelativePath, Subtree};

use crate::{Last, Reader};

impl Reader {
    /// Notes that its caller is told of what is at `path`, and so of what a symlink there points at.
    pub fn note_seen(&self, path: &RelativePath) {
        if !self.is_watched() {
            return;
        }
        let real = self.resolve(path.as_str(), Last::Follow).ok();
        let found = self.look(real.as_ref().unwrap_or(path));
        let kind = if found.is_ok_and(|found| found.kind.is_dir()) {
            EntryKind::Folder
        } else {
            EntryKind::File
        };
        for path in real.iter().chain([path]) {
            match self.name_under_rules(path) {
                Some((reader, name)) => reader.view().note_seen(&name, kind),
                None => self.view().note_seen(path, kind),
            }
        }
    }

    /// The same for a path as its caller spelt it.
    pub fn note_seen_as(&self, written: &str) {
        if self.is_watched() {
            RelativePath::exact(written).inspect(|path| self.note_seen(path));
        }
    }

    /// The same for all that a move carries, which can then be read under other names.
    pub fn note_moved(&self, subtree: &Subtree) {
        let paths = subtree.folders.iter().chain(&subtree.leaves);
        paths.for_each(|path| self.note_seen(path));
    }

    /// The first of `paths` that may not be read, whatever is there now.
    pub fn first_hidden<'a>(
        &self,
        mut paths: impl Iterator<Item = (&'a RelativePath, EntryKind)>,
    ) -> Option<&'a RelativePath> {
        let links = self.is_ruled().then(|| self.links())?;
        let hidden = paths.find(|(path, kind)| {
            let target = self.target_at((*path).clone(), links.clone(), *kind == EntryKind::Folder);
            self.view().decision(&target) == Decision::Deny
        });
        hidden.map(|(path, _)| path)
    }

    fn is_watched(&self) -> bool {
        self.ruled_under().unwrap_or(self).view().is_watched()
    }
}
