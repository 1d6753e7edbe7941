//! What `fs` needs of the cage and the gate, and how a refusal ends a run.

use super::{ALLOW, run};
use crate::support::{Scratch, json};

#[test]
fn a_denial_is_eacces_and_still_a_denial_if_it_is_not_caught() {
    let outcome = Scratch::new().js("require('fs').writeFileSync('a', '')", &[]);
    outcome
        .fails(3, "EACCES: permission denied, open 'a'")
        .fails(3, "--allow file:a");
}

#[test]
fn a_plugin_that_may_not_look_is_not_told_that_a_file_is_missing() {
    let scratch = Scratch::new();
    scratch.plugin("blind", "", "() => require('fs').existsSync('a')");
    scratch
        .call("run", json!({}), &["--plugin=blind"])
        .fails(1, "ENOSYS")
        .fails(1, "file_stat");
}

#[test]
fn each_function_needs_only_its_own_tool() {
    let cases = [
        (
            "'file_read'",
            "fs.readFileSync('dir/a'); fs.readFileSync('large'); fs.readFileSync(fs.openSync('dir/a'))",
        ),
        (
            "'file_write'",
            "for (const flag of ['w', 'w+', 'a', 'a+', 'r+']) fs.writeFileSync('dir/a', 'x', { flag });
            fs.writeFileSync('b', 'x'.repeat(2e6), { flag: 'wx+' }); fs.mkdirSync('c/d', { recursive: true });
            fs.mkdtempSync('t'); fs.truncateSync('large', 1); fs.utimesSync('large', 1, 1)",
        ),
        (
            "'file_remove'",
            "fs.unlinkSync('dir/a'); fs.rmdirSync('dir'); fs.rmSync('large'); fs.rmSync('none', { force: true })",
        ),
        ("'file_remove', 'file_list'", "fs.rmSync('dir', { recursive: true })"),
        (
            "'file_list'",
            "fs.readdirSync('.', { recursive: true }); fs.opendirSync('dir')",
        ),
        (
            "'file_stat'",
            "fs.lstatSync('dir'); fs.accessSync('dir'); fs.realpathSync('dir')",
        ),
        ("'file_move'", "fs.renameSync('dir/a', 'b')"),
        ("'file_read', 'file_write'", "fs.copyFileSync('large', 'b')"),
    ];
    for (uses, code) in cases {
        let scratch = Scratch::new();
        scratch.put("dir/a", "text");
        scratch.put("large", vec![b'x'; 2 << 20]);
        let tool = format!("() => {{ const fs = require('fs'); {code}; return 'done' }}");
        scratch.plugin("p", &format!("uses = [{uses}]"), &tool);
        assert_eq!(scratch.call_plugin("p", &[ALLOW]).ok().trim(), "done", "{uses}");
        scratch.plugin("p", "", &tool);
        scratch.call_plugin("p", &[ALLOW]).fails(1, "ENOSYS");
    }
}

#[test]
fn a_plugin_that_may_only_write_cannot_open_a_file_to_read_it() {
    let scratch = Scratch::new();
    scratch.put("a", "kept");
    scratch.plugin("p", "uses = ['file_write']", "() => require('fs').openSync('a', 'r+')");
    scratch
        .call_plugin("p", &[ALLOW])
        .fails(1, "ENOSYS")
        .fails(1, "file_read");
}

#[test]
fn every_form_of_a_denied_change_ends_the_run_as_a_denial() {
    let scratch = Scratch::new();
    scratch.put("dir/a", "kept");
    for call in [
        "fs.mkdirSync('new')",
        "fs.rmSync('dir', { recursive: true, force: true })",
        "fs.cpSync('dir', 'new', { recursive: true })",
        "await fs.promises.open('dir/a', 'w')",
        "fs.utimes('dir/a', 1, 1, (error) => { throw error })",
    ] {
        scratch
            .js(&format!("const fs = require('fs'); {call}"), &[])
            .fails(3, "EACCES");
    }
    assert_eq!(scratch.get("dir/a"), "kept");
}

#[test]
fn removing_by_force_what_is_not_there_needs_no_permission() {
    let code = "fs.rmSync('none', { force: true }); fs.rmSync('none', { force: true, recursive: true }); print('done')";
    assert_eq!(run(&Scratch::new(), code, &[]), "done\n");
}

#[test]
fn a_limit_has_its_code_and_still_ends_the_run_as_a_limit() {
    let scratch = Scratch::new();
    scratch.put("a", "");
    scratch
        .js("for (;;) require('fs').openSync('a')", &[])
        .fails(4, "EMFILE: too many open files, open 'a'");
}

#[test]
fn the_common_calls_are_one_call_each_in_the_log() {
    let scratch = Scratch::new();
    let code = "fs.writeFileSync('a', 'x'); fs.appendFileSync('a', 'y'); fs.statSync('a'); fs.readFileSync('a');
        fs.readdirSync('.', { withFileTypes: true });";
    run(&scratch, code, &[ALLOW]);
    let mut calls = scratch.logged(&["outcome", "tool"]);
    calls.retain(|call| call.contains("file_"));
    let tools = ["file_write", "file_write", "file_stat", "file_read", "file_list"];
    assert_eq!(calls, tools.map(|tool| format!("ok {tool}")));
}
