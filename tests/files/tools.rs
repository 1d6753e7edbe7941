//! The tools that read, list, write, move and remove.

use std::fs::{self, Permissions};
use std::io::read_to_string;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::call;
use crate::support::{Scratch, json};

fn notes() -> Scratch {
    let scratch = Scratch::new();
    for (path, content) in [("b.md", "hello"), ("a/c.md", ""), ("a/d/e.md", ""), ("a/f.txt", "")] {
        scratch.put(path, content);
    }
    scratch
}

#[test]
fn read_gives_text_a_range_or_base64() {
    let scratch = notes();
    scratch.put("binary", [0xff, 0]);
    let read = |args| scratch.call("file_read", args, &[]);
    assert_eq!(read(json!({ "path": "b.md" })).ok(), "hello");
    assert_eq!(read(json!({ "path": "b.md", "offset": 1, "length": 3 })).ok(), "ell");
    assert_eq!(read(json!({ "path": "b.md", "offset": 99 })).ok(), "");
    assert_eq!(read(json!({ "path": "binary", "encoding": "base64" })).ok(), "/wA=");
    read(json!({ "path": "binary" })).fails(2, "base64");
    call(&scratch, "file_read", json!({ "path": "missing" })).fails(1, "not_found");
    read(json!({ "path": "a" })).fails(1, "it is a folder");
}

