//! `skill install`, `list`, `show` and `remove`.

use std::fs;

use super::{install, installed, link, show, text, write};
use crate::support::{Scratch, assert_has, json};

#[test]
fn a_skill_is_copied_listed_shown_and_removed() {
    let scratch = Scratch::new();
    write(&scratch, "tidy", "allowed-tools: Write");
    scratch.write("tidy/references/a.md", "a");
    install(&scratch, "tidy").fails(0, "1 installed, 0 replaced, 0 skipped");
    fs::remove_dir_all(scratch.path("tidy")).unwrap();
    assert_has(&scratch.run(&["skill", "list"]).ok(), "About tidy");
    assert_eq!(
        scratch.run(&["skill", "show", "tidy"]).ok(),
        "tidy  About tidy\n  Source  user\n  Tools   file_write\n  Files   references/a.md\n\nDo tidy.\n"
    );
    scratch.run(&["skill", "remove", "tidi"]).fails(2, "`tidy`");
    scratch.run(&["skill", "remove", "../mnt"]).fails(2, "is a path");
    scratch.run(&["skill", "remove", "tidy"]).ok();
    assert_eq!(fs::read_dir(scratch.path("workspace/skills")).unwrap().count(), 0);
}

#[test]
fn a_checkout_is_searched_at_every_depth_but_not_in_git_or_node_modules() {
    let scratch = Scratch::new();
    for folder in [
        "a/b/c/deep",
        ".agents/skills/hidden",
        "outer",
        "outer/inner",
        ".git/no",
        "outer/node_modules/no",
    ] {
        write(&scratch, &format!("repo/{folder}"), "");
    }
    install(&scratch, "repo").fails(0, "4 installed, 0 replaced, 0 skipped");
    assert_eq!(installed(&scratch), ["deep", "hidden", "inner", "outer"]);
    assert_eq!(show(&scratch, "outer")["files"], json!(["inner/SKILL.md"]));
    install(&scratch, "home").fails(2, "there is no SKILL.md");
    install(&scratch, "absent").fails(2, "cannot read absent");
    scratch.write("repo.zip", "PK");
    install(&scratch, "repo.zip").fails(2, "unpack it first");
    scratch.run(&["skill", "check", "file:///skills"]).fails(2, "clone it");
}

#[test]
fn only_picks_by_name_and_says_why_a_pick_cannot_be_had() {
    let scratch = Scratch::new();
    for folder in ["repo/one", "repo/two", "repo/three", "away"] {
        write(&scratch, folder, "");
    }
    link(&scratch, "repo/linked", "../away");
    let only = |names| scratch.run(&["skill", "install", "-y", "repo", "--only", names]);
    only("one,thre").fails(2, "`three`");
    only("linked").fails(2, "leads out of the folder");
    only("One,two").fails(0, "2 installed, 0 replaced, 0 skipped");
    assert_eq!(installed(&scratch), ["one", "two"]);
    scratch.write("repo/folder/SKILL.md", text("four", ""));
    scratch.write("repo/old/one/SKILL.md", text("five", ""));
    only("folder,one").fails(0, "1 installed, 1 replaced, 0 skipped");
    assert_eq!(installed(&scratch), ["four", "one", "two"]);
}

#[test]
fn it_shows_what_it_found_and_installs_only_after_a_yes() {
    let scratch = Scratch::new();
    write(&scratch, "tidy", "model: large");
    scratch.run(&["skill", "install", "tidy"]).fails(2, "pass -y");
    let answer = |keys| {
        let mut terminal = scratch
            .nocturn(&["skill", "install", "tidy"])
            .env("TERM", "xterm")
            .in_terminal();
        terminal
            .expect("tidy (1 file, 65 B)  About tidy")
            .expect("warning")
            .expect("Install 1 skill (65 B)?")
            .expect("] ")
            .press(keys)
            .finish()
    };
    answer("\n").fails(1, "nothing was changed");
    assert!(installed(&scratch).is_empty());
    answer("y\n").fails(0, "1 installed").fails(0, "1/1");
}

