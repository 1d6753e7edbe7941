//! How the mark passes through a file that a guest has open: from it at each read, and to it before each write.

use std::io;
use std::sync::OnceLock;

use nocturn_gate::RelativePath;

use super::Record;
use crate::file_system::File;
use crate::{Reader, Time};

/// What one open file needs for that.
#[derive(Debug)]
pub(crate) struct Tracking {
    reader: Reader,
    /// From just before it was opened.
    since: Time,
    is_private_by_rule: bool,
    /// A private file that something which was written through it may be made of.
    made_of: OnceLock<String>,
}

impl Tracking {
    /// That of a file which is about to be opened.
    pub(crate) fn new(reader: &Reader, is_private_by_rule: bool) -> Self {
        Self {
            reader: reader.clone(),
            since: Time::now(),
            is_private_by_rule,
            made_of: OnceLock::new(),
        }
    }

    /// The name of `file`, if it is private. Ask after reading it, since it may have become so meanwhile.
    pub(crate) fn name_if_private(
        &self,
        file: &dyn File,
        path: impl Fn() -> RelativePath,
    ) -> io::Result<Option<String>> {
        let root = self.reader.root();
        let is_private = self.is_private_by_rule
            || !root.private.is_empty()?
                && root
                    .private
                    .origin(&root.location_of(&path()), Some(&file.metadata()?), self.since)?
                    .is_some();
        Ok(is_private.then(|| root.name_of(&path())))
    }

    /// Marks its run, if what has just been read from `file` may be private.
    pub(crate) fn after_read(&self, file: &dyn File, path: impl Fn() -> RelativePath) -> io::Result<()> {
        if let Some(name) = self.name_if_private(file, path)? {
            self.reader.mark().add([name]);
        }
        Ok(())
    }

    /// Makes `file` private, if its run is marked or it is to get something of the private file `from`.
    pub(crate) fn before_write(
        &self,
        file: &dyn File,
        path: impl Fn() -> RelativePath,
        from: Option<String>,
    ) -> io::Result<()> {
        let Some(from) = from.or_else(|| self.reader.mark().first()) else {
            return Ok(());
        };
        self.made_of.get_or_init(|| from.clone());
        let (root, path, found) = (self.reader.root(), path(), file.metadata()?);
        let has_moved = !self.reader.look(&path).is_ok_and(|there| there.inode == found.inode);
        root.private.ensure(
            Record::start(root.location_of(&path), from).of(&found, has_moved),
            self.since,
        )
    }

    /// Has `publish` put `file` in the place of the one at `path`, which is then private only if `file` is. `publish` says
    /// whether it did.
    pub(crate) fn replace(
        &self,
        file: &dyn File,
        path: &RelativePath,
        publish: impl FnOnce() -> io::Result<bool>,
    ) -> io::Result<()> {
        let root = self.reader.root();
        if self.made_of.get().is_none() && root.private.is_empty()? {
            return publish().map(drop);
        }
        let (location, found) = (root.location_of(path), file.metadata()?);
        let stored = root.private.origin_of_content(&found, self.since)?;
        match stored.or_else(|| self.made_of.get().cloned()) {
            Some(from) => root.private.around(
                vec![Record::start(location, from).of(&found, false)],
                Vec::new(),
                publish,
            ),
            None => root.private.around(Vec::new(), vec![location], publish),
        }
    }
}
