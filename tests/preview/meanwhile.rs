//! Files that someone else changes while a preview is open, or before it is undone.

use std::fs;
use std::os::unix::fs::symlink;

use super::{APPLY, at_terminal, run, set_mode, tree};
use crate::support::{Reply, Scratch, Server};

const CODE: &str =
    "write('in/edited', 'new'); write('made', 'new'); remove('old/gone'); remove('old'); move('from', 'to')";

type Edit = fn(&Scratch);

fn planted() -> Scratch {
    let scratch = Scratch::new();
    for path in ["in/edited", "old/gone", "from", "other"] {
        scratch.put(path, "old");
    }
    scratch
}

#[test]
fn a_change_while_the_question_is_open_is_named_and_nothing_is_applied() {
    let edits: [(&str, Edit); 8] = [
        ("in/edited", |it| drop(it.put("in/edited", "own"))),
        ("in/edited", |it| set_mode(&it.mnt("in/edited"), 0o700)),
        ("made", |it| drop(it.put("made", "own"))),
        ("old/gone", |it| fs::remove_file(it.mnt("old/gone")).unwrap()),
        ("old/more", |it| drop(it.put("old/more", "own"))),
        ("from", |it| drop(it.put("from", "longer"))),
        ("to", |it| symlink("other", it.mnt("to")).unwrap()),
        ("in/edited", |it| {
            fs::rename(it.mnt("in"), it.mnt("out"))
                .and_then(|()| symlink("out", it.mnt("in")))
                .unwrap()
        }),
    ];
    for (path, edit) in edits {
        let scratch = planted();
        let mut terminal = at_terminal(&scratch, &format!("{CODE}; nocturn.notify('hello')"), &[]);
        terminal.expect("Allow?");
        edit(&scratch);
        let edited = tree(&scratch.mnt(""));
        let screen = terminal.press("y\n").finish();
        screen.fails(
            1,
            &format!("nothing was applied: {path} under mnt changed since the preview"),
        );
        assert_eq!(
            (tree(&scratch.mnt("")), screen.stderr.contains("notification: ")),
            (edited, false)
        );
    }
}

#[test]
fn a_file_that_was_only_saved_again_or_is_not_touched_does_not_stand_in_the_way() {
    let scratch = planted();
    let mut terminal = at_terminal(&scratch, CODE, &[]);
    terminal.expect("Allow?");
    scratch.put("in/edited", "old");
    scratch.put("other", "own");
    terminal.press("y\n").finish().ok();
    assert_eq!([scratch.get("in/edited"), scratch.get("other")], ["new", "own"]);
}

#[test]
fn an_edit_between_a_runs_read_and_its_write_is_not_lost() {
    let scratch = planted();
    let file = scratch.mnt("other");
    let server = Server::http(move |_| fs::write(&file, "my own").map(|()| Reply::ok("")).unwrap());
    let code = format!(
        "const old = read('other'); await fetch('{}'); write('other', old + '!')",
        server.url("/")
    );
    run(&scratch, &code, &[&APPLY[..], &[&server.allow()]].concat()).fails(1, "other under mnt changed during the run");
    assert_eq!(scratch.get("other"), "my own");
}

#[test]
fn undo_waits_until_every_file_is_as_it_was_applied() {
    let scratch = planted();
    let first = tree(&scratch.mnt(""));
    run(&scratch, CODE, &APPLY).ok();
    scratch.put("made", "own");
    let edited = tree(&scratch.mnt(""));
    scratch
        .run(&["undo"])
        .fails(1, "nothing was undone: made under mnt changed since it was applied");
    assert_eq!(tree(&scratch.mnt("")), edited);
    scratch.put("made", "new");
    scratch.run(&["undo"]).ok();
    assert_eq!(tree(&scratch.mnt("")), first);
}

#[test]
fn undo_knows_the_folder_and_takes_back_only_the_last_change() {
    let scratch = Scratch::new();
    scratch.write("notes/a", "0");
    for content in ["1", "2"] {
        run(
            &scratch,
            &format!("write('a', '{content}')"),
            &[&APPLY[..], &["--mnt=notes"]].concat(),
        )
        .ok();
    }
    scratch.run(&["undo"]).ok();
    scratch.run(&["undo"]).fails(1, "nothing to undo");
    assert_eq!(scratch.read("notes/a"), "1");
}

#[test]
fn a_root_that_has_become_a_symlink_is_not_followed() {
    let scratch = Scratch::new();
    scratch.write("notes/a", "old");
    scratch.write("elsewhere/own", "");
    run(&scratch, "remove('a')", &[&APPLY[..], &["--mnt=notes"]].concat()).ok();
    let mut terminal = at_terminal(&scratch, "write('b', 'x')", &["--mnt=notes"]);
    terminal.expect("Allow?");
    fs::remove_dir(scratch.path("notes"))
        .and_then(|()| symlink("elsewhere", scratch.path("notes")))
        .unwrap();
    terminal
        .press("y\n")
        .finish()
        .fails(1, "nothing was applied: cannot open");
    scratch.run(&["undo"]).fails(1, "a symlink now leads from there");
    assert_eq!(tree(&scratch.path("elsewhere")).len(), 1);
}

#[test]
fn a_damaged_or_newer_record_is_named_and_kept() {
    let scratch = planted();
    run(&scratch, CODE, &APPLY).ok();
    let record = scratch.read("workspace/undo/last");
    let applied = tree(&scratch.mnt(""));
    let newer = record.replace(r#""version":2"#, r#""version":3"#);
    let escaping = record.replace(r#""made""#, r#""../made""#);
    for (content, words) in [
        ("", "damaged"),
        (record.trim_end_matches("old"), "damaged"),
        (&escaping, "damaged"),
        (&newer, "upgrade"),
    ] {
        scratch.write("workspace/undo/last", content);
        scratch.run(&["undo"]).fails(1, "undo/last").fails(1, words);
        assert_eq!(
            (scratch.read("workspace/undo/last").as_str(), &tree(&scratch.mnt(""))),
            (content, &applied)
        );
    }
}
