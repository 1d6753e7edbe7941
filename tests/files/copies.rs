//! `file_copy`.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::{ALLOW, call};
use crate::support::{Scratch, json, set_mode};

#[test]
fn a_copy_has_the_bytes_and_the_mode_and_needs_leave_only_where_it_lands() {
    let scratch = Scratch::new();
    let content: Vec<u8> = (0..=250).cycle().take(3_000_000).collect();
    set_mode(&scratch.put("a", &content), 0o750);
    let args = || json!({ "from": "a", "to": "out/b" });
    scratch.call("file_copy", args(), &[]).fails(3, "--allow file:out/b");
    assert_eq!(
        scratch.call("file_copy", args(), &["--allow=file:out/b"]).json(),
        args()
    );
    assert!(fs::read(scratch.mnt("out/b")).unwrap() == content);
    assert_eq!(fs::metadata(scratch.mnt("out/b")).unwrap().mode() & 0o770, 0o750);
}

#[test]
fn a_copy_that_cannot_be_made_changes_nothing() {
    let scratch = Scratch::new();
    scratch.put("d/a", "old");
    for (from, to, status, words) in [
        ("none", "d/a", 1, "not_found"),
        ("d", "d/a", 1, "a folder"),
        ("d/a", "d", 1, "a folder"),
        ("d/a", "d/", 2, "add the file's name"),
        ("d/a", "../a", 2, "leaves the root"),
        ("d/a", "d/a", 0, ""),
    ] {
        call(&scratch, "file_copy", json!({ "from": from, "to": to })).fails(status, words);
        assert_eq!(scratch.get("d/a"), "old");
    }
}

#[test]
fn a_plugin_needs_both_reading_and_writing_to_copy() {
    let scratch = Scratch::new();
    scratch.put("a", "x");
    let tool = "() => nocturn.call('file_copy', { from: 'a', to: 'b' })";
    for (uses, status) in [
        ("'file_read'", 1),
        ("'file_write'", 1),
        ("'file_read', 'file_write'", 0),
    ] {
        scratch.plugin("p", &format!("uses = [{uses}]"), tool);
        assert_eq!(scratch.call_plugin("p", &[ALLOW]).status, status, "{uses}");
        assert_eq!(scratch.mnt("b").exists(), status == 0, "{uses}");
    }
}
