//! Damage to the compile cache, and whose time a worker's start takes.

use std::fs;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use crate::support::{Outcome, Scratch, assert_has, json};

const MODULE: &str = r#"(module (func (export "run")))"#;

/// Runs the binary with a cache of its own.
fn run(scratch: &Scratch, args: &[&str]) -> Outcome {
    let command = scratch.nocturn(args);
    command.env("XDG_CACHE_HOME", scratch.path("home/cache")).run()
}

/// Overwrites a part of the largest file in the cache, and leaves its length and its time as they were.
fn damage(scratch: &Scratch) -> PathBuf {
    let files = walkdir::WalkDir::new(scratch.path("home/cache")).into_iter().flatten();
    let files = files.filter(|file| file.file_type().is_file());
    let largest = files.max_by_key(|file| file.metadata().unwrap().len()).unwrap();
    let before = largest.metadata().unwrap();
    let file = fs::File::options().write(true).open(largest.path()).unwrap();
    file.write_all_at(&vec![0; before.len() as usize / 4], before.len() / 16)
        .unwrap();
    file.set_modified(before.modified().unwrap()).unwrap();
    largest.into_path()
}

#[test]
fn a_damaged_javascript_engine_is_compiled_again_before_a_script_meets_it() {
    let scratch = Scratch::new();
    let script = || run(&scratch, &["run", "-e", "print(1)"]);
    script().ok();
    damage(&scratch);
    let healed = script();
    assert_eq!(healed.ok(), "1\n");
    assert_eq!(healed.progress.len(), 1);
    assert!(script().progress.is_empty());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Landlock")]
fn a_damaged_module_is_compiled_again_and_so_is_one_whose_folder_is_gone() {
    let scratch = Scratch::new();
    scratch.write("empty.wat", MODULE);
    let compiles = || {
        let outcome = run(&scratch, &["call", "--plugin", "empty.wat", "run"]);
        outcome.ok();
        outcome.progress.len()
    };
    assert_eq!([compiles(), compiles()], [1, 0]);
    let file = damage(&scratch);
    assert_eq!([compiles(), compiles()], [1, 0]);
    fs::remove_dir_all(file.ancestors().find(|it| it.ends_with("code")).unwrap()).unwrap();
    compiles();
    assert!(file.exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Landlock")]
fn the_doctor_reports_damaged_code_once_and_removes_it() {
    let scratch = Scratch::new();
    scratch.write("empty.wat", MODULE);
    run(&scratch, &["call", "--plugin", "empty.wat", "run"]).ok();
    let file = damage(&scratch);
    let outcome = run(&scratch, &["doctor", "--json"]);
    let entry = file.ancestors().find(|it| it.ends_with("code")).unwrap().parent();
    assert_has(
        &outcome.fails(1, "the cache held damaged code").stdout,
        &format!("\"damaged\":{}", json!([entry])),
    );
    assert!(!file.exists());
    assert_eq!(run(&scratch, &["doctor", "--json"]).json()["damaged"], json!([]));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Landlock")]
fn a_crash_is_not_the_guests_fault_if_its_code_differs_from_its_checksum() {
    let scratch = Scratch::new();
    scratch.write("trap.wat", r#"(module (func (export "run") unreachable))"#);
    let call = || run(&scratch, &["call", "--plugin", "trap.wat", "run"]);
    call().fails(1, "crashed");
    // A failing disk changes the bytes and not the stamp. To the host, a changed digest is the same thing.
    let mut files = walkdir::WalkDir::new(scratch.path("home/cache")).into_iter().flatten();
    let checksums = files.find(|file| file.file_name() == "checksums.json").unwrap();
    let text = fs::read_to_string(checksums.path()).unwrap();
    fs::write(checksums.path(), text.replace(r#""digest":""#, r#""digest":"0"#)).unwrap();
    call().fails(1, "its compiled code in the cache was damaged");
    call().fails(1, "crashed");
}

#[test]
fn restarts_of_a_plugin_that_crashes_count_against_its_caller() {
    let scratch = Scratch::new();
    let functions: String = (0..3000).map(|n| format!("(func (export \"f{n}\"))")).collect();
    let module = format!("(module (func (export \"run\") unreachable) {functions})");
    scratch.plugin_of("trap", "", "plugin.wat", &module);
    scratch.run(&["plugin", "install", "-y", "trap"]).ok();
    // Nearly all of this is restarts, so the script reaches its end if they are off the clock.
    let code = "const call = () => { try { nocturn.call('trap_run', {}) } catch {} };
        call();
        for (const end = Date.now() + 4000; Date.now() < end; ) call();
        print('outlasted its limit')";
    assert_eq!(scratch.js(code, &["--timeout=2s"]).fails(4, "limit of 2s").stdout, "");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Landlock")]
fn calls_that_arrive_together_compile_their_module_once() {
    let scratch = Scratch::new();
    // The folder's name gives it a cache entry that no earlier run of this test has filled.
    let module = format!("{MODULE} ;; {}", scratch.path("").display());
    scratch.plugin_of("p", "", "plugin.wat", &module);
    let install = scratch.nocturn(&["plugin", "install", "p", "--yes"]);
    install.env("XDG_CACHE_HOME", scratch.path("home/cache")).run().ok();
    let outcome = scratch.js(
        "await Promise.all([1, 2, 3, 4].map(() => nocturn.callAsync('p_run', {})))",
        &[],
    );
    outcome.ok();
    assert_eq!(
        outcome
            .progress
            .iter()
            .filter(|line| line.starts_with("Compiling p"))
            .count(),
        1
    );
}
