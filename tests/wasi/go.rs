//! A Go program runs unchanged. Its runtime calls WASI itself, with no C library between.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{Scratch, repository};

/// The path of tests/fixtures/go/files, which is built once.
static MODULE: LazyLock<String> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let module = folder.join("go-files.wasm").display().to_string();
    let built = Command::new("go")
        .args(["build", "-buildvcs=false", "-o", &module])
        .current_dir(repository("tests/fixtures/go/files"))
        .envs([("GOOS", "wasip1"), ("GOARCH", "wasm"), ("GOWORK", "off")])
        .env("GOCACHE", folder.join("go-build"))
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    module
});

#[test]
#[ignore = "needs Go"]
fn a_go_program_works_with_files_and_replays_with_the_same_temporary_names() {
    let scratch = Scratch::new();
    let run = |flags: &[&str]| {
        let args = [&["run", &MODULE, "out.txt", "--timeout", "10m"], flags].concat();
        assert_eq!(
            scratch.nocturn(&args).stdin("hello").run().ok(),
            "1200 Jello! 1700000000 true\n"
        );
    };
    run(&["--allow", "file:*"]);
    assert_eq!(scratch.get("out.txt"), "Jello!");
    run(&["--allow", "file:*", "--record", "r.jsonl"]);
    fs::remove_file(scratch.mnt("out.txt")).unwrap();
    run(&["--replay", "r.jsonl"]);
    assert_eq!(fs::read_dir(scratch.mnt("")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs Go"]
fn a_go_program_that_may_only_list_can_open_a_folder() {
    let scratch = Scratch::new();
    scratch.put("a", "");
    scratch.put("b", "");
    let outcome = scratch.run(&["call", "--plugin", &MODULE, "_start", "--uses", "file_list"]);
    assert_eq!((outcome.ok().as_str(), outcome.stderr.as_str()), ("[a b]\n", ""));
}
