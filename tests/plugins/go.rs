//! Plugins in Go: the template, the build, the PDK, and the feed plugin.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::support::{Outcome, Reply, Scratch, Server, assert_has, json, repository};

/// `plugin build`, with one Go build cache for all tests.
fn build(scratch: &Scratch, folder: &str) -> Outcome {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("go-build");
    scratch
        .nocturn(&["plugin", "build", folder])
        .env("GOCACHE", cache)
        .run()
}

fn new_plugin(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&["plugin", "new", name, "--lang", "go"]).ok();
    scratch
}

/// A scratch folder with `probe/`, a plugin whose tool `run` is tests/guests/go. It is built once.
fn probe() -> Scratch {
    const FIELDS: &str = r#"uses = ["file_read", "file_write"]"#;
    static MODULE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let scratch = new_plugin("probe");
        scratch.plugin_of("probe", FIELDS, "main.go", include_str!("../guests/go/main.go"));
        build(&scratch, "probe").ok();
        fs::read(scratch.path("probe/plugin.wasm")).unwrap()
    });
    let scratch = Scratch::new();
    scratch.plugin_of("probe", FIELDS, "plugin.wasm", "");
    scratch.write("probe/plugin.wasm", &*MODULE);
    scratch
}

fn act(scratch: &Scratch, action: &str, text: &str, flags: &[&str]) -> Outcome {
    let args = json!({ "do": action, "text": text }).to_string();
    scratch
        .nocturn(&[&["call", "--plugin", "probe", "run", "-"], flags].concat())
        .stdin(args)
        .run()
}

#[test]
fn a_new_plugin_carries_the_whole_pdk() {
    let scratch = new_plugin("hello");
    for file in fs::read_dir(repository("pdk/go")).unwrap().map(Result::unwrap) {
        let copy = scratch.read(&format!("hello/pdk/{}", file.file_name().display()));
        assert_eq!(copy, fs::read_to_string(file.path()).unwrap());
    }
}

#[test]
fn a_missing_or_old_go_says_how_to_get_one() {
    let scratch = new_plugin("hello");
    let build = || {
        scratch
            .nocturn(&["plugin", "build", "hello"])
            .env("PATH", scratch.path("bin"))
            .run()
    };
    build()
        .fails(1, "go, which is not installed")
        .fails(1, "https://go.dev/dl");

    // A link to a script that is already there: executing a file just written can fail while other tests fork.
    fs::create_dir(scratch.path("bin")).unwrap();
    std::os::unix::fs::symlink(repository("tests/guests/go/old-go"), scratch.path("bin/go")).unwrap();
    build().fails(1, "go1.23.4 is too old").fails(1, "Go 1.24 or later");
}

#[test]
#[ignore = "needs Go"]
fn a_new_plugin_builds_passes_its_cases_installs_and_runs() {
    let scratch = new_plugin("1st_Plugin");
    scratch.write("go.work", "go 1.24.0\n");
    build(&scratch, "1st_Plugin").ok();
    assert_has(
        &scratch.run(&["plugin", "test", "1st_Plugin"]).ok(),
        "refuses-a-blank-name",
    );
    scratch.run(&["plugin", "install", "-y", "1st_Plugin"]).ok();
    assert_has(
        &scratch.call("1st_Plugin_greet", json!({ "name": "world" }), &[]).ok(),
        "Hello, world! It is 2",
    );
}

