//! What a release stored still opens, and a program that was written for it still behaves the same.
//!
//! `releases/1` was made by release 1 and is never edited. Its passphrase, secret and tokens guard nothing.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use walkdir::WalkDir;

use crate::support::{Outcome, Reply, Scratch, Served, Server, Value, assert_has, json, repository};

const PASSPHRASE: &str = "open sesame 42";

fn release_1() -> Scratch {
    let scratch = Scratch::new();
    let sample = repository("tests/releases/1");
    for file in WalkDir::new(&sample)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let name = file.path().strip_prefix(&sample).unwrap().to_str().unwrap();
        // Git keeps no modes. The tokens must be private, and an undo checks the mode that it left.
        let mode = if name.ends_with("tokens.json") { 0o600 } else { 0o644 };
        fs::set_permissions(
            scratch.write(name, fs::read(file.path()).unwrap()),
            Permissions::from_mode(mode),
        )
        .unwrap();
    }
    scratch
}

fn run(scratch: &Scratch, args: &[&str]) -> Outcome {
    scratch.nocturn(args).env("NOCTURN_MASTER_PASSPHRASE", PASSPHRASE).run()
}

/// Adds the table `[model]` or `[embeddings]`, for a server that always gives `answer`.
fn endpoint(scratch: &Scratch, table: &str, answer: Value) -> Server {
    let server = Server::http(move |_| Reply::ok(answer.to_string()).header("Content-Type", "application/json"));
    let stored = scratch.read("workspace/nocturn.toml");
    scratch.configure(&format!("{stored}[{table}]\nurl = '{}'\nname = 'e'", server.url("/v1")));
    server
}

fn model(scratch: &Scratch) -> Server {
    endpoint(
        scratch,
        "model",
        json!({ "choices": [{ "message": { "content": "done" }, "finish_reason": "stop" }] }),
    )
}

#[track_caller]
fn only_request(server: &Server) -> Value {
    let requests = server.requests();
    assert_eq!(requests.len(), 1);
    serde_json::from_slice(&requests[0].body).unwrap()
}

#[test]
fn its_grants_and_rules_still_decide() {
    let scratch = release_1();
    let expected = json!([
        { "caller": "plugin:upper", "kind": "file", "pattern": "file:out/**", "root": "mnt", "expires": null },
        { "caller": "direct", "kind": "file", "pattern": "file:drafts/**", "root": "mnt", "expires": null },
        { "caller": "direct", "kind": "net", "pattern": "net-read:*.example.org", "root": null, "expires": null },
    ]);
    assert_eq!(run(&scratch, &["grants", "list", "--json"]).json(), expected);
    scratch.try_write("drafts/new/a", &[]).ok();
    scratch.try_write("out/a", &[]).fails(3, "nobody to ask");
    scratch
        .try_write("keep/a", &["--allow=file:*"])
        .fails(3, "[gate] deny file:keep/**");
}

#[test]
fn its_audit_log_is_read_whole_and_added_to() {
    let scratch = release_1();
    let stored = scratch.read("workspace/audit.jsonl");
    run(&scratch, &["call", "time_now"]).ok();
    let log = run(&scratch, &["log", "--json"]).ok();
    assert_has(log.strip_prefix(&stored).unwrap(), "time_now");
}

#[test]
fn its_vault_opens_with_the_secret_and_its_host() {
    let scratch = release_1();
    let expected = json!([{ "name": "plugin:upper/key", "host": "api.example.com" }]);
    assert_eq!(run(&scratch, &["secret", "list", "--json"]).json(), expected);
    // No command shows a value, but the leak scan knows it.
    run(&scratch, &["call", "notify", "--arg=message=made-up-value-0001"]).fails(3, "the secret plugin:upper/key");
    run(&scratch, &["call", "notify", "--arg=message=made-up-value-0002"]).ok();
}

#[test]
fn its_reminder_and_its_memory_are_there() {
    let scratch = release_1();
    let expected = json!([{ "id": "10812ec15245", "fireAt": "2099-01-01T09:00:00Z", "message": "Prune", "title": "" }]);
    assert_eq!(run(&scratch, &["call", "remind_list"]).json(), expected);
    assert_eq!(
        run(&scratch, &["call", "memory_read", "--arg=path=garden.md"]).ok(),
        "Clay soil"
    );
}

#[test]
fn its_plugin_keeps_its_reach_and_runs_on_its_grant() {
    let scratch = release_1();
    let listed = &run(&scratch, &["plugin", "list", "--json"]).json()[0];
    let installed: Value = scratch.read("workspace/plugins/upper/installed.json").parse().unwrap();
    for field in ["uses", "hosts", "headers", "credentials"] {
        assert_eq!(listed[field], installed["reach"][field]);
    }
    assert_eq!(run(&scratch, &["call", "upper_go"]).ok(), "2 roses é");
    assert_eq!(scratch.get("out/upper.md"), "ROSES É\n");
}

