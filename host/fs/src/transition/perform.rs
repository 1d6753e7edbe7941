//! Carrying out a transition. Each step looks before it acts, so this can start from wherever it, or its reverse, was cut
//! short. It never follows a symlink, and never touches what is neither a step's `before` nor its `after`.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use cap_std::fs::{OpenOptions, OpenOptionsExt, Permissions, PermissionsExt};
use nocturn_gate::{Batch, Permit, RelativePath};
use nocturn_tool::{Code, ToolError};
use rustix::fs::{AtFlags, Timestamps, futimens, utimensat};

use super::{Pack, State, Step, Transition};
use crate::disk::{Disk, keep_owner, leads_nowhere};
use crate::error::failed;
use crate::private::Record;
use crate::{Missing, PrivateFiles, Times};

impl Transition {
    /// Brings every path to its `after`, and returns those that it left alone because someone else had changed them.
    pub fn perform(
        &self,
        workspace: &Path,
        pack: &Pack,
        private: &PrivateFiles,
        permit: &Permit<Batch>,
    ) -> Result<Vec<RelativePath>, ToolError> {
        let disk = &self.open_disk(workspace)?;
        if !permit.covers(&disk.id, self.paths()) {
            return Err(Code::Denied.because("the change goes beyond what was permitted"));
        }
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        for Step {
            path,
            private: [before, after],
            ..
        } in &self.steps
        {
            let location = disk.folders.location_of(path);
            match after {
                Some(from) => starts.push(Record::start(location, from.clone())),
                None => ends.extend(before.as_ref().map(|_| location)),
            }
        }
        let mut left = Ok(Vec::new());
        let stored = private.around(starts, ends, || {
            left = self.take_steps(disk, pack);
            Ok(left.as_ref().is_ok_and(Vec::is_empty))
        });
        let left = stored.map_err(ToolError::failed).and(left)?;
        let placed = self.private_contents(disk, &left);
        private
            .around(placed, Vec::new(), || Ok(false))
            .map_err(ToolError::failed)?;
        Ok(left)
    }

    /// The records that keep the private files which are now in place private under any later name.
    fn private_contents(&self, disk: &Disk, left: &[RelativePath]) -> Vec<Record> {
        let record = |step: &Step| {
            let [_, from] = &step.private;
            let from = from.clone().filter(|_| !left.contains(&step.path))?;
            let found = disk.metadata_at(&step.path).ok().filter(|found| found.kind.is_file())?;
            Some(Record::start(disk.folders.location_of(&step.path), from).of(&found, false))
        };
        self.steps.iter().filter_map(record).collect()
    }

    fn take_steps(&self, disk: &Disk, pack: &Pack) -> Result<Vec<RelativePath>, ToolError> {
        let folders: BTreeSet<_> = self
            .steps
            .iter()
            .filter_map(|step| Some(step.path.split()?.0))
            .collect();
        let drafts: Vec<_> = folders.iter().filter_map(|folder| folder.join(&self.draft)).collect();
        for draft in &drafts {
            // There is one only after a crash or a full disk.
            let _ = disk.in_folder_of(draft, Missing::Fail, |folder, name| folder.remove_file(name));
        }
        for step in self.steps.iter().rev() {
            clear(step, disk, pack).map_err(failed("remove", &step.path))?;
        }
        let mut left = Vec::new();
        for step in &self.steps {
            match self.place(step, disk, pack) {
                Ok(true) => {}
                Err(error) if !leads_nowhere(&error) => return Err(failed("write", &step.path)(error)),
                Ok(false) | Err(_) => {
                    left.extend([step.path.clone()].into_iter().chain(temporary_path(&step.after, disk)))
                }
            }
        }
        // Last, since filling a folder changes its time.
        for Step { path, after, .. } in self.steps.iter().filter(|step| step.after.is_folder()) {
            set_chosen_times(path, after, disk).map_err(failed("set the times of", path))?;
        }
        for draft in &drafts {
            // So that the journal cannot get ahead of the files. Some of these folders are gone by now.
            let _ = disk.in_folder_of(draft, Missing::Fail, |folder, _| folder.open(".")?.sync_all());
        }
        Ok(left)
    }

