//! A file that may not be read is out of sight and out of reach, by every route.

use std::os::unix::fs::symlink;
#[cfg(target_os = "linux")]
use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use super::{FILES, check, project};
use crate::support::{assert_has, json};
use crate::wasi::check_steps;

const HIDE: &[&str] = &["--deny=read:.env", "--deny=read:keys", FILES];

#[test]
fn no_tool_shows_or_moves_a_hidden_file() {
    let scratch = project();
    symlink("../.env", scratch.mnt("src/link")).unwrap();
    for (tool, args) in [
        ("file_read", json!({ "path": ".ENV" })),
        ("file_read", json!({ "path": "src/../.env" })),
        ("file_read", json!({ "path": "src/link" })),
        ("file_read", json!({ "path": "keys/id" })),
        ("file_read", json!({ "path": "keys/absent" })),
        ("file_stat", json!({ "path": ".env" })),
        ("file_list", json!({ "path": "keys" })),
        ("file_search", json!({ "path": "keys", "pattern": "*" })),
        ("file_move", json!({ "from": ".env", "to": "a" })),
        ("file_move", json!({ "from": "keys", "to": "a" })),
        ("file_copy", json!({ "from": "keys/id", "to": "a" })),
    ] {
        scratch.call(tool, args, HIDE).fails(3, "may not read");
    }
    assert!(!scratch.mnt("a").exists());
    assert_eq!(
        scratch.call("file_search", json!({ "pattern": "*" }), HIDE).json(),
        json!(["notes/pay.md", "src/main.rs"])
    );
}

