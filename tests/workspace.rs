//! Where a workspace is, and which folders `--mnt` may name.

use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Scratch, json};

#[test]
fn a_workspace_is_made_on_first_use_and_only_its_owner_can_enter() {
    let scratch = Scratch::new();
    scratch.try_write("a", &["-w", "new/place", "--allow=file:a"]).ok();
    assert_eq!(scratch.read("new/place/mnt/a"), "x");
    assert_eq!(
        scratch.path("new/place").metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
    assert!(scratch.audit().is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_workspace_is_in_the_users_data_folder() {
    let scratch = Scratch::new();
    let listed = scratch
        .command(crate::support::BINARY)
        .env_remove("NOCTURN_WORKSPACE")
        .arg("tools")
        .output()
        .unwrap();
    assert!(listed.status.success() && scratch.path("home/.local/share/nocturn/workspaces/main/mnt").is_dir());
}

#[test]
fn mnt_roots_the_file_tools_in_another_folder() {
    let scratch = Scratch::new();
    scratch.write("notes/a", "note");
    scratch.put("inner/a", "inner");
    assert_eq!(
        scratch.call("file_read", json!({ "path": "a" }), &["--mnt=notes"]).ok(),
        "note"
    );
    assert_eq!(
        scratch
            .call("file_read", json!({ "path": "a" }), &["--mnt=workspace/mnt/inner"])
            .ok(),
        "inner"
    );
    scratch.run(&["call", "file_list", "--mnt=missing"]).fails(2, "missing");
    scratch.run(&["call", "file_list", "--mnt=notes/a"]).fails(2, "notes/a");
}

#[test]
fn mnt_is_refused_where_it_would_expose_the_workspaces_own_files() {
    let scratch = Scratch::new();
    scratch.write("workspace/plugins/a", "");
    symlink("workspace", scratch.path("link")).unwrap();
    symlink(
        scratch.write("dotfiles/nocturn.toml", ""),
        scratch.path("workspace/nocturn.toml"),
    )
    .unwrap();
    for folder in [
        ".",
        "workspace",
        "workspace/mnt/..",
        "workspace/plugins",
        "link",
        "dotfiles",
    ] {
        scratch
            .run(&["call", "file_list", "--mnt", folder])
            .fails(2, "the workspace's own files");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn mnt_is_refused_where_the_key_the_cache_or_other_workspaces_would_be() {
    let scratch = Scratch::new();
    scratch.write("place/a", "");
    for (variable, words) in [
        ("XDG_CONFIG_HOME", "master key"),
        ("XDG_CACHE_HOME", "compile cache"),
        ("XDG_DATA_HOME", "other workspaces"),
    ] {
        scratch
            .nocturn(&["call", "file_list", "--mnt=place"])
            .env(variable, scratch.path("place/new"))
            .run()
            .fails(2, words);
    }
}
