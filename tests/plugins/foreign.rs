//! Modules that were not written with our PDKs: the pointer ABI, Extism's own HTTP, and other PDKs' ways to start.

use crate::support::{Outcome, Reply, Scratch, Server, Value, assert_has, json};

const POINTER: &str = include_str!("../guests/pointer-abi.wat");
const HTTP: &str = include_str!("../guests/extism-http.wat");
const START_UP: &str = include_str!("../guests/start-up.wat");

/// The bodies of two of [`POINTER`]'s functions.
const MALLOC: &str = "(i32.const 65536)";
const REQUEST: &str = "(call $call (i32.const 1024) (i32.load (i32.const 8)))";

/// Makes [`POINTER`] print its stdin.
const ECHO: &str = "(call $print (i32.const 1024) (i32.load (i32.const 8)))";

fn edit(module: &str, from: &str, to: &str) -> String {
    assert_eq!(module.matches(from).count(), 1, "{from}");
    module.replace(from, to)
}

/// [`POINTER`], running `code` in place of its request.
fn command(code: &str) -> String {
    edit(POINTER, REQUEST, &format!("{code} (i64.const 0)"))
}

fn bare(scratch: &Scratch, module: &str, export: &str, input: &Value, flags: &[&str]) -> Outcome {
    scratch.write("module.wat", module);
    scratch.run(
        &[
            &["call", "--plugin", "module.wat", export, "--input", &input.to_string()],
            flags,
        ]
        .concat(),
    )
}

fn write_through(scratch: &Scratch, module: &str, flags: &[&str]) -> Outcome {
    let request = json!({ "tool": "file_write", "args": { "path": "a", "content": "x" } });
    bare(scratch, module, "_start", &request, flags)
}

const MAY_WRITE: &[&str] = &["--uses=file_write", "--allow=file:a"];

#[test]
fn a_pointer_module_gets_results_with_no_escape() {
    let scratch = Scratch::new();
    let request = json!({ "tool": "file_read", "args": { "path": "a" } });
    for text in ["alpha", "ok: data", ""] {
        scratch.put("a", text);
        assert_eq!(
            bare(&scratch, POINTER, "_start", &request, &["--uses=file_read"]).ok(),
            text
        );
    }
}

