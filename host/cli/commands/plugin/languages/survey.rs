//! Which of the toolchains that build plugins are installed.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use nocturn_support::process::{Command, Inherit};
use serde::Serialize;

use super::{go, rust};

const TIMEOUT: Duration = Duration::from_secs(20);

const NODE_REMEDY: &str = "install Node.js from https://nodejs.org";

#[derive(Serialize)]
pub struct Toolchain {
    pub name: &'static str,
    pub found: bool,
    /// Its version or place, or else how to install it.
    pub detail: String,
}

pub async fn toolchains() -> [Toolchain; 5] {
    let (cargo, libraries, go, node, npm) = tokio::join!(
        ask("cargo", &["--version"]),
        ask("rustc", &["--print", "target-libdir", "--target", rust::TARGET]),
        ask("go", &["env", "GOVERSION"]),
        ask("node", &["--version"]),
        ask("npm", &["--version"]),
    );
    let toolchain = |name, answer: Option<String>, remedy: &str| Toolchain {
        name,
        found: answer.is_some(),
        detail: answer.unwrap_or_else(|| remedy.to_owned()),
    };
    let add_target = format!("run `rustup target add {}`", rust::TARGET);
    [
        toolchain("cargo", cargo, rust::REMEDY),
        toolchain(
            rust::TARGET,
            libraries.filter(|folder| Path::new(folder).is_dir()),
            &add_target,
        ),
        toolchain("go", go.filter(|version| !go::is_too_old(version)), go::REMEDY),
        toolchain("node", node, NODE_REMEDY),
        toolchain("npm", npm, NODE_REMEDY),
    ]
}

/// The first line that a program prints, if it succeeds.
async fn ask(program: &str, args: &[&str]) -> Option<String> {
    let mut command = Command::new(program, Inherit::AllButSecrets);
    // Not the current folder, where a stranger's `rust-toolchain.toml` or `go.mod` could choose what runs.
    command.args(args).current_dir("/").stdin(Stdio::null());
    let output = tokio::time::timeout(TIMEOUT, command.output()).await.ok()?.ok()?;
    let line = String::from_utf8_lossy(&output.stdout).lines().next()?.to_owned();
    output.status.success().then_some(line)
}
