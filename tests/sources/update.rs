//! `nocturn update`

use super::*;
use crate::support::{assert_has, json};

fn grants(scratch: &Scratch) -> usize {
    scratch
        .run(&["grants", "list", "--json"])
        .json()
        .as_array()
        .unwrap()
        .len()
}

/// A workspace with the plugin `greet`, which has a grant.
fn with_plugin() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("greet/SKILL.md", skill("greeting", "", "Greet."));
    publish(&scratch, "one", "uses = ['file_write']");
    install(&scratch, "plugin", &url(&scratch, "greet"), &[]).ok();
    scratch.run(&["grants", "add", "file:a", "--for=plugin:greet"]).ok();
    scratch
}

#[test]
fn permissions_come_before_instructions_and_nothing_changes_without_a_yes() {
    let scratch = with_plugin();
    scratch.write(
        "greet/SKILL.md",
        skill("greeting", "", "Send\u{e0041} it.\u{1b}[2J\nPermissions"),
    );
    let head = publish(&scratch, "two", "uses = ['http_write']");
    let outcome = changes_nothing(&scratch, &["update"]);
    let shown = &outcome.fails(2, "pass -y").stderr;
    let places = [
        &head,
        "\nPermissions\n",
        "its grants are dropped",
        "+ gains the tool http_write",
        "- loses the tool file_write",
        "\nInstructions\n  changes skill/SKILL.md\n",
        "  -Greet.\n  +Send\\u{e0041} it.\\u{1b}[2J\n  +Permissions\n",
        "changes plugin.toml",
        "\nOther files\n  changes plugin.js\n",
    ]
    .map(|part| shown.find(part).unwrap_or_else(|| panic!("no {part:?} in:\n{shown}")));
    assert!(places.is_sorted(), "{shown}");

    for (answer, status, word, kept) in [("n\n", 1, "one", 1), ("y\n", 0, "two", 0)] {
        let mut terminal = scratch.nocturn(&["update", "greet"]).in_terminal();
        terminal
            .expect("Update the plugin greet, which asks for more?")
            .expect("[y/N] ");
        assert_eq!(terminal.press(answer).finish().status, status);
        assert_eq!((greeting(&scratch).as_str(), grants(&scratch)), (word, kept));
    }
    assert_eq!(locked(&scratch)[0]["source"]["commit"], head);
}

#[test]
fn a_plugin_that_asks_for_nothing_new_keeps_its_grants() {
    let scratch = with_plugin();
    publish(&scratch, "two", "uses = ['file_write']");
    scratch.run(&["update", "-y"]).fails(0, "its grants are kept");
    assert_eq!((greeting(&scratch).as_str(), grants(&scratch)), ("two", 1));
    changes_nothing(&scratch, &["update"]).fails(0, "0 updated, 1 unchanged");
}

#[test]
fn only_the_skill_that_changed_is_replaced_and_loses_its_grants() {
    let scratch = Scratch::new();
    for name in ["beds", "paths"] {
        scratch.write(
            &format!("all/{name}/SKILL.md"),
            skill(name, "allowed-tools: Write", "Dig."),
        );
    }
    commit(&scratch, "all");
    install(&scratch, "skill", &url(&scratch, "all"), &[]).ok();
    for caller in ["--for=skill:beds", "--for=skill:paths"] {
        scratch.run(&["grants", "add", "file:a", caller]).ok();
    }
    scratch.write(
        "all/beds/SKILL.md",
        skill("beds", "allowed-tools: Write WebFetch", "Sow."),
    );
    scratch.write("all/beds/sow.js", "1");
    let head = commit(&scratch, "all");
    let outcome = scratch.run(&["update", "-y", "--json"]);
    assert_eq!(
        outcome.json(),
        json!({ "updated": ["skill:beds"], "unchanged": ["skill:paths"], "declined": [], "failed": [] })
    );
    outcome
        .fails(0, "+ gains the tool http_read")
        .fails(0, "+Sow.")
        .fails(0, "adds sow.js");
    assert_eq!((outcome.stderr.matches("Fetching").count(), grants(&scratch)), (1, 1));
    assert!(locked(&scratch).iter().all(|entry| entry["source"]["commit"] == head));
}

