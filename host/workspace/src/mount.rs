//! Which folder the file tools see.

use std::io;
use std::path::Path;

use nocturn_fs::Root;
use nocturn_gate::RootId;
use nocturn_support::layout::{MNT, exposed};
use nocturn_tool::ToolError;

/// Opens the root of the file tools: `chosen`, or else the workspace's `mnt/`.
pub(crate) fn open_root(workspace: &Path, chosen: Option<&Path>) -> Result<Root, ToolError> {
    let own = workspace.join(MNT);
    let named = chosen.unwrap_or(&own);
    let refused =
        |reason: &str| ToolError::usage(format!("cannot root the file tools at {}: {reason}", named.display()));
    let failed = |error: io::Error| refused(&error.to_string());
    let folder = named.canonicalize().map_err(failed)?;
    if let Some((what, place)) = exposed(workspace, &folder) {
        return Err(refused(&format!(
            "that would expose {what}, in {}; choose another folder",
            place.display()
        )));
    }
    // The workspace's own root has a name that survives moving the workspace, and its grants with it.
    let name = if folder == own {
        MNT
    } else {
        folder.to_str().ok_or_else(|| refused("its path is not UTF-8"))?
    };
    Root::open_ambient(&folder, RootId::named(name)).map_err(failed)
}
