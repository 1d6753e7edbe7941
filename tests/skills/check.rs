//! `skill check`, against each rule of the Agent Skills specification.

use super::text;
use crate::support::{Outcome, Scratch, assert_has};

fn check(folder: &str, content: &str) -> Outcome {
    let scratch = Scratch::new();
    scratch.write(&format!("{folder}/SKILL.md"), content);
    scratch.run(&["skill", "check", folder])
}

#[test]
fn a_skill_at_every_limit_of_the_specification_passes() {
    let name = "a1-b".repeat(16);
    let description = "整".repeat(1024);
    let compatibility = "é".repeat(500);
    let rest = "license: MIT\nmetadata:\n  version: '1.0'\nallowed-tools: Bash(git add, commit) Read";
    let front = format!("name: {name}\ndescription: {description}\ncompatibility: {compatibility}\n{rest}");
    check(&name, &format!("---\n{front}\n---\n")).fails(0, "Checked 1 skill: 0 problems");
}

#[test]
fn a_name_outside_the_specification_fails() {
    for name in ["PDF", "a_b", "a b", "a-", "a--b", &"a".repeat(65)] {
        assert_has(
            &check(name, &text(name, "")).fails(1, "1 problem").stdout,
            "lower-case letters",
        );
    }
}

#[test]
fn each_other_rule_fails_by_itself() {
    let clean = text("tidy", "");
    for (content, problem) in [
        (text("other", ""), "differs from its folder"),
        (clean.replace("name: tidy\n", ""), "no name"),
        (clean.replace("About tidy", "''"), "no description"),
        (clean.replace("About tidy", &"x".repeat(1025)), "longer than 1024"),
        (clean.replace("About", "When:"), "not valid YAML (line 3"),
        (format!("\n{clean}"), "first line"),
        (clean.replace("\n---", "\n..."), "last line"),
        (text("tidy", "compatibility: ''"), "`compatibility` is empty"),
        (
            text("tidy", &format!("compatibility: {}", "x".repeat(501))),
            "longer than 500",
        ),
        (text("tidy", "license: [MIT]"), "`license` is not a string"),
        (text("tidy", "metadata:\n  version: 1.0"), "`metadata`"),
        (text("tidy", "allowed-tools: [Read]"), "`allowed-tools` is not a string"),
        (text("tidy", "allowed-tools: Read, Write"), "commas"),
        (text("tidy", "model: large"), "outside the specification"),
        (text("tidy", "name: tidy"), "repeats `name`"),
        (String::new(), "neither"),
    ] {
        assert_has(&check("tidy", &content).fails(1, "1 problem").stdout, problem);
    }
}
