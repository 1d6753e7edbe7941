//! Where things are on disk, and which of those places the file tools must never see.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use directories::BaseDirs;

/// The folder in a workspace that the file tools see by default.
pub const MNT: &str = "mnt";

/// The file in a workspace that has its settings.
pub const CONFIG: &str = "nocturn.toml";

/// The file in a workspace that pins what was installed from a URL.
pub const LOCK: &str = "nocturn.lock";

/// The folder in a workspace that Python programs see as `/packages`.
pub const PYTHON_PACKAGES: &str = "python/packages";

/// What a workspace may hold besides `mnt/`. Any of them may be a symlink to somewhere else.
const OWN_FILES: [&str; 18] = [
    CONFIG,
    LOCK,
    "grants.json",
    "audit.jsonl",
    "private.jsonl",
    "reminders.json",
    "vault.enc",
    "tokens.json",
    "approvers",
    "PERSONA.md",
    "plugins",
    "skills",
    "python",
    "memory",
    "chats",
    "agents",
    "knowledge.index",
    "undo",
];

/// The workspace that is used when none is named. `None` if the user has no home folder.
pub fn default_folder() -> Option<PathBuf> {
    Some(user_folder(BaseDirs::data_dir)?.join("workspaces/main"))
}

/// Where compiled code is kept.
pub fn cache_folder() -> Option<PathBuf> {
    user_folder(BaseDirs::cache_dir)
}

/// The file that has the master key.
pub fn key_file() -> Option<PathBuf> {
    Some(user_folder(BaseDirs::config_dir)?.join("master.key"))
}

fn user_folder(kind: fn(&BaseDirs) -> &Path) -> Option<PathBuf> {
    Some(kind(&BaseDirs::new()?).join("nocturn"))
}

/// Where nocturn really keeps things: the workspace, what that links to, and the user's folders.
pub fn own_places(workspace: &Path) -> impl Iterator<Item = PathBuf> {
    let users = [BaseDirs::data_dir, BaseDirs::config_dir, BaseDirs::cache_dir]
        .into_iter()
        .filter_map(user_folder);
    let places = OWN_FILES
        .iter()
        .map(|name| workspace.join(name))
        .chain([workspace.to_owned()])
        .chain(users);
    places.filter_map(|place| place.canonicalize().ok())
}

/// Makes a workspace's folder if it is missing, and says where it really is.
pub fn create(folder: &Path) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder.join(MNT))?;
    folder.canonicalize()
}

/// What a guest could reach from `root` that it must not, and where that is.
pub fn exposed(workspace: &Path, root: &Path) -> Option<(&'static str, PathBuf)> {
    // Each workspace under the user's data folder may be seen through its own `mnt/`.
    let is_in_mnt = |place: &Path| {
        root.strip_prefix(place)
            .is_ok_and(|rest| rest.iter().any(|part| part == MNT))
    };
    let exposes = |place: &Path| place.starts_with(root) || root.starts_with(place);
    let own = OWN_FILES
        .iter()
        .filter_map(|name| workspace.join(name).canonicalize().ok())
        .find(|place| exposes(place));
    let own = own.or_else(|| (exposes(workspace) && !root.starts_with(workspace.join(MNT))).then(|| workspace.into()));
    let user = |kind| {
        user_folder(kind)
            .map(|place| real_location(&place))
            .filter(|place| exposes(place))
    };
    let others = user(BaseDirs::data_dir).filter(|place| !is_in_mnt(place));
    let places = [
        ("the workspace's own files", own),
        // On macOS the config folder is the data folder.
        (
            "the master key",
            user(BaseDirs::config_dir).filter(|place| !is_in_mnt(place)),
        ),
        ("the compile cache", user(BaseDirs::cache_dir)),
        ("other workspaces", others),
    ];
    places.into_iter().find_map(|(what, place)| Some((what, place?)))
}

/// Where `path` is, or will be once it is made, with symlinks followed.
fn real_location(path: &Path) -> PathBuf {
    let located = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(located).unwrap_or_else(|| path.to_owned())
}
