//! The gate's question on a real terminal.

use crate::support::{Reply, Scratch, Server, Terminal, Value, assert_has, json};

/// Starts a script that tries to write each of `paths`.
fn write_each(scratch: &Scratch, paths: &[&str]) -> Terminal {
    let code = format!(
        "for (const path of {}) await nocturn.fs.writeFile(path, '').catch(() => {{}})",
        json!(paths)
    );
    scratch.nocturn(&["run", "-e", &code]).in_terminal()
}

fn stored(scratch: &Scratch) -> Vec<Value> {
    let grants = scratch.run(&["grants", "list", "--json"]).json();
    grants
        .as_array()
        .unwrap()
        .iter()
        .map(|grant| grant["pattern"].clone())
        .collect()
}

#[test]
fn the_question_names_caller_tool_and_target_and_offers_each_answer() {
    let scratch = Scratch::new();
    let call = scratch
        .nocturn(&["call", "file_remove", "--arg", "path=out/a.md"])
        .env("NO_COLOR", "1");
    insta::assert_snapshot!(call.in_terminal().answer("n").finish(), @r"
    status: 3
    --- stderr

    nocturn: direct wants file_remove to remove out/a.md under mnt
      n   deny
      y   allow once
      p   allow file:out/a.md until this process ends
      a   allow file:out/a.md always
      p+  allow file:out/** until this process ends
      a+  allow file:out/** always
    Allow? [N/y/p/a/p+/a+] n
    error: file_remove may not remove out/a.md: the user said no; to permit it, pass --allow file:out/a.md
    ");
}

#[test]
fn each_answer_covers_what_it_says_and_no_more() {
    for (answer, rulings, grants) in [
        ("n", "deny deny deny deny", &[][..]),
        ("", "deny deny deny deny", &[]),
        ("y", "allow deny deny deny", &[]),
        (" YES ", "allow deny deny deny", &[]),
        ("p", "allow allow deny deny", &[]),
        ("a", "allow allow deny deny", &["file:out/a"]),
        ("p+", "allow allow allow deny", &[]),
        ("a+", "allow allow allow deny", &["file:out/**"]),
    ] {
        let scratch = Scratch::new();
        let mut terminal = write_each(&scratch, &["out/a", "out/a", "out/b", "top"]);
        terminal.answer(answer);
        for _ in rulings.split(' ').skip(1).filter(|ruling| *ruling == "deny") {
            terminal.answer("n");
        }
        terminal.finish().ok();
        assert_eq!(scratch.logged(&["ruling"]).join(" "), rulings, "{answer}");
        assert_eq!(stored(&scratch), grants, "{answer}");
        assert_eq!(
            scratch.try_write("out/a", &[]).status == 0,
            !grants.is_empty(),
            "{answer}"
        );
    }
}

#[test]
fn nonsense_and_the_end_of_input_are_a_no() {
    let scratch = Scratch::new();
    write_each(&scratch, &["a"])
        .answer("sure")
        .answer("y+")
        .answer("yy")
        .finish()
        .ok();
    write_each(&scratch, &["a"])
        .expect("Allow?")
        .press("\x04")
        .finish()
        .ok();
    assert_eq!(scratch.logged(&["ruling", "by"]), ["deny approver"; 2]);
}

#[test]
fn ctrl_c_at_the_question_cancels_the_run() {
    let scratch = Scratch::new();
    assert_eq!(
        write_each(&scratch, &["a"])
            .expect("Allow?")
            .press("\x03")
            .finish()
            .status,
        130
    );
    assert_eq!(
        scratch.logged(&["outcome", "tool"]),
        ["cancelled file_write", "cancelled code_run"]
    );
    assert!(!scratch.mnt("a").exists());
}

#[test]
fn what_was_typed_before_the_question_does_not_answer_it() {
    let scratch = Scratch::new();
    let code = "while (!(await nocturn.fs.stat('go')).exists); await nocturn.fs.writeFile('a', '')";
    let mut terminal = scratch.nocturn(&["run", "-e", code]).in_terminal();
    // The echo shows that the terminal has queued both a whole line and the start of another.
    terminal.press("yes\nyes").expect("yes\r\nyes");
    scratch.put("go", "");
    terminal.answer("").finish().fails(3, "the user said no");
}

#[test]
fn neither_stdin_nor_the_yes_flag_answers() {
    let scratch = Scratch::new();
    let remove = || {
        scratch
            .nocturn(&["-y", "call", "file_remove", "--arg", "path=a"])
            .stdin("y\ny\n")
    };
    scratch.put("a", "kept");
    remove().run().fails(3, "nobody to ask");
    remove().in_terminal().answer("n").finish().fails(3, "the user said no");
    assert_eq!(scratch.get("a"), "kept");
}

#[test]
fn a_guests_control_and_bidi_characters_never_reach_the_screen() {
    let scratch = Scratch::new();
    let code = r"const trick = 'a\x1b[2K\r\x9b\x07\u202e\u2066'; print(trick); console.error(trick);
        await nocturn.fs.writeFile(`${trick}\nb/c`, ''); throw new Error(trick)";
    let mut screen = scratch
        .nocturn(&["run", "-e", code])
        .env("NO_COLOR", "1")
        .in_terminal()
        .answer("a")
        .finish()
        .stderr;
    screen += &(scratch.run(&["grants", "list"]).ok() + &scratch.run(&["log"]).ok());
    assert!(
        !screen.contains(['\x1b', '\r', '\u{9b}', '\x07', '\u{202e}', '\u{2066}']),
        "{screen:?}"
    );
    assert!(!screen.contains("\nb/c"), "{screen}");
    assert_has(&screen, "202e");
}

#[test]
fn always_for_a_file_named_star_grants_only_that_file() {
    let scratch = Scratch::new();
    write_each(&scratch, &["*"]).answer("a").finish().ok();
    assert_eq!(stored(&scratch), [r"file:\*"]);
    scratch.try_write("*", &[]).ok();
    scratch.try_write("other", &[]).fails(3, "nobody to ask");
}

#[test]
fn always_for_a_read_does_not_permit_a_write() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok(""));
    let args = json!({ "url": server.url("/") });
    scratch
        .nocturn(&["call", "http_read", &args.to_string()])
        .in_terminal()
        .answer("a")
        .finish()
        .ok();
    assert_eq!(stored(&scratch), [format!("net-read:{}", server.host())]);
    scratch.call("http_read", args.clone(), &[]).ok();
    scratch
        .call("http_write", args, &[])
        .fails(3, &format!("--allow net:{}", server.host()));
}
