//! `nocturn run MODULE`: its arguments, its status, and what is no command.

use super::with_module;
use crate::support::{Scratch, assert_has};

#[test]
fn a_command_gets_its_file_name_and_its_arguments() {
    let scratch = Scratch::new();
    let echo = include_str!("../guests/wasi-echo.wat");
    scratch.write("bin/echo.wat", echo);
    scratch.write("ECHO.WASM", wat::parse_str(echo).unwrap());
    let args = ["run", "bin/echo.wat", "é b", "--timeout", "1m", "", "--", "-n", "--"];
    assert_eq!(scratch.run(&args).ok(), "echo.wat\0é b\0\0-n\0--\0");
    assert_eq!(scratch.run(&["run", "ECHO.WASM"]).ok(), "ECHO.WASM\0");
    scratch.run(&["run", "ECHO.WASM", "-n"]).fails(2, "-- -n");
    for flag in ["--node", "--code=bin"] {
        scratch.run(&["run", flag, "ECHO.WASM"]).fails(2, "are for scripts");
    }
    scratch.run(&["run", "gone.wasm"]).fails(2, "cannot read gone.wasm");
}

#[test]
fn a_script_needs_no_dashes_before_its_arguments() {
    let scratch = Scratch::new();
    let source = "print(process.argv.slice(2).join())";
    scratch.write("a.js", source);
    assert_eq!(scratch.run(&["run", "a.js", "a", "b", "--", "-c"]).ok(), "a,b,-c\n");
    assert_eq!(scratch.nocturn(&["run", "-", "a"]).stdin(source).run().ok(), "a\n");
    assert_eq!(scratch.nocturn(&["run", "--", "a"]).stdin(source).run().ok(), "a\n");
    assert_eq!(scratch.js("print(process.argv.at(-1))", &["--", "a.js"]).ok(), "a.js\n");
}

#[test]
fn the_status_is_the_commands_own_and_a_failure_never_becomes_success() {
    for (given, status) in [(0, 0), (7, 7), (200, 200), (-1, 255), (258, 2), (256, 1)] {
        let scratch = with_module(&format!(
            r#"(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
                 (func (export "_start") (call $exit (i32.const {given}))))"#
        ));
        let outcome = scratch.run(&["run", "m.wat"]);
        assert_eq!((outcome.status, outcome.stderr.as_str()), (status, ""));
    }
}

#[test]
fn a_command_that_traps_or_never_ends_is_named() {
    with_module(r#"(module (func (export "_start") unreachable))"#)
        .run(&["run", "m.wat"])
        .fails(1, "m.wat crashed");
    with_module(r#"(module (func (export "_start") (loop (br 0))))"#)
        .run(&["run", "m.wat", "--timeout", "100ms"])
        .fails(4, "m.wat ran for longer than its limit");
}

#[test]
fn a_module_that_is_no_command_is_refused_with_the_way_to_call_it() {
    let extism = r#"(module (import "extism:host/env" "input_offset" (func (result i64))) (func (export "_start")))"#;
    for (module, why) in [
        (include_str!("../guests/forward.wat"), "no function `_start`"),
        (
            r#"(module (func (export "_start") (param i32)))"#,
            "no function `_start`",
        ),
        (extism, "it uses Extism's ABI"),
    ] {
        let outcome = with_module(module).run(&["run", "m.wat"]);
        assert_has(&outcome.fails(2, why).stderr, "nocturn call --plugin");
    }
    with_module("print(1)")
        .run(&["run", "m.wat"])
        .fails(2, "not a valid module");
}

#[test]
fn a_command_may_call_the_tools_of_a_script_through_the_pointer_abi() {
    let module = include_str!("../guests/pointer-abi.wat");
    let scratch = with_module(module);
    scratch.write("named.wat", module.replace(r#""call""#, r#""file_read""#));
    scratch.put("a", "text");
    let run = |module, input: &str| scratch.nocturn(&["run", module]).stdin(input).run().ok();
    assert_eq!(run("m.wat", r#"{"tool":"file_read","args":{"path":"a"}}"#), "text");
    assert_eq!(run("named.wat", r#"{"path":"a"}"#), "text");
    assert_has(&run("m.wat", r#"{"tool":"code_run"}"#), "error: unknown_tool");
}

#[test]
fn an_address_outside_the_memory_is_a_crash_and_a_huge_count_takes_no_memory() {
    let call = |name: &str, args: [u32; 4]| {
        let args = args.map(|it| format!("(i32.const {it})")).join(" ");
        let module = format!(
            r#"(module (import "wasi_snapshot_preview1" "{name}" (func $call (param i32 i32 i32 i32) (result i32)))
                 (memory (export "memory") 1)
                 (data (i32.const 0) "\00\00\00\00\ff\ff\ff\ff")
                 (func (export "_start") (drop (call $call {args}))))"#
        );
        with_module(&module).run(&["run", "m.wat"])
    };
    for outcome in [
        call("fd_write", [1, 0, 1, 8]),
        call("fd_read", [0, 0, 1, 8]),
        call("fd_write", [1, 8, u32::MAX, 8]),
        call("poll_oneoff", [8, 8, u32::MAX, 8]),
    ] {
        outcome.fails(1, "m.wat crashed: Pointer out of bounds");
    }
}
