//! `--record` and `--replay`, recordings as a plugin's cases, and `plugin tighten`.

mod files;
mod plugins;
mod replay;
mod secrets;

use crate::support::{Outcome, Scratch, Value};

const RECORD: &str = "--record=run.jsonl";
const REPLAY: &str = "--replay=run.jsonl";

/// Runs a command with `flags` and records it, checks that a replay without them ends just the same, and returns how.
#[track_caller]
fn round_trip(scratch: &Scratch, command: &[&str], flags: &[&str]) -> Outcome {
    let recorded = scratch.run(&[command, flags, &[RECORD]].concat());
    assert_eq!(
        scratch.run(&[command, &[REPLAY]].concat()).to_string(),
        recorded.to_string()
    );
    recorded
}

fn lines(scratch: &Scratch) -> Vec<Value> {
    scratch
        .read("run.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Takes the clock's lines out of the recording, so that line numbers do not depend on when the engine reads it.
fn drop_clocks(scratch: &Scratch) -> String {
    let text = scratch.read("run.jsonl");
    let kept: String = text
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("{\"clock\""))
        .collect();
    scratch.write("run.jsonl", &kept);
    kept
}
