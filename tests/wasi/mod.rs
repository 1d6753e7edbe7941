//! WASI: commands that the user runs, and the files of every guest that has a preopen.

mod commands;
mod files;
mod go;
mod packages;
mod permissions;
mod recordings;
mod streams;

use std::sync::LazyLock;

use crate::plugins::cargo::{cargo, target_folder};
use crate::support::{Outcome, Scratch, repository};

const ALLOW: &[&str] = &["--allow", "file:*"];

const CAT: &str = include_str!("../guests/wasi-cat.wat");
const SAVE: &str = include_str!("../guests/wasi-save.wat");

/// The path of tests/fixtures/rust/steps, which is built once.
pub static STEPS: LazyLock<String> = LazyLock::new(|| {
    let args = ["build", "--release", "--target", "wasm32-wasip1"];
    cargo(&repository("tests/fixtures/rust/steps"), &args);
    format!("{}/wasm32-wasip1/release/steps.wasm", target_folder().display())
});

/// A scratch folder that has `module` as `m.wat`.
fn with_module(module: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("m.wat", module);
    scratch
}

fn run_steps(scratch: &Scratch, flags: &[&str], steps: &[&str]) -> Outcome {
    scratch.run(&[&["run"], flags, &[&STEPS], steps].concat())
}

/// Takes the steps in one run, checks the line that each prints, and returns stderr.
#[track_caller]
pub fn check_steps(scratch: &Scratch, flags: &[&str], cases: &[(&str, &str)]) -> String {
    let steps: Vec<_> = cases.iter().map(|(step, _)| *step).collect();
    let outcome = run_steps(scratch, flags, &steps);
    let printed = outcome.ok();
    assert_eq!(steps.into_iter().zip(printed.lines()).collect::<Vec<_>>(), cases);
    outcome.stderr
}
