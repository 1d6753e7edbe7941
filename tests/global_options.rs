//! The options that may stand on either side of a subcommand, and the workspace that they choose.

use crate::support::Scratch;

#[test]
fn two_values_of_one_option_are_refused_wherever_they_stand() {
    let scratch = Scratch::new();
    for [first, second] in [
        ["--mnt=a", "--mnt=b"],
        ["-wa", "--workspace=b"],
        ["--timeout=1s", "--timeout=2s"],
        ["--memory=64MiB", "--memory=65MiB"],
    ] {
        for args in [
            [first, "skill", "list", second],
            ["skill", first, "list", second],
            [first, "skill", second, "list"],
        ] {
            scratch.run(&args).fails(2, "given twice");
        }
    }
    assert!(!scratch.path("a").exists() && !scratch.path("b").exists());
}

#[test]
fn one_value_holds_wherever_it_stands_and_wins_over_the_environment() {
    let scratch = Scratch::new();
    scratch.write("other/skills/tea/SKILL.md", "Brew some tea.");
    for args in [
        &["-wother", "skill", "list"][..],
        &["skill", "-wother", "list"],
        &["skill", "list", "-wother"],
        &["-wother", "skill", "list", "-wother"],
    ] {
        assert!(scratch.run(args).ok().contains("Brew"));
    }
}

#[test]
fn mcp_says_which_workspace_it_opened_and_whether_it_made_it() {
    let scratch = Scratch::new();
    let folder = scratch.path("fresh");
    for words in ["Created the new workspace", "Opened the existing workspace"] {
        let outcome = scratch.run(&["mcp", "-w", "fresh"]);
        crate::support::assert_has(&outcome.stderr, &format!("{words} {}", folder.display()));
        assert_eq!(outcome.stdout, "");
    }
}
