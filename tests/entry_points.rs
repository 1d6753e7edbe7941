//! Each entry point leaves the same audit lines for the same calls: a write that is allowed, and a request that is denied.

use std::fs;

use crate::mcp::client::{Client, NEW};
use crate::support::{Outcome, Reply, Scratch, Server, Value, embedded, json, wait_for};

/// The rules that a plugin's test case always runs under.
const RULES: [&str; 2] = ["--allow=file:*", "--deny=net:*"];
const USES: &str = "uses = ['file_write', 'http_read', 'file_stat']";

/// A workspace, and a server that the denied call must never reach.
struct Setup {
    scratch: Scratch,
    server: Server,
}

impl Setup {
    fn new() -> Self {
        Self {
            scratch: Scratch::new(),
            server: Server::http(|_| Reply::ok("")),
        }
    }

    fn calls(&self) -> [(&'static str, Value); 2] {
        [
            ("file_write", json!({ "path": "a", "content": "x" })),
            ("http_read", json!({ "url": self.server.url("/") })),
        ]
    }

    /// JavaScript that makes the calls.
    fn script(&self) -> String {
        self.calls()
            .map(|(tool, args)| format!("try {{ nocturn.call('{tool}', {args}) }} catch {{}}\n"))
            .concat()
    }

    /// Configures a model that makes the calls, one in each reply.
    fn model(&self) -> Server {
        let calls = self.calls();
        let model = Server::http(move |request| {
            let request: Value = serde_json::from_slice(&request.body).unwrap();
            let made = request["messages"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["role"] == "tool")
                .count();
            let message = calls.get(made).map_or(json!({ "content": "done" }), |(name, arguments)| {
                json!({ "tool_calls": [{ "id": name, "function": { "name": name, "arguments": arguments } }] })
            });
            let reply = json!({ "choices": [{ "message": message, "finish_reason": "stop" }] });
            Reply::ok(reply.to_string()).header("Content-Type", "application/json")
        });
        self.scratch
            .configure(&format!("[model]\nurl = '{}'\nname = 'm'", model.url("/v1")));
        model
    }

    fn run(&self, args: &[&str]) {
        self.scratch.run(&[args, &RULES].concat()).ok();
    }

    fn expected(&self, caller: &str) -> Vec<Value> {
        let url = self.server.url("/");
        let why = format!("http_read may not GET {url}: `--deny net:*` forbids it, and nothing overrides a deny rule");
        vec![
            json!({
                "version": 1, "caller": caller, "tool": "file_write",
                "kind": "file", "target": "a", "root": "mnt", "ruling": "allow", "by": "--allow file:*",
            }),
            json!({ "version": 1, "caller": caller, "tool": "file_write", "outcome": "ok", "path": "a" }),
            json!({
                "version": 1, "caller": caller, "tool": "http_read",
                "kind": "net", "target": self.server.host(), "ruling": "deny", "by": "--deny net:*",
                "method": "GET", "url": url,
            }),
            json!({
                "version": 1, "caller": caller, "tool": "http_read",
                "outcome": "denied", "why": why, "method": "GET", "url": url, "sent": 0,
            }),
        ]
    }

    /// Checks the whole log, but for the lines of the `outer` tools, which only carry the calls.
    #[track_caller]
    fn assert_logged(&self, caller: &str, outer: &[&str]) {
        assert_eq!(
            normalised(&self.scratch.read("workspace/audit.jsonl"), outer),
            self.expected(caller)
        );
        assert!(self.server.requests().is_empty());
    }
}

/// The lines of `log` that are not of the `ignored` tools, without what says when and in which call they were written.
fn normalised(log: &str, ignored: &[&str]) -> Vec<Value> {
    let mut lines: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    lines.retain(|line| !ignored.contains(&line["tool"].as_str().unwrap()));
    for line in &mut lines {
        line.as_object_mut()
            .unwrap()
            .retain(|key, _| !["time", "run", "call", "parent"].contains(&key.as_str()));
    }
    lines
}

#[test]
fn the_command_line_leaves_the_same_lines() {
    let setup = Setup::new();
    assert_eq!(
        setup
            .calls()
            .map(|(tool, args)| setup.scratch.call(tool, args, &RULES).status),
        [0, 3]
    );
    setup.assert_logged("direct", &[]);
}

#[test]
fn a_script_leaves_the_same_lines() {
    let setup = Setup::new();
    setup.run(&["run", "-e", &setup.script()]);
    setup.assert_logged("direct", &["code_run"]);
}

#[test]
fn a_plugin_leaves_the_same_lines() {
    let setup = Setup::new();
    setup
        .scratch
        .plugin("p", USES, &format!("() => {{ {} }}", setup.script()));
    setup.scratch.run(&["plugin", "install", "--yes", "p"]).ok();
    setup.run(&["call", "p_run"]);
    setup.assert_logged("plugin:p", &["p_run"]);
}

#[test]
fn a_skills_script_leaves_the_same_lines() {
    let setup = Setup::new();
    setup.scratch.write(
        "workspace/skills/s/SKILL.md",
        "---\nname: s\ndescription: Calls\n---\nRun calls.js.",
    );
    setup.scratch.write("workspace/skills/s/calls.js", setup.script());
    setup.run(&["skill", "run", "s", "calls.js"]);
    setup.assert_logged("skill:s", &["s:calls.js"]);
}

#[test]
fn a_test_case_leaves_the_same_lines_but_answers_a_request_before_the_gate_rules_on_it() {
    let setup = Setup::new();
    let scratch = &setup.scratch;
    // The case's workspace is deleted when it ends, so after its calls it waits until the log has been read.
    let wait = "while (!(await nocturn.fs.stat('read')).exists) await new Promise((go) => setTimeout(go, 50));";
    scratch.plugin(
        "p",
        USES,
        &format!("async () => {{ {} {wait} return 1 }}", setup.script()),
    );
    scratch.write(
        "p/tests/case.toml",
        "calls = [{ tool = 'http_read', error = 'denied' }]\nexpect.result = 1",
    );
    let temporary = scratch.path("tmp");
    fs::create_dir(&temporary).unwrap();
    let test = scratch
        .nocturn(&["plugin", "test", "p", "--timeout=2m"])
        .env("TMPDIR", &temporary)
        .spawn();
    let (workspace, log) = wait_for("the case's calls", || {
        fs::read_dir(&temporary).unwrap().find_map(|entry| {
            let workspace = entry.unwrap().path();
            let log = fs::read_to_string(workspace.join("audit.jsonl")).ok()?;
            (log.contains("file_stat") && log.ends_with('\n')).then_some((workspace, log))
        })
    });
    fs::write(workspace.join("mnt/read"), "").unwrap();
    Outcome::of(test).ok();

    // A plugin that is not installed is known by its digest, in a case as on the command line.
    scratch.put("read", "");
    setup.run(&["call", "--plugin", "p", "run"]);
    let caller = &scratch.logged(&["caller"])[0];
    assert!(caller.starts_with("local:"), "{caller}");
    setup.assert_logged(caller, &["file_stat", "p_run"]);
    let mut expected = setup.expected(caller);
    expected.truncate(2);
    expected.push(json!({
        "version": 1, "caller": caller, "tool": "http_read", "outcome": "denied", "why": "as the case says",
    }));
    assert_eq!(normalised(&log, &["file_stat"]), expected);
    assert!(setup.server.requests().is_empty());
}

#[test]
fn an_mcp_client_leaves_the_same_lines() {
    let setup = Setup::new();
    let mut client = Client::new(&setup.scratch, NEW, &RULES);
    assert_eq!(
        setup.calls().map(|(tool, args)| client.call(tool, args).is_ok()),
        [true, false]
    );
    setup.assert_logged("direct", &[]);
}

#[test]
fn a_chat_leaves_the_same_lines() {
    let setup = Setup::new();
    let _model = setup.model();
    setup.run(&["chat", "-p", "go"]);
    setup.assert_logged("direct", &[]);
}

#[test]
fn an_agent_leaves_the_same_lines() {
    let setup = Setup::new();
    let _model = setup.model();
    setup.scratch.write(
        "workspace/agents/a/agent.md",
        "---\ntools: [file_write, http_read]\n---\nGo.",
    );
    setup.run(&["agent", "run", "a"]);
    setup.assert_logged("agent:a", &[]);
}

#[test]
fn the_library_leaves_the_same_lines() {
    embedded(async |_| {
        let setup = Setup::new();
        let workspace = setup.scratch.builder().allow("file:*").deny("net:*").open().unwrap();
        for (tool, args) in setup.calls() {
            assert_eq!(
                workspace.call(tool, &args.to_string()).await.is_ok(),
                tool == "file_write"
            );
        }
        setup.assert_logged("direct", &[]);
    });
}
