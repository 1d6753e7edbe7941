//! A command meets the gate and the root's edge, and the user hears what its errno does not say.

use std::os::unix::fs::symlink;

use super::{ALLOW, SAVE, check_steps, run_steps, with_module};
use crate::support::{Scratch, assert_has};

#[test]
fn a_denied_open_is_an_errno_a_warning_with_the_flag_and_a_line_in_the_log() {
    const EACCES: i32 = 2;
    let scratch = with_module(SAVE);
    let outcome = scratch.run(&["run", "m.wat"]);
    assert_has(&outcome.fails(EACCES, "warning: m.wat").stderr, "--allow file:out.txt");
    assert!(!scratch.mnt("out.txt").exists());
    let last_lines = ["outcome", "tool", "caller"];
    assert_eq!(
        scratch.logged(&last_lines),
        ["denied file_write direct", "failed m.wat:_start direct"]
    );
}

#[test]
fn the_user_is_asked_while_stdin_is_the_commands() {
    let scratch = with_module(SAVE);
    let mut terminal = scratch.nocturn(&["run", "m.wat"]).stdin("piped").in_terminal();
    terminal.answer("y").expect("saved").finish().ok();
    assert_eq!(scratch.get("out.txt"), "piped");
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn only_the_first_few_distinct_refusals_are_shown() {
    let steps: Vec<_> = (0..40).map(|number| format!("write f{} x", number / 2)).collect();
    let outcome = run_steps(&Scratch::new(), &[], &Vec::from_iter(steps.iter().map(String::as_str)));
    assert_eq!(outcome.ok(), "EACCES\n".repeat(40));
    assert_eq!(outcome.stderr.matches("--allow file:f0").count(), 1);
    assert_eq!(outcome.stderr.matches("pass --allow").count(), 5);
    assert_has(&outcome.stderr, "nocturn log");
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn no_spelling_leaves_the_root() {
    let scratch = Scratch::new();
    scratch.write("code/a", "code");
    scratch.write("workspace/outside", "outside");
    scratch.put("code/a", "root");
    scratch.put("sub/b", "b");
    symlink(".", scratch.mnt("here")).unwrap();
    symlink("../outside", scratch.mnt("out")).unwrap();
    let cases = [
        ("read /code/a", "root"),
        ("raw read code a", "root"),
        ("raw read . code/a", "root"),
        ("write /tmp/a x", "NotFound"),
        ("list /mnt", "NotFound"),
        ("raw read /code/a", "EPERM"),
        ("raw read ../code/a", "EPERM"),
        ("raw read sub/../../code/a", "EPERM"),
        ("raw read here/../code/a", "EPERM"),
        ("raw read sub ../code/a", "EPERM"),
        ("read out", "EPERM"),
        ("rename sub/b ../tmp/b", "EPERM"),
    ];
    check_steps(&scratch, ALLOW, &cases);
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn an_added_folder_is_in_the_root_and_may_be_read_only() {
    let scratch = Scratch::new();
    scratch.write("manual/deep/a.md", "text");
    let cases = [
        ("list /", "docs/"),
        ("list docs/deep", "a.md"),
        ("copy docs/deep/a.md b.md", "4"),
        ("write docs/deep/a.md x", "EACCES"),
        ("rmtree docs/deep", "EACCES"),
    ];
    check_steps(&scratch, &[ALLOW, &["--add-dir", "docs=manual:ro"]].concat(), &cases);
    assert_eq!(scratch.read("manual/deep/a.md"), "text");
}
