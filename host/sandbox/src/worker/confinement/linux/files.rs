//! Landlock: the only files within a worker's reach are those of its own cache entry.

use landlock::{
    ABI, Access, AccessFs, AccessNet, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, make_bitflags,
};

use crate::protocol::CacheEntry;

/// An older kernel enforces the part that it knows. Seccomp covers the rest.
const NEWEST: ABI = ABI::V6;

pub(super) type AllowedPaths = [PathBeneath<PathFd>; 2];

/// What wasmtime needs of an entry. It makes no links, which the host might follow.
pub(super) fn open(entry: &CacheEntry) -> Option<AllowedPaths> {
    let fill = make_bitflags!(AccessFs::{ReadFile | ReadDir | WriteFile | MakeReg | MakeDir | RemoveFile | RemoveDir});
    let config = PathFd::new(&entry.config).ok()?;
    let code = PathFd::new(&entry.code).ok()?;
    Some([
        PathBeneath::new(config, AccessFs::ReadFile),
        PathBeneath::new(code, fill),
    ])
}

/// Puts all else out of reach, and says whether the kernel enforces that.
pub(super) fn restrict(allowed: Option<AllowedPaths>) -> bool {
    let restrict = || {
        Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST))?
            .handle_access(AccessNet::from_all(NEWEST))?
            .scope(Scope::from_all(NEWEST))?
            .create()?
            .add_rules(allowed.into_iter().flatten().map(Ok::<_, RulesetError>))?
            .restrict_self()
    };
    restrict().is_ok_and(|status| status.ruleset != RulesetStatus::NotEnforced)
}