#[test]
fn a_pointer_module_meets_the_cage_and_the_gate() {
    let scratch = Scratch::new();
    assert_has(
        &write_through(&scratch, POINTER, &["--allow=file:a"]).ok(),
        "error: unknown_tool: ",
    );
    assert_has(
        &write_through(&scratch, POINTER, &["--uses=file_write"]).ok(),
        "error: denied: ",
    );
    let by_name = edit(POINTER, r#""nocturn" "call""#, r#""nocturn" "file_write""#);
    write_through(&scratch, &by_name, &["--allow=file:a"]).fails(2, "outside its cage");
    assert!(!scratch.mnt("a").exists());

    bare(
        &scratch,
        &by_name,
        "_start",
        &json!({ "path": "a", "content": "x" }),
        MAY_WRITE,
    )
    .ok();
    assert_eq!(scratch.get("a"), "x");
}

#[test]
fn with_a_manifest_a_pointer_module_reads_its_tool_and_arguments() {
    let scratch = Scratch::new();
    scratch.plugin_of("echo", "", "plugin.wat", &command(ECHO));
    scratch.run(&["plugin", "install", "-y", "echo"]).ok();
    let args = json!({ "text": "é\"" });
    assert_eq!(
        scratch.call("echo_run", args.clone(), &[]).json(),
        json!({ "tool": "run", "args": args })
    );
}

#[test]
fn a_request_outside_memory_ends_the_call() {
    let scratch = Scratch::new();
    for (address, length) in [(131_072, 1), (131_071, 2), (0, -1), (-1, 2), (-1, -1)] {
        let module = edit(
            POINTER,
            REQUEST,
            &format!("(call $call (i32.const {address}) (i32.const {length}))"),
        );
        write_through(&scratch, &module, MAY_WRITE).fails(1, "is outside its memory");
    }
    let to_the_last_byte = edit(POINTER, REQUEST, "(call $call (i32.const 131071) (i32.const 1))");
    assert_has(
        &write_through(&scratch, &to_the_last_byte, MAY_WRITE).ok(),
        "error: invalid_args: ",
    );
}

#[test]
fn a_malloc_that_lies_traps_or_never_returns_ends_the_call() {
    let scratch = Scratch::new();
    for (body, complaint) in [
        ("(i32.const 0)", "`malloc` returned 0,"),
        ("(i32.const 131071)", "`malloc` returned 131071,"),
        ("(i32.const -1)", "`malloc` returned 4294967295,"),
        ("unreachable", "unreachable"),
        (
            "(i32.wrap_i64 (call $call (i32.const 0) (i32.const 0)))",
            "`malloc` called the host",
        ),
    ] {
        write_through(&scratch, &edit(POINTER, MALLOC, body), MAY_WRITE).fails(1, complaint);
    }
    let spinning = edit(POINTER, MALLOC, "(loop (br 0)) unreachable");
    write_through(&scratch, &spinning, &["--timeout=200ms"]).fails(4, "--timeout");
}

#[test]
fn a_malloc_may_grow_the_memory() {
    let growing = edit(POINTER, MALLOC, "(i32.shl (memory.grow (i32.const 1)) (i32.const 16))");
    assert_eq!(
        write_through(&Scratch::new(), &growing, MAY_WRITE).json()["bytesWritten"],
        1
    );
}

#[test]
fn a_module_that_cannot_take_a_response_causes_no_effect() {
    let scratch = Scratch::new();
    for (from, to) in [
        (r#"(export "malloc")"#, ""),
        ("malloc\") (param $size i32)", "malloc\") (param $size i64)"),
    ] {
        write_through(&scratch, &edit(POINTER, from, to), MAY_WRITE).fails(1, "exports no `malloc`");
    }
    assert!(!scratch.mnt("a").exists());
}

#[test]
fn a_commands_exit_status_decides_and_its_stdout_is_the_message() {
    let scratch = Scratch::new();
    let exit = |status: i32, before: &str, input: &str| {
        scratch.write(
            "exit.wat",
            command(&format!("{before} (call $exit (i32.const {status}))")),
        );
        scratch.run(&["call", "--plugin", "exit.wat", "_start", "--input", input])
    };
    assert_eq!(exit(0, ECHO, "done").ok(), "done");
    exit(1, ECHO, "error: denied: not today").fails(3, "not today");
    for status in [3, 255, -1] {
        exit(status, ECHO, "no such city").fails(1, "no such city");
        exit(status, "", "").fails(1, &format!("exited with status {status}"));
    }
}

#[test]
fn a_pointer_module_has_the_same_limits() {
    let scratch = Scratch::new();
    let run = |code, flags| write_through(&scratch, &command(code), flags);
    run("(loop (br 0))", &["--timeout=200ms"]).fails(4, "--timeout");
    run("(drop (memory.grow (i32.const 512)))", &["--memory=16MiB"]).fails(4, "--memory");
    run("(loop (call $print (i32.const 0) (i32.const 131072)) (br 0))", &[]).fails(4, "16");

    let huge = "(drop (memory.grow (i32.const 300))) (call $call (i32.const 0) (i32.const 17000000))";
    assert_has(
        &write_through(&scratch, &edit(POINTER, REQUEST, huge), &[]).ok(),
        "error: too_large: ",
    );
}

#[test]
fn extisms_http_meets_the_cage_and_the_gate() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok("hello"));
    let send = |method, flags: &[&str]| {
        bare(
            &scratch,
            HTTP,
            "body",
            &json!({ "url": server.url("/"), "method": method }),
            flags,
        )
    };
    let may_read = format!("--allow=net-read:{}", server.host());
    send("GET", &[&server.allow()]).fails(1, "http_read");
    send("GET", &["--uses=http_read"]).fails(3, &server.host());
    send("POST", &["--uses=http_read", &server.allow()]).fails(1, "http_write");
    send("POST", &["--uses=http_write", &may_read]).fails(3, &server.host());
    assert!(server.requests().is_empty());
    assert_eq!(send("GET", &["--uses=http_read", &may_read]).ok(), "hello");
}

