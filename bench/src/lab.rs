//! What every measurement shares: the binary, scratch workspaces, and the peers.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use nocturn::{Builder, Workspace};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::Result;
use crate::measure::{expect, medians};

pub const TRIVIAL: &str = "console.log(1)";

pub struct Lab {
    binary: PathBuf,
    /// The built folder of what `plugin new hello --lang rust` makes.
    pub plugin: PathBuf,
    /// One thread, as the command line has.
    pub runtime: Runtime,
    scratch: TempDir,
}

impl Lab {
    pub fn new(binary: &Path, plugin: &Path) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(Self {
            binary: binary.canonicalize()?,
            plugin: plugin.canonicalize()?,
            runtime,
            scratch: TempDir::new()?,
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The binary, in the scratch workspace `name`.
    pub fn nocturn(&self, name: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("NOCTURN_WORKSPACE", self.path(name));
        command
    }

    /// The same workspace, for a host inside this process.
    pub fn workspace(&self, name: &str) -> Builder {
        Workspace::builder(self.path(name)).worker(&self.binary)
    }

    /// Installs the plugin in `folder`, after `edit` has had its manifest.
    pub fn install(&self, name: &str, folder: &Path, code: &str, edit: impl Fn(String) -> String) -> Result<()> {
        let copy = TempDir::new()?;
        std::fs::write(
            copy.path().join("plugin.toml"),
            edit(std::fs::read_to_string(folder.join("plugin.toml"))?),
        )?;
        std::fs::copy(folder.join(code), copy.path().join(code))?;
        output(self.nocturn(name).args(["plugin", "install", "-y"]).arg(copy.path())).map(drop)
    }
}

/// Another program, without the environment. One variable, `NODE_EXTRA_CA_CERTS`, can more than double Node's start.
pub fn peer(program: &str) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"));
    command
}

/// How long a `node` process takes just now, which is the unit of several targets.
pub fn node_process() -> Result<(&'static str, Duration)> {
    let [time] = medians(30, [&mut || expect(output(peer("node").args(["-e", TRIVIAL]))?, "1\n")])?;
    Ok(("a `node` process", time))
}

/// A file of this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Runs a program to its end, and returns its stdout.
pub fn output(command: &mut Command) -> Result<String> {
    let done = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("cannot start {command:?}: {error}"))?;
    if !done.status.success() {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&done.stderr)).into());
    }
    Ok(String::from_utf8(done.stdout)?)
}