#[test]
fn no_call_of_fs_does() {
    let scratch = project();
    scratch.put("src/deep/.env", "A=2");
    symlink("../.env", scratch.mnt("src/link")).unwrap();
    check(
        &scratch,
        &[HIDE, &["--deny=read:**/.env", "--code=workspace/mnt/src"]].concat(),
        &[
            ("fs.readFileSync('.env')", "EACCES"),
            ("fs.openSync('.env', 'r+')", "EACCES"),
            ("fs.openSync('.env', 'a+')", "EACCES"),
            ("fs.lstatSync('src/link')", "EACCES"),
            ("fs.readlinkSync('src/link')", "EACCES"),
            ("fs.realpathSync('src/link')", "EACCES"),
            ("fs.copyFileSync('.env', '/tmp/a')", "EACCES"),
            ("fs.renameSync('src', 'lib')", "EACCES"),
            ("fs.renameSync('src', '/tmp/src')", "EACCES"),
            ("fs.rmSync('src', { recursive: true })", "EACCES"),
            ("fs.readFileSync('/code/deep/.env')", "EACCES"),
            ("fs.readdirSync('/code/deep')", ""),
            (
                "fs.readdirSync('.', { recursive: true }).sort()",
                "notes,notes/pay.md,src,src/deep,src/main.rs",
            ),
            ("fs.cpSync('src', 'copy', { recursive: true })", "ok"),
        ],
    );
    assert!(!scratch.mnt("copy/deep/.env").exists() && scratch.mnt("src/deep/.env").exists());
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn no_call_of_wasi_does() {
    let steps = [
        ("read .env", "EACCES"),
        ("stat keys/id", "EACCES"),
        ("list keys", "EACCES"),
        ("rename .env a", "EACCES"),
    ];
    assert_has(&check_steps(&project(), HIDE, &steps), "--deny read:.env");
}

#[test]
fn what_a_named_link_points_to_is_hidden_too() {
    let scratch = project();
    symlink("notes", scratch.mnt("vault")).unwrap();
    let cases = [
        ("fs.readFileSync('notes/pay.md')", "EACCES"),
        ("fs.unlinkSync('vault')", "EACCES"),
    ];
    check(&scratch, &["--deny=read:vault", FILES], &cases);
}

#[test]
fn with_a_default_of_deny_only_the_way_to_what_is_allowed_shows() {
    let scratch = project();
    scratch.put("src/lib/a.rs", "a");
    check(
        &scratch,
        &["--default=read=deny", "--allow=read:src/lib"],
        &[
            ("fs.readdirSync('.', { recursive: true })", "src,src/lib,src/lib/a.rs"),
            ("fs.readFileSync('src/lib/a.rs')", "a"),
            ("fs.readFileSync('src/main.rs')", "EACCES"),
        ],
    );
    scratch.run(&["grants", "add", "read:notes"]).ok();
    check(
        &scratch,
        &["--default=read=deny"],
        &[("fs.readFileSync('notes/pay.md')", "salary")],
    );
}

#[test]
fn a_preview_shows_nothing_of_a_hidden_file_that_it_replaces_or_removes() {
    let scratch = project();
    let script = "const fs = require('fs'); fs.writeFileSync('.env', 'B=2'); fs.unlinkSync('keys/id')";
    let previewed = scratch.js(script, &[HIDE, &["--preview", "-y"]].concat());
    let undone = scratch.run(&[&["undo"], HIDE].concat());
    for shown in [
        previewed.fails(0, "change file .env (not shown").to_string(),
        undone.fails(0, "").to_string(),
    ] {
        assert!(!shown.contains("A=1") && !shown.contains("key\n"), "{shown}");
    }
    assert_eq!(scratch.get(".env"), "A=1");
}

#[test]
fn a_recording_does_not_give_back_what_is_now_hidden() {
    let scratch = project();
    let script = "print(require('fs').readFileSync('/mnt/.env'))";
    scratch.js(script, &["--record=run.jsonl"]).ok();
    assert_eq!(
        scratch.js(script, &["--replay=run.jsonl", "--deny=read:keys"]).ok(),
        "A=1\n"
    );
    let refused = scratch.js(script, &["--replay=run.jsonl", "--deny=read:.env"]);
    assert_eq!(refused.fails(3, "read .env, which may not be read now").stdout, "");
}

#[test]
fn a_read_that_is_to_be_asked_about_waits_for_a_yes() {
    let scratch = project();
    scratch.configure("[gate]\nask = ['read:notes']");
    let mut terminal = scratch
        .nocturn(&["call", "file_read", "--arg=path=notes/pay.md"])
        .in_terminal();
    terminal
        .expect("read notes/pay.md")
        .answer("a+")
        .expect("salary")
        .finish()
        .ok();
    assert_eq!(
        scratch.call("file_read", json!({ "path": "notes/pay.md" }), &[]).ok(),
        "salary"
    );
}

#[test]
fn a_recording_knows_what_was_listed_found_moved_or_read_for_it() {
    for (code, hidden) in [
        ("nocturn.call('p_run', {})", ".env"),
        ("nocturn.call('p_run', {})", "link"),
        ("fs.readdirSync('.')", ".env"),
        ("nocturn.call('file_list', {})", "keys"),
        ("fs.readFileSync('/code/id')", "keys/id"),
        ("fs.renameSync('keys', 'k'); fs.readFileSync('k/id')", "keys/id"),
        (
            "fs.renameSync('keys', '/tmp/k'); fs.readFileSync('/tmp/k/id')",
            "keys/id",
        ),
    ] {
        let scratch = project();
        symlink(".env", scratch.mnt("link")).unwrap();
        scratch.plugin(
            "p",
            "uses = ['file_read']",
            "() => require('fs').readFileSync('link', 'utf8')",
        );
        scratch.run(&["plugin", "install", "-y", "p"]).ok();
        let script = format!("const fs = require('fs'); {code}; print('done')");
        scratch
            .js(&script, &["--record=run.jsonl", "--code=workspace/mnt/keys", FILES])
            .ok();
        std::fs::remove_file(scratch.mnt("link")).unwrap();
        let replay = |hidden: &str| scratch.js(&script, &["--replay=run.jsonl", &format!("--deny=read:{hidden}")]);
        assert_eq!(replay("src/main.rs").ok(), "done\n", "{code}");
        let refusal = format!("read {hidden}, which may not be read now");
        assert_eq!(replay(hidden).fails(3, &refusal).stdout, "", "{code}");
    }
}

#[test]
fn no_error_or_result_says_where_a_link_to_something_hidden_leads() {
    let scratch = project();
    scratch.put("keys/merger/plan", "plan");
    symlink("../keys/merger/plan", scratch.mnt("src/file")).unwrap();
    symlink("../keys/merger", scratch.mnt("src/folder")).unwrap();
    let calls = [
        ("file_read", json!({ "path": "src/file" })),
        ("file_stat", json!({ "path": "src/file", "details": true })),
        (
            "file_write",
            json!({ "path": "src/file", "content": "", "append": true }),
        ),
        ("file_mkdir", json!({ "path": "src/folder" })),
        ("file_mkdir", json!({ "path": "src/folder/new" })),
        ("file_remove", json!({ "path": "src/folder/absent" })),
        ("file_copy", json!({ "from": "src/main.rs", "to": "src/file" })),
        ("file_move", json!({ "from": "src/main.rs", "to": "src/folder/new" })),
    ];
    let only_source = ["--default=read=deny", "--allow=read:src"];
    for flags in [HIDE, &["--deny=read:keys"], &only_source] {
        for (tool, args) in &calls {
            let refused = scratch.call(tool, args.clone(), flags);
            let shown = refused.fails(3, "may not read src/f").to_string();
            assert!(!shown.contains("merger"), "{shown}");
        }
    }
    symlink("../notes", scratch.mnt("src/plain")).unwrap();
    check(&scratch, HIDE, &[("fs.writeFileSync('src/plain/a', 'a')", "ok")]);
    assert_eq!(scratch.get("notes/a"), "a");
}

#[test]
#[cfg(target_os = "linux")]
fn no_error_of_a_walk_names_something_hidden() {
    for is_folder in [false, true] {
        let scratch = project();
        scratch.put("src/hid/a", "");
        let odd = scratch.mnt("src/hid").join(OsStr::from_bytes(b"merger-\xff"));
        if is_folder {
            std::fs::create_dir(odd)
        } else {
            std::fs::write(odd, "")
        }
        .unwrap();
        for code in [
            "rmSync('src', { recursive: true })",
            "renameSync('src', 'a')",
            "renameSync('src', '/tmp/a')",
        ] {
            let refused = scratch.js(&format!("require('fs').{code}"), &["--deny=read:src/hid", FILES]);
            let shown = refused.fails(3, "may not take all of src").to_string();
            assert!(!shown.contains("merger"), "{shown}");
        }
    }
}
