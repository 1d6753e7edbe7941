//! `nocturn sync`, and the lock as a file.

use super::*;
use crate::support::{assert_has, json};

/// A workspace with a plugin that brings a skill, and two skills of one repository. Its lock is copied to `team.lock`.
fn team() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("greet/SKILL.md", skill("greeting", "", "Greet."));
    publish(&scratch, "one", "uses = ['file_read']");
    scratch.write("all/beds/SKILL.md", skill("beds", "allowed-tools: Read", "Dig."));
    scratch.write("all/paths/skill.md", skill("paths", "", "Rake."));
    commit(&scratch, "all");
    install(&scratch, "plugin", &url(&scratch, "greet"), &[]).ok();
    install(&scratch, "skill", &url(&scratch, "all"), &[]).ok();
    scratch.write("team.lock", scratch.read("workspace/nocturn.lock"));
    scratch
}

fn empty_the_workspace(scratch: &Scratch) {
    fs::remove_dir_all(scratch.path("workspace")).unwrap();
    fs::create_dir_all(scratch.mnt("")).unwrap();
}

#[test]
fn a_lock_gives_the_same_files_after_the_sources_have_moved_on() {
    let scratch = team();
    let installed = || ["workspace/plugins", "workspace/skills"].map(|it| tree(&scratch.path(it)));
    let expected = installed();
    publish(&scratch, "two", "uses = ['*']");
    scratch.write("all/beds/SKILL.md", skill("beds", "", "Sow."));
    scratch.write("all/new/SKILL.md", skill("new", "", "New."));
    commit(&scratch, "all");
    empty_the_workspace(&scratch);

    changes_nothing(&scratch, &["sync", "team.lock"])
        .fails(2, "file_read")
        .fails(2, "pass -y");
    let outcome = scratch.run(&["sync", "-y", "--json", "team.lock"]);
    assert_eq!(
        outcome.json()["installed"],
        json!(["plugin:greet", "skill:beds", "skill:paths"])
    );
    assert_eq!(outcome.stderr.matches("Fetching").count(), 2);
    assert_eq!(installed(), expected);
    assert_eq!(scratch.read("workspace/nocturn.lock"), scratch.read("team.lock"));
    assert_eq!(greeting(&scratch), "one");
}

#[test]
fn what_is_in_place_is_not_fetched_and_what_was_edited_is_restored() {
    let scratch = team();
    fs::remove_dir_all(scratch.path("greet")).unwrap();
    assert_eq!(
        changes_nothing(&scratch, &["sync"]).stderr,
        "0 installed, 3 unchanged.\n"
    );
    scratch.write("workspace/skills/beds/extra.md", "Mine");
    assert_has(&scratch.run(&["skill", "list"]).ok(), "(modified)");
    let mut terminal = scratch.nocturn(&["sync"]).in_terminal();
    terminal
        .expect("Install 0 plugins and 1 skill, replacing 1?")
        .expect("[y/N] ");
    terminal.press("y\n").finish().fails(0, "1 installed, 2 unchanged.");
    assert_eq!(show(&scratch, "skill", "beds")["origin"]["modified"], false);
}

#[test]
fn one_entry_that_is_not_what_the_lock_says_stops_them_all() {
    let scratch = team();
    empty_the_workspace(&scratch);
    for (pointer, value, status, words) in [
        (
            "/installs/2/digest",
            json!("0".repeat(64)),
            1,
            "its content has the digest",
        ),
        ("/installs/2/source/commit", json!("1".repeat(40)), 1, "no commit"),
        (
            "/installs/0/permissions/uses",
            json!([]),
            1,
            "more than the lock says: the tool file_read",
        ),
        ("/installs/2/permissions/uses", json!([]), 1, "every other base tool"),
        ("/installs/0/name", json!("other"), 1, "has no plugin of that name"),
        (
            "/installs/2/name",
            json!("../x\u{1b}"),
            2,
            r"`../x\u{1b}`: that is not a name",
        ),
        ("/installs/2/name", json!("beds"), 2, "twice"),
        (
            "/installs/0/source/url",
            json!("ext::touch ran"),
            2,
            "cannot be installed from",
        ),
        (
            "/installs/0/source/commit",
            json!("--upload-pack=x"),
            2,
            "40 hexadecimal digits",
        ),
        ("/installs/0/source/commit", json!(null), 2, "it has no commit"),
        ("/version", json!(2), 2, "upgrade nocturn"),
    ] {
        let mut lock: Value = scratch.read("team.lock").parse().unwrap();
        *lock.pointer_mut(pointer).unwrap() = value;
        scratch.write("edited.lock", lock.to_string());
        changes_nothing(&scratch, &["sync", "-y", "edited.lock"]).fails(status, words);
    }
    changes_nothing(&scratch, &["sync"]).fails(2, "nocturn.lock: No such file");
    scratch.write("big.lock", " ".repeat(17 << 20));
    changes_nothing(&scratch, &["sync", "big.lock"]).fails(2, "limit of 16 MiB");
}

#[test]
fn a_lock_that_was_saved_on_windows_reads_the_same() {
    let scratch = team();
    let text = format!("\u{feff}\r\n{}\r\n", scratch.read("team.lock").replace('\n', "\r\n"));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        scratch.write("workspace/nocturn.lock", bytes);
        scratch.run(&["sync"]).fails(0, "3 unchanged");
    }
}

#[test]
fn a_damaged_lock_is_kept_and_stops_only_what_would_be_recorded_in_it() {
    let scratch = team();
    scratch.write("workspace/nocturn.lock", "<<<<<<< HEAD\n");
    let outcome = changes_nothing(&scratch, &["skill", "install", "-y", &url(&scratch, "all")]);
    assert!(!outcome.fails(2, "nocturn.lock is damaged").stderr.contains("Fetching"));
    scratch.run(&["plugin", "list"]).fails(0, "nocturn.lock is damaged");
    assert_eq!(greeting(&scratch), "one");
    scratch.run(&["plugin", "remove", "-y", "greet"]).ok();
    assert_eq!(scratch.read("workspace/nocturn.lock"), "<<<<<<< HEAD\n");
}

#[test]
fn a_lock_behind_a_link_stays_there_and_out_of_a_guests_reach() {
    let scratch = team();
    let kept = scratch.write("dotfiles/nocturn.lock", scratch.read("team.lock"));
    fs::remove_file(scratch.path("workspace/nocturn.lock")).unwrap();
    std::os::unix::fs::symlink(kept, scratch.path("workspace/nocturn.lock")).unwrap();
    scratch.run(&["skill", "remove", "-y", "beds"]).ok();
    assert!(!scratch.read("dotfiles/nocturn.lock").contains("\"beds\""));
    scratch
        .js("1", &["--mnt=dotfiles"])
        .fails(2, "the workspace's own files");
}