    /// Says whether the path is now as it should be.
    fn place(
        &self,
        Step {
            path, before, after, ..
        }: &Step,
        disk: &Disk,
        pack: &Pack,
    ) -> io::Result<bool> {
        let is_there = disk.holds(path, after, pack)?;
        if is_there && !after.is_folder() {
            // A file that is both there and on its way has two hard links, one of which was to replace the other.
            if let Some(spare) = temporary_path(after, disk) {
                disk.in_folder_of(&spare, Missing::Fail, |folder, name| folder.remove_file(name))?;
            }
            return set_chosen_times(path, after, disk).map(|()| true);
        }
        let is_replaceable =
            || Ok::<_, io::Error>(is_leaf(before) && is_leaf(after) && disk.holds(path, before, pack)?);
        if !is_there && disk.stamp(path)?.is_some() && !is_replaceable()? {
            return Ok(false);
        }
        let draft = &self.draft;
        disk.in_folder_of(path, Missing::Fail, |folder, name| match after {
            State::Absent => Ok(()),
            State::Folder { mode, .. } => {
                if !is_there {
                    folder.create_dir(name)?;
                }
                mode.map_or(Ok(()), |mode| {
                    folder.set_permissions(name, Permissions::from_mode(mode))
                })
            }
            State::File { mode, content, .. } => {
                let mut options = OpenOptions::new();
                let mut file =
                    folder.open_with(draft, options.write(true).create_new(true).mode(mode.unwrap_or(0o666)))?;
                file.write_all(pack.get(content))?;
                if let Some(old) = folder.symlink_metadata(name).ok().filter(|old| old.is_file()) {
                    keep_owner(&file, &old);
                }
                if let Some(times) = chosen_times(after) {
                    futimens(&file, &times)?;
                }
                if let Some(mode) = mode {
                    file.set_permissions(Permissions::from_mode(*mode))?;
                    // It replaces or restores a file, which a power cut must not leave empty.
                    file.sync_data()?;
                }
                folder.rename(draft, folder, name)
            }
            State::Link { target } => {
                folder.symlink_contents(target, draft)?;
                folder.rename(draft, folder, name)
            }
            State::Renamed { via, .. } => {
                disk.in_folder_of(via, Missing::Fail, |from, old_name| from.rename(old_name, folder, name))
            }
        })?;
        Ok(true)
    }
}

/// Takes away what is at the path, unless its successor can replace it in one go.
fn clear(
    Step {
        path, before, after, ..
    }: &Step,
    disk: &Disk,
    pack: &Pack,
) -> io::Result<()> {
    let is_in_the_way = match before {
        State::Absent => false,
        State::Renamed { .. } => true,
        State::Folder { .. } => !after.is_folder(),
        State::File { .. } | State::Link { .. } => !is_leaf(after),
    };
    if !is_in_the_way || !disk.holds(path, before, pack)? {
        return Ok(());
    }
    disk.in_folder_of(path, Missing::Fail, |folder, name| match before {
        State::Renamed { via, .. } => {
            disk.in_folder_of(via, Missing::Fail, |to, new_name| folder.rename(name, to, new_name))
        }
        State::Folder { .. } => match folder.remove_dir(name) {
            Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => Ok(()),
            removed => removed,
        },
        _ => folder.remove_file(name),
    })
}

fn set_chosen_times(path: &RelativePath, state: &State, disk: &Disk) -> io::Result<()> {
    let Some(times) = chosen_times(state) else {
        return Ok(());
    };
    disk.in_folder_of(path, Missing::Fail, |folder, name| {
        Ok(utimensat(folder, name, &times, AtFlags::SYMLINK_NOFOLLOW)?)
    })
}

fn chosen_times(state: &State) -> Option<Timestamps> {
    let (State::File {
        modified: modified @ Some(_),
        ..
    }
    | State::Folder {
        modified: modified @ Some(_),
        ..
    }) = *state
    else {
        return None;
    };
    Some(
        Times {
            accessed: None,
            modified,
        }
        .into(),
    )
}

fn is_leaf(state: &State) -> bool {
    !matches!(state, State::Absent | State::Folder { .. })
}

/// The temporary name of a file that is being renamed, if it is there now.
fn temporary_path(state: &State, disk: &Disk) -> Option<RelativePath> {
    let State::Renamed { via, .. } = state else { return None };
    disk.stamp(via).ok()?.map(|_| via.clone())
}
