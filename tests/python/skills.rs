//! A skill's Python scripts, for a person and for a model.

use crate::mcp::client::{Client, NEW};
use crate::support::{Scratch, assert_has, json};

const TALLY: &str = "import pathlib, sys
from helper import total
line = (pathlib.Path(__file__).parent.parent / 'assets/line.txt').read_text()
print(line.format(total(sys.argv[1])))";

fn with_skill(front_matter: &str) -> Scratch {
    let scratch = Scratch::new();
    let document = format!("---\nname: tally\ndescription: Adds up\n{front_matter}\n---\nRun it.");
    for (path, content) in [
        ("SKILL.md", document.as_str()),
        ("assets/line.txt", "Total: {}"),
        ("scripts/tally.py", TALLY),
        ("scripts/helper.py", "total = lambda path: sum(map(int, open(path)))"),
        (
            "scripts/module.py",
            "import sys\nfrom .helper import total\nprint(total(sys.argv[1]))",
        ),
        ("scripts/write.py", "open('out', 'w').write('x')"),
        ("scripts/needy.py", "import yaml, drawing"),
        ("scripts/drawing.py", "from PIL import Image"),
        ("scripts/lock", "#!/usr/bin/env python3\nimport fcntl"),
        ("scripts/setup.sh", "ls"),
    ] {
        scratch.write(&format!("tally/{path}"), content);
    }
    scratch.put("numbers", "1\n2\n");
    scratch.run(&["skill", "install", "-y", "tally"]).ok();
    scratch
}

#[test]
fn a_script_can_be_named_as_instructions_name_it() {
    let scratch = with_skill("");
    let run = |words: &[&str]| {
        scratch
            .run(&[&["skill", "run", "tally"], words, &["numbers"]].concat())
            .ok()
    };
    for words in [
        &["scripts/tally.py"][..],
        &["python3", "./scripts/tally.py"],
        &["python scripts/tally.py"],
    ] {
        assert_eq!(run(words), "Total: 3\n");
    }
    assert_eq!(run(&["python", "-m", "scripts.module"]), "3\n");
}

#[test]
fn each_script_is_said_to_run_here_or_why_not() {
    let scratch = with_skill("");
    for command in [&["install", "-y", "tally"][..], &["show", "tally"], &["check", "tally"]] {
        let said = scratch.run(&[&["skill"], command].concat()).to_string();
        assert_has(&said, "scripts/tally.py: can run here");
        assert_has(
            &said,
            "needs native code, for pillow; it needs `nocturn python add pyyaml`",
        );
        assert_has(&said, "scripts/lock: it imports fcntl, which the sandbox lacks");
        assert_has(&said, "scripts/setup.sh: it is a shell script");
    }
    let shown = with_skill("allowed-tools: Bash").run(&["skill", "show", "tally"]).ok();
    assert_has(&shown, "scripts/tally.py: its `allowed-tools` leaves it no files");
}

#[test]
fn a_model_is_told_of_skill_run_and_no_guest_has_it() {
    let scratch = with_skill("");
    let args = json!({ "name": "tally", "script": "scripts/tally.py", "args": ["numbers"] });
    let mut client = Client::new(&scratch, NEW, &[]);
    assert_has(
        &client.call("skill_load", json!({ "name": "tally" })).unwrap(),
        "skill_run",
    );
    assert_eq!(client.call("skill_run", args.clone()).unwrap(), "Total: 3");
    assert_has(
        &client.run(&format!("nocturn.call('skill_run', {args})")).unwrap_err(),
        "a guest cannot",
    );
    assert!(
        !Client::new(&scratch, NEW, &["--tools=skill_*"])
            .names()
            .contains(&"skill_run".to_owned())
    );
}

#[test]
fn a_script_has_no_tool_that_its_caller_lacks_and_is_previewed() {
    let scratch = with_skill("");
    let args = json!({ "name": "tally", "script": "scripts/write.py" });
    let write = |flags: &[&str]| Client::new(&scratch, NEW, flags).call("skill_run", args.clone());
    assert_has(
        &write(&["--allow=file:**", "--tools=skill_run,file_read"]).unwrap_err(),
        "file_write",
    );
    write(&["--preview"]).unwrap_err();
    assert!(!scratch.mnt("out").exists());
    assert_has(
        &write(&["--allow=file:**", "--preview", "-y"]).unwrap(),
        "Applied: create 1 file",
    );
    scratch.run(&["undo", "-y"]).ok();
    assert!(!scratch.mnt("out").exists());
}

#[test]
fn a_model_cannot_run_a_skill_that_is_kept_from_it() {
    let scratch = with_skill("disable-model-invocation: true");
    let args = json!({ "name": "tally", "script": "scripts/tally.py", "args": ["numbers"] });
    assert_has(
        &Client::new(&scratch, NEW, &[]).call("skill_run", args).unwrap_err(),
        "tally",
    );
}
