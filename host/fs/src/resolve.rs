//! From the path that a guest wrote to the path that it really means, which is the one that the gate rules on.

use std::path::Path;

use nocturn_gate::{Folders, RelativePath};
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Cause, Code, ToolError};

use crate::Reader;

const LONGEST_PATH: usize = 4096;
const LONGEST_NAME: usize = 255;
const MOST_SYMLINKS: usize = 40;

/// What to do with a symlink that is the last part of a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Last {
    /// Mean what it points at, as reading and writing do.
    Follow,
    /// Mean the link itself, as removing and moving do.
    Keep,
}

impl Reader {
    /// Resolves `.`, `..` and symlinks as the kernel would. Parts that do not exist yet are taken as written.
    pub fn resolve(&self, written: &str, last: Last) -> Result<RelativePath, ToolError> {
        self.resolve_noting(written, last, &mut |_, _| {})
    }

    /// The real path and whether it is a folder, if one look shows that something is there and no symlink leads to it.
    pub(crate) fn resolve_without_links(&self, written: &str) -> Option<(RelativePath, bool)> {
        let path = RelativePath::exact(written).filter(|_| written.len() <= LONGEST_PATH)?;
        let path = self.root().folders()?.first_name(path);
        self.is_folder_without_links(&path).map(|is_folder| (path, is_folder))
    }

    /// Whether a symlink on the way to `written` points at nothing.
    pub fn passes_dangling_link(&self, written: &str) -> Result<bool, ToolError> {
        let mut links = Vec::new();
        self.resolve_noting(written, Last::Keep, &mut |link, _| links.push(link.clone()))?;
        let leads_somewhere = |link: &RelativePath| self.look(&self.resolve(link.as_str(), Last::Follow)?);
        Ok(links.iter().any(|link| leads_somewhere(link).is_err()))
    }

    /// Resolves a path. `on_link` gets each symlink that is followed, and the parts that come after it, last first.
    pub(crate) fn resolve_noting(
        &self,
        written: &str,
        last: Last,
        on_link: &mut dyn FnMut(&RelativePath, &[String]),
    ) -> Result<RelativePath, ToolError> {
        let invalid =
            |why: &str| Code::InvalidArgs.because(format!("the path `{}` {why}", escape_line(&clip(written, 200))));
        let too_long = || invalid("is too long").caused_by(Cause::NameTooLong);
        let outside = |why| invalid(why).caused_by(Cause::Outside);
        if written.len() > LONGEST_PATH {
            return Err(too_long());
        }
        if written.starts_with('/') {
            return Err(outside("is absolute; paths start from the root, as in notes/a.md"));
        }
        let folders = self.root().folders();
        let first_name = |path| match folders {
            Some(folders) => folders.first_name(path),
            None => path,
        };
        if let Some(path) = RelativePath::exact(written).map(first_name)
            && path.parts().all(|part| part.len() <= LONGEST_NAME)
            && self.is_free_of_links(&path)
        {
            return Ok(path);
        }
        let mut pending = parts_last_first(written);
        // The rest of the pending parts come from symlinks.
        let mut written_parts = pending.len();
        let mut path = RelativePath::default();
        let mut symlinks = 0;
        while let Some(part) = pending.pop() {
            let is_from_link = pending.len() >= written_parts;
            written_parts = written_parts.min(pending.len());
            if part == ".." {
                // To a symlink, the root is not what lies above an added folder.
                if is_from_link && folders.is_some_and(|folders| folders.is_top(&path)) {
                    return Err(outside("leaves the root, through a symlink"));
                }
                path = path.split().ok_or_else(|| outside("leaves the root"))?.0;
                continue;
            }
            let next = path.join(&part).ok_or_else(|| invalid("has a NUL character in it"))?;
            if part.len() > LONGEST_NAME || next.as_str().len() > LONGEST_PATH {
                return Err(too_long());
            }
            let next = first_name(next);
            let follows = last == Last::Follow || !pending.is_empty();
            let Some(link) = follows.then(|| self.read_link(&next)).flatten() else {
                path = next;
                continue;
            };
            symlinks += 1;
            if symlinks > MOST_SYMLINKS {
                return Err(invalid("goes round a loop of symlinks").caused_by(Cause::LinkLoop));
            }
            on_link(&next, &pending);
            let mut target = link.as_path();
            if target.is_absolute() {
                let inside = folders.and_then(|folders| enter(folders, target));
                (path, target) = inside.ok_or_else(|| outside("leaves the root, through a symlink"))?;
            }
            pending.extend(parts_last_first(
                target
                    .to_str()
                    .ok_or_else(|| invalid("leads to a name that is not UTF-8"))?,
            ));
        }
        Ok(path)
    }
}

