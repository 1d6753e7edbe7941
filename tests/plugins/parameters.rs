//! What an author's schema does for a call, and how it is shown.

use crate::support::{Reply, Scratch, Server, Value, assert_has, json};

const ECHO_MODULE: &str = r#"(module
  (import "extism:host/env" "input_offset" (func $offset (result i64)))
  (import "extism:host/env" "input_length" (func $length (result i64)))
  (import "extism:host/env" "output_set" (func $output (param i64 i64)))
  (func (export "run") (result i32) (call $output (call $offset) (call $length)) (i32.const 0)))"#;

/// Writes the plugin `p`, whose tool `run` has these parameters.
fn plugin(parameters: Value, file: &str, code: &str) -> Scratch {
    let scratch = Scratch::new();
    let tool = json!({ "name": "run", "description": "Echoes", "parameters": parameters });
    scratch.write(
        "p/plugin.json",
        json!({ "name": "p", "version": "1", "tools": [tool] }).to_string(),
    );
    scratch.write(&format!("p/{file}"), code);
    scratch
}

#[test]
fn a_default_reaches_every_language_and_a_given_value_wins() {
    let schema = json!({ "properties": { "limit": { "default": 2 }, "tags": { "default": ["a"] } } });
    for (file, code) in [
        ("plugin.js", "export const run = (args) => args"),
        (
            "plugin.py",
            "def run(limit, tags):\n    return {'limit': limit, 'tags': tags}",
        ),
        ("plugin.wat", ECHO_MODULE),
    ] {
        let scratch = plugin(schema.clone(), file, code);
        assert_eq!(
            scratch.call_plugin("p", &[]).json(),
            json!({ "limit": 2, "tags": ["a"] })
        );
        assert_eq!(
            scratch.call_plugin("p", &[r#"{"limit": null}"#]).json()["limit"],
            Value::Null
        );
        scratch.run(&["plugin", "install", "-y", "p"]).ok();
        let from_script = scratch.js("print(nocturn.call('p_run', { limit: 0 }))", &[]);
        assert_eq!(from_script.json(), json!({ "limit": 0, "tags": ["a"] }));
    }
}

#[test]
fn defaults_are_found_at_any_depth_and_leave_the_rest_of_the_text_alone() {
    let schema = json!({
        "required": ["n"],
        "allOf": [{ "properties": { "n": { "default": 1 } } }, { "$ref": "#/$defs/rows" }],
        "$defs": {
            "rows": { "properties": { "rows": { "items": { "$ref": "#/$defs/row" } } } },
            "row": { "properties": { "a/b": { "default": "\"" }, "next": { "$ref": "#/$defs/row" } } },
        },
    });
    let scratch = plugin(schema, "plugin.wat", ECHO_MODULE);
    let given = r#" {"big": 123456789012345678901234567890, "rows": [{ }, {"next": {}}, 7]} "#;
    assert_eq!(
        scratch.call_plugin("p", &[given]).ok().trim(),
        r#"{"big": 123456789012345678901234567890, "rows": [{ "a/b":"\""}, {"next": {"a/b":"\""},"a/b":"\""}, 7],"n":1}"#
    );
}

#[test]
fn a_default_never_fails_a_call_or_gets_past_the_schema() {
    let properties = json!({ "name": { "type": "string", "default": null }, "n": { "type": "integer", "default": 2 } });
    let scratch = plugin(
        json!({ "properties": properties, "maxProperties": 2 }),
        "plugin.wat",
        ECHO_MODULE,
    );
    assert_eq!(scratch.call_plugin("p", &[]).json(), json!({ "n": 2 }));
    assert_eq!(
        scratch.call_plugin("p", &[r#"{"a":1,"b":2}"#]).json(),
        json!({ "a": 1, "b": 2 })
    );
    scratch.call_plugin("p", &[r#"{"name":1}"#]).fails(2, "`name`");
}

#[test]
fn show_and_help_list_a_tools_parameters() {
    let schema = json!({ "required": ["url"], "properties": {
        "url": { "type": "string", "description": "Where to\nlook\u{1b}[2J" },
        "limit": { "type": "integer", "default": 2 },
        "sort": { "enum": ["new", "old"] },
        "tags": { "type": "array", "items": { "type": "string" } },
    } });
    let scratch = plugin(schema.clone(), "plugin.js", "throw 1; export const run = () => 1");
    let local = scratch.call_plugin("p", &["--help"]).ok();
    scratch.run(&["plugin", "install", "-y", "p"]).ok();
    let installed = [
        &["plugin", "show", "p"],
        &["call", "p_run", "-h"],
        &["call", "--help", "p_run"],
    ];
    for shown in installed.map(|args| scratch.run(args).ok()).iter().chain([&local]) {
        assert_has(shown, "  url (string, required)  Where to look\\u{1b}[2J\n");
        assert_has(shown, "  limit (integer, default 2)\n");
        assert_has(shown, "  sort (\"new\" or \"old\")\n");
        assert_has(shown, "  tags (array of string)\n");
    }
    assert_eq!(
        scratch.run(&["call", "p_run", "--help", "--json"]).json()["parameters"],
        schema
    );
    assert_has(
        &scratch.run(&["call", "file_read", "--help"]).ok(),
        "path (string, required)",
    );
    assert_has(&scratch.run(&["call", "--help"]).ok(), "--arg <KEY=VALUE>");
    scratch.run(&["call", "file_raed", "--help"]).fails(2, "file_read");
}

#[test]
fn a_plugin_that_is_not_installed_is_told_how_to_get_its_credential() {
    let server = Server::http(|request| {
        Reply::new(
            if request.headers.contains_key("authorization") {
                200
            } else {
                401
            },
            "",
        )
    });
    let scratch = Scratch::new();
    let credential = format!(
        "[[credentials]]\nname = 'key'\nhost = '{}'\nheader = 'Authorization'",
        server.host()
    );
    let tool = format!("async () => (await fetch('{}')).status", server.url("/"));
    scratch.plugin("p", &format!("uses = ['http_read']\n{credential}"), &tool);
    let outcome = scratch.call_plugin("p", &[&server.allow()]);
    assert_eq!(outcome.fails(0, "without its credential key").stdout, "401");

    // The advice works as it is written.
    let advice = outcome
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("  nocturn "));
    let follow = |line: &str| {
        let args = format!("{line} -y {}", server.allow());
        scratch
            .nocturn(&Vec::from_iter(args.split(' ')))
            .stdin("made-up-token")
            .run()
            .ok()
    };
    assert_eq!(Vec::from_iter(advice.map(follow)), ["", "", "200"]);
}
