//! A command's run is recorded with its stdin, its clocks and its entropy.

use std::fs::{self, File};

use super::{CAT, run_steps, with_module};
use crate::support::Scratch;

#[test]
fn a_replay_gets_the_recorded_stdin_and_leaves_its_own_alone() {
    let scratch = with_module(CAT);
    let bytes = Vec::from_iter(0..=255).repeat(1000);
    let run = |flag, input: &[u8]| {
        let output = File::create(scratch.path("out")).unwrap();
        let run = scratch.nocturn(&["run", "m.wat", flag, "r.jsonl"]);
        run.stdin(input).stdout(output).run().ok();
        fs::read(scratch.path("out")).unwrap()
    };
    assert!(run("--record", &bytes) == bytes);
    assert!(run("--replay", b"other") == bytes);
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn a_replay_repeats_names_made_of_entropy_and_time_and_touches_no_file() {
    let scratch = Scratch::new();
    scratch.put("a", "text");
    let steps = [
        "unique",
        "sleep 5",
        "read a",
        "read gone",
        "list .",
        "unlink a",
        "exit 6",
    ];
    let recorded = run_steps(&scratch, &["--record", "r.jsonl", "--allow", "file:*"], &steps);
    assert_eq!((recorded.status, recorded.stdout.lines().count()), (6, 6));
    fs::remove_file(scratch.mnt(recorded.stdout.lines().next().unwrap())).unwrap();

    let replay = |steps| run_steps(&scratch, &["--replay", "r.jsonl"], steps);
    assert_eq!(replay(&steps).to_string(), recorded.to_string());
    assert_eq!(fs::read_dir(scratch.mnt("")).unwrap().count(), 0);
    replay(&["read other"]).fails(1, "differs from the recording");
}
