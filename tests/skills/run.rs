//! `skill run`, `skill_read` and `skill_load`.

use std::os::unix::fs::symlink;

use super::{WRITER, grant, install, run, show, write};
use crate::support::{Scratch, assert_has, json, repository};

/// Has the skill `tidy` installed, with `script` as its `run.js`.
fn with_script(fields: &str, script: &str) -> Scratch {
    let scratch = Scratch::new();
    write(&scratch, "tidy", fields);
    scratch.write("tidy/run.js", script);
    scratch.write("tidy/note.md", "a note");
    install(&scratch, "tidy").ok();
    scratch
}

#[test]
fn a_script_gets_its_arguments_and_may_start_with_a_shebang() {
    let scratch = with_script("", "#!/usr/bin/env node\nprint(process.argv.slice(2).join('|'))");
    assert_eq!(
        run(&scratch, "tidy", "./run.js", &["--", "a b", "--json"]).ok(),
        "a b|--json\n"
    );
}

#[test]
fn a_script_imports_its_neighbours_and_takes_what_run_does() {
    let scratch = Scratch::new();
    write(&scratch, "tidy", "allowed-tools: Bash");
    let script = "import { mark } from '../lib/mark.js'; import fs from 'fs';
        console.log(process.argv[2] as string, process.env.A, fs.readFileSync(0, 'utf8') + mark)";
    scratch.write("tidy/scripts/run.ts", script);
    scratch.write("tidy/lib/mark.js", "exports.mark = '!'");
    install(&scratch, "tidy").ok();
    let command = scratch.nocturn(&["skill", "run", "tidy", "scripts/run.ts", "word", "--env=A=1"]);
    assert_eq!(command.stdin("piped").run().ok(), "word 1 piped!\n");
}

#[test]
fn allowed_tools_approves_nothing_and_only_the_skills_own_grants_count() {
    let scratch = with_script("allowed-tools: Write", WRITER);
    scratch.run(&["grants", "add", "file:a"]).ok();
    run(&scratch, "tidy", "run.js", &[]).fails(3, "--allow file:a");
    grant(&scratch, "tidy");
    run(&scratch, "tidy", "run.js", &[]).ok();
    assert_eq!(
        scratch.logged(&["ruling", "caller"]),
        ["deny skill:tidy", "allow skill:tidy"]
    );
}

#[test]
fn replacing_or_removing_a_skill_drops_its_grants() {
    let scratch = with_script("", WRITER);
    grant(&scratch, "tidy");
    install(&scratch, "tidy").ok();
    run(&scratch, "tidy", "run.js", &[]).fails(3, "nobody to ask");
    grant(&scratch, "tidy");
    scratch.run(&["skill", "remove", "tidy"]).ok();
    assert_eq!(scratch.run(&["grants", "list", "--json"]).json(), json!([]));
}

#[test]
fn allowed_tools_narrows_the_cage_in_each_of_its_forms() {
    let script =
        "print(['file_read', 'file_write', 'file_list', 'http_read', 'http_write', 'code_run'].filter(tool => {
        try { nocturn.call(tool, { bad: 1 }) } catch (error) { return error.code !== 'unknown_tool' }
    }).join(' '))";
    for (fields, cage) in [
        ("", "file_read file_write file_list http_read http_write"),
        ("allowed-tools: Read WebFetch", "file_read http_read"),
        ("allowed-tools: Edit, Bash(git:*)", "file_read file_write"),
        ("allowed-tools:\n  - Glob\n  - http_write", "file_list http_write"),
        ("allowed-tools: Bash code_run", ""),
    ] {
        assert_eq!(
            run(&with_script(fields, script), "tidy", "run.js", &[]).ok().trim(),
            cage
        );
    }
}

