//! Plugins in Rust: the template, its build and the PDK.

use std::fs;
use std::sync::LazyLock;

use super::cargo::{built, cargo, plugin_build, target_folder};
use crate::support::{Outcome, Reply, Scratch, Server, Value, assert_has, json, repository};

/// A member of a Cargo workspace.
static PROBE: LazyLock<String> = LazyLock::new(|| built("tests/fixtures/rust/probe"));

fn probe(scratch: &Scratch, tool: &str, args: Value, flags: &[&str]) -> Outcome {
    scratch.call(tool, args, &[&["--plugin", &PROBE], flags].concat())
}

/// Tests share a build folder, so each that builds needs a name of its own.
fn start(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&["plugin", "new", name, "--lang", "rust"]).ok();
    scratch
}

fn edit(scratch: &Scratch, path: &str, from: &str, to: &str) {
    let text = scratch.read(path);
    assert_has(&text, from);
    scratch.write(path, text.replace(from, to));
}

#[test]
fn a_new_plugin_carries_the_whole_pdk() {
    let scratch = start("hello");
    let pdk = repository("pdk/rust");
    let sources = walkdir::WalkDir::new(pdk.join("src"))
        .into_iter()
        .map(|file| file.unwrap().into_path());
    for file in sources.filter(|file| file.is_file()).chain([pdk.join("Cargo.toml")]) {
        let copy = format!("hello/pdk/{}", file.strip_prefix(&pdk).unwrap().display());
        assert_eq!(
            fs::read_to_string(scratch.path(&copy)).ok(),
            fs::read_to_string(file).ok(),
            "{copy}"
        );
    }
}

