//! A server's results on their way to a client or a script, and the habits of real servers.

use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::scripted::{Scripted, answer, message_of, text_result};
use super::{ALLOW, call, listing};
use crate::mcp::client::{Client, NEW, OLD};
use crate::support::{Reply, Scratch, Server, Value, assert_has, json};

fn workspace_of(server: &Scripted) -> Scratch {
    let scratch = Scratch::new();
    scratch.configure(&server.table("srv"));
    scratch
}

fn go() -> Value {
    json!({ "tools": [{ "name": "go" }] })
}

#[test]
fn a_client_gets_every_part_and_a_script_can_ask_for_them() {
    let whole = json!({
        "content": [
            { "type": "text", "text": "Prune roses." },
            { "type": "image", "data": "iVBORw==", "mimeType": "image/png" },
            { "type": "audio", "data": "UklGRg==", "mimeType": "audio/wav" },
            { "type": "resource_link", "uri": "file:///a", "name": "a" },
        ],
        "structuredContent": { "cached": false },
    });
    let schema = json!({ "type": "object", "properties": { "cached": { "type": "boolean" } } });
    let sent = whole.clone();
    let server = Scripted::with(json!([{ "name": "go", "outputSchema": schema }]), move |_| sent.clone());
    let scratch = workspace_of(&server);
    for version in [OLD, NEW] {
        let mut client = Client::new(&scratch, version, &[ALLOW]);
        assert_eq!(client.tool("srv_go")["outputSchema"], schema);
        let result = client.request("tools/call", json!({ "name": "srv_go" }));
        assert!(
            ["content", "structuredContent"]
                .iter()
                .all(|key| result[key] == whole[key]),
            "{result}"
        );
    }
    let code = "print(JSON.stringify([nocturn.call('srv_go', {}, { whole: true }), await nocturn.callAsync('srv_go', {}, { whole: true })]))";
    assert_eq!(scratch.js(code, &[ALLOW]).json(), json!([whole, whole]));
    let code = "import json, nocturn; print(json.dumps(nocturn.call_whole('srv_go')))";
    assert_eq!(scratch.py(code, &[ALLOW]).json(), whole);
}

#[test]
fn a_failure_keeps_its_other_parts() {
    let image = json!({ "type": "image", "data": "iVBORw==", "mimeType": "image/png" });
    let sent = json!({ "content": [{ "type": "text", "text": "No." }, image], "structuredContent": { "n": 1 }, "isError": true });
    let server = Scripted::with(json!([{ "name": "go" }]), move |_| sent.clone());
    let scratch = workspace_of(&server);
    let result = Client::new(&scratch, OLD, &[ALLOW]).request("tools/call", json!({ "name": "srv_go" }));
    let words = json!({ "type": "text", "text": "error: failed: srv_go failed: No." });
    assert_eq!(
        result,
        json!({ "content": [words, image], "structuredContent": { "n": 1 }, "isError": true })
    );
}

#[test]
fn progress_reaches_the_client_under_its_own_token() {
    let server = Scripted(Server::http(|request| {
        let message = message_of(request);
        if message["method"] != "tools/call" {
            return answer(request, &go(), Value::clone);
        }
        let params = json!({ "progressToken": message["params"]["_meta"]["progressToken"], "progress": 1, "total": 2, "message": "half" });
        let report = json!({ "jsonrpc": "2.0", "method": "notifications/progress", "params": params });
        let result = json!({ "jsonrpc": "2.0", "id": message["id"], "result": text_result("HALF") });
        let result = result.to_string().replace("HALF", r"cut \ud83c");
        Reply::ok(format!("data: {report}\n\ndata: {result}\n\n")).header("Content-Type", "text/event-stream")
    }));
    let scratch = workspace_of(&server);
    let mut client = Client::new(&scratch, OLD, &[ALLOW]);
    let result = client.request(
        "tools/call",
        json!({ "name": "srv_go", "_meta": { "progressToken": "mine" } }),
    );
    assert_eq!(result["content"][0]["text"], "cut \u{fffd}");
    assert_eq!(
        client.expect("notifications/progress")["params"],
        json!({ "progressToken": "mine", "progress": 1.0, "total": 2.0, "message": "half" })
    );
}

