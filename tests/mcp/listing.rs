//! What a client is told of the tools, and `--tools`.

use super::client::{Client, NEW, OLD};
use super::{SHOWN, install};
use crate::support::{Scratch, Value, assert_has, json, repository};

/// Installs the plugin `name`, whose tools have these schemas and return their arguments.
fn install_tools(scratch: &Scratch, name: &str, schemas: &[Value]) {
    let spec =
        |(n, schema)| json!({ "name": format!("t{n}"), "description": "Ends */ a comment", "parameters": schema });
    let manifest =
        json!({ "name": name, "version": "1", "tools": schemas.iter().enumerate().map(spec).collect::<Value>() });
    let code: String = (0..schemas.len())
        .map(|n| format!("export const t{n} = (args) => args;\n"))
        .collect();
    scratch.write(&format!("{name}/plugin.json"), manifest.to_string());
    scratch.write(&format!("{name}/plugin.js"), code);
    scratch.run(&["plugin", "install", "-y", name]).ok();
}

fn city() -> Value {
    json!({ "type": "object", "required": ["city"], "properties": { "city": { "type": "string", "description": "Where" } } })
}

/// The hints that are true.
fn hints(tool: &Value) -> String {
    let hints = tool["annotations"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, value)| **value == true);
    hints
        .map(|(name, _)| name.trim_end_matches("Hint"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_list_is_the_workspaces_and_a_broken_plugin_is_left_out() {
    let scratch = Scratch::new();
    install(&scratch, "greet", "", "() => 1");
    scratch.write("workspace/plugins/broken/plugin.toml", "?");
    let tools = scratch.run(&["tools", "--json"]).json();
    let mut expected: Vec<_> = tools
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap())
        .collect();
    assert!(expected.contains(&"greet_run"));
    expected.sort_unstable();
    for version in [OLD, NEW] {
        assert_eq!(Client::new(&scratch, version, &[]).names(), expected);
    }
}

#[test]
fn annotations_follow_from_what_a_tool_can_reach() {
    let scratch = Scratch::new();
    install(&scratch, "pure", "", "() => 1");
    install(&scratch, "kept", "instance = 'kept'", "() => 1");
    install(&scratch, "mixed", "uses = ['http_read', 'notify']", "() => 1");
    let mut client = Client::new(&scratch, OLD, &[]);
    for (tool, expected) in [
        ("file_read", "readOnly idempotent"),
        ("skill_load", "readOnly idempotent"),
        ("http_read", "readOnly idempotent openWorld"),
        ("http_write", "destructive openWorld"),
        ("file_write", "destructive"),
        ("remind", ""),
        ("remind_cancel", "destructive"),
        ("pure_run", "readOnly idempotent"),
        ("kept_run", "destructive"),
        ("mixed_run", "openWorld"),
        ("code_run", "destructive openWorld"),
    ] {
        assert_eq!(hints(&client.tool(tool)), expected, "{tool}");
    }
    let mut narrow = Client::new(&scratch, OLD, &["--tools=code_run,file_read,pure_run"]);
    assert_eq!(hints(&narrow.tool("code_run")), "readOnly idempotent");
}

#[test]
fn a_tool_outside_the_cage_is_absent_for_the_client_and_its_scripts() {
    let scratch = Scratch::new();
    install(&scratch, "hidden", "", "() => 1");
    let mut client = Client::new(
        &scratch,
        NEW,
        &[
            "--tools",
            "code_run, code_types,file_stat",
            "--tools=later_*",
            "--allow=file:*",
        ],
    );
    assert_eq!(client.names(), ["code_run", "code_types", "file_stat"]);
    for tool in ["file_write", "hidden_run", "skill_load"] {
        assert_has(&client.call(tool, json!({})).unwrap_err(), "error: unknown_tool: ");
        assert_has(
            &client.run(&format!("nocturn.call('{tool}')")).unwrap_err(),
            "error: unknown_tool: ",
        );
    }
    assert_has(
        &client.run("await fetch('http://127.0.0.1:1')").unwrap_err(),
        "there is no tool `http_read`",
    );
    assert_has(
        &client.call("skill_search", json!({ "query": "" })).unwrap_err(),
        "unknown_tool",
    );
    assert!(!client.call("code_types", json!({})).unwrap().contains("hidden_run"));
    assert_eq!(client.refusal("skills/list", json!({})), -32601);
    assert_eq!(
        client.refusal("resources/read", json!({ "uri": "skill://a/SKILL.md" })),
        -32601
    );

    install(
        &scratch,
        "later",
        "uses = ['time_now']",
        "() => typeof nocturn.now().unix",
    );
    assert_eq!(
        client
            .run("print(nocturn.call('later_run'), (await nocturn.fs.stat('a')).exists)")
            .unwrap(),
        "number false"
    );
    assert!(Client::new(&scratch, OLD, &["--tools="]).names().is_empty());
    scratch
        .run(&["mcp", "--tools=file_raed"])
        .fails(2, "did you mean `file_read`?");
}

#[test]
fn a_loose_schema_is_listed_in_the_protocols_form_and_still_enforced() {
    let scratch = Scratch::new();
    install_tools(
        &scratch,
        "loose",
        &[json!({}), json!({ "properties": { "yes": true, "no": false } })],
    );
    let mut client = Client::new(&scratch, OLD, &[]);
    assert_eq!(
        client.tool("loose_t0")["inputSchema"],
        json!({ "type": "object", "properties": {} })
    );
    assert_eq!(
        client.tool("loose_t1")["inputSchema"]["properties"],
        json!({ "yes": {}, "no": { "not": {} } })
    );
    assert_has(
        &client.call("loose_t1", json!({ "no": 1 })).unwrap_err(),
        "invalid_args",
    );
}

#[test]
fn declarations_are_in_the_description_until_there_are_many() {
    let scratch = Scratch::new();
    install_tools(&scratch, "one", &[city()]);
    let mut client = Client::new(&scratch, OLD, &[]);
    let description = client.description("code_run");
    assert_has(&description, "  one_t0: { args: { city: string }; result: string };\n");
    assert_has(
        &description,
        "file_stat: { args: { path: string; details?: boolean | null }; result: Json<{ exists: boolean; isDir: boolean;",
    );
    assert!(!description.contains("skill_load") && description.find("code_types").unwrap() < SHOWN);

    install_tools(&scratch, "many", &vec![city(); 900]);
    assert!(client.description("code_run").len() < 8000);
    assert_eq!(hints(&client.tool("code_types")), "readOnly idempotent");
    let fetched = client
        .call("code_types", json!({ "tools": ["one_", "many_t899"] }))
        .unwrap();
    assert_has(
        &fetched,
        "many_t899: { args: { /** Where */ city: string }; result: string };",
    );
    assert_eq!(fetched.matches("city").count(), 2);
    assert_has(&client.call("code_types", json!({})).unwrap(), "more did not fit");
    assert_has(
        &client.call("code_types", json!({ "tools": ["onne_t0"] })).unwrap_err(),
        "did you mean `one_t0`?",
    );
}

#[test]
#[ignore = "needs Node.js and `npm ci`"]
fn tsc_accepts_the_declarations_and_finds_a_wrong_call() {
    let scratch = Scratch::new();
    let odd = json!({
        "properties": {
            "a b": { "enum": ["\"", "*/", 1, null], "description": "*/ x" },
            "tree": { "$ref": "#/$defs/tree" },
            "both": { "allOf": [city(), { "type": ["object", "null"] }] },
        },
        "$defs": { "tree": { "properties": { "l": { "$ref": "#/$defs/tree" }, "r": { "$ref": "#/$defs/tree" } } } },
    });
    install_tools(&scratch, "my-weather", &[city(), odd]);
    let declarations = Client::new(&scratch, OLD, &[]).call("code_types", json!({})).unwrap();
    let check = |call: &str| {
        scratch.write("script.ts", format!("{declarations}\n{call}"));
        let mut tsc = scratch.command(repository("node_modules/.bin/tsc"));
        String::from_utf8(tsc.args(["--strict", "--noEmit", "script.ts"]).output().unwrap().stdout).unwrap()
    };
    assert_eq!(
        check("JSON.parse(nocturn.call('file_list', {})); nocturn.call('my-weather_t0', { city: 'Oslo' })"),
        ""
    );
    assert_has(
        &check("nocturn.call('my-weather_t0', { city: 1 })"),
        "'number' is not assignable to type 'string'",
    );
}