#[test]
fn its_skill_is_listed_and_its_script_runs() {
    let scratch = release_1();
    let expected = json!([{ "name": "count", "source": "user", "description": "Count lines" }]);
    assert_eq!(run(&scratch, &["skill", "list", "--json"]).json(), expected);
    assert_eq!(
        run(
            &scratch,
            &["skill", "run", "count", "scripts/count.js", "--", "notes/a.md"]
        )
        .ok(),
        "2 /mnt\n"
    );
}

#[test]
fn its_agent_keeps_its_schedule_its_tools_and_its_task() {
    let scratch = release_1();
    let server = model(&scratch);
    let listed = &run(&scratch, &["agent", "list", "--json"]).json()[0];
    assert_eq!(
        [&listed["name"], &listed["description"], &listed["schedule"]],
        ["digest", "Digest", "0 9 * * 1-5"]
    );
    assert_eq!(run(&scratch, &["agent", "run", "digest"]).ok(), "done\n");
    let request = only_request(&server);
    let tools = Vec::from_iter(
        request["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| &tool["function"]["name"]),
    );
    assert_eq!(tools, ["file_read", "notify"]);
    assert_eq!(
        request["messages"][1],
        json!({ "role": "user", "content": "Summarise." })
    );
}

#[test]
fn its_chat_resumes_with_every_message() {
    let scratch = release_1();
    let server = model(&scratch);
    assert_eq!(
        run(&scratch, &["chat", "--list", "--json"]).json()[0]["title"],
        "When do I prune?"
    );
    run(&scratch, &["chat", "--resume", "f1eb5f45c2", "-p", "And beans?"]).ok();
    let function = json!({ "name": "file_read", "arguments": r#"{"path":"notes/a.md"}"# });
    let expected = [
        json!({ "role": "user", "content": "When do I prune?" }),
        json!({ "role": "assistant", "content": "", "tool_calls": [{ "id": "t1", "type": "function", "function": function }] }),
        json!({ "role": "tool", "tool_call_id": "t1", "content": "roses é\n" }),
        json!({ "role": "assistant", "content": "In March." }),
        json!({ "role": "user", "content": "And beans?" }),
    ];
    assert_eq!(only_request(&server)["messages"].as_array().unwrap()[1..], expected);
}

#[test]
fn its_last_change_can_be_undone() {
    let scratch = release_1();
    assert_eq!(scratch.get("notes/b.md"), "peas\n");
    run(&scratch, &["undo", "--yes"]).ok();
    assert_eq!(scratch.get("notes/b.md"), "beans\n");
}

#[test]
fn its_recording_replays() {
    let scratch = release_1();
    assert_eq!(
        run(&scratch, &["run", "--replay", "recorded.jsonl", "recorded.js"]).ok(),
        scratch.read("recorded.out")
    );
}

#[test]
fn its_tokens_still_sign_in() {
    let scratch = release_1();
    let stored: Value = scratch.read("workspace/tokens.json").parse().unwrap();
    let served = Served::start(&scratch, &[]);
    assert_eq!(
        [&stored["mcp"], &stored["approver"]],
        [served.mcp.as_str(), &served.approver]
    );
    assert_eq!(served.api("GET /api/grants").json().as_array().unwrap().len(), 3);
}

#[test]
fn its_knowledge_index_is_searched_without_embedding_a_passage_again() {
    let scratch = release_1();
    let server = endpoint(
        &scratch,
        "embeddings",
        json!({ "data": [{ "index": 0, "embedding": [1, 0] }] }),
    );
    let expected = json!([
        { "file": "knowledge/garden.md", "heading": "Garden > Roses", "text": "Prune in March.", "score": 1.0 },
        { "file": "knowledge/garden.md", "heading": "Garden > Beans", "text": "Sow in May.", "score": 0.6 },
    ]);
    assert_eq!(
        run(&scratch, &["call", "knowledge_search", "--arg=query=roses"]).json(),
        expected
    );
    assert_eq!(only_request(&server)["input"], json!(["roses"]));
}

#[test]
fn a_program_written_for_it_gets_the_same_shapes_text_and_time_zone() {
    let scratch = release_1();
    let stat = run(&scratch, &["call", "file_stat", "--arg=path=notes/a.md"]).json();
    assert_eq!(stat, json!({ "exists": true, "isDir": false, "size": 9 }));
    let code = "console.log(typeof require('fs').readFileSync('notes/a.md'), new Date(0).getHours())";
    assert_eq!(
        scratch.nocturn(&["run", "-e", code]).env("TZ", "Asia/Tokyo").run().ok(),
        "string 0\n"
    );
    // Run afresh on the files that it was recorded with, it differs only in its random number and its date.
    scratch.put("notes/b.md", "beans\n");
    let recorded = scratch.read("recorded.out");
    assert_has(
        &run(&scratch, &["run", "recorded.js"]).ok(),
        recorded.split_inclusive('>').next().unwrap(),
    );
}
