//! Making and removing folders.

use super::{ALLOW, call, run};
use crate::support::{Scratch, json};

#[test]
fn a_folder_is_made_with_its_parents_and_is_free_once_it_exists() {
    let scratch = Scratch::new();
    let args = || json!({ "path": "a/b" });
    assert_eq!(
        call(&scratch, "file_mkdir", args()).json(),
        json!({ "path": "a/b", "created": true })
    );
    assert_eq!(scratch.call("file_mkdir", args(), &[]).json()["created"], false);
    scratch.put("a/f", "");
    call(&scratch, "file_mkdir", json!({ "path": "a/f" })).fails(1, "a/f");
    call(&scratch, "file_mkdir", json!({ "path": "a/f/g" })).fails(1, "not a folder");
}

#[test]
fn a_folder_may_be_made_where_a_file_in_it_could_be_written() {
    for (flags, is_allowed) in [
        (&["--allow=file:out/**"][..], true),
        (&["--allow=file:out/*.md"], true),
        (&["--allow=file:out/deep/a.md"], true),
        (&["--allow=file:**/*.md"], true),
        (&["--allow=file:other/**"], false),
        (&["--allow=file:*", "--deny=file:out/**"], false),
        (&["--allow=file:*", "--deny=file:out/*.key"], true),
    ] {
        let scratch = Scratch::new();
        let outcome = scratch.call("file_mkdir", json!({ "path": "out" }), flags);
        assert_eq!(outcome.status, if is_allowed { 0 } else { 3 }, "{flags:?}\n{outcome}");
        assert_eq!(scratch.mnt("out").is_dir(), is_allowed, "{flags:?}");
    }
}

#[test]
fn a_grant_below_a_folder_lets_it_be_made_and_the_hint_covers_its_files() {
    let scratch = Scratch::new();
    let make = || scratch.call("file_mkdir", json!({ "path": "out" }), &[]);
    make().fails(3, "--allow 'file:out/**'");
    scratch.run(&["grants", "add", "file:out/deep/**"]).ok();
    make().ok();
}

#[test]
fn a_plugin_that_may_write_may_make_folders() {
    let scratch = Scratch::new();
    let tool = "() => nocturn.call('file_mkdir', { path: 'a' })";
    scratch.plugin("reader", "uses = ['file_read']", tool);
    scratch.call_plugin("reader", &[ALLOW]).fails(1, "file_mkdir");
    scratch.plugin("writer", "uses = ['file_write']", tool);
    scratch.call_plugin("writer", &[ALLOW]).ok();
}

#[test]
#[cfg(target_os = "linux")]
fn a_tree_that_cannot_be_removed_whole_is_left_whole() {
    use std::os::unix::ffi::OsStrExt;
    let scratch = Scratch::new();
    scratch.put("d/e/a", "");
    std::fs::write(scratch.mnt("d").join(std::ffi::OsStr::from_bytes(b"\xff")), "").unwrap();
    let remove = |path| {
        run(
            &scratch,
            &format!("fs.rmSync('{path}', {{ recursive: true, force: true }})"),
            &[ALLOW],
        )
    };
    remove("d").fails(1, "may not be UTF-8");
    remove("d/e/.").fails(1, "EINVAL");
    assert!(scratch.mnt("d/e/a").exists());
}

#[test]
fn a_preview_applies_the_time_of_a_folder_that_it_made() {
    let scratch = Scratch::new();
    let code = "fs.writeFileSync('d/a', ''); fs.utimesSync('d', 5, 5)";
    run(&scratch, code, &[ALLOW, "--preview", "-y"]).ok();
    assert_eq!(
        call(&scratch, "file_stat", json!({ "path": "d", "details": true })).json()["mtime"],
        5000
    );
    scratch.run(&["undo"]).ok();
    assert!(!scratch.mnt("d").exists());
}
