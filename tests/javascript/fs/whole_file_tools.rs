//! Version 1 recordings and canned calls, for which `fs` makes the tool calls that it made in release 1.

use std::fs;

use crate::support::{Scratch, json, repository};

#[test]
fn a_version_1_recording_of_every_function_replays() {
    let scratch = Scratch::new();
    for end in ["js", "jsonl", "out"] {
        let data = repository(&format!("tests/data/files/whole-file-tools.{end}"));
        scratch.write(&format!("old.{end}"), fs::read(data).unwrap());
    }
    let replayed = scratch.run(&["run", "--replay=old.jsonl", "old.js"]);
    assert_eq!(replayed.ok(), scratch.read("old.out"));
}

/// Runs cases of one plugin, each of which is the expression that its tool returns and the rest of its file.
#[track_caller]
fn passes(cases: &[(&str, &str)]) {
    let scratch = Scratch::new();
    let fields = "uses = ['file_read', 'file_write', 'file_stat']";
    scratch.plugin(
        "p",
        fields,
        "({ code }) => { const fs = require('fs'); return String(eval(code)) }",
    );
    for (number, (code, rest)) in cases.iter().enumerate() {
        scratch.write(
            &format!("p/tests/{number}.toml"),
            format!("args.code = {}\n{rest}", json!(code)),
        );
    }
    scratch.run(&["plugin", "test", "p"]).ok();
}

#[test]
fn canned_calls_answer_fs_and_what_release_1_lacked_reaches_the_files_of_the_case() {
    passes(&[
        (
            "fs.readFileSync('a')",
            "calls = [{ tool = 'file_read', args.path = 'a', result = 'canned' }]\nexpect.result = 'canned'",
        ),
        (
            "fs.mkdirSync('d'); fs.writeSync(fs.openSync('d/b', 'w'), fs.readFileSync('a'))",
            "calls = [{ tool = 'file_read', result = 'canned' }]\nexpect.files = { 'd/b' = 'canned' }",
        ),
        (
            "try { fs.writeFileSync('a', 'x') } catch (error) { error.code }",
            "calls = [{ tool = 'file_write', args.content = 'x', error = 'denied: no' }]\nexpect.result = 'EACCES'",
        ),
    ]);
}

#[test]
fn stat_has_the_details_that_are_canned_or_real_and_invents_none() {
    passes(&[
        (
            "const { size, mtime, mode } = fs.statSync('a'); [size, mtime.getTime(), mode.toString(8)]",
            "expect.result = '5,1500,100600'
            calls = [{ tool = 'file_stat', result = { exists = true, isDir = false, size = 5, mtime = 1500, mode = 0o600 } }]",
        ),
        (
            "fs.statSync('a').mtimeMs",
            "expect = { error = 'failed', contains = ['stats.mtimeMs'] }
            calls = [{ tool = 'file_stat', result = { exists = true, isDir = false, size = 5 } }]",
        ),
        (
            "fs.readFileSync('b') + (fs.statSync('a').mtimeMs > 0)",
            "files.a = ''\nexpect.result = 'real: true'\ncalls = [{ tool = 'file_read', result = 'real: ' }]",
        ),
    ]);
}
