//! Standing rules, from flags and from `nocturn.toml`, and the order in which they decide.

use crate::support::{Scratch, json};

#[test]
fn with_no_rule_and_nobody_to_ask_the_answer_is_no_and_the_hint_works() {
    let scratch = Scratch::new();
    scratch
        .try_write("a b/*.md", &[])
        .fails(3, r"pass --allow 'file:a b/\*.md'");
    assert!(!scratch.mnt("a b").exists());
    scratch.try_write("a b/*.md", &[r"--allow=file:a b/\*.md"]).ok();
    scratch
        .try_write("a b/other.md", &[r"--allow=file:a b/\*.md"])
        .fails(3, "nobody to ask");
}

#[test]
fn a_deny_beats_a_flag_which_beats_ask_which_beats_allow() {
    let scratch = Scratch::new();
    scratch.configure("[gate]\nallow = ['file:*']\nask = ['file:ask/**']\ndeny = ['file:ask/never']");
    scratch.try_write("free", &[]).ok();
    scratch.try_write("ask/a", &[]).fails(3, "nobody to ask");
    scratch.try_write("ask/a", &["--allow=file:*"]).ok();
    scratch
        .try_write("ask/never", &["--allow=file:*"])
        .fails(3, "nothing overrides a deny");
    scratch
        .try_write("free", &["--allow=file:*", "--deny=file:free"])
        .fails(3, "--deny file:free");
    assert_eq!(
        scratch.logged(&["ruling", "by"]),
        [
            "allow [gate] allow file:*",
            "deny nobody to ask",
            "allow --allow file:*",
            "deny [gate] deny file:ask/never",
            "deny --deny file:free"
        ]
    );
}

#[test]
fn rules_before_and_after_the_subcommand_all_count() {
    let scratch = Scratch::new();
    let code = "for (const path of 'abcde') await nocturn.fs.writeFile(path, '').then(() => print(path), () => {})";
    let run = |before: &[&str], after: &[&str]| scratch.run(&[before, &["run", "-e", code], after].concat()).ok();
    assert_eq!(
        run(&["--allow=file:a"], &["--allow=file:b", "--allow=file:c"]),
        "a\nb\nc\n"
    );
    assert_eq!(
        run(&["--deny=file:a", "--allow=file:*"], &["--deny=file:b"]),
        "c\nd\ne\n"
    );
}

#[test]
fn a_star_stays_inside_a_folder_and_two_cross() {
    let scratch = Scratch::new();
    for (pattern, status) in [
        ("out/*", 3),
        ("out/**", 0),
        ("*", 0),
        ("*.md", 3),
        ("**/*.md", 0),
        ("OUT/**", 3),
    ] {
        assert_eq!(
            scratch
                .try_write("out/deep/a.md", &[&format!("--allow=file:{pattern}")])
                .status,
            status,
            "{pattern}"
        );
    }
}

#[test]
fn a_deny_holds_however_the_path_is_spelt() {
    let scratch = Scratch::new();
    scratch.put("private/a", "kept");
    std::os::unix::fs::symlink("private", scratch.mnt("link")).unwrap();
    for path in ["private/a", "PRIVATE/a", "./private//a", "out/../private/a", "link/a"] {
        scratch
            .try_write(path, &["--allow=file:*", "--deny=file:private/**"])
            .fails(3, "forbids it");
    }
    assert_eq!(scratch.get("private/a"), "kept");
}

#[test]
fn a_rule_that_makes_no_sense_is_refused_before_anything_runs() {
    let scratch = Scratch::new();
    for rule in [
        "file",
        "files:a",
        "file:",
        "file:/a",
        "file:../a",
        "net:http://a",
        "net:a:port",
    ] {
        scratch.call("time_now", json!({}), &["--deny", rule]).fails(2, rule);
    }
}

#[test]
fn a_mistake_in_the_config_is_shown_on_its_line() {
    let scratch = Scratch::new();
    for (config, words) in [
        ("[gate]\ndney = ['file:*']", "`deny`"),
        ("\n[gaet]", "`gate`"),
        ("[gate]\ndeny = ['flie:*']", "flie"),
        ("[limits]\ntimeout = 'soon'", "soon"),
        ("[gate]\ndeny = 'file:*'", "deny"),
    ] {
        scratch.configure(config);
        scratch
            .try_write("a", &["--allow=file:*"])
            .fails(2, "nocturn.toml:2")
            .fails(2, words);
    }
}

#[test]
fn a_config_saved_on_windows_means_the_same() {
    let scratch = Scratch::new();
    scratch.configure("\u{feff}[gate]\r\n\r\ndeny = ['file:a']\r\n");
    scratch.try_write("a", &["--allow=file:*"]).fails(3, "[gate] deny");
}
