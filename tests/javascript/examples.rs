//! The scripts in `examples/` that work on `examples/data/`.

use std::fs;

use crate::support::{Outcome, Reply, Scratch, Server, Value, assert_has, json, repository};

fn run(scratch: &Scratch, script: &str, args: &[&str]) -> Outcome {
    scratch.run(
        &[
            &["run", repository(&format!("examples/{script}.js")).to_str().unwrap()],
            args,
        ]
        .concat(),
    )
}

fn sample(path: &str) -> String {
    fs::read_to_string(repository(&format!("examples/data/{path}"))).unwrap()
}

fn as_saved_on_windows(text: &str) -> String {
    format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))
}

#[test]
fn a_log_is_summarised_however_it_was_saved_and_other_lines_are_counted() {
    let scratch = Scratch::new();
    scratch.put("clean.log", sample("access.log"));
    scratch.put(
        "messy.log",
        as_saved_on_windows(&format!("{}restarting\n", sample("access.log"))),
    );
    let [clean, messy] = ["clean.log", "messy.log"].map(|log| run(&scratch, "summarise-log", &["--", log]));
    assert_has(&clean.ok(), "7 requests, 2 errors, 15,299 bytes\n");
    assert_has(&clean.stdout, "│ 1       │ '/search'    │ 2        │ 1      │ 3076  │");
    assert_eq!(messy.fails(0, "not requests: 1, from line 8").stdout, clean.stdout);
}

#[test]
fn json_files_are_merged_and_a_broken_one_is_named() {
    let scratch = Scratch::new();
    scratch.put("config/1.json", sample("config/1-defaults.json"));
    scratch.put(
        "config/2.JSON",
        as_saved_on_windows(&sample("config/2-production.json")),
    );
    let args = ["--allow=file:out/*", "--", "config", "out/all.json"];
    run(&scratch, "merge-json", &args).ok();
    scratch.put("config/3.json", "{");
    run(&scratch, "merge-json", &args).fails(1, "cannot merge config/3.json");
    let expected = json!({ "server": { "host": "localhost", "port": 443, "tls": true }, "features": ["search"] });
    assert_eq!(
        serde_json::from_str::<Value>(&scratch.get("out/all.json")).unwrap(),
        expected
    );
}

#[test]
fn every_url_is_checked_even_after_one_is_refused() {
    let server = Server::http(|request| match (request.method.as_str(), request.path.as_str()) {
        (_, "/missing") => Reply::new(404, ""),
        ("HEAD", "/get-only") => Reply::new(405, ""),
        _ => Reply::ok(""),
    });
    let scratch = Scratch::new();
    let refused = Server::http(|_| Reply::ok(""));
    let urls = [
        refused.url("/"),
        server.url("/"),
        server.url("/missing"),
        server.url("/get-only"),
    ];
    scratch.put(
        "urls.txt",
        as_saved_on_windows(&format!("# Links\n{}", urls.join("\n"))),
    );
    let outcome = run(&scratch, "check-urls", &[&server.allow(), "--", "urls.txt"]);
    let rest = format!(
        "ok     {} (200)\nBROKEN {} (404)\nok     {} (200)\n2 of 4 broken\n",
        urls[1], urls[2], urls[3]
    );
    assert_has(&outcome.stdout, &format!("BROKEN {}", urls[0]));
    assert_has(&outcome.stdout, &rest);
    assert_eq!((outcome.status, refused.requests().len()), (1, 0));
}