#[test]
fn read_refuses_more_than_a_mebibyte_instead_of_cutting_it_short() {
    let scratch = Scratch::new();
    scratch.put("big", "x".repeat((1 << 20) + 1));
    call(&scratch, "file_read", json!({ "path": "big" })).fails(4, "too_large");
    assert_eq!(
        scratch
            .call("file_read", json!({ "path": "big", "offset": 1 }), &[])
            .ok()
            .len(),
        1 << 20
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_named_pipe_is_refused_instead_of_waited_for() {
    let scratch = Scratch::new();
    rustix::fs::mkfifoat(rustix::fs::CWD, scratch.mnt("pipe"), rustix::fs::Mode::RWXU).unwrap();
    call(&scratch, "file_read", json!({ "path": "pipe" })).fails(1, "not a regular file");
    assert_ne!(
        call(
            &scratch,
            "file_write",
            json!({ "path": "pipe", "content": "", "append": true })
        )
        .status,
        0
    );
}

#[test]
fn list_is_sorted_and_stat_tells_what_is_there() {
    let scratch = notes();
    assert_eq!(
        call(&scratch, "file_list", json!({})).json(),
        json!([{ "name": "a", "isDir": true, "size": 0 }, { "name": "b.md", "isDir": false, "size": 5 }])
    );
    call(&scratch, "file_list", json!({ "path": "missing" })).fails(1, "not_found");
    for (path, exists, is_dir, size) in [
        ("b.md", true, false, 5),
        ("a/", true, true, 0),
        ("z", false, false, 0),
        ("b.md/z", false, false, 0),
    ] {
        let stat = call(&scratch, "file_stat", json!({ "path": path })).json();
        assert_eq!(stat, json!({ "exists": exists, "isDir": is_dir, "size": size }));
    }
}

#[test]
fn search_matches_names_at_any_depth_and_paths_as_written() {
    let scratch = notes();
    symlink(".", scratch.mnt("loop")).unwrap();
    let search = |pattern, path| call(&scratch, "file_search", json!({ "pattern": pattern, "path": path })).json();
    assert_eq!(search("*.md", ""), json!(["a/c.md", "a/d/e.md", "b.md"]));
    assert_eq!(search("a/*.md", ""), json!(["a/c.md"]));
    assert_eq!(search("a/**/*.md", ""), json!(["a/c.md", "a/d/e.md"]));
    assert_eq!(search("*.md", "a/d"), json!(["a/d/e.md"]));
    assert_eq!(search("*.rs", ""), json!([]));
}

#[test]
fn search_refuses_more_than_ten_thousand_results() {
    let scratch = Scratch::new();
    let first = scratch.put("first", "");
    (0..10_000).for_each(|n| fs::hard_link(&first, scratch.mnt(&format!("{n}.md"))).unwrap());
    assert_eq!(
        call(&scratch, "file_search", json!({ "pattern": "*.md" }))
            .json()
            .as_array()
            .unwrap()
            .len(),
        10_000
    );
    call(&scratch, "file_search", json!({ "pattern": "*" })).fails(4, "too_large");
}

#[test]
fn write_makes_parents_appends_and_decodes() {
    let scratch = Scratch::new();
    let written = call(&scratch, "file_write", json!({ "path": "./x//y/z", "content": "é" })).json();
    assert_eq!(written, json!({ "path": "x/y/z", "bytesWritten": 2 }));
    call(
        &scratch,
        "file_write",
        json!({ "path": "x/y/z", "content": "IQ==", "encoding": "base64", "append": true }),
    )
    .ok();
    call(
        &scratch,
        "file_write",
        json!({ "path": "x/y/z", "content": "?", "encoding": "base64" }),
    )
    .fails(2, "base64");
    assert_eq!(scratch.get("x/y/z"), "é!");
}

#[test]
fn write_replaces_in_one_step_and_keeps_the_mode() {
    let scratch = Scratch::new();
    let path = scratch.put("run.sh", "old");
    fs::set_permissions(&path, Permissions::from_mode(0o751)).unwrap();
    let reader = fs::File::open(&path).unwrap();
    scratch.try_write("run.sh", &["--allow=file:*"]).ok();
    assert_eq!(
        (read_to_string(reader).unwrap().as_str(), scratch.get("run.sh").as_str()),
        ("old", "x")
    );
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o751);
    assert_eq!(fs::read_dir(scratch.mnt("")).unwrap().count(), 1);
}

#[test]
fn a_write_through_a_symlink_is_ruled_on_as_the_file_that_changes() {
    let scratch = notes();
    symlink("../b.md", scratch.mnt("a/link")).unwrap();
    scratch
        .try_write("a/link", &["--allow=file:a/**"])
        .fails(3, "--allow file:b.md");
    assert_eq!(
        scratch.try_write("a/link", &["--allow=file:b.md"]).json()["path"],
        "b.md"
    );
    assert!(scratch.mnt("a/link").is_symlink() && scratch.get("b.md") == "x");
}

#[test]
fn remove_takes_a_file_a_link_or_an_empty_folder_and_nothing_else() {
    let scratch = notes();
    symlink("b.md", scratch.mnt("link")).unwrap();
    let remove = |path| call(&scratch, "file_remove", json!({ "path": path }));
    remove("a/d").fails(1, "not empty");
    for path in ["link", "a/d/e.md", "a/d"] {
        assert_eq!(remove(path).json(), json!({ "path": path, "removed": true }));
    }
    remove("a/d").fails(1, "not_found");
    remove(".").fails(2, "root");
    assert_eq!(scratch.get("b.md"), "hello");
}

#[test]
fn move_needs_both_ends() {
    let scratch = notes();
    let move_with = |flags| scratch.call("file_move", json!({ "from": "b.md", "to": "new/b.md" }), flags);
    move_with(&["--allow=file:b.md"]).fails(3, "--allow file:new/b.md");
    move_with(&["--allow=file:new/*"]).fails(3, "--allow file:b.md");
    assert_eq!(
        move_with(&["--allow=file:*"]).json(),
        json!({ "from": "b.md", "to": "new/b.md" })
    );
    assert!(scratch.get("new/b.md") == "hello" && !scratch.mnt("b.md").exists());
    move_with(&["--allow=file:*"]).fails(1, "b.md");
}

#[test]
fn moving_a_folder_is_ruled_on_for_every_file_at_both_ends() {
    let scratch = notes();
    let move_with = |flags: &[&str]| scratch.call("file_move", json!({ "from": "a", "to": "z" }), flags);
    move_with(&["--allow=file:a", "--allow=file:z"]).fails(3, "nobody to ask");
    move_with(&["--allow=file:*", "--deny=file:a/d/e.md"]).fails(3, "forbids it");
    move_with(&["--allow=file:*", "--deny=file:z/*.txt"]).fails(3, "forbids it");
    call(&scratch, "file_move", json!({ "from": "a", "to": "a/d/a" })).fails(2, "into itself");
    assert!(!scratch.mnt("z").exists());
    move_with(&["--allow=file:a/**", "--allow=file:z/**"]).ok();
    assert!(scratch.mnt("z/d/e.md").exists() && !scratch.mnt("a").exists());
}

#[test]
fn a_path_that_leaves_the_root_is_invalid_before_the_gate_is_asked() {
    let scratch = notes();
    let outside = scratch.write("outside/secret", "kept");
    symlink(scratch.path("outside"), scratch.mnt("far")).unwrap();
    symlink("../../outside", scratch.mnt("up")).unwrap();
    for path in [
        "../../outside/secret",
        outside.to_str().unwrap(),
        "far/secret",
        "up/secret",
    ] {
        let plain = ["file_read", "file_list", "file_stat", "file_remove"].map(|tool| (tool, json!({ "path": path })));
        for (tool, args) in plain.into_iter().chain([
            ("file_search", json!({ "pattern": "*", "path": path })),
            ("file_write", json!({ "path": path, "content": "" })),
            ("file_move", json!({ "from": path, "to": "here" })),
            ("file_move", json!({ "from": "b.md", "to": path })),
        ]) {
            call(&scratch, tool, args).fails(2, "invalid_args");
        }
    }
    assert_eq!(
        call(&scratch, "file_search", json!({ "pattern": "secret" })).json(),
        json!([])
    );
    assert!(scratch.logged(&["ruling"]).is_empty() && scratch.read("outside/secret") == "kept");
}

#[test]
fn a_file_is_not_moved_onto_what_names_a_folder() {
    let scratch = Scratch::new();
    scratch.put("a", "text");
    scratch.put("full/b", "");
    let move_to = |to| scratch.call("file_move", json!({ "from": "a", "to": to }), &["--allow=file:*"]);
    move_to("new/").fails(2, "add the file's new name");
    move_to("full").fails(1, "cannot replace full: ");
    assert_eq!(scratch.get("a"), "text");
}

/// macOS does not store such names.
#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf_8_is_listed_and_named_as_the_cause() {
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new();
    std::fs::create_dir(scratch.mnt("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"))).unwrap();
    assert_eq!(scratch.call("file_list", json!({}), &[]).json()[0]["isDir"], true);
    scratch
        .call("file_search", json!({ "pattern": "*.md" }), &[])
        .fails(0, "may not be UTF-8");
}

#[test]
fn text_that_is_read_in_pieces_adds_up_however_the_reader_steps() {
    let scratch = Scratch::new();
    scratch.put("a", "aé✓🌊z🌊🌊é");
    let code = "const piece = (offset, length) => nocturn.call('file_read', { path: 'a', offset, length });
        for (let length = 4; length < 9; length++) {
            let byAsked = '', byGot = '';
            for (let offset = 0; offset < 21; offset += length) byAsked += piece(offset, length);
            for (let got; got = piece(Buffer.byteLength(byGot), length);) byGot += got;
            print(byAsked, byGot);
        }";
    assert_eq!(scratch.js(code, &[]).ok(), "aé✓🌊z🌊🌊é aé✓🌊z🌊🌊é\n".repeat(5));
    call(&scratch, "file_read", json!({ "path": "a", "offset": 6, "length": 2 })).fails(2, "at least 4 bytes");
}
