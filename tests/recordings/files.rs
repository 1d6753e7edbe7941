//! The file itself: where it may be written, and what is made of one that was edited or damaged.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{RECORD, REPLAY, drop_clocks, lines};
use crate::support::{Scratch, Value, json};

const CODE: &str = "print(await nocturn.fs.readFile('é'), await nocturn.fs.stat('é'), Date.now(), Math.random())";

/// Has a recording of [`CODE`]. Returns what that printed, and the recording's text.
fn recorded(scratch: &Scratch) -> (String, String) {
    scratch.put("é", "one\r\ntwo");
    (scratch.js(CODE, &[RECORD]).ok(), scratch.read("run.jsonl"))
}

#[test]
fn a_recording_of_version_1_still_replays() {
    let scratch = Scratch::new();
    let text = r#"{"format":"nocturn-recording","version":1,"time":"2026-01-05T10:00:00Z","seed":"00"}
        {"clock":{"now":[1767607200012]}}
        {"tool":"file_read","args":{"path":"a"},"error":{"code":"not_found","message":"gone"}}
        {"end":"finished","result":"0"}"#;
    scratch.write("run.jsonl", text);
    let code = "print(new Date(), await nocturn.fs.readFile('a').catch((error) => error.message),
        Buffer.from(crypto.getRandomValues(new Uint8Array(4))).toString('hex'))";
    // The start of SHA-256 of the seed and the number 2. The first block seeds `Math.random`.
    assert_eq!(
        scratch.js(code, &[REPLAY]).ok(),
        "2026-01-05T10:00:00.012Z gone 056503f5\n"
    );
}

#[test]
fn a_recording_replays_however_an_editor_or_a_formatter_has_saved_it() {
    let scratch = Scratch::new();
    let (printed, text) = recorded(&scratch);
    let pretty: String = lines(&scratch).iter().map(|line| format!("{line:#}\n")).collect();
    let crlf = format!("\u{feff}\r\n{}", text.replace('\n', " \r\n\r\n"));
    for variant in [crlf, pretty, text.trim_end().to_owned(), text.replace('é', "\\u00e9")] {
        scratch.write("run.jsonl", variant);
        assert_eq!(scratch.js(CODE, &[REPLAY]).ok(), printed);
    }
}

#[test]
fn a_damaged_recording_is_refused_with_its_line_before_anything_runs() {
    let scratch = Scratch::new();
    recorded(&scratch);
    let text = drop_clocks(&scratch);
    let before = |marker: &str| text.split(marker).next().unwrap().to_owned();
    for (damaged, complaint) in [
        (String::new(), "run.jsonl does not start as a recording does"),
        (
            text.split_once('\n').unwrap().1.to_owned(),
            "does not start as a recording does",
        ),
        (before("\"seed"), "run.jsonl:1: the recording is cut off"),
        (before("isDir"), "run.jsonl:3: the recording is cut off"),
        (before("{\"end"), "run.jsonl:3: the recording is cut off"),
        (text.repeat(2), "run.jsonl:5: this comes after the `end` line"),
        (
            text.replace("\"version\":2", "\"version\":3,\"new\":0"),
            "format version 3",
        ),
        (
            text.replacen("\"result\"", "\"reslut\"", 1),
            "run.jsonl:2: unknown field `reslut`; did you mean `result`?",
        ),
        (
            text.replacen("\"result\"", "\"by\"", 1),
            "run.jsonl:2: this line needs either `result` or `error`",
        ),
        (
            text.replacen("\"tool\"", "\"wait\":1,\"tool\"", 1),
            "run.jsonl:2: a line has exactly one of",
        ),
        (
            text.replace("finished", "stopped"),
            "run.jsonl:4: a run that was stopped needs an `error`",
        ),
    ] {
        scratch.write("run.jsonl", damaged);
        assert_eq!(scratch.js("print('ran')", &[REPLAY]).fails(2, complaint).stdout, "");
    }
    scratch
        .js("", &["--replay=none.jsonl"])
        .fails(2, "cannot read none.jsonl");
    scratch.js("", &[RECORD, REPLAY]).fails(2, "cannot be used with");
}

#[test]
fn a_place_that_cannot_take_a_recording_is_refused_before_anything_runs() {
    let scratch = Scratch::new();
    scratch.write("script.js", "print('ran')");
    for (path, complaint) in [
        ("script.js", "is not a recording"),
        ("none/run.jsonl", "folder does not exist"),
        ("home", "not a regular file"),
    ] {
        assert_eq!(
            scratch
                .run(&["run", "script.js", "--record", path])
                .fails(2, complaint)
                .stdout,
            ""
        );
    }
    assert_eq!(scratch.read("script.js"), "print('ran')");
}

#[test]
fn an_earlier_recording_is_replaced_only_by_a_run_that_ends() {
    let scratch = Scratch::new();
    let (_, text) = recorded(&scratch);
    scratch.run(&["call", "file_raed", RECORD]).fails(2, "did you mean");
    scratch
        .run(&["call", "file_read", "{ not json", RECORD])
        .fails(2, "not valid JSON");
    scratch.plugin("p", "", "() => 1");
    scratch.call_plugin("p", &["[]", RECORD]).fails(2, "invalid arguments");
    let mut terminal = scratch
        .nocturn(&["run", "-e", "print('up'); for (;;);", RECORD])
        .in_terminal();
    terminal.expect("up");
    terminal.press("\x03");
    terminal.finish().fails(130, "");
    assert_eq!(scratch.read("run.jsonl"), text);

    symlink("run.jsonl", scratch.path("link")).unwrap();
    scratch.js("", &["--record=link"]).ok();
    drop_clocks(&scratch);
    assert_eq!(lines(&scratch)[1..], [json!({ "end": "finished", "result": "0" })]);
    assert_eq!(
        fs::metadata(scratch.path("run.jsonl")).unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn a_run_cannot_see_its_own_recording() {
    let scratch = Scratch::new();
    let listed = scratch.js(
        "print(JSON.stringify(await nocturn.fs.list()))",
        &["--record=workspace/mnt/run.jsonl"],
    );
    assert_eq!(listed.json(), Value::Array(Vec::new()));
    assert!(scratch.mnt("run.jsonl").exists());
}