#[test]
fn a_bad_skill_is_skipped_with_its_reason_and_stops_no_other() {
    let scratch = Scratch::new();
    write(&scratch, "repo/old", "");
    scratch.write("repo/old/gone.md", "");
    install(&scratch, "repo").ok();
    fs::remove_file(scratch.path("repo/old/gone.md")).unwrap();
    write(&scratch, "repo/new", "");
    scratch.write("repo/empty/SKILL.md", "");
    scratch.write("repo/huge/SKILL.md", text("huge", "") + &"x".repeat(1 << 20));
    scratch.write("repo/open/SKILL.md", "---\nname: open\n");
    write(&scratch, "repo/heavy", "");
    fs::File::create(scratch.path("repo/heavy/data"))
        .unwrap()
        .set_len(129 << 20)
        .unwrap();
    let outcome = scratch.run(&["skill", "install", "-y", "repo", "--json"]);
    let tally = outcome.fails(0, "1 installed, 1 replaced, 4 skipped").json();
    assert_eq!(
        (&tally["installed"], &tally["replaced"]),
        (&json!(["new"]), &json!(["old"]))
    );
    for (at, reason) in ["neither a description", "128 MiB", "1 MiB", "never closed"]
        .into_iter()
        .enumerate()
    {
        assert_has(tally["skipped"][at]["reason"].as_str().unwrap(), reason);
    }
    assert_eq!(show(&scratch, "old")["files"], json!([]));
    install(&scratch, "repo/empty").fails(2, "nothing that can be installed");
}

#[test]
fn a_copy_that_fails_leaves_the_installed_skill_whole() {
    let scratch = Scratch::new();
    write(&scratch, "tidy", "");
    scratch.write("tidy/a.md", "first");
    install(&scratch, "tidy").ok();
    let mut terminal = scratch.nocturn(&["skill", "install", "tidy"]).in_terminal();
    terminal
        .expect("replaces the installed one")
        .expect("replacing 1?")
        .expect("[y/N] ");
    scratch.write("tidy/a.md", "changed after it was shown");
    terminal
        .press("y\n")
        .finish()
        .fails(1, "0 installed, 0 replaced, 1 skipped");
    assert_eq!(scratch.read("workspace/skills/tidy/a.md"), "first");
}

#[test]
fn a_skill_installs_as_people_really_save_it() {
    let clean = text("tidy", "");
    let chinese = "整理".repeat(600);
    for (file, content, description, warning) in [
        ("SKILL.md", format!("\u{feff}{clean}"), "About tidy", None),
        ("SKILL.md", clean.replace('\n', "\r\n"), "About tidy", None),
        (
            "SKILL.md",
            clean.replace("About tidy", "|\n  One\n  Two"),
            "One\nTwo",
            None,
        ),
        (
            "SKILL.md",
            clean.clone() + &"A line.\n".repeat(40_000),
            "About tidy",
            None,
        ),
        ("skill.md", clean.clone(), "About tidy", Some("not named SKILL.md")),
        ("SKILL.md", format!("\n{clean}"), "About tidy", Some("first line")),
        (
            "SKILL.md",
            clean.replace("About", "Use when:"),
            "Use when: tidy",
            Some("not valid YAML"),
        ),
        (
            "SKILL.md",
            clean.replace("About tidy", &chinese),
            &chinese,
            Some("longer than 1024"),
        ),
        (
            "SKILL.md",
            text("tidy", "metadata: { a: [1] }"),
            "About tidy",
            Some("`metadata`"),
        ),
        (
            "SKILL.md",
            text("tidy", "version: 1"),
            "About tidy",
            Some("outside the specification: version"),
        ),
        (
            "SKILL.md",
            "# Tidy\n\nSort files.\n".to_owned(),
            "Sort files.",
            Some("no front matter"),
        ),
    ] {
        let scratch = Scratch::new();
        scratch.write(&format!("tidy/{file}"), content);
        let outcome = install(&scratch, "tidy");
        outcome.fails(0, warning.unwrap_or("1 installed"));
        assert_eq!(outcome.stderr.contains("warning"), warning.is_some(), "{outcome}");
        assert_eq!(show(&scratch, "tidy")["description"], description);
    }
}

