//! Recordings in a plugin's `tests/`: as cases, and as the evidence for `plugin tighten`.

use std::fs;

use crate::support::{Outcome, Reply, Scratch, Server, assert_has, json, repository};

const TOOL: &str =
    "async ({ url }) => ({ units: nocturn.config.units, text: await (await fetch(url)).text(), at: Date.now() })";
const FIELDS: &str = "uses = ['http_read', 'file_write']\nconfig = { units = 'metric' }";

/// Has the plugin `p`, with the case `real`, which is a run that fetched `url`.
fn recorded(url: &str, flags: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.plugin("p", FIELDS, TOOL);
    fs::create_dir(scratch.path("p/tests")).unwrap();
    let _ = scratch.call_plugin(
        "p",
        &[&[&format!("--arg=url={url}"), "--record=p/tests/real.jsonl"], flags].concat(),
    );
    scratch
}

fn test(scratch: &Scratch, fields: &str, tool: &str) -> Outcome {
    scratch.plugin("p", fields, tool);
    scratch.run(&["plugin", "test", "p"])
}

#[test]
fn a_recorded_case_passes_offline_until_the_calls_the_result_or_the_manifest_no_longer_fit() {
    let server = Server::http(|_| Reply::ok("sunny"));
    let scratch = recorded(&server.url("/"), &[&server.allow(), "--config=units=imperial"]);
    assert_eq!(test(&scratch, FIELDS, TOOL).ok(), "ok   real\n");
    for (fields, tool, complaint) in [
        (
            FIELDS,
            TOOL.replace("fetch(url", "fetch(url + 'x'"),
            "differs from the recording at p/tests/real.jsonl:",
        ),
        (FIELDS, TOOL.replace("text:", "body:"), r#"-  "text": "sunny","#),
        (FIELDS, "() => ({})".to_owned(), "this run ends"),
        ("uses = []", TOOL.to_owned(), "may not use: the tool http_read"),
        (
            "uses = ['http_read']\nhosts = ['a.test']",
            TOOL.to_owned(),
            "may not use: the host 127.0.0.1:",
        ),
    ] {
        assert_has(
            &test(&scratch, fields, &tool).fails(1, "0 passed, 1 failed").stdout,
            complaint,
        );
    }
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_recorded_failure_must_recur_though_its_stack_may_move() {
    let server = Server::http(|_| Reply::ok(""));
    let scratch = recorded(&server.url("/"), &[]);
    test(&scratch, FIELDS, &format!("\n\n{TOOL}")).ok();
    let fails = |tool, complaint| assert_has(&test(&scratch, FIELDS, tool).fails(1, "1 failed").stdout, complaint);
    fails(
        "({ url }) => fetch(url).catch(() => 'fine')",
        "it succeeded, and the recorded run failed",
    );
    fails(
        "({ url }) => fetch(url).catch(() => { throw Error('other') })",
        "the recorded run failed with `denied`",
    );
}

#[test]
fn a_recording_of_something_else_or_from_outside_the_folder_is_no_case() {
    let scratch = Scratch::new();
    scratch.plugin("p", "", "() => 'same'");
    scratch.plugin("q", "", "() => 'same'");
    fs::create_dir(scratch.path("p/tests")).unwrap();
    scratch.js("", &["--record=p/tests/script.jsonl"]).ok();
    scratch.call_plugin("q", &["--record=p/tests/other.JSONL"]).ok();
    scratch.call_plugin("p", &["--record=outside.jsonl"]).ok();
    std::os::unix::fs::symlink(scratch.path("outside.jsonl"), scratch.path("p/tests/a-link.jsonl")).unwrap();
    let tested = scratch.run(&["plugin", "test", "p"]);
    for complaint in ["was not a plugin's", "of the plugin q", "outside the plugin's folder"] {
        assert_has(&tested.fails(1, "0 passed, 3 failed").stdout, complaint);
    }
    scratch
        .run(&["plugin", "tighten", "p"])
        .fails(2, "outside the plugin's folder");
}

#[test]
fn tighten_keeps_each_hop_of_a_redirect_and_what_it_prints_is_enough_for_a_real_run() {
    let last = Server::http(|_| Reply::ok("sunny"));
    let hop_to = |next: String| Server::http(move |_| Reply::redirect(302, &next));
    let middle = hop_to(last.url("/"));
    let first = hop_to(middle.url("/"));
    let allow = "--allow=net:127.0.0.1:*";
    let arg = format!("--arg=url={}", first.url("/"));
    let scratch = recorded(&first.url("/"), &[allow]);
    let refused = Server::http(|_| Reply::ok(""));
    let denied = [
        &format!("--arg=url={}", refused.url("/")),
        "--record=p/tests/denied.jsonl",
    ];
    scratch.call_plugin("p", &denied).fails(3, "--allow");

    let mut hosts = [&first, &middle, &last].map(Server::host);
    hosts.sort();
    let tightened = scratch.run(&["plugin", "tighten", "p"]);
    assert_eq!(tightened.ok(), format!("uses = [\"http_read\"]\nhosts = {hosts:?}\n"));
    assert_eq!(
        tightened.stderr,
        "By 2 recordings, the manifest can do without:\n  the tool file_write\n  any host\n"
    );

    test(&scratch, &(tightened.stdout + "config = { units = 'metric' }"), TOOL).ok();
    assert_eq!(scratch.call_plugin("p", &[&arg, allow]).json()["text"], "sunny");
    scratch
        .run(&["plugin", "tighten", "p"])
        .fails(0, "allows no more than was needed");
}

#[test]
fn tighten_needs_no_build() {
    let server = Server::http(|_| Reply::ok(""));
    let scratch = recorded(&server.url("/"), &[&server.allow()]);
    fs::remove_file(scratch.path("p/plugin.js")).unwrap();
    assert_has(
        &scratch.run(&["plugin", "tighten", "p"]).ok(),
        r#"uses = ["http_read"]"#,
    );
}

#[test]
fn tighten_says_what_the_manifest_lacks_and_what_the_recordings_cannot_tell() {
    let server = Server::http(|_| Reply::ok(""));
    let scratch = recorded(&server.url("/"), &[&server.allow()]);
    let credential = "credentials = [{ name = 'key', host = 'a.test', header = 'Authorization' }]";
    scratch.plugin(
        "p",
        &format!("hosts = ['a.test']\n{credential}\n[[tools]]\nname = 'other'"),
        TOOL,
    );
    let expected = json!({
        "uses": ["http_read"],
        "hosts": [server.host()],
        "recordings": 1,
        "unneeded": ["the host a.test", "the credential key for a.test, in authorization"],
        "missing": ["the tool http_read", format!("the host {}", server.host())],
        "unrecorded": ["other"],
    });
    assert_eq!(scratch.run(&["plugin", "tighten", "p", "--json"]).json(), expected);
    scratch
        .run(&["plugin", "tighten", "p"])
        .fails(0, "lacks what a recording needs")
        .fails(0, "no recording of other");
    fs::remove_file(scratch.path("p/tests/real.jsonl")).unwrap();
    scratch
        .run(&["plugin", "tighten", "p"])
        .fails(2, "there is no recording in p/tests");
}

#[test]
fn the_shipped_javascript_plugins_pass_their_recordings_and_ask_for_no_more_than_those_need() {
    // The user may name any file as the report of tasks, which is read before it is replaced.
    let any_file = json!(["reading any file", "changing any file"]);
    for (plugin, unneeded) in [("plugins/github", json!([])), ("plugins/tasks", any_file)] {
        let scratch = Scratch::new();
        let folder = repository(plugin);
        let run = |command| {
            scratch
                .run(&["plugin", command, folder.to_str().unwrap(), "--json"])
                .json()
        };
        assert!(!run("test").as_array().unwrap().is_empty());
        let tightened = run("tighten");
        assert_eq!(
            [&tightened["unneeded"], &tightened["missing"], &tightened["unrecorded"]],
            [&unneeded, &json!([]), &json!([])],
            "{plugin}"
        );
    }
}