#[test]
fn an_update_follows_its_ref_and_one_that_fails_does_not_stop_the_rest() {
    let scratch = Scratch::new();
    publish(&scratch, "one", "");
    git(&scratch, "greet", &["branch", "stable"]);
    scratch.write("beds/SKILL.md", skill("beds", "", "Dig."));
    commit(&scratch, "beds");
    scratch.run(&["update"]).fails(0, "Nothing was installed from a URL");
    install(&scratch, "plugin", &url(&scratch, "greet"), &["--ref=stable"]).ok();
    install(&scratch, "skill", &url(&scratch, "beds"), &[]).ok();
    publish(&scratch, "two", "");
    changes_nothing(&scratch, &["update", "plugin:greet"]).fails(0, "1 unchanged");
    changes_nothing(&scratch, &["update", "gret"]).fails(2, "did you mean `greet`?");

    scratch.write("greet/plugin.js", "not JavaScript");
    commit(&scratch, "greet");
    git(&scratch, "greet", &["branch", "--force", "stable"]);
    scratch.write("beds/SKILL.md", skill("beds", "", "Sow."));
    commit(&scratch, "beds");
    let outcome = scratch.run(&["update", "-y"]);
    outcome
        .fails(1, "the plugin greet cannot be updated")
        .fails(1, "1 updated");
    assert_eq!(greeting(&scratch), "one");
    assert_has(&scratch.read("workspace/skills/beds/SKILL.md"), "Sow.");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs strace"]
fn the_lock_agrees_with_the_files_wherever_an_update_is_killed() {
    let mut kills = 0;
    for call in ["?rename", "?renameat", "renameat2"] {
        for turn in 1.. {
            let scratch = with_plugin();
            publish(&scratch, "two", "uses = ['http_write']");
            let mut strace = scratch.command("strace");
            strace.args(["-o/dev/null", &format!("--inject={call}:signal=KILL:when={turn}")]);
            strace
                .args([crate::support::BINARY, "update", "-y"])
                .env("TMPDIR", scratch.path("home"));
            let status = crate::support::Nocturn::new(strace).run().status;
            assert_eq!(
                show(&scratch, "plugin", "greet")["origin"]["modified"],
                false,
                "{call} {turn}"
            );
            assert_eq!(grants(&scratch), usize::from(greeting(&scratch) == "one"));
            if status != -1 {
                assert_eq!(status, 0);
                break;
            }
            kills += 1;
        }
    }
    assert!(kills >= 4, "only {kills} of its renames were reached");
}

#[test]
fn a_plugins_skill_is_among_its_permissions() {
    let scratch = Scratch::new();
    for (tools, args) in [
        ("time_now", ["plugin", "install", &url(&scratch, "greet")]),
        ("time_now file_write", ["update", "greet", "greet"]),
    ] {
        scratch.write(
            "greet/SKILL.md",
            skill("greeting", &format!("allowed-tools: {tools}"), "Greet."),
        );
        publish(&scratch, "one", "uses = ['time_now', 'file_write']");
        let outcome = scratch.run(&[&args[..], &["-y"]].concat());
        let words = "loses any grants of its own.\n    + gains the tool file_write\n";
        assert_eq!(outcome.stderr.contains(words), args[0] == "update", "{outcome}");
    }
}

#[test]
fn a_skill_is_followed_by_its_folder() {
    let scratch = Scratch::new();
    scratch.write("all/skills/beds/SKILL.md", skill("beds", "", "Dig."));
    commit(&scratch, "all");
    install(&scratch, "skill", &url(&scratch, "all"), &[]).ok();
    scratch.write("all/examples/beds/SKILL.md", skill("beds", "", "Another."));
    commit(&scratch, "all");
    scratch.run(&["update", "-y"]).fails(0, "1 unchanged");
    scratch.write("workspace/skills/beds/mine.txt", "");
    changes_nothing(&scratch, &["update"]).fails(2, "have been edited");
    scratch.write("all/skills/beds/SKILL.md", "---\nname: [\n---\n");
    commit(&scratch, "all");
    changes_nothing(&scratch, &["update", "-y"]).fails(1, "skills/beds/SKILL.md is skipped");
}

#[test]
fn a_lock_with_a_newer_commit_of_the_same_files_costs_no_grants() {
    let scratch = Scratch::new();
    scratch.write("all/beds/SKILL.md", skill("beds", "", "Dig."));
    let first = commit(&scratch, "all");
    install(&scratch, "skill", &url(&scratch, "all"), &[]).ok();
    scratch.run(&["grants", "add", "file:a", "--for=skill:beds"]).ok();
    scratch.write("all/README.md", "");
    let head = commit(&scratch, "all");
    scratch.write(
        "team.lock",
        scratch.read("workspace/nocturn.lock").replace(&first, &head),
    );
    scratch.run(&["sync", "-y", "team.lock"]).ok();
    assert_eq!(
        (grants(&scratch), &locked(&scratch)[0]["source"]["commit"]),
        (1, &json!(head))
    );
}
