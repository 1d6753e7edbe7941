//! What the README shows: the tasks plugin, the index script, the demo and the embedding example.

use std::process::{Command, Stdio};

use crate::support::{BINARY, Nocturn, Outcome, Scratch, Value, assert_has, json, repository};

const ALLOW: &str = "--allow=file:out/**";

fn tasks(scratch: &Scratch, tool: &str, args: Value, flags: &[&str]) -> Outcome {
    let plugin = repository("plugins/tasks");
    scratch.call(tool, args, &[&["--plugin", plugin.to_str().unwrap()], flags].concat())
}

/// One field of every task that is listed.
fn each(listing: &Value, field: &str) -> Value {
    listing["tasks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|task| task[field].clone())
        .collect()
}

fn list_note(markdown: &str) -> Value {
    let scratch = Scratch::new();
    scratch.put("note.md", markdown);
    tasks(&scratch, "list", json!({}), &[]).json()
}

fn finish(command: &mut Command) -> Outcome {
    Outcome::of(
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    )
}

#[test]
fn a_report_of_tasks_can_have_any_name_and_be_written_again() {
    let scratch = Scratch::new();
    scratch.put("note.md", "- [ ] water");
    for _ in 0..2 {
        tasks(&scratch, "report", json!({ "output": "out/tasks.txt" }), &[ALLOW]).ok();
    }
    assert_has(&scratch.get("out/tasks.txt"), "- [ ] water");
}

#[test]
fn tasks_are_found_in_every_kind_of_list_and_quote() {
    let listing = list_note(
        "- [ ] dash\n* [ ] star\n+ [ ] plus\n\n7. [ ] dot\n\n1) [ ] bracket\n\t- [ ] tab\n        - [ ] deep\n\n\
         > > - [ ] quoted\n> >   and wrapped\n\n- - [ ] doubled\n- [x] done\n- [X] done\n- [ ]\n- [ ](link)\n\n[ ] prose",
    );
    let expected = [
        "dash",
        "star",
        "plus",
        "dot",
        "bracket",
        "tab",
        "deep",
        "quoted and wrapped",
        "doubled",
    ];
    assert_eq!(each(&listing, "text"), json!(expected));
    assert_eq!(each(&listing, "line"), json!([1, 2, 3, 5, 7, 8, 9, 11, 14]));
}

#[test]
fn code_comments_and_front_matter_hold_no_tasks() {
    let listing = list_note(
        "---\nlist:\n- [ ] no\n---\n````md\n```\n- [ ] no\n```\n````\n\n    - [ ] no\n\n<!--\n- [ ] no\n-->\n\
         - [ ] one\n  ~~~\n  - [ ] no\n  ~~~\n> ```\n> - [ ] no\n\n- [ ] two\n\n```\n- [ ] no",
    );
    assert_eq!(each(&listing, "text"), json!(["one", "two"]));
}

#[test]
fn a_task_has_the_last_heading_above_it() {
    let listing = list_note("- [ ] a\n## Learn C# ##\n- [ ] b\n\nUnderlined\n---\n#tag\n```\n# code\n```\n- [ ] c\n");
    assert_eq!(each(&listing, "heading"), json!([null, "Learn C#", "Underlined"]));
}

#[test]
fn notes_give_the_same_tasks_however_they_were_saved() {
    let scratch = Scratch::new();
    let note = "---\nkey: value\n---\n# Café\n- [ ] one\n";
    scratch.put("in/a.md", note);
    scratch.put("in/b.MD", format!("\u{feff}{}", note.replace('\n', "\r\n")));
    scratch.put("in/c/d.Markdown", note.replace('\n', "\r"));
    scratch.put("in/not-markdown.txt", note);
    scratch.put("elsewhere.md", note);
    let expected = ["in/a.md", "in/b.MD", "in/c/d.Markdown"]
        .map(|file| json!({ "file": file, "line": 5, "heading": "Café", "text": "one" }));
    assert_eq!(
        tasks(&scratch, "list", json!({ "path": "in" }), &[]).json(),
        json!({ "tasks": expected, "skipped": [] })
    );
}

#[test]
fn a_note_is_read_whole_when_a_page_ends_inside_a_character() {
    let task = "\n\n- [ ] 🌱";
    let filler = "a".repeat((1 << 20) + 1 - task.len());
    assert_eq!(
        each(&list_note(&format!("{filler}{task} sow\n- [ ] last")), "text"),
        json!(["🌱 sow", "last"])
    );
}

#[test]
fn files_that_cannot_be_read_are_named_and_the_rest_are_reported() {
    let scratch = Scratch::new();
    scratch.put("binary.md", b"- [ ] a\0");
    scratch.put("deep.md", "> ".repeat(101));
    scratch.put("good.md", "- [ ] kept");
    scratch.put("latin<1>.md", b"- [ ] caf\xe9 au lait");
    let result = tasks(&scratch, "report", json!({}), &[ALLOW]).json();
    assert_eq!(
        (&result["tasks"], result["skipped"].as_array().unwrap().len()),
        (&json!(1), 3)
    );
    let report = scratch.get("out/tasks.md");
    for part in [
        "- [ ] kept (line 1)",
        "NUL byte",
        "deep.md: line 1 is nested",
        r"latin\<1\>.md is not UTF-8",
    ] {
        assert_has(&report, part);
    }
}

#[test]
fn a_report_passes_the_gate_and_is_never_read_back() {
    let scratch = Scratch::new();
    scratch.put("a.md", "- [ ] once");
    tasks(&scratch, "report", json!({}), &[]).fails(3, "--allow file:out/tasks.md");
    assert!(!scratch.mnt("out").exists());
    for args in [json!({}), json!({ "output": "out/other.md" }), json!({})] {
        assert_eq!(tasks(&scratch, "report", args, &[ALLOW]).json()["tasks"], 1);
    }
    assert_eq!(scratch.get("out/tasks.md"), scratch.get("out/other.md"));
}

#[test]
fn a_report_does_not_replace_a_note() {
    let scratch = Scratch::new();
    scratch.put("out/tasks.md", "- [ ] mine");
    tasks(&scratch, "report", json!({}), &[ALLOW]).fails(1, "is not a task report");
    assert_eq!(scratch.get("out/tasks.md"), "- [ ] mine");
}

#[test]
fn the_index_counts_words_and_follows_links() {
    let scratch = Scratch::new();
    let script = repository("examples/index.js");
    scratch.put(
        "a.md",
        "\u{feff}---\r\nnot: counted\r\n---\r\n# One\r\n[two](sub/b.md#top) [three](../a.md)\r\n",
    );
    scratch.put("sub/b.md", "- [x] [one](../a.md)\n```\n[code](gone.md)\n```\n");
    for _ in 0..2 {
        let printed = scratch.run(&["run", script.to_str().unwrap(), ALLOW]).ok();
        assert_eq!(printed, "wrote out/index.md (notes: 2, broken links: 1)\n");
    }
    let rest = "| a.md | 3 | sub/b.md |\n| sub/b.md | 1 | a.md |\n\n## Broken links\n\n- a.md links to ../a.md\n";
    assert_has(&scratch.get("out/index.md"), rest);
}

#[test]
fn the_demo_shows_a_denial_both_results_and_the_log_and_leaves_nothing() {
    let scratch = Scratch::new();
    let mut demo = scratch.command(repository("examples/demo.sh"));
    let shown = finish(demo.env("NOCTURN", BINARY).env("TMPDIR", scratch.mnt(""))).ok();
    for part in [
        "may not change out/tasks.md: there is nobody to ask",
        "to permit it, pass --allow file:out/tasks.md",
        r#""tasks":9"#,
        "- [ ] Give the server a fixed address (Network, line 26)",
        "projects/home-server.md links to projects/runbook.md",
        "deny file:out/tasks.md",
        "allow file:out/index.md",
    ] {
        assert_has(&shown, part);
    }
    assert_eq!(scratch.mnt("").read_dir().unwrap().count(), 0);
    assert!(!repository("examples/notes/out").exists() && !scratch.path("workspace/audit.jsonl").exists());
}

#[test]
fn the_demo_asks_nothing_on_a_terminal() {
    let scratch = Scratch::new();
    let demo = Nocturn::new(scratch.command(repository("examples/demo.sh"))).env("NOCTURN", BINARY);
    demo.in_terminal().expect("there is nobody to ask").finish().ok();
}

#[test]
fn the_readme_shows_the_real_prompt() {
    let scratch = Scratch::new();
    let plugin = repository("plugins/tasks");
    scratch.put("a.md", "- [ ] a");
    let call = scratch
        .nocturn(&["call", "--plugin", plugin.to_str().unwrap(), "report"])
        .env("NO_COLOR", "1");
    let screen = call.in_terminal().answer("n").finish().stderr;
    let readme = std::fs::read_to_string(repository("README.md")).unwrap();
    let sample = readme
        .split_once("\nnocturn: local:")
        .unwrap()
        .1
        .split_once("\n```")
        .unwrap()
        .0;
    // An ellipsis stands for what differs from one checkout to the next.
    for part in sample.replace("…/examples/notes", "mnt").split('…') {
        assert_has(&screen, part);
    }
}

/// Cargo tells a test where binaries are, but not examples, and `--test` builds none. So this asks for it.
fn built_example(name: &str) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(repository(""))
        .args(["build", "--frozen", "--message-format=json", "--example", name]);
    // Build scripts watch the variables that Cargo set for this test, and would take them for a change.
    for (variable, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"]
            .iter()
            .any(|start| variable.to_string_lossy().starts_with(start))
        {
            cargo.env_remove(variable);
        }
    }
    let messages = finish(&mut cargo).ok();
    let mut messages = messages
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let artifact = messages
        .find(|it| it["reason"] == "compiler-artifact" && it["target"]["name"] == name)
        .unwrap();
    artifact["executable"].as_str().unwrap().to_owned()
}

#[test]
fn the_embedding_example_adds_a_tool_and_answers_the_gate() {
    let scratch = Scratch::new();
    let shown = finish(&mut scratch.command(built_example("embed"))).ok();
    let asked: Vec<_> = shown.lines().filter(|line| line.starts_with("asked: ")).collect();
    assert!(
        matches!(asked[..], [first, second] if first.ends_with("Deny") && second.ends_with("Once")),
        "{shown}"
    );
    assert_has(&shown, "denied\nwrote drafts/plans-for-the-weekend.md\n");
    assert_has(&shown, "- [ ] Wash the windows (line 1)");
}
