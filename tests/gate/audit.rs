//! The audit log: what is in it, what never is, and reading it back.

use crate::support::{Reply, Scratch, Server, assert_has, json, wait_for};

#[test]
fn each_ruling_and_the_end_of_each_call_is_a_line() {
    let scratch = Scratch::new();
    let code = "nocturn.now(); await nocturn.fs.writeFile('a', ''); await nocturn.fs.remove('b')";
    scratch.js(code, &["--allow=file:a"]).fails(3, "file_remove");
    let mut lines = scratch.audit();
    let run = lines[0]["run"].clone();
    for line in lines.iter_mut().map(|line| line.as_object_mut().unwrap()) {
        line.shift_remove("time")
            .unwrap()
            .as_str()
            .unwrap()
            .parse::<jiff::Timestamp>()
            .unwrap();
        assert_eq!(line.shift_remove("run").unwrap(), run);
    }
    insta::assert_snapshot!(lines.iter().map(|line| format!("{line}\n")).collect::<String>(), @r#"
    {"version":1,"call":2,"parent":1,"caller":"direct","tool":"time_now","outcome":"ok"}
    {"version":1,"call":3,"parent":1,"caller":"direct","tool":"file_write","kind":"file","target":"a","root":"mnt","ruling":"allow","by":"--allow file:a"}
    {"version":1,"call":3,"parent":1,"caller":"direct","tool":"file_write","outcome":"ok","path":"a"}
    {"version":1,"call":4,"parent":1,"caller":"direct","tool":"file_remove","kind":"file","target":"b","root":"mnt","ruling":"deny","by":"nobody to ask"}
    {"version":1,"call":4,"parent":1,"caller":"direct","tool":"file_remove","outcome":"denied","why":"file_remove may not remove b: there is nobody to ask: neither `nocturn approvals` nor the page of `nocturn serve` is there to answer; to permit it, pass --allow file:b","path":"b"}
    {"version":1,"call":1,"caller":"direct","tool":"code_run","outcome":"denied"}
    "#);
}

#[test]
fn a_ruling_is_written_before_its_effect_and_no_body_or_query_ever_is() {
    let scratch = Scratch::new();
    let log = scratch.path("workspace/audit.jsonl");
    let server = Server::http(move |_| Reply::ok(std::fs::read(&log).unwrap()));
    let args = json!({ "url": server.url("/?token=hunter2"), "body": "hunter2" });
    assert_has(
        scratch.call("http_write", args, &[&server.allow()]).json()["body"]
            .as_str()
            .unwrap(),
        r#""allow""#,
    );
    assert!(!scratch.read("workspace/audit.jsonl").contains("hunter2"));
}

#[test]
fn nothing_happens_that_cannot_be_logged() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("workspace/audit.jsonl")).unwrap();
    scratch.try_write("a", &["--allow=file:*"]).fails(3, "audit.jsonl");
    assert!(!scratch.mnt("a").exists());
}

#[test]
fn the_log_can_be_narrowed_and_a_damaged_line_costs_only_itself() {
    let scratch = Scratch::new();
    scratch.write("workspace/audit.jsonl", "{\"version\": 1, \"ti");
    scratch.try_write("refused", &[]).fails(3, "");
    scratch.try_write("permitted", &["--allow=file:*"]).ok();
    let lines = |flags: &[&str]| scratch.run(&[&["log"], flags].concat()).ok().lines().count();
    let run = scratch.audit()[0]["run"].take();
    assert_eq!(
        [
            lines(&[]),
            lines(&["-n3"]),
            lines(&["--run", run.as_str().unwrap()]),
            lines(&["--for=plugin:a"])
        ],
        [4, 3, 2, 0]
    );
    let denied = scratch.run(&["log", "--denied"]);
    assert!(
        denied
            .ok()
            .ends_with("direct  file_write  deny file:refused (nobody to ask)\n"),
        "{denied}"
    );
    assert_has(&denied.stderr, "was cut short by a crash");
    // It reads only the end, and so never meets that line.
    let last = scratch.run(&["log", "--denied", "-n1"]);
    assert_eq!((&last.stdout, &*last.stderr), (&denied.stdout, ""));
}

#[test]
fn a_full_log_is_rotated_and_still_read() {
    let scratch = Scratch::new();
    scratch.run(&["call", "time_now"]).ok();
    scratch.write(
        "workspace/audit.jsonl",
        scratch.read("workspace/audit.jsonl").trim_end().to_owned() + &" ".repeat(16 << 20),
    );
    scratch.run(&["call", "file_list"]).ok();
    assert_eq!(scratch.read("workspace/audit.jsonl").lines().count(), 1);
    assert_eq!(scratch.logged(&["tool"]), ["time_now", "file_list"]);
}

#[test]
fn a_guest_can_do_nothing_with_a_read_that_cannot_be_logged() {
    let scratch = Scratch::new();
    scratch.put("a", "content");
    std::fs::create_dir(scratch.path("workspace/audit.jsonl")).unwrap();
    let script = scratch.js(
        "try { print(await nocturn.fs.readFile('a')) } catch { print('caught') }",
        &[],
    );
    assert_eq!(script.fails(1, "audit.jsonl").stdout, "");
    let python = scratch.py("print(open('a').read())", &[]);
    assert_eq!(python.fails(1, "audit.jsonl").stdout, "");
}

#[test]
fn a_call_that_has_ended_is_in_the_log_while_a_question_holds_up_its_guest() {
    let scratch = Scratch::new();
    let code = "const asking = nocturn.callAsync('file_write', { path: 'asks', content: '' });
        nocturn.call('file_write', { path: 'allowed', content: '' }); await asking";
    let mut terminal = scratch
        .nocturn(&["run", "-e", code, "--allow=file:allowed"])
        .in_terminal();
    terminal.expect("asks");
    let has_ended = || scratch.logged(&["outcome", "path"]).contains(&"ok allowed".to_owned());
    wait_for("its last line", || has_ended().then_some(()));
    terminal.answer("y").finish().ok();
}
