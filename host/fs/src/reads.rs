//! What to put to the gate for a read, and what a permit then lets a guest learn.

use std::io::ErrorKind;
use std::sync::Arc;

use cap_std::fs::FileType;
use nocturn_gate::{Decision, Links, Permit, ReadTarget, RelativePath, Subtree};
use nocturn_tool::ToolError;

use crate::error::failed;
use crate::private::Tracking;
use crate::targets::Purpose;
use crate::{Last, OpenFile, Reader, Work};

impl Reader {
    /// Whether any rule has a say in its reads.
    pub fn is_ruled(&self) -> bool {
        self.view().is_ruled() || self.ruled_under().is_some()
    }

    /// What [`Self::read_target`] takes, which may have to look for the links that rules name.
    pub fn finding_targets(&self) -> Work {
        let ruled = self.ruled_under().unwrap_or(self);
        if ruled.view().is_ruled() && ruled.needs_long_scan() {
            Work::Long
        } else {
            Work::Brief
        }
    }

    /// The target of reading, listing or looking at the path that a guest wrote.
    pub fn read_target(&self, written: &str, last: Last) -> Result<ReadTarget, ToolError> {
        if !self.is_ruled() {
            return Ok(self.view().target(self.resolve(written, last)?, Vec::new(), false));
        }
        if let Some((path, is_folder)) = self.resolve_without_links(written) {
            return Ok(self.target_at(path, self.links(), is_folder));
        }
        match self.resolve_with_links(written, last) {
            Ok((path, followed)) => {
                let kind = self
                    .metadata(&path)
                    .ok()
                    .flatten()
                    .map_or(FileType::file(), |found| found.kind);
                Ok(self.entry_target(path, kind, vec![followed, self.named_links(Purpose::Reading)]))
            }
            // Where a hidden link leads, or fails to, is hidden too.
            Err(error) => {
                let as_written = RelativePath::exact(written).map(|path| self.target_at(path, self.links(), false));
                as_written
                    .filter(|it| self.view().decision(it) == Decision::Deny)
                    .ok_or(error)
            }
        }
    }

    /// A permit to read what a guest wrote, if that takes no human.
    pub fn permit_reading(&self, written: &str) -> Result<Result<Permit<ReadTarget>, Decision>, ToolError> {
        let permit = self.view().permit(self.read_target(written, Last::Follow)?);
        Ok(permit.map_err(|target| self.view().decision(&target)))
    }

    /// Whether it takes a ruling for a guest to learn that anything is at the path that it wrote.
    pub fn is_hidden(&self, written: &str, last: Last) -> bool {
        let is_top = |path: &RelativePath| self.root().folders().is_some_and(|folders| folders.is_top(path));
        let hides = |target: ReadTarget| self.view().decision(&target) != Decision::Allow && !is_top(&target.path);
        self.is_ruled() && self.read_target(written, last).is_ok_and(hides)
    }

    /// The target of reading what a guest wrote, if a symlink leads from there to a path that is hidden.
    pub fn hidden_behind_link(&self, written: &str, last: Last) -> Option<ReadTarget> {
        let mut has_link = false;
        self.resolve_noting(written, last, &mut |_, _| has_link = true).ok()?;
        let target = has_link.then(|| self.read_target(written, last))?.ok()?;
        (self.view().decision(&target) == Decision::Deny).then_some(target)
    }

    /// The targets of all that is in `subtree`, which is at `top`.
    pub fn content_targets(&self, top: &ReadTarget, subtree: &Subtree) -> Vec<ReadTarget> {
        let folders = subtree.folders.iter().map(|path| (path, true));
        let leaves = subtree
            .leaves
            .iter()
            .map(|path| (path, subtree.empty_folders.contains(path)));
        let target = |(path, is_folder): (&RelativePath, _)| self.target_at(path.clone(), top.links.clone(), is_folder);
        folders.chain(leaves).map(target).collect()
    }

    /// Opens a regular file for reading. What is read of it marks its run if it is private.
    pub fn open(&self, permit: &Permit<ReadTarget>) -> Result<OpenFile, ToolError> {
        let tracking = self.tracking(Some(permit));
        let open = || match permit.checked(self.root().id())? {
            _ if permit.is_folder() => Err(ErrorKind::IsADirectory.into()),
            path => self.open_checked(path),
        };
        let file = open().map_err(failed("read", &permit.path))?;
        Ok(OpenFile::for_reading(&permit.path, file, Some(tracking)))
    }

    /// The entries of a folder that are not hidden, in no order. Symlinks among them are not followed.
    pub fn list<'a>(
        &'a self,
        permit: &'a Permit<ReadTarget>,
    ) -> Result<impl Iterator<Item = Result<(RelativePath, FileType), ToolError>>, ToolError> {
        let is_hidden =
            |(path, kind): &(RelativePath, FileType)| self.decision_on(path, *kind, permit) == Decision::Deny;
        Ok(self
            .entries(&permit.path)?
            .filter(move |entry| !entry.as_ref().is_ok_and(is_hidden))
            .inspect(|entry| entry.iter().for_each(|(path, _)| self.note_seen(path))))
    }

    /// What the gate would say of reading an entry that is somewhere below `top`.
    pub(crate) fn decision_on(&self, path: &RelativePath, kind: FileType, top: &ReadTarget) -> Decision {
        if !self.is_ruled() {
            return Decision::Allow;
        }
        self.view()
            .decision(&self.entry_target(path.clone(), kind, top.links.clone()))
    }

    pub(crate) fn tracking(&self, reading: Option<&Permit<ReadTarget>>) -> Tracking {
        Tracking::new(
            self,
            reading.is_some_and(|permit| self.view().private_by(permit).is_some()),
        )
    }

    /// What gives other names to any path under its root.
    pub(crate) fn links(&self) -> Vec<Arc<Links>> {
        let folders = self.root().folders().cloned().map(Links::among).unwrap_or_default();
        vec![Arc::new(folders), self.named_links(Purpose::Reading)]
    }

    /// A symlink tells of the name and the size of what it points at, so it is no more readable than that is.
    fn entry_target(&self, path: RelativePath, kind: FileType, links: Vec<Arc<Links>>) -> ReadTarget {
        let behind = kind
            .is_symlink()
            .then(|| self.resolve(path.as_str(), Last::Follow).ok())
            .flatten();
        let behind = behind.map(|real| {
            let is_folder = self.look(&real).is_ok_and(|found| found.kind.is_dir());
            self.target_at(real, links.clone(), is_folder)
        });
        let own = self.target_at(path, links, kind.is_dir());
        match behind.filter(|behind| self.view().decision(behind) == Decision::Deny) {
            Some(behind) => own.ruled_as(behind),
            None => own,
        }
    }

    /// The target of reading a real path, which for a file of `/code` that is also under the root has its name there.
    pub(crate) fn target_at(&self, path: RelativePath, links: Vec<Arc<Links>>, is_folder: bool) -> ReadTarget {
        let in_root = self
            .name_under_rules(&path)
            .map(|(reader, name)| reader.view().target(name, reader.links(), is_folder));
        let own = self.view().target(path, links, is_folder);
        match in_root {
            Some(in_root) => own.ruled_as(in_root),
            None => own,
        }
    }

    /// The other root whose rules hold for `path`, and its name there.
    pub(crate) fn name_under_rules(&self, path: &RelativePath) -> Option<(&Self, RelativePath)> {
        let reader = self.ruled_under()?;
        let location = self.root().location_of(path);
        let name = reader.root().folders()?.names_of(&location).next()?;
        Some((reader, name))
    }
}
