//! Fetching wheels with the user's own uv or pip, which know their index and their credentials.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Stdio;

use nocturn_support::process::{Command, Inherit};
use nocturn_support::text::{clip, escape_block};
use nocturn_tool::ToolError;

use super::{Package, Requirement, unwritable};

/// Only a wheel can be installed without running any of its code. Some packages that work without their native code come
/// only in wheels for a real system, so those of one are taken, and `py-guest/prelude/_guest/imports.py` knows which.
const COMMON: &str = "--quiet --only-binary=:all: --python-version=3.13";
const FOR_UV: &str = "--python-platform=x86_64-manylinux_2_28 --link-mode=copy";
const FOR_PIP: &str = "--implementation=cp --platform=manylinux_2_28_x86_64 --platform=manylinux2014_x86_64 --no-compile \
                       --no-input --disable-pip-version-check --no-warn-conflicts";

/// In the order in which they are tried.
const INSTALLERS: [(&str, &str, &str); 3] = [
    ("uv", "pip install", FOR_UV),
    ("pip3", "install", FOR_PIP),
    ("pip", "install", FOR_PIP),
];

/// Unpacks `wanted`, and what they depend on, in the empty folder `target`. Any of `pins` keeps its version.
pub(super) async fn into(target: &Path, wanted: &[Requirement], pins: &[&Package]) -> Result<(), ToolError> {
    // Not the current folder, where a stranger's files could choose the index or stand for a package.
    let elsewhere = tempfile::tempdir().map_err(unwritable)?;
    let pins: String = pins.iter().map(|it| format!("{}=={}\n", it.name, it.version)).collect();
    std::fs::write(elsewhere.path().join("pins.txt"), pins).map_err(unwritable)?;
    for (program, verb, flags) in INSTALLERS {
        let mut command = Command::new(program, Inherit::AllButSecrets);
        command
            .args(
                [verb, COMMON, flags, "--constraint=pins.txt --target"]
                    .into_iter()
                    .flat_map(str::split_whitespace),
            )
            .arg(target)
            .args(wanted.iter().map(Requirement::to_string))
            .current_dir(elsewhere.path())
            .stdin(Stdio::null());
        return match command.output().await {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(error) => Err(ToolError::failed(format!("cannot start {program}: {error}"))),
            Ok(output) if output.status.success() => Ok(()),
            Ok(output) => Err(ToolError::failed(format!(
                "{program} could not fetch that as wheels, so nothing was added:\n{}",
                escape_block(&clip(String::from_utf8_lossy(&output.stderr).trim(), 4000))
            ))),
        };
    }
    Err(ToolError::failed(
        "packages are fetched with uv or pip, and neither is installed",
    ))
}