#[test]
fn extisms_http_posts_a_body_with_only_the_headers_that_it_may_set() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::new(204, ""));
    let headers = json!({ "Content-Type": "text/csv", "Authorization": "Bearer mine" });
    let request = json!({ "url": server.url("/rows"), "method": "post", "headers": headers });
    let flags = ["--uses=http_write", "--config=b=1,é", &server.allow()];
    assert_eq!(bare(&scratch, HTTP, "body", &request, &flags).ok(), "");
    let [seen] = &server.requests()[..] else {
        panic!("{:?}", server.requests())
    };
    assert_eq!(
        (&*seen.method, &*seen.path, &*seen.body),
        ("POST", "/rows", "1,é".as_bytes())
    );
    assert_eq!(
        (&*seen.headers["content-type"], seen.headers.get("authorization")),
        ("text/csv", None)
    );
}

#[test]
fn extisms_http_gives_the_status_the_headers_and_a_binary_body() {
    let server = Server::http(|_| {
        Reply::new(418, b"a\xffb")
            .header("X-Tea", "green")
            .header("Set-Cookie", "id=1")
    });
    let scratch = Scratch::new();
    let request = json!({ "url": server.url("/") });
    let get = |export| bare(&scratch, HTTP, export, &request, &["--uses=http_read", &server.allow()]);
    assert_eq!(get("body").ok(), "a\u{fffd}b");
    get("status").fails(1, "returned status 418");
    let headers = get("headers").json();
    assert_eq!((&headers["x-tea"], headers.get("set-cookie")), (&json!("green"), None));
}

const INITIALIZE: &str = r#"(export "_initialize" (func $initialize))"#;
const CONSTRUCTORS: &str = r#"(export "__wasm_call_ctors" (func $constructors))"#;
const MAIN: &str = r#"(export "_start" (func $main))"#;

#[test]
fn every_kind_of_start_up_runs_once_on_each_instance() {
    let haskell = r#"(export "hs_init" (func $haskell))"#;
    let heap = r#"(global (export "__heap_base") i32 (i32.const 0)) (table (export "table") 1 funcref)"#;
    let shapes: [(&str, &[&str], &str); 7] = [
        ("reactor", &[INITIALIZE], "ic"),
        ("c", &[CONSTRUCTORS], "c"),
        ("both", &[CONSTRUCTORS, INITIALIZE], "ic"),
        ("haskell", &[haskell, INITIALIZE], "ich"),
        ("assemblyscript", &["(start $start)", heap], "s"),
        // Extism does not run `_start` before another export either.
        ("tinygo", &[MAIN], ""),
        ("tinygo-reactor", &[MAIN, INITIALIZE], "ic"),
    ];
    for (name, exports, start_up) in shapes {
        let scratch = Scratch::new();
        let module = edit(START_UP, "(; exports ;)", &exports.concat());
        for instance in ["fresh", "kept"] {
            scratch.plugin_of(instance, &format!("instance = \"{instance}\""), "plugin.wat", &module);
            scratch.run(&["plugin", "install", "-y", instance]).ok();
        }
        let script = "print(['fresh', 'fresh', 'kept', 'kept'].map((name) => nocturn.call(name + '_run', {})).join())";
        assert_eq!(
            scratch.js(script, &[]).ok(),
            format!("{start_up}r,{start_up}r,{start_up}r,{start_up}rr\n"),
            "{name}"
        );
    }
}

#[test]
fn an_extism_command_runs_as_start_and_may_exit() {
    let scratch = Scratch::new();
    let module = edit(START_UP, "(; exports ;)", MAIN);
    assert_eq!(bare(&scratch, &module, "_start", &json!({}), &[]).ok(), "m");
    let failing = edit(&module, "(call $exit (i32.const 0))", "(call $exit (i32.const 7))");
    bare(&scratch, &failing, "_start", &json!({}), &[]).fails(1, "exited with status 7");
}

#[test]
fn an_initialiser_is_not_a_tool() {
    let module = edit(START_UP, "(; exports ;)", INITIALIZE);
    bare(&Scratch::new(), &module, "_initialize", &json!({}), &[]).fails(2, "it exports run");
}
