//! Files that the host reads for itself, such as a program's source, and so not through an open file that tracks them.

use std::io;
use std::path::Path;

use crate::Reader;

impl Reader {
    /// What the user is told that the host's file at `path` is, if it is private by a rule of this root or has become so.
    pub fn name_if_private(&self, path: &Path) -> io::Result<Option<String>> {
        let root = self.root();
        if !self.view().is_ruled() && root.private.is_empty()? {
            return Ok(None);
        }
        // A pipe has no real path.
        let location = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let name = root.folders().and_then(|folders| folders.names_of(&location).next());
        let by_rule = name
            .clone()
            .and_then(|name| self.view().private_by(&self.target_at(name, self.links(), false)));
        let is_private = by_rule.is_some() || root.private.origin_at(&location)?.is_some();
        Ok(is_private.then(|| name.map_or_else(|| location.display().to_string(), |name| root.name_of(&name))))
    }
}
