//! `--add-dir` and `[dirs]`.

use std::os::unix::fs::symlink;

use super::{ALLOW, run};
use crate::support::{Scratch, assert_has, tree};

fn with_data() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("data/a", "added");
    scratch.put("own", "root");
    scratch
}

#[test]
fn an_added_folder_is_a_folder_of_the_root() {
    let scratch = with_data();
    let code = "print(fs.readdirSync('.').join(), fs.readFileSync('/mnt/data/a'), await nocturn.fs.search('a'));
        fs.renameSync('own', 'data/moved'); fs.copyFileSync('data/a', 'copy'); code(() => fs.rmSync('data', { recursive: true }))";
    assert_eq!(
        run(&scratch, code, &[ALLOW, "--add-dir=data"]).ok(),
        "data,own added [ 'data/a' ]\nEINVAL\n"
    );
    assert_eq!([scratch.read("data/moved"), scratch.get("copy")], ["root", "added"]);
    assert!(!scratch.mnt("own").exists() && !scratch.mnt("data").exists());
}

#[test]
fn nothing_changes_under_a_read_only_folder_whatever_is_allowed() {
    let scratch = with_data();
    scratch.configure("[dirs]\nref = { path = '../data', read_only = true }");
    symlink("ref/a", scratch.mnt("link")).unwrap();
    let before = tree(&scratch.path("data"));
    let code = "for (const step of [() => fs.writeFileSync('ref/a', ''), () => fs.appendFileSync('link', 'x'),
        () => fs.mkdirSync('ref/d'), () => fs.unlinkSync('ref/a'), () => fs.renameSync('ref/a', 'b'),
        () => fs.renameSync('own', 'ref/b'), () => fs.copyFileSync('own', 'ref/b'), () => fs.openSync('ref/a', 'r+'),
        () => fs.utimesSync('ref/a', 1, 1), () => fs.writeFileSync('same/a', '')]) code(step)";
    for flags in [&[][..], &["--preview", "-y"]] {
        let flags = [&[ALLOW, "--add-dir=same=data"], flags].concat();
        assert_eq!(run(&scratch, code, &flags).ok(), "EACCES\n".repeat(10));
    }
    assert_eq!(tree(&scratch.path("data")), before);
    assert!(!scratch.mnt("b").exists());
    scratch.try_write("ref/b", &[ALLOW]).fails(3, "read-only folder ref");
}

#[test]
fn a_file_with_two_names_is_ruled_on_under_both() {
    let scratch = Scratch::new();
    scratch.put("inner/a", "old");
    let add = "--add-dir=other=workspace/mnt/inner";
    for (denied, written) in [("inner", "other"), ("other", "inner")] {
        scratch
            .try_write(
                &format!("{written}/a"),
                &[add, ALLOW, &format!("--deny=file:{denied}/**")],
            )
            .fails(3, "nothing overrides");
    }
    assert_eq!(scratch.get("inner/a"), "old");
    scratch.try_write("other/a", &[add, "--allow=file:other/**"]).ok();
}

#[test]
fn a_grant_holds_only_for_the_folder_that_it_was_given_for() {
    let scratch = with_data();
    scratch.write("elsewhere/a", "");
    scratch.run(&["grants", "add", "file:data/**", "--add-dir=data"]).ok();
    scratch.try_write("data/b", &["--add-dir=data"]).ok();
    scratch
        .try_write("data/b", &["--add-dir=data=elsewhere"])
        .fails(3, "--allow");
    scratch.try_write("data/b", &[]).fails(3, "--allow");

    scratch.run(&["grants", "add", "file:*"]).ok();
    scratch
        .try_write("elsewhere/b", &["--add-dir=elsewhere"])
        .fails(3, "--allow");
}

#[test]
fn a_preview_of_an_added_folder_is_applied_and_undone_without_the_flag() {
    let scratch = with_data();
    let trees = || [scratch.path("data"), scratch.mnt("")].map(|folder| tree(&folder));
    let before = trees();
    let code = "fs.writeFileSync('data/a', 'new'); fs.renameSync('own', 'data/d/own')";
    let shown = run(&scratch, code, &["--add-dir=data", "--preview"]);
    assert_has(&shown.fails(0, "+new").stderr, "data/d/own");
    assert_eq!(trees(), before);
    run(&scratch, code, &["--add-dir=data", "--preview", "-y", ALLOW]).ok();
    assert_eq!([scratch.read("data/a"), scratch.read("data/d/own")], ["new", "root"]);
    scratch.run(&["undo"]).ok();
    assert_eq!(trees(), before);
}

#[test]
fn a_link_cannot_climb_out_of_an_added_folder() {
    let scratch = with_data();
    scratch.write("own", "beside the added folder");
    symlink("../own", scratch.path("data/up")).unwrap();
    let code = "code(() => fs.readFileSync('data/up')); code(() => fs.readFileSync('data/../own'))";
    assert_eq!(run(&scratch, code, &["--add-dir=data"]).ok(), "EINVAL\nroot\n");
}

#[test]
fn a_folder_that_cannot_be_added_is_refused_with_the_cause() {
    let scratch = with_data();
    scratch.write("other/data/a", "");
    for (flags, words) in [
        (&["--add-dir=own=data"][..], "that would hide"),
        (&["--add-dir=workspace"], "that would expose"),
        (&["--add-dir=none"], "cannot add none"),
        (&["--add-dir=data/a"], "not a folder"),
        (&["--add-dir=..=data"], "no name for a folder"),
        (&["--add-dir=data", "--add-dir=other/data"], "two added folders"),
    ] {
        scratch.js("1", flags).fails(2, words);
    }
    scratch.configure("[dirs]\ndata = { path = '../data', readonly = true }");
    scratch.js("1", &[]).fails(2, "did you mean `read_only`");
}
