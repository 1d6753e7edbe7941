//! Plugins in Go, built by the standard toolchain as WASI reactors.

use std::fs;
use std::path::Path;

use nocturn_support::process::{Command, Inherit};

use super::{Template, toolchain};
use crate::exit::Stop;

pub const TEMPLATE: Template = &[
    (".gitignore", include_str!("go/gitignore")),
    ("go.mod", include_str!("go/go.mod")),
    ("main.go", include_str!("go/main.go")),
    ("plugin.toml", include_str!("go/plugin.toml")),
    ("tests/greets.toml", include_str!("go/tests/greets.toml")),
    (
        "tests/refuses-a-blank-name.toml",
        include_str!("go/tests/refuses-a-blank-name.toml"),
    ),
    ("pdk/call.go", include_str!("go/pdk/call.go")),
    ("pdk/error.go", include_str!("go/pdk/error.go")),
    ("pdk/file.go", include_str!("go/pdk/file.go")),
    ("pdk/go.mod", include_str!("go/pdk/go.mod")),
    ("pdk/host.go", include_str!("go/pdk/host.go")),
    ("pdk/kernel.go", include_str!("go/pdk/kernel.go")),
    ("pdk/native.s", include_str!("go/pdk/native.s")),
    ("pdk/results.go", include_str!("go/pdk/results.go")),
    ("pdk/serve.go", include_str!("go/pdk/serve.go")),
    ("pdk/tools.go", include_str!("go/pdk/tools.go")),
];

/// Go 1.24 brought `//go:wasmexport`.
const OLDEST_MINOR: u32 = 24;

pub const REMEDY: &str = "install Go 1.24 or later from https://go.dev/dl, or with `brew install go` or \
                      `sudo snap install go --classic`";

/// Where Go writes, so that a build that fails or is interrupted leaves the old module whole.
const UNFINISHED: &str = "plugin.wasm.new";

pub async fn build(folder: &Path) -> Result<(), Stop> {
    let mut version = go();
    version.args(["env", "GOVERSION"]);
    let version = toolchain(&mut version, folder, REMEDY).await?;
    let version = String::from_utf8_lossy(&version);
    if is_too_old(&version) {
        return Err(Stop::failed(format!(
            "{} is too old to build a plugin; {REMEDY}",
            version.trim()
        )));
    }
    let flags = ["-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s -w"];
    let mut command = go();
    command
        .arg("build")
        .args(flags)
        .args(["-o", UNFINISHED, "."])
        .env("GOOS", "wasip1")
        .env("GOARCH", "wasm");
    toolchain(&mut command, folder, REMEDY).await?;
    Ok(fs::rename(folder.join(UNFINISHED), folder.join("plugin.wasm"))?)
}

fn go() -> Command {
    let mut command = Command::new("go", Inherit::AllButSecrets);
    // A `go.work` further up would refuse to build a module that it does not list.
    command.env("GOWORK", "off");
    command
}

pub fn is_too_old(version: &str) -> bool {
    minor(version).is_some_and(|minor| minor < OLDEST_MINOR)
}

/// The 24 of `go1.24.3` or `go1.24rc1`. A development build has none.
fn minor(version: &str) -> Option<u32> {
    version
        .strip_prefix("go1.")?
        .split(|it: char| !it.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
