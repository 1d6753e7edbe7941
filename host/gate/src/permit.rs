//! The proof that the gate said yes. Only this crate can make a [`Permit`], or the [`Checked`] path that a file system
//! takes. `forgeries.md` holds the compiler to that.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;
use std::{fmt, io};

use crate::{Action, Aliases, Change, FileTarget, Links, RelativePath, Target};

/// Proof that the gate allowed `T`. Code with an effect takes one and reads its target from it, so it can neither
/// skip the check nor act on something other than what was checked.
#[derive(Debug)]
pub struct Permit<T>(pub(crate) T);

impl<T> Deref for Permit<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Which folder a path starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RootId {
    /// A folder of files, by the name that grants and the audit log have for it.
    Files(Arc<str>),
    /// The memory notes.
    Memory,
    /// One run's `/tmp`.
    Scratch,
    /// A program's own folder, which nothing changes.
    Program,
}

impl RootId {
    const MEMORY: &str = "memory";

    /// The root that has this [name](Self::name).
    pub fn named(name: &str) -> Self {
        if name == Self::MEMORY {
            Self::Memory
        } else {
            Self::Files(name.into())
        }
    }

    /// Its name, which for a root that can be changed is also the way to it from the workspace.
    pub fn name(&self) -> &str {
        match self {
            Self::Files(name) => name,
            Self::Memory => Self::MEMORY,
            Self::Scratch => "/tmp",
            Self::Program => "/code",
        }
    }

    /// The action of changing `path` under it.
    pub fn change(&self, path: RelativePath, aliases: Aliases) -> Action {
        self.action(path, aliases, false, Change::Write)
    }

    pub(crate) fn file(&self, path: RelativePath, aliases: Aliases, is_folder: bool, change: Change) -> FileTarget {
        FileTarget {
            root: if let Self::Files(name) = self {
                name.clone()
            } else {
                self.name().into()
            },
            path,
            aliases,
            is_folder,
            change,
        }
    }

    fn action(&self, path: RelativePath, aliases: Aliases, is_folder: bool, change: Change) -> Action {
        let file = self.file(path, aliases, is_folder, change);
        if *self == Self::Memory {
            Action::Memory(file)
        } else {
            Action::File(file)
        }
    }

    pub(crate) fn ensure_is(&self, root: &Self) -> io::Result<()> {
        if self == root {
            Ok(())
        } else {
            Err(io::Error::other("its permit is for another root"))
        }
    }
}

impl fmt::Display for RootId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A path that a caller wants to read, to list or to look at.
#[derive(Clone, Debug)]
pub struct ReadTarget {
    /// The root that it is under.
    pub root: RootId,
    /// The real path, after symlinks.
    pub path: RelativePath,
    /// What gives other names to it, and to all that is below it.
    pub links: Vec<Arc<Links>>,
    /// The read that the gate rules on, which for a file of `/code` is under its name in the root. `None` if no rule
    /// has a say.
    pub(crate) action: Option<Action>,
}

impl ReadTarget {
    /// Whether it was ruled on as a folder, which may be no more than one on the way to something readable.
    pub fn is_folder(&self) -> bool {
        self.action.as_ref().is_some_and(|action| action.folder().is_some())
    }

    /// The same path, ruled on as `other` is, because the two are one file.
    pub fn ruled_as(self, other: Self) -> Self {
        Self {
            action: other.action,
            ..self
        }
    }
}

/// A path that a caller wants to write or remove.
#[derive(Clone, Debug)]
pub struct WriteTarget {
    /// The root that it is under.
    pub root: RootId,
    /// The path that really changes, after symlinks.
    pub path: RelativePath,
    /// Its other names.
    pub aliases: Aliases,
    /// What would happen to it.
    pub change: Change,
}

impl Target for WriteTarget {
    fn action(&self) -> Action {
        self.root
            .action(self.path.clone(), self.aliases.clone(), false, self.change.clone())
    }

