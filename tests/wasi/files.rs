//! What Rust's standard library does with files works as it does on a disk.

use std::fs;
use std::os::unix::fs::symlink;

use super::{ALLOW, check_steps, run_steps};
use crate::support::{Scratch, assert_has};

const ORDINARY: &[(&str, &str)] = &[
    ("mkdirs a/b/c", "ok"),
    ("mkdirs /a/b", "ok"),
    ("write a/b/é.txt hello", "ok"),
    ("append /a/b/é.txt ,world", "ok"),
    ("patch a/b/é.txt 5 W", "6 hello,World"),
    ("copy a/b/é.txt a/copy", "11"),
    ("resize a/copy 4", "ok"),
    ("rename a/copy kept", "ok"),
    ("read a/../kept", "hell"),
    ("stat kept", "file 4"),
    ("list a/b", "c/,é.txt"),
    ("rmdir a/b/c", "ok"),
    ("rmtree a", "ok"),
    ("list /", "kept"),
];

#[test]
#[ignore = "needs Rust's wasm targets"]
fn files_and_folders_are_made_changed_and_removed() {
    let scratch = Scratch::new();
    assert_eq!(check_steps(&scratch, ALLOW, ORDINARY), "");
    assert_eq!(scratch.get("kept"), "hell");
    let times = [
        ("touch kept 1700000000123456789", "ok"),
        ("mtime kept", "1700000000.123456789s"),
        ("sleep 20", "true"),
    ];
    check_steps(&scratch, ALLOW, &times);
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn a_preview_shows_the_same_and_changes_nothing_until_it_is_applied() {
    let scratch = Scratch::new();
    assert_has(&check_steps(&scratch, &["--preview"], ORDINARY), "+hell");
    assert_eq!(fs::read_dir(scratch.mnt("")).unwrap().count(), 0);
    check_steps(&scratch, &["--preview", "-y", "--allow", "file:*"], ORDINARY);
    assert_eq!(scratch.get("kept"), "hell");
    scratch.run(&["undo", "-y"]).ok();
    assert!(!scratch.mnt("kept").exists());
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn each_failure_has_its_errno() {
    let scratch = Scratch::new();
    scratch.put("full/a", "x");
    let cases = [
        ("read gone", "NotFound"),
        ("write gone/a x", "NotFound"),
        ("read full", "IsADirectory"),
        ("write full x", "IsADirectory"),
        ("unlink full", "IsADirectory"),
        ("read full/a/b", "NotADirectory"),
        ("list full/a", "NotADirectory"),
        ("rmdir full/a", "NotADirectory"),
        ("rmdir full", "ENOTEMPTY"),
        ("mkdir full", "AlreadyExists"),
        ("create full/a", "AlreadyExists"),
        ("write-to-reader full/a", "EBADF"),
        (&format!("read {}", "n".repeat(300)), "InvalidFilename"),
        (&format!("read {}", "n/".repeat(3000)), "InvalidFilename"),
    ];
    assert_eq!(check_steps(&scratch, ALLOW, &cases), "");
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn links_are_seen_and_removed_but_never_made() {
    let scratch = Scratch::new();
    scratch.put("real/a", "text");
    fs::create_dir(scratch.mnt("tree")).unwrap();
    symlink("../real", scratch.mnt("tree/folder")).unwrap();
    symlink("real/a", scratch.mnt("file")).unwrap();
    let cases = [
        ("readlink file", "real/a"),
        ("lstat file", "link"),
        ("stat file", "file 4"),
        ("read tree/folder/a", "text"),
        ("symlink real/a new", "Unsupported"),
        ("link real/a new", "Unsupported"),
        ("unlink file", "ok"),
        ("rmtree tree", "ok"),
        ("list .", "real/"),
        ("read real/a", "text"),
    ];
    check_steps(&scratch, ALLOW, &cases);
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn a_large_folder_is_listed_with_one_request_and_removed_whole() {
    let scratch = Scratch::new();
    for number in 0..3000 {
        scratch.put(&format!("many/a-rather-long-name-{number}"), "");
    }
    check_steps(&scratch, &["--record", "r.jsonl"], &[("count many", "3000")]);
    let recording = scratch.read("r.jsonl");
    let (_header, requests) = recording.split_once('\n').unwrap();
    assert_eq!(requests.matches("a-rather-long-name-2999").count(), 1);
    check_steps(&scratch, ALLOW, &[("rmtree many", "ok"), ("count .", "0")]);
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn one_call_moves_megabytes_or_thousands_of_iovecs() {
    let scratch = Scratch::new();
    let mut bytes: Vec<_> = (0..3_500_000).map(|index| (index % 251) as u8).collect();
    scratch.put("big", &bytes);
    let cases = [
        ("reverse big gib", "3500000 3500000"),
        ("raw scatter some 5000", "5000 5000 true"),
        ("raw scatter more 1000000", "65536 65536 true"),
    ];
    check_steps(&scratch, ALLOW, &cases);
    bytes.reverse();
    assert!(fs::read(scratch.mnt("gib")).unwrap() == bytes);
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn descriptors_run_out_with_a_warning_and_come_back_when_closed() {
    let scratch = Scratch::new();
    scratch.put("a", "text");
    let cases = [("hoard a", "EMFILE"), ("hoard .", "EMFILE"), ("read a", "text")];
    assert_has(&check_steps(&scratch, &[], &cases), "warning: steps.wasm");
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn a_file_left_open_lands_at_an_exit_but_not_after_a_crash() {
    let scratch = Scratch::new();
    scratch.put("a", "old");
    run_steps(&scratch, ALLOW, &["leave a new", "abort"]).fails(1, "crashed");
    assert_eq!(scratch.get("a"), "old");
    assert_eq!(run_steps(&scratch, ALLOW, &["leave a new", "exit 5"]).status, 5);
    assert_eq!(scratch.get("a"), "new");
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn a_descriptor_follows_its_folder_and_can_take_the_place_of_stdout() {
    let scratch = Scratch::new();
    scratch.put("old/a", "text");
    let steps = ["raw read-after-move old new a", "raw redirect log", "name"];
    assert_eq!(run_steps(&scratch, ALLOW, &steps).ok(), "text\n");
    assert_eq!(scratch.get("log"), "moved\nsteps.wasm\n");
}
