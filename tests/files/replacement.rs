//! A file is replaced in one step, whatever its size and however the run ends.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};

use rustix::process::geteuid;

use super::{ALLOW, run, script};
use crate::support::{Outcome, Scratch, set_mode, tree, wait_for};

const START: &str = "const fd = fs.openSync('a', 'w'); fs.writeSync(fd, 'new'.repeat(2e6));";

/// Lets a test look at the disk while a script waits.
const PAUSE: &str = "const pause = async (name) => { fs.writeFileSync(name, '');
    while (fs.existsSync(name)) await new Promise((done) => setTimeout(done, 10)) };";

fn with_old_file() -> Scratch {
    let scratch = Scratch::new();
    scratch.put("a", "old");
    scratch
}

fn paused(scratch: &Scratch, name: &str, before: &str, after: &str) -> std::process::Child {
    let code = script(&format!("{PAUSE}{before} await pause('{name}'); {after}"));
    let child = scratch.nocturn(&["run", ALLOW, "--timeout=120s", "-e", &code]).spawn();
    wait_for("the script to pause", || scratch.mnt(name).exists().then_some(()));
    child
}

#[test]
fn the_run_sees_its_writes_at_once_and_others_when_it_closes_the_file() {
    let scratch = with_old_file();
    let before = format!("{START} print(fs.statSync('a').size, fs.readFileSync('a').length);");
    let child = paused(&scratch, "wait", &before, "fs.closeSync(fd)");
    assert_eq!(scratch.get("a"), "old");
    assert_eq!(tree(&scratch.mnt("")).len(), 2);
    fs::remove_file(scratch.mnt("wait")).unwrap();
    assert_eq!(Outcome::of(child).ok(), "6000000 6000000\n");
    assert!(scratch.get("a") == "new".repeat(2_000_000));
}

#[test]
fn a_kill_or_a_limit_leaves_the_old_file_and_an_ending_of_its_own_the_new() {
    let scratch = with_old_file();
    let mut child = paused(&scratch, "wait", START, "");
    child.kill().and_then(|()| child.wait()).unwrap();
    fs::remove_file(scratch.mnt("wait")).unwrap();
    let before = tree(&scratch.mnt(""));
    assert_eq!((scratch.get("a").as_str(), before.len()), ("old", 1));

    run(&scratch, &format!("{START} for (;;);"), &[ALLOW, "--timeout=2s"]).fails(4, "");
    assert_eq!(tree(&scratch.mnt("")), before);

    for (ending, status) in [("", 0), ("process.exit(7)", 7), ("throw Error('late')", 1)] {
        scratch.put("a", "old");
        run(&scratch, &format!("{START} {ending}"), &[ALLOW]).fails(status, "");
        assert_eq!(scratch.get("a").len(), 6_000_000, "{ending}");
    }
}

#[test]
fn of_two_writers_at_once_the_last_to_close_wins_whole() {
    let scratch = with_old_file();
    let writer = |name| {
        let write = format!("fs.writeSync(fd, '{name}'.repeat(3e6));");
        paused(
            &scratch,
            name,
            &format!("const fd = fs.openSync('a', 'w'); {write}"),
            &write,
        )
    };
    for (name, child) in ["x", "y"].map(|name| (name, writer(name))) {
        fs::remove_file(scratch.mnt(name)).unwrap();
        Outcome::of(child).ok();
        assert!(scratch.get("a") == name.repeat(6_000_000), "{name}");
    }
}

#[test]
fn an_append_and_an_edit_in_place_are_seen_at_once() {
    let scratch = with_old_file();
    let before = "fs.writeSync(fs.openSync('a', 'a'), '!'); fs.writeSync(fs.openSync('a', 'r+'), 'O');";
    let mut child = paused(&scratch, "wait", before, "");
    assert_eq!(scratch.get("a"), "Old!");
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
fn an_open_file_has_one_ruling_and_one_call_in_the_log() {
    let scratch = Scratch::new();
    let code =
        "const fd = fs.openSync('a', 'w'); for (let n = 0; n < 100; n++) fs.writeSync(fd, 'x'); fs.closeSync(fd)";
    run(&scratch, code, &[ALLOW]).ok();
    assert_eq!(scratch.logged(&["target", "ruling"]), ["a allow"]);
    assert_eq!(scratch.logged(&["outcome", "tool"]), ["ok file_write", "ok code_run"]);
}

#[test]
fn a_replaced_file_keeps_its_mode_and_its_owner() {
    let scratch = with_old_file();
    set_mode(&scratch.mnt("a"), 0o604);
    if geteuid().is_root() {
        chown(scratch.mnt("a"), Some(1234), Some(4321)).unwrap();
    }
    let facts = || {
        fs::metadata(scratch.mnt("a"))
            .map(|it| (it.mode(), it.uid(), it.gid()))
            .unwrap()
    };
    let before = facts();
    for flags in [&[ALLOW][..], &[ALLOW, "--preview", "-y"]] {
        run(&scratch, "fs.writeFileSync('a', fs.readFileSync('a') + '!')", flags).ok();
        assert_eq!(facts(), before, "{flags:?}");
    }
    assert_eq!(scratch.get("a"), "old!!");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_its_user_may_not_write_is_not_replaced() {
    use rustix::thread::{CapabilitySet, remove_capability_from_bounding_set};
    let obey_modes = || match geteuid().is_root() {
        true => remove_capability_from_bounding_set(CapabilitySet::DAC_OVERRIDE),
        false => Ok(()),
    };
    let scratch = with_old_file();
    set_mode(&scratch.mnt("a"), 0o444);
    scratch.put("b", "other");
    let code = script(
        "code(() => fs.writeFileSync('a', '')); code(() => fs.copyFileSync('b', 'a')); code(() => fs.renameSync('b', 'a'));
        code(() => nocturn.call('file_write', { path: 'a', content: '' }))",
    );
    for flags in [&[][..], &["--preview", "-y"]] {
        let command = scratch.nocturn(&[&["run", ALLOW, "-e", &code], flags].concat());
        assert_eq!(command.after(obey_modes).run().ok(), "EACCES\nEACCES\nEACCES\nfailed\n");
        assert_eq!(scratch.get("a"), "old");
    }
}

#[test]
fn an_open_file_stays_the_file_that_was_opened() {
    let scratch = with_old_file();
    fs::hard_link(scratch.mnt("a"), scratch.mnt("twin")).unwrap();
    let code = "const adding = fs.openSync('a', 'a'), reading = fs.openSync('a', fs.constants.O_RDONLY | fs.constants.O_CREAT);
        fs.writeFileSync('twin', 'new'); fs.writeSync(adding, '+'); code(() => fs.writeSync(reading, 'x'));
        fs.renameSync('a', 'b'); fs.writeFileSync('a', 'other'); fs.futimesSync(reading, 5, 5);
        print(fs.statSync('b').mtimeMs, fs.statSync('a').mtimeMs > 5000, fs.fstatSync(fs.openSync('c', 'w')).nlink)";
    assert_eq!(run(&scratch, code, &[ALLOW]).ok(), "EBADF\n5000 true 1\n");
    assert_eq!([scratch.get("b"), scratch.get("twin")], ["old+", "new"]);
}