    fn is_exempt(&self) -> bool {
        self.root == RootId::Scratch
    }
}

/// A folder that a caller wants to make. A permit for it is no permit to write a file of that name.
#[derive(Debug)]
pub struct FolderTarget(pub WriteTarget);

impl Target for FolderTarget {
    fn action(&self) -> Action {
        let Self(target) = self;
        target
            .root
            .action(target.path.clone(), target.aliases.clone(), true, target.change.clone())
    }

    fn is_exempt(&self) -> bool {
        self.0.is_exempt()
    }
}

/// A path that a caller wants to remove, with all that is below it.
#[derive(Debug)]
pub struct TreeTarget {
    /// The root that it is under.
    pub root: RootId,
    /// The path.
    pub top: RelativePath,
    /// All that is there.
    pub subtree: Subtree,
    /// What gives other names to those paths.
    pub links: Vec<Arc<Links>>,
}

/// A file or a folder that a caller wants to move.
#[derive(Debug)]
pub struct MoveTarget {
    /// The root that both ends are under.
    pub root: RootId,
    /// Where it is.
    pub from: RelativePath,
    /// Where it would be.
    pub to: RelativePath,
    /// All that is at `from`.
    pub subtree: Subtree,
    /// What gives other names to the paths at either end.
    pub links: Vec<Arc<Links>>,
}

/// A path, and everything below it.
#[derive(Debug, Default)]
pub struct Subtree {
    /// The folders that have something in them, each before those that it holds.
    pub folders: Vec<RelativePath>,
    /// Files, symlinks and empty folders, sorted.
    pub leaves: Vec<RelativePath>,
    /// Those of the leaves that are folders.
    pub empty_folders: HashSet<RelativePath>,
}

/// The access of a path that may be looked at.
#[derive(Debug)]
pub enum Read {}

/// The access of a path that may be changed.
#[derive(Debug)]
pub enum Write {}

/// The access of a path where a folder may be made.
#[derive(Debug)]
pub enum MakeFolder {}

/// A path, or a move, that a permit covers with the access `A` under the root that is about to act on it.
#[derive(Debug)]
pub struct Checked<'a, A, T = RelativePath>(pub(crate) &'a T, pub(crate) PhantomData<A>);

impl<A, T> Deref for Checked<'_, A, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl Permit<ReadTarget> {
    /// Its path, if this permit is for `root`.
    pub fn checked(&self, root: &RootId) -> io::Result<Checked<'_, Read>> {
        self.root.ensure_is(root).map(|()| Checked(&self.path, PhantomData))
    }
}

impl Permit<WriteTarget> {
    /// Its path, if this permit is for `root`.
    pub fn checked(&self, root: &RootId) -> io::Result<Checked<'_, Write>> {
        self.root.ensure_is(root).map(|()| Checked(&self.path, PhantomData))
    }
}

impl Permit<FolderTarget> {
    /// Its path, if this permit is for `root`.
    pub fn checked(&self, root: &RootId) -> io::Result<Checked<'_, MakeFolder>> {
        let FolderTarget(target) = &self.0;
        target.root.ensure_is(root).map(|()| Checked(&target.path, PhantomData))
    }
}

impl Permit<TreeTarget> {
    /// Each of its paths, with a folder after all that is in it, if this permit is for `root`.
    pub fn checked(&self, root: &RootId) -> io::Result<impl Iterator<Item = Checked<'_, Write>>> {
        let paths = self.subtree.leaves.iter().chain(self.subtree.folders.iter().rev());
        self.root
            .ensure_is(root)
            .map(|()| paths.map(|path| Checked(path, PhantomData)))
    }
}

impl Permit<MoveTarget> {
    /// Its move, if this permit is for `root`.
    pub fn checked(&self, root: &RootId) -> io::Result<Checked<'_, Write, MoveTarget>> {
        self.root.ensure_is(root).map(|()| Checked(&self.0, PhantomData))
    }
}
