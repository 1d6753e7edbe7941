//! Where things are on disk, and which of those places the file tools must never see.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use directories::BaseDirs;
use nocturn_tool::ToolError;
use nocturn_tools::Root;

const MNT: &str = "mnt";

/// What a workspace may hold besides `mnt/`. Any of them may be a symlink to somewhere else.
const OWN_FILES: [&str; 15] = [
    "nocturn.toml",
    "grants.json",
    "audit.jsonl",
    "reminders.json",
    "vault.enc",
    "tokens.json",
    "approvers",
    "PERSONA.md",
    "plugins",
    "skills",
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

pub(crate) fn cache_folder() -> Option<PathBuf> {
    user_folder(BaseDirs::cache_dir)
}

pub(crate) fn key_file() -> Option<PathBuf> {
    Some(user_folder(BaseDirs::config_dir)?.join("master.key"))
}

fn user_folder(kind: fn(&BaseDirs) -> &Path) -> Option<PathBuf> {
    Some(kind(&BaseDirs::new()?).join("nocturn"))
}

/// Where nocturn really keeps things: the workspace, what that links to, and the user's folders.
pub(crate) fn own_places(workspace: &Path) -> impl Iterator<Item = PathBuf> {
    let users = [BaseDirs::data_dir, BaseDirs::config_dir, BaseDirs::cache_dir].into_iter().filter_map(user_folder);
    let places = OWN_FILES.iter().map(|name| workspace.join(name)).chain([workspace.to_owned()]).chain(users);
    places.filter_map(|place| place.canonicalize().ok())
}

/// Makes a workspace's folder if it is missing, and says where it really is.
pub(crate) fn create(folder: &Path) -> Result<PathBuf, ToolError> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder.join(MNT))
        .and_then(|()| folder.canonicalize())
        .map_err(|error| ToolError::usage(format!("cannot open the workspace {}: {error}", folder.display())))
}

/// Opens the root of the file tools: `chosen`, or else the workspace's `mnt/`.
pub(crate) fn open_root(workspace: &Path, chosen: Option<&Path>) -> Result<Root, ToolError> {
    let own = workspace.join(MNT);
    let named = chosen.unwrap_or(&own);
    let refused =
        |reason: &str| ToolError::usage(format!("cannot root the file tools at {}: {reason}", named.display()));
    let failed = |error: io::Error| refused(&error.to_string());
    let folder = named.canonicalize().map_err(failed)?;
    if let Some((what, place)) = exposed(workspace, &folder) {
        return Err(refused(&format!("that would expose {what}, in {}; choose another folder", place.display())));
    }
    // The workspace's own root has a name that survives moving the workspace, and its grants with it.
    let name = if folder == own { MNT } else { folder.to_str().ok_or_else(|| refused("its path is not UTF-8"))? };
    Root::open_ambient(&folder, name).map_err(failed)
}

/// What a guest could reach from `root` that it must not, and where that is.
fn exposed(workspace: &Path, root: &Path) -> Option<(&'static str, PathBuf)> {
    // Each workspace under the user's data folder may be seen through its own `mnt/`.
    let is_in_mnt = |place: &Path| root.strip_prefix(place).is_ok_and(|rest| rest.iter().any(|part| part == MNT));
    let exposes = |place: &Path| place.starts_with(root) || root.starts_with(place);
    let own = OWN_FILES.iter().filter_map(|name| workspace.join(name).canonicalize().ok()).find(|place| exposes(place));
    let own = own.or_else(|| (exposes(workspace) && !root.starts_with(workspace.join(MNT))).then(|| workspace.into()));
    let user = |kind| user_folder(kind).map(|place| real_location(&place)).filter(|place| exposes(place));
    let others = user(BaseDirs::data_dir).filter(|place| !is_in_mnt(place));
    let places = [
        ("the workspace's own files", own),
        // On macOS the config folder is the data folder.
        ("the master key", user(BaseDirs::config_dir).filter(|place| !is_in_mnt(place))),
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