/// Where an absolute path first comes to be inside `folders`, however it spells the way there, and the rest of it.
fn enter<'a>(folders: &Folders, absolute: &'a Path) -> Option<(RelativePath, &'a Path)> {
    let starts: Vec<_> = absolute.ancestors().collect();
    starts.into_iter().rev().find_map(|start| {
        let inside = folders.names_of(&start.canonicalize().ok()?).next()?;
        Some((inside, absolute.strip_prefix(start).ok()?))
    })
}

fn parts_last_first(path: &str) -> Vec<String> {
    path.rsplit('/')
        .filter(|part| !matches!(*part, "" | "."))
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use nocturn_gate::RootId;
    use proptest::prelude::*;
    use proptest::test_runner::{RngSeed, TestRunner};

    use super::*;
    use crate::Root;

    /// A root, one level down in a scratch folder, with symlinks that stay in, lead out, loop and dangle.
    fn tangled_root() -> (tempfile::TempDir, Reader) {
        let scratch = tempfile::tempdir().unwrap();
        let inside = scratch.path().canonicalize().unwrap().join("root");
        fs::create_dir_all(inside.join("a/b")).unwrap();
        let absolute = inside.join("a");
        let links = [
            ("down", "a/b"),
            ("a/up", ".."),
            ("out", ".."),
            ("loop", "loop"),
            ("a/b/gone", "../new"),
        ];
        for (link, target) in links
            .into_iter()
            .chain([("abs", absolute.to_str().unwrap()), ("a/far", "/")])
        {
            symlink(target, inside.join(link)).unwrap();
        }
        let root = Root::open_ambient(&inside, RootId::named("mnt")).unwrap();
        let permit = crate::tests::call(scratch.path()).view(root.id());
        (scratch, Reader::new(root, permit))
    }

    fn location(root: &Reader) -> std::path::PathBuf {
        root.root().folders().unwrap().location_of(&RelativePath::default())
    }

    fn check(parts: &str, property: impl Fn(&Reader, &str) -> Result<(), TestCaseError>) {
        let (_scratch, root) = tangled_root();
        let config = ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(3000)
        };
        let paths = prop::string::string_regex(&format!("(({parts})/+){{0,5}}({parts})")).unwrap();
        TestRunner::new(config)
            .run(&paths, |path| property(&root, &path))
            .unwrap();
    }

    const PARTS: &str = r"a|b|down|up|out|loop|gone|abs|far|new|\.|\.\.";

    #[test]
    fn a_path_that_exists_resolves_to_where_the_kernel_goes_or_is_refused() {
        check(PARTS, |root, written| {
            if let (Ok(real), Ok(resolved)) = (
                location(root).join(written).canonicalize(),
                root.resolve(written, Last::Follow),
            ) {
                prop_assert_eq!(location(root).join(resolved.as_str()), real);
            }
            Ok(())
        });
    }

    #[test]
    fn a_path_that_never_goes_up_or_out_is_never_refused() {
        check(r"a|b|down|up|gone|abs|new|\.", |root, written| {
            prop_assert!(root.resolve(written, Last::Follow).is_ok());
            Ok(())
        });
    }

    #[test]
    fn a_resolved_path_has_no_symlink_left_and_resolves_to_itself() {
        check(PARTS, |root, written| {
            if let Ok(resolved) = root.resolve(written, Last::Follow) {
                prop_assert!(
                    location(root)
                        .join(resolved.as_str())
                        .ancestors()
                        .all(|part| !part.is_symlink())
                );
                prop_assert_eq!(root.resolve(resolved.as_str(), Last::Follow), Ok(resolved));
            }
            Ok(())
        });
    }

    #[test]
    fn only_the_last_symlink_can_be_kept() {
        let (_scratch, root) = tangled_root();
        assert_eq!(root.resolve("down/gone", Last::Keep).unwrap().as_str(), "a/b/gone");
        assert_eq!(root.resolve("down/gone", Last::Follow).unwrap().as_str(), "a/new");
    }

    #[test]
    fn a_path_that_leaves_loops_or_is_malformed_is_invalid() {
        let (_scratch, root) = tangled_root();
        for written in [
            "..",
            "a/../../root/a",
            "/a",
            "out/root",
            "a/far/etc",
            "loop",
            "a\0",
            &"n".repeat(256),
        ] {
            assert_eq!(
                root.resolve(written, Last::Follow).unwrap_err().code,
                Code::InvalidArgs,
                "{written}"
            );
        }
    }
}
