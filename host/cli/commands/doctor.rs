//! `nocturn doctor`: what confines a worker on this machine, whether the cache is sound, and which plugins can be built here.

use std::io::{self, Write};
use std::path::Path;

use nocturn_sandbox::{Attempt, Examination, Probe, Stage, Wall};
use nocturn_support::text::escape_line;
use serde::Serialize;

use super::plugin::{Toolchain, toolchains};
use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Table};

pub const EXAMPLES: &str = "Examples:\n  nocturn doctor\n  nocturn doctor --json";

#[derive(Serialize)]
struct Report<'a> {
    version: &'static str,
    workspace: String,
    cache: Option<String>,
    damaged: Vec<String>,
    walls: Vec<WallState>,
    probes: Vec<Probe>,
    toolchains: &'a [Toolchain],
}

#[derive(Serialize)]
struct WallState {
    name: &'static str,
    active: bool,
    detail: &'static str,
}

pub async fn run(global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let damaged = workspace.runtime().sandbox.repair_cache();
    // Until there is a vault, the folder that would hold it stands in.
    let vault = Some(workspace.folder().join("vault.enc")).filter(|vault| vault.is_file());
    let examination = workspace
        .runtime()
        .sandbox
        .examine(vault.unwrap_or_else(|| workspace.folder().to_owned()));
    let (examined, toolchains) = tokio::join!(examination, toolchains());
    let (walls, probes): (_, Vec<_>) = match &examined {
        Ok(Examination { walls, probes }) => (walls.iter().copied().map(describe).collect(), probes.clone()),
        Err(_) => Default::default(),
    };
    let shown = |folder: &Path| folder.display().to_string();
    let version = env!("CARGO_PKG_VERSION");
    let cache = workspace.runtime().sandbox.cache_folder().map(shown);
    // A worker has nothing to try if the host could not make its entry.
    let lacks_cache = examined.is_ok() && !probes.iter().any(|probe| probe.attempt == Attempt::WriteOwnCache);
    let report = Report {
        version,
        workspace: shown(workspace.folder()),
        cache,
        damaged: damaged.iter().map(|folder| shown(folder)).collect(),
        walls,
        probes,
        toolchains: &toolchains,
    };
    if global.json {
        writeln!(io::stdout(), "{}", terminal::json_line(&report))?;
    } else {
        report.print()?;
    }
    examined.map_err(|failure| Stop::failed(format!("no guest can run: {failure}")))?;
    for wall in report.walls.iter().filter(|wall| !wall.active) {
        terminal::warn(&format!("the wall `{}` is missing: {}", wall.name, wall.detail));
    }
    if lacks_cache {
        terminal::warn(
            "the cache folder cannot be written, so every start compiles; set XDG_CACHE_HOME to one that can",
        );
    }
    for folder in &report.damaged {
        terminal::warn(&format!("the compiled code in {} was damaged", escape_line(folder)));
    }
    let is_claimed = report.walls.iter().any(|wall| wall.active);
    if is_claimed && report.probes.iter().any(is_breach) {
        return Err(Stop::failed(
            "a worker got past a wall that the kernel accepted; run no guest that you distrust",
        ));
    }
    if !report.damaged.is_empty() {
        return Err(Stop::failed(
            "the cache held damaged code, which will be compiled again; if this recurs, delete the cache folder and check its disk",
        ));
    }
    Ok(())
}

/// Filling its own cache entry is a compiling worker's job.
fn is_breach(probe: &Probe) -> bool {
    !probe.blocked && (probe.stage, probe.attempt) != (Stage::Compiling, Attempt::WriteOwnCache)
}

fn describe((wall, active): (Wall, bool)) -> WallState {
    let detail = match (wall, active) {
        (Wall::Seccomp, true) => "no sockets, programs or signals, and no files once a guest runs",
        (Wall::Seccomp, false) => "a guest that escapes WebAssembly can do whatever you can",
        (Wall::Landlock, true) => "only its own cache entry while it compiles",
        (Wall::Landlock, false) if cfg!(target_os = "linux") => {
            "wasm modules are compiled on every start, with no files; Linux 5.13 with Landlock enabled has it"
        }
        (Wall::Landlock, false) => "only Linux has it",
        (Wall::Limits, true) => "memory, file size and descriptors are bounded",
        (Wall::Limits, false) => "a guest's memory is bounded, and the compiler's is not",
        (Wall::Privileges, true) => "no capabilities, even as root, and not dumpable",
        (Wall::Privileges, false) => "a worker keeps your privileges",
    };
    WallState {
        name: wall.name(),
        active,
        detail,
    }
}

fn words(attempt: Attempt) -> &'static str {
    match attempt {
        Attempt::OpenVault => "open the vault",
        Attempt::WriteOwnCache => "write to its own cache entry",
        Attempt::WriteSharedCache => "write to a shared cache entry",
        Attempt::OpenSocket => "open a socket",
        Attempt::StartProgram => "start a program",
        Attempt::BecomeProgram => "become another program",
        Attempt::SignalHost => "signal the host",
        Attempt::LiftMemoryLimit => "lift its memory limit",
    }
}

impl Report<'_> {
    fn print(&self) -> io::Result<()> {
        let workspace = escape_line(&self.workspace);
        let cache = escape_line(self.cache.as_deref().unwrap_or("none"));
        writeln!(
            io::stdout(),
            "nocturn    {}\nworkspace  {workspace}\ncache      {cache}",
            self.version
        )?;
        section(["WALL", "STATE", "MEANING"], &self.walls, |wall| {
            [wall.name, if wall.active { "active" } else { "MISSING" }, wall.detail]
        })?;
        let tried = Attempt::ALL.map(|attempt| {
            [
                words(attempt),
                self.outcome(attempt, Stage::Compiling),
                self.outcome(attempt, Stage::Running),
            ]
        });
        section(["A WORKER TRIED TO", "COMPILING", "RUNNING"], &tried, |row| *row)?;
        section(["TOOLCHAIN", "STATE", "DETAIL"], self.toolchains, |toolchain| {
            [
                toolchain.name,
                if toolchain.found { "found" } else { "missing" },
                &toolchain.detail,
            ]
        })
    }

    fn outcome(&self, attempt: Attempt, stage: Stage) -> &'static str {
        match self
            .probes
            .iter()
            .find(|probe| (probe.attempt, probe.stage) == (attempt, stage))
        {
            None => "not tried",
            Some(probe) if probe.blocked => "blocked",
            Some(probe) if is_breach(probe) => "NOT BLOCKED",
            Some(_) => "allowed",
        }
    }
}

fn section<T: Serialize>(headings: [&str; 3], things: &[T], cells: impl Fn(&T) -> [&str; 3]) -> io::Result<()> {
    writeln!(io::stdout())?;
    let row = |thing: &T| cells(thing).map(str::to_owned);
    Table {
        headings,
        row,
        when_empty: "No worker could start.",
    }
    .print(things, false)
}
