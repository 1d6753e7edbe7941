//! A tool outside a guest's cage is absent: at link time for a module, and at call time for everything.

use crate::support::{Reply, Scratch, Server, assert_has, json};

/// A tool that calls the one its arguments name, and returns the result or the error's code.
const RELAY: &str = "({ tool, args }) => { try { return nocturn.call(tool, args) } catch (e) { return e.code } }";

fn relay(scratch: &Scratch, fields: &str, tool: &str) -> String {
    scratch.plugin("relay", fields, RELAY);
    scratch
        .call(
            "run",
            json!({ "tool": tool, "args": { "path": "a" } }),
            &["--plugin=relay", "--allow=file:*"],
        )
        .ok()
}

#[test]
fn any_other_import_is_refused_by_name_before_the_module_runs() {
    let scratch = Scratch::new();
    let tool = "(func (param i64) (result i64))";
    for (module, name, kind) in [
        ("nocturn", "file_write", tool),
        ("nocturn", "code_run", tool),
        ("nocturn", "file_read", "(func (param f32))"),
        ("env", "system", "(func)"),
        ("env", "memory", "(memory 1)"),
        ("extism:host/user", "file_read", tool),
        ("extism:host/env", "no_such_thing", "(func)"),
        ("wasi_snapshot_preview1", "no_such_thing", "(func)"),
    ] {
        let trap = r#"(func $trap unreachable) (start $trap) (func (export "run"))"#;
        scratch.write(
            "m.wat",
            format!(r#"(module (import "{module}" "{name}" {kind}) {trap})"#),
        );
        scratch.call_plugin("m.wat", &["--uses", "file_read"]).fails(2, name);
    }
}

#[test]
fn the_import_call_always_links_and_reaches_only_the_cage() {
    let scratch = Scratch::new();
    scratch.put("a", "text");
    scratch.write(
        "m.wat",
        include_str!("guests/forward.wat").replace(r#""file_read""#, r#""call""#),
    );
    let input = r#"--input={"tool": "file_read", "args": {"path": "a"}}"#;
    assert_has(&scratch.call_plugin("m.wat", &[input]).ok(), "error: unknown_tool: ");
    assert_eq!(scratch.call_plugin("m.wat", &[input, "--uses=file_read"]).ok(), "text");
}

#[test]
fn a_plugin_has_what_it_lists_and_no_rule_gives_it_more() {
    let scratch = Scratch::new();
    scratch.put("a", "text");
    assert_eq!(relay(&scratch, "", "file_read"), "unknown_tool");
    assert_eq!(relay(&scratch, "uses = ['file_read']", "file_read"), "text");
    assert_eq!(relay(&scratch, "uses = ['file_read']", "file_remove"), "unknown_tool");
    assert_eq!(relay(&scratch, "uses = ['*']", "file_read"), "text");
    assert_eq!(relay(&scratch, "uses = ['*']", "code_run"), "unknown_tool");
}

#[test]
fn a_script_is_told_why_it_cannot_start_another() {
    let code = "try { nocturn.call('code_run', { source: '' }) } catch (e) { print(e.code, e.message) }";
    let printed = Scratch::new().js(code, &[]).ok();
    assert!(
        printed.starts_with("unknown_tool ") && printed.contains("never callable from a guest"),
        "{printed}"
    );
}

#[test]
fn hosts_is_a_ceiling_that_no_rule_lifts_and_is_no_permission_itself() {
    let scratch = Scratch::new();
    let [listed, other] = [(); 2].map(|()| Server::http(|_| Reply::ok("body")));
    let fields = format!("uses = ['http_read']\nhosts = ['{}']", listed.host());
    scratch.plugin("get", &fields, "async ({ url }) => (await fetch(url)).text()");
    let get =
        |server: &Server, flag: &str| scratch.call("run", json!({ "url": server.url("/") }), &["--plugin=get", flag]);
    assert_eq!(get(&listed, &listed.allow()).ok(), "body");
    get(&listed, "--yes").fails(3, "nobody to ask");
    get(&other, &other.allow()).fails(3, "`hosts`");
    assert!(other.requests().is_empty());
}

#[test]
fn wasi_has_no_files_arguments_or_environment() {
    let scratch = Scratch::new();
    let wasi = |name: &str, second: i32, check: &str| {
        let module = format!(
            r#"(module (import "wasi_snapshot_preview1" "{name}" (func $f (param i32 i32) (result i32)))
                 (memory (export "memory") 1) (data (i32.const 0) "\ff")
                 (func (export "run") (result i32) (local $errno i32)
                   (local.set $errno (call $f (i32.const {second}) (i32.const 8))) {check}))"#
        );
        scratch.write("m.wat", module);
        scratch.call_plugin("m.wat", &[]).ok()
    };
    wasi("args_sizes_get", 0, "(i32.load (i32.const 0))");
    wasi("environ_sizes_get", 0, "(i32.load (i32.const 0))");
    // The first folder that a guest is given has the descriptor 3, and 8 is EBADF.
    wasi("fd_prestat_get", 3, "(i32.ne (local.get $errno) (i32.const 8))");
}

#[test]
fn bytes_that_are_not_a_module_are_never_read_as_an_extism_manifest() {
    let scratch = Scratch::new();
    let real = scratch.write("real.wat", r#"(module (func (export "run")))"#);
    scratch.write("m.wasm", json!({ "wasm": [{ "path": real }] }).to_string());
    scratch.call_plugin("m.wasm", &[]).fails(2, "not a valid module");
    scratch
        .run(&["call", "--plugin", "real.wat", "walk"])
        .fails(2, "it exports run");
}
