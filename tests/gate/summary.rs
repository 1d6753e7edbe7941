//! What the log says that a call was about, and `log --summary`.

use super::{FILES, project, server};
use crate::support::{assert_has, json};

#[test]
fn a_last_line_has_the_path_or_the_request_and_a_refusal_its_reason() {
    let server = server();
    let scratch = project();
    scratch
        .call("file_move", json!({ "from": "./.env", "to": "b" }), &[FILES])
        .ok();
    scratch
        .call(
            "http_write",
            json!({ "url": server.url("/a?query"), "body": "body" }),
            &[&server.allow()],
        )
        .ok();
    scratch
        .call("file_read", json!({ "path": "b" }), &["--deny=read:b"])
        .fails(3, "");
    let last_lines: Vec<_> = scratch
        .audit()
        .into_iter()
        .filter(|line| line.get("outcome").is_some())
        .collect();
    assert_eq!([&last_lines[0]["path"], &last_lines[0]["to"]], [".env", "b"]);
    assert_eq!(
        ["method", "url", "sent"].map(|key| last_lines[1][key].clone()),
        [json!("POST"), json!(server.url("/a")), json!(9)]
    );
    assert_has(last_lines[2]["why"].as_str().unwrap(), "`--deny read:b` forbids it");
    assert!(!scratch.read("workspace/audit.jsonl").contains("query"));
}

#[test]
fn what_the_leak_scanner_stopped_is_among_the_denials_without_the_secret() {
    let server = server();
    let scratch = project();
    scratch
        .nocturn(&["secret", "set", "key"])
        .stdin("made-up-value-7")
        .run()
        .ok();
    scratch
        .call(
            "http_read",
            json!({ "url": server.url("/made-up-value-7") }),
            &[&server.allow()],
        )
        .fails(3, "");
    assert_has(
        &scratch.run(&["log", "--denied"]).ok(),
        &format!("denied GET {}", server.url("/[redacted]")),
    );
    assert_eq!(scratch.logged(&["by"]), ["leak scanner"]);
    assert!(!scratch.read("workspace/audit.jsonl").contains("made-up"));
}

#[test]
fn a_guests_own_words_are_no_reason_in_the_log() {
    let scratch = project();
    scratch.plugin(
        "p",
        "",
        "() => { throw Object.assign(new Error('salary'), { code: 'denied' }) }",
    );
    assert_ne!(scratch.call_plugin("p", &[]).status, 0);
    assert!(!scratch.read("workspace/audit.jsonl").contains("salary"));
}

#[test]
fn a_summary_has_what_really_happened_in_one_run() {
    let server = server();
    let scratch = project();
    scratch.run(&["log", "--summary"]).fails(1, "no such run");
    let script = format!(
        "const fs = require('fs'), attempt = (work) => Promise.try(work).catch(() => {{}});
        await fetch('{0}/a?b');
        fs.copyFileSync('.env', 'out/copy');
        fs.closeSync(fs.openSync('src/main.rs', 'r+'));
        fs.writeFileSync('/tmp/a', fs.readFileSync('notes/pay.md'));
        fs.readFileSync('/tmp/a');
        await attempt(() => fs.readFileSync('absent'));
        await attempt(() => fs.renameSync('keys/id', 'barred'));
        await attempt(() => fetch('{0}/unsent'));",
        server.url("")
    );
    scratch
        .js(
            &script,
            &[FILES, "--deny=file:barred", "--private=notes", &server.allow()],
        )
        .ok();
    let expected = json!({
        "read": [".env", "notes/pay.md", "src/main.rs"],
        "changed": ["out/copy", "src/main.rs"],
        "reached": [format!("GET {}", server.url("/a"))],
    });
    assert_eq!(scratch.run(&["log", "--summary", "--json"]).json(), expected);
    let run = scratch.logged(&["run"]).remove(0);
    scratch.js("require('fs').writeFileSync('a', '')", &["--preview"]).ok();
    assert_has(&scratch.run(&["log", "--summary"]).ok(), "Changed nothing");
    assert_eq!(
        scratch.run(&["log", "--summary", "--json", "--run", &run]).json(),
        expected
    );
}