#[test]
fn calls_of_servers_and_plugins_overlap() {
    let meeting = Barrier::new(4);
    let server = Scripted(Server::http(move |request| {
        if request.path == "/page" || message_of(request)["method"] == "tools/call" {
            meeting.wait();
        }
        answer(request, &go(), |_| text_result("met"))
    }));
    let scratch = workspace_of(&server);
    let fetch = format!("async () => (await fetch('{}')).status", server.0.url("/page"));
    scratch.plugin("p", "uses = ['http_read']", &fetch);
    scratch.run(&["plugin", "install", "-y", "p"]).ok();
    let code = "print(...await Promise.all(['srv_go', 'srv_go', 'p_run', 'p_run'].map((tool) => nocturn.callAsync(tool))))
        const many = await Promise.allSettled(Array.from({ length: 40 }, (_, n) => nocturn.callAsync(n ? 'time_now' : 'none')))
        print(many.length, many[0].reason.code, many[39].status)";
    let printed = "met met 202 202\n40 unknown_tool fulfilled\n";
    assert_eq!(
        scratch.js(code, &[ALLOW, &server.0.allow(), "--record=run.jsonl"]).ok(),
        printed
    );
    assert_eq!(scratch.js(code, &["--replay=run.jsonl"]).ok(), printed);
}

#[test]
fn a_started_plugin_that_has_a_question_does_not_block_a_call_to_itself() {
    let scratch = Scratch::new();
    let write = "({ path }) => nocturn.call('file_write', { path, content: '' })";
    scratch.plugin("p", "uses = ['file_write']\ninstance = 'kept'", write);
    scratch.run(&["plugin", "install", "-y", "p"]).ok();
    let code =
        "const first = nocturn.callAsync('p_run', { path: 'a' }); nocturn.call('p_run', { path: 'b' }); await first";
    let mut terminal = scratch.nocturn(&["run", "-e", code]).in_terminal();
    terminal.answer("y").answer("y").finish().ok();
    assert!(scratch.mnt("a").exists() && scratch.mnt("b").exists());
}

#[test]
fn a_repeated_cursor_nulls_and_a_redirect_within_the_origin_are_taken() {
    let server = Scripted(Server::http(|request| {
        let list = json!({ "tools": [{ "name": "go", "description": null }], "nextCursor": "1" });
        let result =
            json!({ "content": [{ "type": "text", "text": "done", "annotations": null }], "structuredContent": null });
        match request.path.as_str() {
            "/mcp" => Reply::redirect(307, "/mcp/"),
            _ => answer(request, &list, |_| result.clone()),
        }
    }));
    let scratch = workspace_of(&server);
    let (tools, warnings) = listing(&scratch, &[]);
    assert_eq!((tools.len(), &*warnings), (1, ""));
    assert_eq!(call(&scratch, "go", json!({})).ok().trim(), "done");
}

#[test]
fn a_server_that_answers_400_for_a_forgotten_session_is_greeted_again() {
    let sessions = AtomicUsize::new(0);
    let server = Scripted(Server::http(move |request| {
        let method = message_of(request)["method"].clone();
        let session = (sessions.fetch_add(usize::from(method == "initialize"), Ordering::SeqCst) + 1).to_string();
        if method == "tools/call" && request.headers["mcp-session-id"] == "1" {
            return Reply::new(400, "Bad Request: No valid session ID provided");
        }
        let reply = answer(request, &go(), |_| text_result("done"));
        if method == "initialize" {
            reply.header("Mcp-Session-Id", &session)
        } else {
            reply
        }
    }));
    assert_has(&call(&workspace_of(&server), "go", json!({})).ok(), "done");
}
