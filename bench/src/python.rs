//! The rows of the Python guest.

use std::process::Command;

use crate::Result;
use crate::lab::{Lab, output, peer, repository};
use crate::measure::{batched, expect, medians};
use crate::processes::{geometric_mean, peak, reported};
use crate::table::Table;

const IMPORTS: &str = "import json, re, argparse, pathlib, dataclasses, datetime, csv; print(1)";

pub fn all(lab: &Lab, table: &mut Table) -> Result<()> {
    start(lab, table)?;
    fresh_sandbox(lab, table)?;
    let workload = repository("bench/workloads/compute.py");
    let in_nocturn = || output(lab.nocturn("python").arg("run").arg(&workload));
    let in_cpython = || output(peer("python3.13").arg(&workload));
    let [ours, native] = reported(1e-3, [&in_nocturn, &in_cpython])?.map(|times| geometric_mean(&times));
    table.at_most("`compute.py`, geometric mean", ours, ("CPython", native), 2.2)
}

fn start(lab: &Lab, table: &mut Table) -> Result<()> {
    let in_nocturn = |code: &str| {
        let mut command = lab.nocturn("python");
        command.args(["run", "--lang=python", "-e", code]);
        command
    };
    let in_cpython = |code: &str| {
        let mut command = peer("python3.13");
        command.args(["-uc", code]);
        command
    };
    let prints_one = |mut command: Command| expect(output(&mut command)?, "1\n");
    prints_one(in_nocturn(IMPORTS))?;
    let [ours, native] = medians(
        40,
        [&mut || prints_one(in_nocturn(IMPORTS)), &mut || {
            prints_one(in_cpython(IMPORTS))
        }],
    )?;
    table.at_most(
        "Whole process of Python that imports seven usual modules",
        ours,
        ("CPython", native),
        0.5,
    )?;
    let stays = format!("{IMPORTS}; import time; time.sleep(0.3)");
    let (ours, native) = (peak(&mut in_nocturn(&stays))?, peak(&mut in_cpython(&stays))?);
    table.memory(ours, ("CPython", native), 80.0)
}

fn fresh_sandbox(lab: &Lab, table: &mut Table) -> Result<()> {
    const ARGS: &str = r#"{"source":"print(1)","language":"python"}"#;
    let workspace = lab.workspace("python").open()?;
    let mut trivial = || expect(lab.runtime.block_on(workspace.call("code_run", ARGS))?, "1\n");
    let [ours] = batched(50, [&mut trivial])?;
    let (package, workload) = (
        std::env::var("NOCTURN_BENCH_ERYX")?,
        repository("bench/workloads/eryx_sandbox.py"),
    );
    let [eryx] = reported(
        1e-6,
        [&|| output(peer("python3.13").arg(&workload).env("PYTHONPATH", &package))],
    )?;
    table.at_most(
        "A trivial Python script in a running host",
        ours,
        ("eryx", geometric_mean(&eryx)),
        0.3,
    )
}
