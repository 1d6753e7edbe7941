//! Modules that were built with `extism-pdk` alone run unchanged.

use std::sync::LazyLock;

use super::cargo::{cargo, target_folder};
use crate::support::{Nocturn, Reply, Scratch, Server, assert_has, repository};

struct Module {
    path: String,
    export: &'static str,
    has_wasi: bool,
}

/// A reactor without WASI, one with it, and a command.
static MODULES: LazyLock<[Module; 3]> = LazyLock::new(|| {
    [
        ("wasm32-unknown-unknown", "--lib", "reactor", "run"),
        ("wasm32-wasip1", "--lib", "reactor", "run"),
        ("wasm32-wasip1", "--bins", "command", "_start"),
    ]
    .map(|(target, kind, name, export)| {
        cargo(
            &repository("tests/fixtures/rust/stock"),
            &["build", "--release", kind, "--target", target],
        );
        let path = format!("{}/{target}/release/{name}.wasm", target_folder().display());
        Module {
            path,
            export,
            has_wasi: target == "wasm32-wasip1",
        }
    })
});

impl Module {
    fn call(&self, scratch: &Scratch, flags: &[&str]) -> Nocturn {
        scratch.nocturn(&[&["call", "--plugin", &self.path, self.export], flags].concat())
    }
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn input_and_output_are_raw_bytes() {
    let scratch = Scratch::new();
    let bytes = Vec::from_iter(0..=255);
    for module in &*MODULES {
        assert_eq!(module.call(&scratch, &["--input", "{abc"]).run().ok(), "cba{");
        let output = module
            .call(&scratch, &["-"])
            .stdin(&bytes)
            .spawn()
            .wait_with_output()
            .unwrap();
        assert!(
            output.status.success() && output.stdout.iter().eq(bytes.iter().rev()),
            "{output:?}"
        );
    }
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn config_and_vars_work() {
    for module in &*MODULES {
        let outcome = module.call(&Scratch::new(), &["--config=job=vars", "--input=a"]).run();
        assert_eq!(outcome.ok(), "None then Some(\"a\")");
    }
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn vars_outlive_a_call_only_in_a_kept_instance() {
    for (instance, before) in [("kept", "Some(\"{}\")"), ("fresh", "None")] {
        let scratch = Scratch::new();
        let fields = format!("instance = \"{instance}\"\nconfig = {{ job = \"vars\" }}");
        std::fs::copy(
            &MODULES[1].path,
            scratch
                .plugin_of("stock", &fields, "plugin.wasm", "")
                .join("plugin.wasm"),
        )
        .unwrap();
        scratch.run(&["plugin", "install", "-y", "stock"]).ok();
        let second = scratch
            .js(
                "nocturn.call('stock_run', {}); print(nocturn.call('stock_run', {}))",
                &[],
            )
            .ok();
        assert_has(&second, &format!("{before} then"));
    }
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn logs_and_printing_go_to_stderr() {
    for module in &*MODULES {
        let outcome = module.call(&Scratch::new(), &["--config=job=log", "--input=abc"]).run();
        assert_eq!(outcome.ok(), "");
        let said = ["a detail", "3 bytes came", "a problem", "on stdout"].map(|words| outcome.stderr.contains(words));
        assert_eq!(said, [false, true, true, module.has_wasi], "{outcome}");
    }
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn a_failure_gives_its_message() {
    let scratch = Scratch::new();
    scratch
        .run(&["call", "--plugin", &MODULES[0].path, "refuse", "--input=not today"])
        .fails(1, "not today");
    for module in &*MODULES {
        let outcome = module.call(&scratch, &["--config=job=vars", "-"]).stdin([255]).run();
        outcome.fails(1, "invalid utf-8");
    }
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn http_meets_the_cage_and_the_gate() {
    for module in &*MODULES {
        let scratch = Scratch::new();
        let server = Server::http(|_| Reply::new(418, "tea").header("ETag", "v1").header("Set-Cookie", "b=2"));
        let url = format!("--config=url={}", server.url("/"));
        let allow = server.allow();
        let get = |flags: &[&str]| {
            module
                .call(&scratch, &[&["--config=job=GET", &url], flags].concat())
                .run()
        };
        get(&[&allow]).fails(1, "http_read");
        get(&["--uses=http_read"]).fails(3, &server.host());
        let post = |uses| {
            module
                .call(&scratch, &["--config=job=POST", &url, &allow, uses, "-"])
                .stdin([0, 255])
                .run()
        };
        post("--uses=http_read").fails(1, "http_write");
        assert!(server.requests().is_empty());

        assert_eq!(get(&["--uses=http_read", &allow]).ok(), "418 Some(\"v1\") None tea");
        post("--uses=http_write").ok();
        let [got, posted] = &server.requests()[..] else {
            panic!("{:?}", server.requests())
        };
        assert!(!got.headers.contains_key("cookie"));
        assert_eq!((&*posted.method, &*posted.body), ("POST", &[0, 255][..]));
    }
}
