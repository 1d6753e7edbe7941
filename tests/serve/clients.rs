//! Named clients, each with its own token.

use crate::support::{Reply, Scratch, Served, Server, Value, assert_has, json};

const ACCEPT: (&str, &str) = ("Accept", "application/json, text/event-stream");

fn post(served: &Served, token: &str, session: Option<&str>, method: &str, params: Value) -> crate::support::Response {
    let headers = Vec::from_iter([ACCEPT].into_iter().chain(session.map(|id| ("Mcp-Session-Id", id))));
    let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
    if !method.starts_with("notifications/") {
        message["id"] = 1.into();
    }
    served.send_as(token, "POST /mcp", &headers, message)
}

fn open_session(served: &Served, token: &str) -> String {
    let client =
        json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
    let session = post(served, token, None, "initialize", client)
        .header("mcp-session-id")
        .unwrap()
        .to_owned();
    post(served, token, Some(&session), "notifications/initialized", json!({}));
    session
}

/// The result of one call, in a session of its own.
fn call(served: &Served, token: &str, tool: &str, args: Value) -> String {
    let params = json!({ "name": tool, "arguments": args });
    let reply = post(served, token, Some(&open_session(served, token)), "tools/call", params)
        .event()
        .unwrap();
    reply["result"]["content"][0]["text"].as_str().unwrap().to_owned()
}

#[test]
fn each_has_its_own_grants_mark_and_sessions() {
    let server = Server::http(|_| Reply::ok("fine"));
    let scratch = Scratch::new();
    scratch.put("pay", "salary");
    let served = Served::start(&scratch, &["--private=pay", &server.allow()]);
    let token = |name, more: &[&str]| {
        scratch
            .run(&[&["serve", "token", "mcp", "--client", name], more].concat())
            .ok()
            .trim()
            .to_owned()
    };
    let [ada, bob] = ["ada", "bob"].map(|name| token(name, &[]));
    assert_eq!(token("ada", &[]), ada);

    scratch.run(&["grants", "add", "file:a", "--for=client:ada"]).ok();
    let write = |token| call(&served, token, "file_write", json!({ "path": "a", "content": "" })).contains("denied");
    assert_eq!([&ada, &bob, &served.mcp].map(|token| write(token)), [false, true, true]);
    assert_eq!(
        scratch.logged(&["ruling", "caller"]),
        ["allow client:ada", "deny client:bob", "deny direct"]
    );

    call(&served, &ada, "file_read", json!({ "path": "pay" }));
    let fetch = |token| call(&served, token, "http_read", json!({ "url": server.url("/") }));
    assert_has(&fetch(&ada), "may not send");
    assert_has(&fetch(&bob), "fine");

    let session = open_session(&served, &ada);
    assert_eq!(post(&served, &bob, Some(&session), "ping", json!({})).status, 404);
    assert_eq!(served.send_as(&ada, "GET /api/grants", &[], Value::Null).status, 403);
    token("ada", &["--renew"]);
    assert_eq!(post(&served, &ada, Some(&session), "ping", json!({})).status, 401);
    assert_has(&fetch(&bob), "fine");
}

#[test]
fn a_name_that_is_no_callers_and_a_named_approver_are_refused() {
    let scratch = Scratch::new();
    scratch
        .run(&["serve", "token", "mcp", "--client=a b"])
        .fails(2, "only letters");
    scratch
        .run(&["serve", "token", "approver", "--client=a"])
        .fails(2, "is for the mcp token");
}
