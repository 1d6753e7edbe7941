//! What is shown, and the one question.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};

use insta::assert_snapshot;

use super::{APPLY, HELPERS, at_terminal, run, set_mode, tree};
use crate::support::{Scratch, Value, assert_has, json, repository};

const FORTY: &str = "for (let n = 0; n < 40; n++) write(`out/${n}`, 'x\\n')";

#[test]
fn without_a_terminal_every_kind_of_change_is_shown_and_none_is_made() {
    let scratch = Scratch::new();
    for (path, content) in [
        ("a.txt", "1\n2\n3\n4\n5\n6\n"),
        ("gone", "bye"),
        ("old/kept", "k"),
        ("same", "s"),
        ("pic", "\0"),
    ] {
        scratch.put(path, content);
    }
    symlink("same", scratch.mnt("link")).unwrap();
    let first = tree(&scratch.mnt(""));
    let code = "write('a.txt', read('a.txt').replace('6', 'six')); remove('gone'); move('old', 'new'); remove('link');
        write('same', 's'); write('pic', '/w==', { encoding: 'base64', append: true }); write('tmp', ''); remove('tmp');
        nocturn.memory.write('n.md', 'note\\n'); nocturn.notify('done', 'Tidy');
        nocturn.remind('2999-01-01T00:00:00Z', 'look'); print(read('new/kept'))";
    assert_snapshot!(run(&scratch, code, &["--preview", "--allow=file:*"]), @r#"
    status: 0
    --- stdout
    k
    --- stderr

    change file a.txt
    --- a/a.txt
    +++ b/a.txt
    @@ -3,4 +3,4 @@
     3
     4
     5
    -6
    +six
    remove file gone
    --- a/gone
    +++ /dev/null
    @@ -1 +0,0 @@
    -bye
    \ No newline at end of file
    remove link link -> same
    create folder new
    move file old/kept -> new/kept
    remove folder old
    change file pic (binary, 1 -> 2 bytes)
    create memory note n.md
    --- /dev/null
    +++ b/n.md
    @@ -0,0 +1 @@
    +note
    set reminder for 2999-01-01T00:00:00Z: "look"
    send notification "Tidy: done"

    This would change 2 files, remove 1 file, remove 1 link, create 1 folder, move 1 file, remove 1 folder, create 1 memory note, set 1 reminder, send 1 notification (files under mnt; lines +2 -2; 1 shown by size only).
    Nothing was applied, as there is no terminal to ask on; -y applies what rules and grants cover.
    "#);
    assert_eq!(
        (tree(&scratch.mnt("")), tree(&scratch.path("workspace/memory")).len()),
        (first, 0)
    );
    assert_eq!(scratch.call("remind_list", json!({}), &[]).json(), json!([]));
}

#[test]
fn one_yes_applies_forty_files_without_running_the_code_again_and_grants_nothing() {
    let scratch = Scratch::new();
    let mut terminal = at_terminal(&scratch, &format!("{FORTY}; write('id', crypto.randomUUID())"), &[]);
    terminal.expect("direct wants to create 41 files, create 1 folder");
    assert!(tree(&scratch.mnt("")).is_empty());
    let screen = terminal.answer("y").finish();
    screen.ok();
    assert_eq!(
        (screen.stderr.matches("Allow?").count(), tree(&scratch.mnt("")).len()),
        (1, 42)
    );
    assert_has(&screen.stderr, &format!("+{}\n", scratch.get("id")));
    assert_eq!(
        scratch.logged(&["ruling", "by", "tool"]),
        ["allow approver file_write"; 41]
    );
    assert_eq!(scratch.run(&["grants", "list", "--json"]).json(), json!([]));
}

#[test]
fn anything_but_yes_applies_nothing_even_where_rules_allow_it() {
    for answers in [&["n"][..], &[""], &["a", "p", "a+"]] {
        let scratch = Scratch::new();
        let mut terminal = at_terminal(&scratch, "write('a', 'x')", &["--allow=file:*"]);
        for answer in answers {
            terminal.answer(answer);
        }
        terminal.finish().fails(3, "nothing was applied: the user said no");
        assert!(tree(&scratch.mnt("")).is_empty());
        assert_eq!(scratch.logged(&["ruling", "target", "by"]), ["deny a approver"]);
    }
}

#[test]
fn a_terminal_gets_colour_and_none_of_a_guests_control_characters() {
    let scratch = Scratch::new();
    let code = format!(
        r"{HELPERS} write('a\x1b[2K\nb', 'x\x1b[1A\rremove file y\u202e\u200b\t.\n'); nocturn.notify('m\x1b[2J\nn')"
    );
    let mut terminal = scratch
        .nocturn(&["run", "--preview", "-e", &code])
        .env("TERM", "xterm")
        .in_terminal();
    let screen = terminal.answer("n").finish().stderr;
    assert_has(&screen, r"create file a\u{1b}[2K\u{a}b");
    assert_has(
        &screen,
        "\x1b[32m+x\\u{1b}[1A\\u{d}remove file y\\u{202e}\\u{200b}\t.\x1b[0m\n",
    );
    assert_has(&screen, r#""m\u{1b}[2J\u{a}n""#);
    assert!(
        !["\x1b[2K", "\x1b[1A", "\x1b[2J"]
            .iter()
            .any(|control| screen.contains(control))
    );
}

#[test]
fn a_mode_and_a_file_that_is_too_long_for_a_diff_are_pointed_out() {
    let scratch = Scratch::new();
    ["key", "tool"]
        .iter()
        .for_each(|path| set_mode(&scratch.put(path, "x"), 0o700));
    let code =
        "remove('key'); write('key', 'x'); move('tool', 'new'); write('new', 'y'); write('big', 'x'.repeat(3e6))";
    let shown = run(&scratch, code, &["--preview"]);
    shown
        .fails(0, "change file key (mode 700 -> 6")
        .fails(0, "create file new (executable)");
    shown
        .fails(0, "create file big (too long to show, 3000000 bytes)")
        .fails(0, "1 shown by size only");
}

#[test]
fn a_run_that_comes_to_nothing_says_so_and_keeps_the_last_undo() {
    let scratch = Scratch::new();
    run(&scratch, "write('a', 'x')", &APPLY).ok();
    run(
        &scratch,
        "write('a', 'x'); move('a', 'b'); move('b', 'a')",
        &["--preview", "-y"],
    )
    .fails(0, "Nothing would");
    run(&scratch, "nocturn.notify('hello')", &APPLY).fails(0, "notification: hello");
    scratch.run(&["undo"]).fails(0, "back: remove 1 file");
    scratch.run(&["undo"]).fails(1, "there is nothing to undo");
}

#[test]
fn with_json_the_preview_is_one_line_on_stderr() {
    let scratch = Scratch::new();
    let outcome = scratch.try_write("a", &[&APPLY[..], &["--json"]].concat());
    assert_eq!(outcome.json()["path"], "a");
    assert_eq!(
        serde_json::from_str::<Value>(&outcome.stderr).unwrap()["preview"]["list"],
        "create file a\n"
    );
    assert_eq!(scratch.run(&["undo", "--json"]).json()["list"], "remove file a\n");
}

#[test]
fn a_moved_file_is_renamed_however_large_it_is() {
    let scratch = Scratch::new();
    let film = fs::File::create(scratch.mnt("film")).unwrap();
    film.set_len(1 << 32).unwrap();
    let inode = |path| fs::metadata(scratch.mnt(path)).unwrap().ino();
    run(&scratch, "move('film', 'films/one')", &APPLY).ok();
    assert_eq!(inode("films/one"), film.metadata().unwrap().ino());
    scratch.run(&["undo"]).ok();
    assert_eq!(inode("film"), film.metadata().unwrap().ino());
}

#[test]
fn the_readme_shows_a_real_preview() {
    let scratch = Scratch::new();
    scratch.write("notes/todo.md", "- [x] Water the tomatoes\n- [ ] Renew the passport\n");
    scratch.write("notes/week-01.md", "");
    let tidy =
        r"move('week-01.md', 'archive/week-01.md'); write('todo.md', read('todo.md').replace(/.*\[x].*\n/g, ''))";
    let screen = at_terminal(&scratch, tidy, &["--mnt=notes"])
        .answer("y")
        .finish()
        .stderr;
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    let sample = readme
        .split_once("--preview --mnt notes tidy.js\n")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0;
    assert_eq!(
        screen,
        sample.replace("…/notes", scratch.path("notes").to_str().unwrap())
    );
}