#[test]
fn a_script_with_no_tools_reads_its_own_files_and_no_other_skills() {
    let scratch = with_script(
        "allowed-tools: ''",
        "print(nocturn.skillFile(process.argv[2], 'note.md'))",
    );
    write(&scratch, "workspace/skills/other", "");
    scratch.write("workspace/skills/other/note.md", "private");
    assert_eq!(show(&scratch, "tidy")["uses"], json!([]));
    assert_eq!(run(&scratch, "tidy", "run.js", &["--", "tidy"]).ok(), "a note\n");
    run(&scratch, "tidy", "run.js", &["--", "other"]).fails(1, "only its own skill");
}

#[test]
fn a_bundled_module_runs_in_the_same_cage() {
    let scratch = Scratch::new();
    scratch.put("a.txt", "hello");
    for (name, tools) in [("reads", "Read"), ("writes", "Write")] {
        write(&scratch, &format!("repo/{name}"), &format!("allowed-tools: {tools}"));
        scratch.write(
            &format!("repo/{name}/m.wasm"),
            wat::parse_file(repository("tests/guests/forward.wat")).unwrap(),
        );
    }
    install(&scratch, "repo").ok();
    let input = ["--", r#"{"path":"a.txt"}"#];
    assert_eq!(run(&scratch, "reads", "m.wasm", &input).ok(), "hello");
    assert_eq!(scratch.logged(&["tool", "caller"])[0], "file_read skill:reads");
    run(&scratch, "reads", "m.wasm", &["--env=A=1"]).fails(2, "has no environment");
    run(&scratch, "writes", "m.wasm", &input).fails(2, "file_read");
}

#[test]
fn what_cannot_run_is_refused_with_the_reason() {
    let scratch = with_script("", "");
    scratch.write("workspace/skills/outside.js", "");
    for (script, reason) in [("a.SH", "a shell script"), ("a", "only JavaScript")] {
        scratch.write(&format!("workspace/skills/tidy/{script}"), "print(1)");
        run(&scratch, "tidy", script, &[]).fails(2, reason);
    }
    run(&scratch, "tidy", "../outside.js", &[]).fails(2, "has no file");
    run(&scratch, "tidy", "rum.js", &[]).fails(2, "`run.js`");
    scratch.write("workspace/skills/tidy/scripts/extract.js", "");
    run(&scratch, "tidy", "extract.js", &[]).fails(2, "did you mean `scripts/extract.js`");
    run(&scratch, "absent", "run.js", &[]).fails(2, "no skill named");
}

#[test]
fn skill_read_stays_inside_one_skill() {
    let scratch = with_script("", "");
    write(&scratch, "workspace/skills/other", "");
    symlink("../other/SKILL.md", scratch.path("workspace/skills/tidy/link")).unwrap();
    let read = |name: &str, path: &str| scratch.call("skill_read", json!({ "name": name, "path": path }), &["--json"]);
    assert_eq!(read("tidy", "note.md").json(), "a note");
    let absolute = scratch.path("workspace/skills/other/SKILL.md").display().to_string();
    for (name, path) in [
        ("tidy", "../other/SKILL.md"),
        ("tidy", "link"),
        ("tidy", &absolute),
        ("../skills", "a"),
    ] {
        read(name, path).fails(2, "invalid_args");
    }
    read("..", "skills/other/SKILL.md").fails(1, "not_found");
}

#[test]
fn skill_load_gives_the_instructions_and_the_files_but_never_to_a_guest() {
    let script = "try { nocturn.call('skill_load', { name: 'tidy' }) } catch (error) { print(error.code) }";
    let scratch = with_script("allowed-tools: skill_load", script);
    let loaded = scratch.call("skill_load", json!({ "name": "tidy" }), &[]).ok();
    assert!(loaded.starts_with("Do tidy.\n"), "{loaded}");
    assert_has(&loaded, "- note.md\n- run.js\n");
    assert_eq!(scratch.js(script, &[]).ok(), "unknown_tool\n");
    assert_eq!(run(&scratch, "tidy", "run.js", &[]).ok(), "unknown_tool\n");
}