#[test]
#[ignore = "needs Go"]
fn a_build_is_checked_against_the_manifest_and_a_failed_one_keeps_the_old_module() {
    let scratch = new_plugin("hello");
    let manifest = scratch.read("hello/plugin.toml");
    for (from, to, complaint) in [
        (
            r#""greet""#,
            r#""greets""#,
            "the tool `greets`, but the code has no export",
        ),
        (r#"["time_now"]"#, "[]", "imports `nocturn.time_now`"),
        (
            r#""time_now""#,
            r#""time_now", "file_read""#,
            "lists file_read, which the module never imports",
        ),
    ] {
        scratch.write("hello/plugin.toml", manifest.replace(from, to));
        build(&scratch, "hello").fails(2, complaint);
    }
    let module = || fs::read(scratch.path("hello/plugin.wasm")).unwrap();
    let before = module();
    scratch.write("hello/broken.go", "package main\n\nvar _ = nothing\n");
    build(&scratch, "hello").fails(1, "undefined: nothing");
    assert!(module() == before);
}

#[test]
#[ignore = "needs Go"]
fn arguments_and_results_cross_whole_at_any_length() {
    let scratch = probe();
    for text in ["", "seven b", "eight by", "nine byte", &"<é🌊>".repeat(250_001)] {
        assert!(act(&scratch, "echo", text, &[]).ok() == text, "{} bytes", text.len());
    }
    scratch
        .run(&["call", "--plugin", "probe", "run", r#"{"text": 1}"#])
        .fails(1, "the arguments do not fit the tool");
}

#[test]
#[ignore = "needs Go"]
fn typed_functions_reach_the_tools_and_data_that_looks_like_a_failure_stays_data() {
    let scratch = probe();
    for text in ["error: denied: a log line", "ok: fine", ""] {
        let written = act(&scratch, "write", text, &["--allow=file:out.txt"]).json();
        assert_eq!(written, json!({ "path": "out.txt", "bytesWritten": text.len() }));
        assert_eq!(act(&scratch, "read", "out.txt", &[]).ok(), text);
    }
    scratch.put("a.txt", "text");
    assert_eq!(act(&scratch, "read nothing", "a.txt", &[]).ok(), "");
}

#[test]
#[ignore = "needs Go"]
fn an_error_keeps_its_code_even_when_wrapped() {
    let scratch = probe();
    act(&scratch, "write", "x", &[])
        .fails(3, "while saving: ")
        .fails(3, "--allow file:out.txt");
    assert_eq!(act(&scratch, "code", "file_read", &[]).ok(), "not_found");
    assert_eq!(act(&scratch, "code", "file_stat", &[]).ok(), "unknown_tool");
    act(&scratch, "dance", "", &[]).fails(1, "no such action");
}

#[test]
#[ignore = "needs Go"]
fn config_logs_and_panics_arrive() {
    let scratch = probe();
    assert_eq!(
        act(&scratch, "config", "units", &["--config=units=metric"]).json(),
        json!(["metric", true])
    );
    assert_eq!(act(&scratch, "config", "units", &[]).json(), json!(["", false]));

    let logged = act(&scratch, "log", "", &[]);
    logged.fails(0, "printed").fails(0, "warning 7");
    assert!(
        logged.stdout.is_empty() && !logged.stderr.contains("detail"),
        "{logged}"
    );
    act(&scratch, "log", "", &["--verbose"]).fails(0, "detail");

    act(&scratch, "panic", "abc", &[])
        .fails(1, "panic: runtime error: index out of range [3]")
        .fails(1, "main.go:");
}

#[test]
#[ignore = "needs Go"]
fn the_feed_plugin_passes_its_cases_and_reads_from_a_server() {
    let scratch = Scratch::new();
    let files = ["pdk/go", "plugins/feed"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(repository(folder)));
    for file in files.map(Result::unwrap).filter(|file| file.file_type().is_file()) {
        let path = file.path().strip_prefix(repository("")).unwrap();
        scratch.write(path.to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    build(&scratch, "plugins/feed").ok();
    scratch.run(&["plugin", "test", "plugins/feed"]).ok();
    scratch.run(&["plugin", "install", "-y", "plugins/feed"]).ok();

    let items = b"<item><title>Caf\xe9</title><link>one</link></item>".repeat(2_000);
    let server = Server::http(move |request| match &*request.path {
        "/old" => Reply::redirect(301, "/new/feed"),
        "/new/feed" => Reply::ok([b"<rss><channel>", &*items, b"</channel></rss>"].concat())
            .header("Content-Type", "application/rss+xml; charset=ISO-8859-1"),
        _ => Reply::new(404, ""),
    });
    let read = |path, flags| scratch.call("feed_read", json!({ "url": server.url(path), "limit": 1 }), flags);
    read("/old", &[]).fails(3, "--allow");
    let allow = server.allow();
    let allowed = [allow.as_str()];
    let item = json!({ "title": "Café", "link": server.url("/new/one") });
    assert_eq!(
        read("/old", &allowed).json(),
        json!({ "format": "rss", "total": 2_000, "items": [item] })
    );
    read("/gone", &allowed).fails(1, "answered 404 Not Found");
}

#[test]
#[ignore = "needs Go"]
fn a_large_binary_file_is_streamed_and_its_failures_keep_their_codes() {
    let scratch = probe();
    let content: Vec<u8> = (0..=250).cycle().take(2_500_000).collect();
    scratch.put("big", &content);
    assert_eq!(act(&scratch, "stream", "none", &[]).ok(), "missing");
    act(&scratch, "stream", "big", &[]).fails(3, "--allow file:out/copy");
    assert_eq!(
        act(&scratch, "stream", "big", &["--allow=file:out/*"]).ok(),
        "[97 98 2 3]"
    );
    assert!(fs::read(scratch.mnt("out/copy")).unwrap() == [b"ab", &content[2..], b"end"].concat());
}
