//! An apply or an undo that is cut short, by `kill -9` or by an error.

use std::fs;
use std::process::Child;
use std::time::Duration;

use fastrand::Rng;
use rustix::process::{Resource, Rlimit, setrlimit};

use super::{APPLY, HELPERS, Tree, run, tree};
use crate::support::{Scratch, assert_has, json, wait_for};

/// In each folder it replaces, makes, removes and swaps files, and turns a file into a folder.
const CODE: &str = "for (let n = 10; n < 40; n++) {
    write(`${n}/edited`, 'new'); write(`${n}/deep/made`, 'new'); remove(`${n}/gone`); write(`${n}/gone/in`, 'new');
    move(`${n}/a`, `${n}/c`); move(`${n}/b`, `${n}/a`); move(`${n}/c`, `${n}/b`) }";

fn planted() -> Scratch {
    let scratch = Scratch::new();
    for n in 10..40 {
        ["edited", "gone", "a", "b"]
            .iter()
            .for_each(|name| drop(scratch.put(&format!("{n}/{name}"), name)));
    }
    scratch
}

fn apply(scratch: &Scratch) -> Child {
    scratch
        .nocturn(&[&["run", "-e", &format!("{HELPERS}{CODE}")], &APPLY[..]].concat())
        .spawn()
}

/// Kills `host` a moment after it has begun to change files, and returns the tree that it leaves.
fn kill_midway(scratch: &Scratch, mut host: Child, random: &mut Rng) -> Tree {
    while !scratch.path("workspace/undo/pending").exists() && host.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
    }
    std::thread::sleep(Duration::from_micros(random.u64(..100) << random.u64(5..11)));
    host.kill().and_then(|()| host.wait()).unwrap();
    tree(&scratch.mnt(""))
}

#[test]
fn after_a_kill_the_next_start_leaves_all_of_a_change_or_none() {
    let scratch = planted();
    let mut random = Rng::with_seed(9);
    let first = tree(&scratch.mnt(""));
    run(&scratch, CODE, &APPLY).ok();
    let applied = tree(&scratch.mnt(""));
    // Only a kill that left a mixture counts: of an apply, and of an undo.
    let mut torn = [0, 0];
    wait_for("kills in mid-change", || {
        if torn[1] < torn[0] && tree(&scratch.mnt("")) == first {
            run(&scratch, CODE, &APPLY).ok();
        }
        let is_undo = tree(&scratch.mnt("")) == applied;
        let host = if is_undo {
            scratch.nocturn(&["undo"]).spawn()
        } else {
            apply(&scratch)
        };
        let left = kill_midway(&scratch, host, &mut random);
        let next = scratch.call("time_now", json!({}), &[]);
        let now = tree(&scratch.mnt(""));
        if left == first || left == applied {
            assert!(now == first || now == applied);
        } else {
            next.fails(0, "a change was cut short, and has now been taken back\n");
            assert_eq!(now, first);
            torn[usize::from(is_undo)] += 1;
        }
        torn.iter().all(|count| *count >= 4).then_some(())
    });
    assert!(scratch.logged(&["outcome", "tool"]).contains(&"ok recover".to_owned()));
}

#[test]
fn what_was_edited_after_a_crash_is_kept_and_named() {
    let mut random = Rng::with_seed(9);
    let (scratch, first) = wait_for("a kill in mid-change", || {
        let scratch = planted();
        let first = tree(&scratch.mnt(""));
        let is_torn = kill_midway(&scratch, apply(&scratch), &mut random) != first;
        (is_torn && scratch.path("workspace/undo/pending").exists()).then_some((scratch, first))
    });
    scratch.put("10/edited", "my own");
    scratch
        .call("time_now", json!({}), &[])
        .fails(0, "except that 10/edited under mnt changed meanwhile");
    assert_eq!(scratch.get("10/edited"), "my own");
    scratch.put("10/edited", "edited");
    assert_eq!(tree(&scratch.mnt("")), first);
}

#[test]
fn a_change_that_cannot_be_recorded_is_not_begun() {
    let scratch = planted();
    let first = tree(&scratch.mnt(""));
    run(&scratch, "", &[]).ok();
    let args = json!({ "path": "10/edited", "content": "x".repeat(100_000) }).to_string();
    let limit = || {
        setrlimit(
            Resource::Fsize,
            Rlimit {
                current: Some(50_000),
                maximum: None,
            },
        )
    };
    let outcome = scratch
        .nocturn(&[&["call", "file_write", &args], &APPLY[..]].concat())
        .after(limit)
        .run();
    outcome.fails(1, "nothing was applied: cannot write");
    assert_eq!(
        (tree(&scratch.mnt("")), tree(&scratch.path("workspace/undo")).len()),
        (first, 0)
    );
}

#[test]
fn an_undo_that_runs_out_of_room_goes_back_and_can_be_tried_again() {
    let scratch = planted();
    scratch.put("20/large", "x".repeat(2_000_000));
    let first = tree(&scratch.mnt(""));
    run(&scratch, &format!("{CODE}; remove('20/large')"), &APPLY).ok();
    let applied = tree(&scratch.mnt(""));
    let limit = || {
        setrlimit(
            Resource::Fsize,
            Rlimit {
                current: Some(1_000_000),
                maximum: None,
            },
        )
    };
    scratch
        .nocturn(&["undo"])
        .after(limit)
        .run()
        .fails(4, "nothing was undone: cannot write 20/large");
    assert_eq!(tree(&scratch.mnt("")), applied);
    scratch.run(&["undo"]).ok();
    assert_eq!(tree(&scratch.mnt("")), first);
}

#[test]
fn a_crash_that_cannot_be_mended_yet_is_reported_until_it_can() {
    let scratch = Scratch::new();
    scratch.write("notes/a", "old");
    run(&scratch, "write('a', 'new')", &[&APPLY[..], &["--mnt=notes"]].concat()).ok();
    let rename = |from, to| fs::rename(scratch.path(from), scratch.path(to)).unwrap();
    rename("workspace/undo/last", "workspace/undo/pending");
    rename("notes", "away");
    let refused = run(&scratch, "write('b', 'x')", &APPLY);
    assert_has(
        &refused
            .fails(1, "nothing was applied: a change that was cut short")
            .stderr,
        "undo/pending",
    );
    rename("away", "notes");
    scratch.call("time_now", json!({}), &[]).fails(0, "taken back");
    assert_eq!(scratch.read("notes/a"), "old");
}

#[test]
fn an_undo_after_a_crash_takes_back_that_change_and_not_the_one_before() {
    let scratch = Scratch::new();
    let rename = |from, to| fs::rename(scratch.path(from), scratch.path(to)).unwrap();
    run(&scratch, "write('earlier', 'x')", &APPLY).ok();
    rename("workspace/undo/last", "earlier");
    run(&scratch, "write('later', 'x')", &APPLY).ok();
    rename("workspace/undo/last", "workspace/undo/pending");
    rename("earlier", "workspace/undo/last");
    scratch.run(&["undo"]).fails(0, "Nothing more was undone");
    assert!(scratch.mnt("earlier").exists() && !scratch.mnt("later").exists());
}
