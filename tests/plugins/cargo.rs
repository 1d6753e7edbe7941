//! Runs cargo for guests, with one build folder for all tests.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Nocturn, Outcome, Scratch};

pub fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust-guests")
}

/// The developer's own, which leads to their toolchain and registry.
fn environment() -> impl Iterator<Item = (String, OsString)> {
    let inherited = std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
    let is_for_nocturn = |name: &str| name.starts_with("NOCTURN_") || name.starts_with("XDG_");
    inherited
        .filter(move |(name, _)| !is_for_nocturn(name))
        .chain([("CARGO_TARGET_DIR".into(), target_folder().into())])
}

/// `nocturn plugin build FOLDER`, not yet started.
pub fn plugin_build(scratch: &Scratch, folder: &str) -> Nocturn {
    environment().fold(scratch.nocturn(&["plugin", "build", folder]), |it, (name, value)| {
        it.env(&name, value)
    })
}

/// Builds a plugin of this repository where it is, and returns its folder.
pub fn built(path: &str) -> String {
    let folder = crate::support::repository(path).display().to_string();
    plugin_build(&Scratch::new(), &folder).run().ok();
    folder
}

#[track_caller]
pub fn cargo(folder: &Path, args: &[&str]) {
    let mut command = Command::new("cargo");
    command.args(args).current_dir(folder).envs(environment());
    let piped = std::process::Stdio::piped;
    Outcome::of(command.stdout(piped()).stderr(piped()).spawn().unwrap()).ok();
}