#[test]
fn names_are_normalised_and_are_never_paths() {
    let scratch = Scratch::new();
    for (folder, name) in [
        ("a", "PDF Tools"),
        ("b", "my_skill"),
        ("c", "../plugins/x"),
        ("d", "/"),
        ("e", "整理"),
    ] {
        scratch.write(&format!("repo/{folder}/SKILL.md"), text(name, ""));
    }
    install(&scratch, "repo").fails(0, "differs from its folder");
    assert_eq!(installed(&scratch), ["d", "e", "my-skill", "pdf-tools", "plugins-x"]);
    assert_eq!(show(&scratch, "PDF Tools")["name"], "pdf-tools");
}

#[test]
fn a_repeated_name_stays_with_the_folder_of_that_name_and_every_different_skill_installs() {
    let scratch = Scratch::new();
    let skills = [
        ("skills/tidy", "tidy", "First."),
        ("skills/tidy_", "tidy-2", "Beside it."),
        ("skills/fork", "fork", "Forked."),
        ("v2/skills/tidy", "v2-tidy", "Second."),
        ("v3/skills/tidy_", "tidy-3", "Third."),
    ];
    for (folder, _, ending) in skills {
        scratch.write(&format!("repo/{folder}/SKILL.md"), text("tidy", "") + ending);
    }
    write(&scratch, "repo/.hidden/v3-tidy", "");
    scratch.write("repo/.copy/tidy/SKILL.md", text("tidy", "") + "First.");
    link(&scratch, "repo/links/other/SKILL.md", "../../v2/skills/tidy/SKILL.md");
    install(&scratch, "repo")
        .fails(0, "6 installed, 0 replaced, 2 skipped")
        .fails(0, ".copy/tidy/SKILL.md: it repeats skills/tidy/SKILL.md")
        .fails(0, "links/other/SKILL.md: it repeats v2/skills/tidy/SKILL.md")
        .fails(0, "skills/tidy/SKILL.md has the name tidy too, so this one is v2-tidy");
    for (_, name, ending) in skills {
        assert_eq!(show(&scratch, name)["instructions"], format!("Do tidy.\n{ending}"));
    }
    assert_eq!(show(&scratch, "v3-tidy")["instructions"], "Do v3-tidy.");
}

#[test]
fn a_description_of_several_lines_is_listed_on_one() {
    let scratch = Scratch::new();
    scratch.write(
        "tidy/SKILL.md",
        text("tidy", "").replace("About tidy", "|\n  Tidy a\n  folder"),
    );
    install(&scratch, "tidy").fails(0, "Tidy a folder");
    assert_has(&scratch.run(&["skill", "list"]).ok(), "Tidy a folder");
}

#[test]
fn a_skills_text_cannot_drive_the_terminal() {
    let scratch = Scratch::new();
    scratch.write(
        "a\x1b[2J/SKILL.md",
        "---\nname: a\ndescription: \"\\e[2J\"\n\"\\e[2J\": 1\n---\n\x1b[2J",
    );
    scratch.write("a\x1b[2J/\x1b[2J", "");
    for args in [&["install", "-y", "."][..], &["list"], &["show", "a"], &["check", "."]] {
        let screen = scratch.run(&[&["skill"], args].concat()).to_string();
        assert!(screen.contains("\\u{1b}[2J") && !screen.contains('\x1b'), "{screen}");
    }
}

#[test]
fn a_damaged_skill_is_reported_only_by_what_needs_it_and_can_be_removed() {
    let scratch = Scratch::new();
    write(&scratch, "workspace/skills/good", "");
    scratch.write("workspace/skills/bad/SKILL.md", "");
    assert_has(
        &scratch
            .run(&["skill", "list"])
            .fails(0, "skills/bad cannot be read")
            .stdout,
        "good",
    );
    assert_eq!(scratch.js("1", &[]).to_string(), "status: 0\n");
    scratch.run(&["skill", "remove", "bad"]).ok();
    assert_eq!(scratch.run(&["skill", "list"]).stderr, "");
}
