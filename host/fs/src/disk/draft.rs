//! Writing a file beside the one that it is to replace, and swapping the two in one step.

use std::io::{self, ErrorKind};
use std::os::unix::fs::fchown;
use std::sync::Arc;

use cap_std::fs::{Dir, File, Metadata, MetadataExt, OpenOptions, OpenOptionsExt, Permissions, PermissionsExt};
use nocturn_support::digest::random_name;
use rustix::fs::{AtFlags, accessat};

use super::file::DiskFile;
use super::shortcuts::{name_file, unnamed_file};
use crate::file_system::{Draft, ensure_regular, ensure_replaceable, if_found};
use crate::{Access, Missing, Opening};

/// Starts the file that is to be `name` in `folder`.
pub(super) fn start(folder: &Arc<Dir>, name: &str, opening: &Opening) -> io::Result<Draft> {
    let displaces = opening.displaces;
    let old = if_found(folder.symlink_metadata(name))?.filter(|_| !displaces);
    match &old {
        Some(old) => {
            ensure_regular(old.file_type())?;
            // The swap would ask only about the folder.
            accessat(folder, name, Access::WRITE_OK, AtFlags::empty())?;
        }
        None if opening.file == Missing::Fail => return Err(ErrorKind::NotFound.into()),
        None => {}
    }
    let mode = if old.is_some() { 0o600 } else { opening.mode() };
    let (file, spare) = match unnamed_file(folder, mode) {
        Some(file) => (file, None),
        None => {
            let spare = SpareName::new(folder);
            let mut options = OpenOptions::new();
            options.read(true).write(true).create_new(true).mode(mode);
            (folder.open_with(&spare.name, &options)?, Some(spare))
        }
    };
    if let Some(old) = &old {
        keep_owner(&file, old);
        // New content must not inherit set-user-ID, just as it does not when written in place.
        file.set_permissions(Permissions::from_mode(old.mode() & 0o777))?;
    }
    let file = Arc::new(DiskFile::new(file, false));
    let folder = folder.clone();
    let name = name.to_owned();
    let replaces = old.map(|old| crate::Metadata::from(old).inode);
    Ok(Draft {
        file: file.clone(),
        replaces,
        spare_name: spare.as_ref().map(|spare| spare.name.clone()),
        publish: Box::new(move || publish(&file.file, spare, &folder, &name, replaces.is_some(), displaces)),
    })
}

/// Gives `file` the owner of `old`, or at least its group, as far as the user may.
pub(crate) fn keep_owner(file: &File, old: &Metadata) {
    let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
}

fn publish(
    file: &File,
    spare: Option<SpareName>,
    folder: &Arc<Dir>,
    name: &str,
    had_old: bool,
    displaces: bool,
) -> io::Result<()> {
    if !had_old && spare.is_none() {
        match name_file(file, folder, name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            named => return named,
        }
    }
    if let Some(old) = if_found(folder.symlink_metadata(name))? {
        ensure_replaceable(old.file_type(), displaces)?;
        // Otherwise a power cut could take the old content without leaving the new.
        file.sync_data()?;
    }
    let spare = match spare {
        Some(spare) => spare,
        None => {
            let spare = SpareName::new(folder);
            name_file(file, folder, &spare.name)?;
            spare
        }
    };
    folder.rename(&spare.name, folder, name)
}

/// A name that nothing else has. Dropping it removes whatever has it then.
struct SpareName {
    folder: Arc<Dir>,
    name: String,
}

impl SpareName {
    fn new(folder: &Arc<Dir>) -> Self {
        Self {
            folder: folder.clone(),
            name: format!(".nocturn-{}", random_name(16)),
        }
    }
}

impl Drop for SpareName {
    fn drop(&mut self) {
        let _ = self.folder.remove_file(&self.name);
    }
}
