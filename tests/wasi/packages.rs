//! Plugins and skills get the root only with a file tool, and no more of it than their cage has.

use std::fs;

use super::{ALLOW, CAT, SAVE, STEPS, with_module};
use crate::support::{Outcome, Scratch, assert_has};

const NO_PREOPEN: &str = "exited with status 8";

fn call(scratch: &Scratch, module: &str, uses: &str, input: &str) -> Outcome {
    let args = ["call", "--plugin", module, "_start", "--input", input, "--uses", uses];
    scratch.run(&[&args, ALLOW].concat())
}

#[test]
fn a_plugin_writes_through_wasi_and_keeps_its_input_and_output() {
    let scratch = Scratch::new();
    scratch.plugin_of("saver", r#"uses = ["file_write"]"#, "plugin.wat", SAVE);
    scratch.call_plugin("saver", &[]).fails(1, "--allow file:out.txt");
    assert_eq!(scratch.call_plugin("saver", ALLOW).ok(), "saved");
    assert_eq!(scratch.get("out.txt"), r#"{"tool":"run","args":{}}"#);
}

#[test]
fn a_skills_command_writes_through_wasi_and_reads_its_arguments_on_stdin() {
    let scratch = Scratch::new();
    for (name, uses) in [("saver", "file_write"), ("clock", "time_now")] {
        let front = format!("---\nname: {name}\ndescription: Saves\nallowed-tools: {uses}\n---\nRun it.\n");
        scratch.write(&format!("{name}/SKILL.md"), front);
        scratch.write(&format!("{name}/scripts/save.wat"), SAVE);
        scratch.run(&["skill", "install", name, "-y"]).ok();
    }
    let run = |skill| scratch.run(&[&["skill", "run", skill, "scripts/save.wat"], ALLOW, &["--", "a", "b"]].concat());
    run("clock").fails(1, NO_PREOPEN);
    assert_eq!(run("saver").ok(), "saved");
    assert_eq!(scratch.get("out.txt"), "a b");
}

#[test]
fn there_is_no_preopen_without_a_file_tool_or_beside_extism() {
    let scratch = with_module(SAVE);
    call(&scratch, "m.wat", "time_now", "x").fails(1, NO_PREOPEN);
    call(&scratch, "m.wat", "file_read", "x").fails(1, "there is no tool `file_write`");
    let import = r#"(module (import "extism:host/env" "input_offset" (func (result i64)))"#;
    scratch.write("extism.wat", SAVE.replace("(module", import));
    call(&scratch, "extism.wat", "file_write", "x").fails(1, "status 8");
    assert!(!scratch.mnt("out.txt").exists());
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn each_file_tool_alone_does_its_own_job_and_no_other() {
    let jobs = [
        ("file_read", "read a", "text"),
        ("file_list", "list d", "b"),
        ("file_stat", "stat a", "file 4"),
        ("file_write", "write c x", "ok"),
        ("file_move", "rename d/b d/e", "ok"),
        ("file_remove", "unlink a", "ok"),
    ];
    for (tool, step, result) in jobs {
        let scratch = Scratch::new();
        scratch.put("a", "text");
        scratch.put("d/b", "");
        let others: Vec<_> = jobs.iter().filter(|job| job.0 != tool).map(|job| job.1).collect();
        assert_eq!(
            call(&scratch, &STEPS, tool, &others.join("\n")).ok(),
            "ENOSYS\n".repeat(5),
            "{tool}"
        );
        assert_eq!(fs::read_dir(scratch.mnt("")).unwrap().count(), 2);
        let outcome = call(&scratch, &STEPS, tool, step);
        assert_eq!((outcome.ok().trim_end(), outcome.stderr.as_str()), (result, ""));
    }
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn a_missing_file_stat_is_mentioned_if_the_run_then_fails() {
    let scratch = Scratch::new();
    scratch.put("a", "text");
    call(&scratch, &STEPS, "file_read", "copy a b\nexit 1").fails(1, "there is no tool `file_stat`");
}

#[test]
fn a_build_knows_that_file_tools_are_reached_through_wasi_and_the_file_import() {
    let importer = include_str!("../guests/pointer-abi.wat").replace(r#""call""#, r#""file""#);
    let unused = |module: &str| {
        let scratch = Scratch::new();
        scratch.plugin_of("p", r#"uses = ["file_write", "file_search"]"#, "plugin.wat", module);
        scratch
            .run(&["plugin", "build", "p"])
            .fails(2, "never imports")
            .stderr
            .clone()
    };
    assert_has(&unused(CAT), "file_write");
    for warning in [unused(SAVE), unused(&importer)] {
        assert!(
            warning.contains("file_search") && !warning.contains("file_write"),
            "{warning}"
        );
    }
}
