//! `--follow-links`, for skills and for plugins.

use super::{install, installed, link, show, text, write};
use crate::support::{Outcome, Scratch, assert_has, json};

fn follow(scratch: &Scratch, kind: &str, folder: &str) -> Outcome {
    scratch.run(&[kind, "install", "-y", "--follow-links", folder])
}

#[test]
fn linked_files_and_folders_are_copied_only_with_the_flag() {
    let scratch = Scratch::new();
    scratch.write("store/beds.md", text("beds", ""));
    scratch.write("store/more/a.md", "a");
    scratch.write("store/1234-tea/SKILL.md", text("tea", ""));
    link(&scratch, "mine/beds/SKILL.md", "../../store/beds.md");
    link(&scratch, "mine/beds/more", "../../store/more");
    link(&scratch, "mine/tea", "../store/1234-tea");
    link(&scratch, "store/more/loop", ".");
    install(&scratch, "mine").fails(2, "--follow-links");
    let outcome = follow(&scratch, "skill", "mine");
    outcome.fails(
        0,
        &format!("more is copied from {}", scratch.path("store/more").display()),
    );
    assert!(!outcome.stderr.contains("differs from its folder"), "{outcome}");
    std::fs::remove_dir_all(scratch.path("store")).unwrap();
    assert_eq!(installed(&scratch), ["beds", "tea"]);
    assert_eq!(show(&scratch, "beds")["files"], json!(["more/a.md"]));
}

#[test]
fn no_link_is_followed_to_nocturns_own_data_or_into_git() {
    let scratch = Scratch::new();
    scratch.nocturn(&["secret", "set", "key"]).stdin("made-up").run().ok();
    scratch.write("home/notes.md", "mine");
    scratch.write("clone/.git/config", "token");
    // Inside the workspace, which must not make the rest of that free to take.
    write(&scratch, "workspace/mnt/beds", "");
    for (name, target) in [
        ("vault", "workspace/vault.enc"),
        ("home", "home"),
        ("git", "clone/.git/config"),
    ] {
        link(
            &scratch,
            &format!("workspace/mnt/beds/{name}"),
            &format!("../../../{target}"),
        );
    }
    follow(&scratch, "skill", "workspace/mnt/beds").fails(0, "nocturn's own data");
    assert_eq!(show(&scratch, "beds")["files"], json!(["home/notes.md"]));
}

#[test]
fn a_plugins_linked_files_are_copied_too_but_never_from_the_workspace() {
    let scratch = Scratch::new();
    scratch.plugin("pot", "", "() => 'brewed'");
    scratch.write("pot/SKILL.md", text("pot", ""));
    for file in ["plugin.toml", "plugin.js", "SKILL.md"] {
        link(&scratch, &format!("mine/{file}"), &format!("../pot/{file}"));
    }
    scratch
        .run(&["plugin", "install", "-y", "mine"])
        .fails(2, "--follow-links");
    scratch
        .run(&["plugin", "install", "-y", "--follow-links", "--link", "mine"])
        .fails(2, "makes a copy");
    follow(&scratch, "plugin", "mine").ok();
    std::fs::remove_dir_all(scratch.path("pot")).unwrap();
    assert_has(&scratch.run(&["call", "pot_run"]).ok(), "brewed");
    assert_eq!(installed(&scratch), ["pot"]);
    link(&scratch, "other/plugin.toml", "../workspace/audit.jsonl");
    follow(&scratch, "plugin", "other").fails(2, "nocturn's own data");
}