#[test]
fn a_missing_toolchain_or_target_gives_the_command_that_installs_it() {
    let scratch = start("hello");
    let build = || {
        scratch
            .nocturn(&["plugin", "build", "hello"])
            .env("PATH", scratch.path("bin"))
            .run()
    };
    build().fails(1, "https://rustup.rs");
    fs::create_dir(scratch.path("bin")).unwrap();
    // This prints its arguments, which name no folder.
    std::os::unix::fs::symlink("/bin/echo", scratch.path("bin/rustc")).unwrap();
    build().fails(
        1,
        "target is not installed; run `rustup target add wasm32-unknown-unknown`",
    );
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn a_new_plugin_builds_passes_installs_and_answers_even_below_a_cargo_workspace() {
    let scratch = start("1st__Try");
    scratch.write("Cargo.toml", "[workspace]\n");
    let build = plugin_build(&scratch, "1st__Try").run();
    build.ok();
    assert!(!build.stderr.contains("warning"), "{build}");
    assert!(!scratch.path("1st__Try/target").exists() && target_folder().exists());
    cargo(&scratch.path("1st__Try"), &["fmt", "--check"]);
    cargo(
        &scratch.path("1st__Try"),
        &[
            "clippy",
            "--target",
            "wasm32-unknown-unknown",
            "--",
            "--deny",
            "warnings",
        ],
    );
    scratch.run(&["plugin", "test", "1st__Try"]).ok();
    scratch.run(&["plugin", "install", "-y", "1st__Try"]).ok();
    assert_has(
        &scratch.run(&["call", "1st__Try_greet", "--arg", "name=world"]).ok(),
        "Hello, world! It is 2",
    );
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn a_build_is_checked_against_the_manifest() {
    let scratch = start("core");
    for (from, to, words) in [
        ("name = \"greet\"", "name = \"great\"", "`great`"),
        ("[\"time_now\"]", "[ ]", "time_now"),
        (
            "[\"time_now\"]",
            "[\"time_now\", \"file_read\"]",
            "file_read, which the module never imports",
        ),
    ] {
        edit(&scratch, "core/plugin.toml", from, to);
        plugin_build(&scratch, "core").run().fails(2, words);
        edit(&scratch, "core/plugin.toml", to, from);
    }
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn a_build_that_fails_says_why_and_keeps_the_last_module() {
    let scratch = start("My_Plugin");
    scratch.write("My_Plugin/plugin.wasm", "the last module");
    edit(&scratch, "My_Plugin/Cargo.toml", "\"cdylib\"", "\"rlib\"");
    plugin_build(&scratch, "My_Plugin")
        .run()
        .fails(2, "crate-type = [\"cdylib\"]");
    edit(
        &scratch,
        "My_Plugin/src/lib.rs",
        "-> Result<String>",
        "-> Result<String, ()>",
    );
    plugin_build(&scratch, "My_Plugin")
        .run()
        .fails(1, "this function cannot be a tool");
    assert_eq!(scratch.read("My_Plugin/plugin.wasm"), "the last module");
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn a_string_is_the_result_and_anything_else_is_json() {
    let scratch = Scratch::new();
    let echo = |value| probe(&scratch, "echo", json!({ "value": value }), &[]).ok();
    assert_eq!(echo(json!("a \"é\"\nb")).trim_end(), "a \"é\"\nb");
    assert_eq!(echo(json!("")).trim_end(), "");
    assert_eq!(echo(json!(["a", 1])).trim_end(), "[\"a\",1]");
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn wrappers_send_typed_arguments_and_parse_results() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::new(201, [0, 255]));
    scratch.put("saved", "a");
    let saved = probe(&scratch, "save", json!({ "text": "YmM=" }), &["--allow=file:saved"]).json();
    assert_eq!(saved, json!([2, [{ "name": "saved", "isDir": false, "size": 3 }]]));
    let posted = probe(&scratch, "post", json!({ "text": server.url("/") }), &[&server.allow()]).json();
    assert_eq!(posted, json!([201, [0, 255]]));
    let request = &server.requests()[0];
    assert_eq!(
        (&*request.method, &*request.headers["accept"], &*request.body),
        ("PUT", "a/b", &b"sent"[..])
    );
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn errors_keep_their_codes() {
    let scratch = Scratch::new();
    probe(&scratch, "save", json!({ "text": "" }), &[]).fails(3, "--allow file:saved");
    probe(&scratch, "file_read", json!({ "text": "a" }), &["--json"]).fails(1, "\"not_found\"");
    probe(&scratch, "file_read", json!({}), &["--json"])
        .fails(1, "\"invalid_args\"")
        .fails(1, "missing field `text`");
    probe(&scratch, "parse-number", json!({ "text": "x" }), &[]).fails(1, "invalid digit");
    for (tool, code) in [
        ("file_read", "NotFound"),
        ("file_stat", "UnknownTool"),
        ("file_write", "InvalidArgs"),
    ] {
        assert_eq!(
            probe(&scratch, "call", json!({ "text": tool }), &[]).json(),
            json!({ "code": code })
        );
    }
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn a_result_that_looks_like_a_failure_is_data() {
    let scratch = Scratch::new();
    for content in ["error: denied: no", "ok: ok: yes", ""] {
        scratch.put("a", content);
        assert_eq!(
            probe(&scratch, "file_read", json!({ "text": "a" }), &[])
                .ok()
                .trim_end(),
            content
        );
        assert_eq!(
            probe(&scratch, "call", json!({ "text": "file_read" }), &[]).json(),
            json!({ "result": content })
        );
    }
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn config_comes_in_and_logs_go_out_by_level() {
    let scratch = Scratch::new();
    let plain = probe(&scratch, "settings", json!({}), &[]);
    assert_eq!(plain.json(), json!(["metric", null]));
    assert!(
        plain.stderr.contains("2 settings") && !plain.stderr.contains("a detail"),
        "{plain}"
    );
    let verbose = probe(
        &scratch,
        "settings",
        json!({}),
        &["--verbose", "--config", "units=imperial"],
    );
    assert_eq!(verbose.json(), json!(["imperial", null]));
    assert_has(&verbose.stderr, "a detail");
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn a_panic_gives_its_message_and_place() {
    probe(&Scratch::new(), "crash", json!({ "text": "tea" }), &[])
        .fails(1, "no tea left")
        .fails(1, "src/lib.rs:");
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn calls_give_back_the_memory_that_they_took() {
    let scratch = Scratch::new();
    scratch.put("a", "x".repeat(256 << 10));
    assert_eq!(
        probe(&scratch, "churn", json!({ "text": "a" }), &["--memory=8MiB"]).json(),
        16 << 20
    );
}

#[test]
#[ignore = "needs Rust's wasm32-unknown-unknown target"]
fn a_large_binary_file_is_streamed_and_its_failures_keep_their_codes() {
    let scratch = Scratch::new();
    let content: Vec<u8> = (0..=250).cycle().take(2_500_000).collect();
    scratch.put("big", &content);
    let stream = |path: &str, flags| probe(&scratch, "stream", json!({ "text": path }), flags);
    stream("big", &[]).fails(3, "--allow file:out/copy");
    let allow = &["--allow=file:out/*"];
    stream(".", allow).fails(1, "it is a folder");
    assert_eq!(stream("big", allow).json(), json!([97, 98, 2, 3]));
    let expected = [b"ab", &content[2..], b"end"].concat();
    assert!(fs::read(scratch.mnt("out/copy")).unwrap() == expected);

    scratch.configure("[limits]\nwrite = \"2MB\"");
    stream("big", allow).fails(4, "a run may write at most");
    assert!(fs::read(scratch.mnt("out/copy")).unwrap() == expected);
}
