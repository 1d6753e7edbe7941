//! Plugins in Rust, built by cargo.

use std::fs;
use std::path::{Path, PathBuf};

use nocturn_support::process::{Command, Inherit};
use nocturn_support::store::StoreError;
use serde::Deserialize;

use super::{Template, toolchain};
use crate::exit::Stop;

pub const TARGET: &str = "wasm32-unknown-unknown";
pub const REMEDY: &str = "install Rust from https://rustup.rs, then run `rustup target add wasm32-unknown-unknown`";

// No file here is named Cargo.toml, and the PDK is reached through links, so that `cargo package` takes them all.
pub const TEMPLATE: Template = &[
    (".gitignore", include_str!("rust/gitignore")),
    ("Cargo.toml", include_str!("rust/Cargo.toml.in")),
    ("plugin.toml", include_str!("rust/plugin.toml")),
    ("src/lib.rs", include_str!("rust/src/lib.rs")),
    ("tests/greets.toml", include_str!("rust/tests/greets.toml")),
    (
        "tests/refuses-an-empty-name.toml",
        include_str!("rust/tests/refuses-an-empty-name.toml"),
    ),
    ("pdk/Cargo.toml", include_str!("rust/pdk.toml")),
    ("pdk/rustfmt.toml", include_str!("rust/pdk-rustfmt.toml")),
    ("pdk/src/content.rs", include_str!("rust/pdk/content.rs")),
    ("pdk/src/error.rs", include_str!("rust/pdk/error.rs")),
    ("pdk/src/export.rs", include_str!("rust/pdk/export.rs")),
    ("pdk/src/file.rs", include_str!("rust/pdk/file.rs")),
    ("pdk/src/host.rs", include_str!("rust/pdk/host.rs")),
    ("pdk/src/lib.rs", include_str!("rust/pdk/lib.rs")),
    (
        "pdk/src/tools/arguments.rs",
        include_str!("rust/pdk/tools/arguments.rs"),
    ),
    ("pdk/src/tools/mod.rs", include_str!("rust/pdk/tools/mod.rs")),
    ("pdk/src/tools/results.rs", include_str!("rust/pdk/tools/results.rs")),
];

/// Cargo's `compiler-artifact` message, the only one with both fields.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

pub async fn build(folder: &Path) -> Result<(), Stop> {
    ensure_target(folder).await?;
    let mut cargo = Command::new("cargo", Inherit::AllButSecrets);
    cargo.args([
        "build",
        "--release",
        "--lib",
        "--target",
        TARGET,
        "--message-format",
        "json-render-diagnostics",
    ]);
    let messages = toolchain(&mut cargo, folder, REMEDY).await?;
    let module = find_module(&messages, &folder.join("Cargo.toml").canonicalize()?).ok_or_else(|| {
        Stop::usage(
            "cargo built no wasm module for this folder; its Cargo.toml needs `crate-type = [\"cdylib\"]` under [lib]",
        )
    })?;
    // Copied beside it and then renamed, so that an interruption leaves the old module whole. `fs::copy` would keep
    // the time of a module that cargo did not have to rebuild, on some systems.
    let draft = folder.join("plugin.wasm.new");
    let path = folder.join("plugin.wasm");
    let code = fs::read(&module).map_err(StoreError::io("read", &module))?;
    Ok(fs::write(&draft, code)
        .and_then(|()| fs::rename(&draft, &path))
        .map_err(StoreError::io("write", &path))?)
}

/// Without the target, cargo would bury the cause under an error for each dependency.
async fn ensure_target(folder: &Path) -> Result<(), Stop> {
    let mut rustc = Command::new(
        std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()),
        Inherit::AllButSecrets,
    );
    rustc.args(["--print", "target-libdir", "--target", TARGET]);
    let libraries = toolchain(&mut rustc, folder, REMEDY).await?;
    if Path::new(String::from_utf8_lossy(&libraries).trim_end()).is_dir() {
        Ok(())
    } else {
        Err(Stop::failed(format!(
            "Rust's {TARGET} target is not installed; run `rustup target add {TARGET}`"
        )))
    }
}

/// Only cargo knows where it put the module: a workspace, its configuration and the environment can each move it.
fn find_module(messages: &[u8], manifest: &Path) -> Option<PathBuf> {
    messages
        .split(|byte| *byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok())
        .filter(|artifact| artifact.manifest_path.canonicalize().is_ok_and(|path| path == manifest))
        .flat_map(|artifact| artifact.filenames)
        .find(|file| file.extension().is_some_and(|end| end == "wasm"))
}
