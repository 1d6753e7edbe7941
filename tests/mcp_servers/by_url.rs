//! Servers at a URL.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{ALLOW, TOKEN, call, listing, peer, script, set_secret};
use crate::support::{Outcome, Reply, Scratch, Server, Value, json, wait_for};

const CREDENTIAL: &str = "credentials = [{ name = 'token', header = 'Authorization', prefix = 'Bearer ' }]\n";

fn at(url: &str, more: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.configure(&format!("[mcp.srv]\nurl = '{url}'\n{more}"));
    scratch
}

fn message(body: &[u8]) -> Value {
    serde_json::from_slice(body).unwrap_or_default()
}

fn as_json(body: impl ToString) -> Reply {
    Reply::ok(body.to_string()).header("Content-Type", "application/json")
}

fn as_events(data: impl ToString) -> Reply {
    Reply::ok(format!(": hello\n\ndata: {}\n\n", data.to_string())).header("Content-Type", "text/event-stream")
}

/// The older generation answers with events and keeps a session, and the newer answers with JSON.
fn respond(kind: &str, body: &[u8]) -> Reply {
    let request = message(body);
    match peer::answer(kind, &request) {
        Some(answer) if kind == "modern" => as_json(answer),
        Some(_) if request["method"] == "server/discover" => Reply::new(400, "no session"),
        Some(answer) => as_events(answer).header("Mcp-Session-Id", "s1"),
        None if request["method"] == "tools/call" => Reply::never(),
        None => Reply::new(202, ""),
    }
}

/// A server that answers every call with `reply`.
fn replying(reply: impl Fn(&Value) -> Reply + Send + Sync + 'static) -> Server {
    Server::http(move |request| match message(&request.body) {
        call if call["method"] == "tools/call" => reply(&call["id"]),
        _ => respond("legacy", &request.body),
    })
}

#[test]
fn both_generations_get_their_headers_over_https() {
    for (kind, last) in [("legacy", "DELETE"), ("modern", "POST")] {
        let server = Server::https(move |request| respond(kind, &request.body));
        let scratch = at(
            &server.url("/mcp"),
            &format!("{CREDENTIAL}headers = {{ X-Team = 'a' }}\n[net]\nca = 'ca.pem'"),
        );
        scratch.write("workspace/ca.pem", server.ca.as_ref().unwrap());
        set_secret(&scratch, "mcp:srv/token").fails(0, &server.host());
        assert_eq!(listing(&scratch, &[]).0.len(), 13);
        assert_eq!(call(&scratch, "echo", json!({ "n": 1 })).json(), json!({ "n": 1 }));
        let requests = server.requests();
        assert_eq!(requests.last().unwrap().method, last);
        for request in requests {
            assert_eq!(
                [&request.headers["authorization"], &request.headers["x-team"]],
                [&format!("Bearer {TOKEN}"), "a"]
            );
        }
    }
}

#[test]
fn an_untrusted_certificate_is_refused_and_the_url_is_not_repeated() {
    let server = Server::https(|request| respond("modern", &request.body));
    let outcome = call(&at(&server.url("/mcp?key=hush"), ""), "echo", json!({}));
    assert!(!outcome.fails(1, "cannot be reached").stderr.contains("hush") && server.requests().is_empty());
}

#[test]
fn a_credential_follows_neither_a_redirect_nor_a_change_of_url() {
    let other = Server::http(|request| respond("modern", &request.body));
    let location = other.url("/");
    let server = Server::http(move |_| Reply::redirect(307, &location));
    let scratch = at(&server.url("/"), CREDENTIAL);
    set_secret(&scratch, "mcp:srv/token").ok();
    call(&scratch, "echo", json!({})).fails(1, "only within its origin");
    scratch.configure(&format!("[mcp.srv]\nurl = '{}'\n{CREDENTIAL}", other.url("/")));
    call(&scratch, "echo", json!({})).fails(1, &format!("was stored for {}", server.host()));
    assert!(other.requests().is_empty());
}

#[test]
fn only_the_configured_proxy_is_used_and_it_sees_no_credential() {
    let [server, proxy] = [(); 2].map(|()| Server::http(|request| respond("modern", &request.body)));
    let scratch = at(&server.url("/"), "");
    let command = scratch.nocturn(&["call", "srv_echo", ALLOW]);
    command
        .env("http_proxy", proxy.url(""))
        .env("ALL_PROXY", proxy.url(""))
        .run()
        .ok();
    assert!(proxy.requests().is_empty());

    let through_proxy = format!("[net]\nproxy = '{}'", proxy.url(""));
    let scratch = at(&server.url("/"), &format!("{CREDENTIAL}{through_proxy}"));
    set_secret(&scratch, "mcp:srv/token").ok();
    call(&scratch, "echo", json!({})).fails(1, "only over HTTPS or straight to loopback");
    assert!(proxy.requests().is_empty());
    call(&at(&server.url("/"), &through_proxy), "echo", json!({})).ok();
    assert_eq!(proxy.requests()[0].path, server.url("/"));
}

#[test]
fn whatever_comes_back_is_redacted() {
    let server = Server::http(|request| {
        let mut answer = peer::answer("modern", &message(&request.body)).unwrap().to_string();
        answer = answer.replace("LEAK", TOKEN).replace("Does defer", TOKEN);
        as_json(answer)
    });
    let scratch = at(&server.url("/"), "");
    set_secret(&scratch, "key").ok();
    let printed = script(
        &scratch,
        "const content = [{type: 'text', text: 'LEAK'}];
         print(attempt('reply', {result: {content}}));
         print(attempt('reply', {result: {content, isError: true}}));
         print(attempt('reply', {result: {content, structuredContent: {LEAK: ['LEAK']}}}));
         print(attempt('reply', {error: {code: 1, message: 'LEAK'}}));",
    );
    assert!(
        printed.matches("[redacted]").count() == 5 && !printed.contains(TOKEN),
        "{printed}"
    );
    assert_eq!(listing(&scratch, &[]).0[0]["description"], "[redacted]");
}

#[test]
fn a_changed_or_removed_secret_takes_effect_in_a_running_host() {
    let server = Server::http(|request| respond("modern", &request.body));
    let scratch = at(&server.url("/"), &format!("{CREDENTIAL}[gate]\nallow = ['mcp:*']"));
    set_secret(&scratch, "mcp:srv/token").ok();
    let code = "const call = () => nocturn.call('srv_echo', {});
        for (const sign of ['changed', 'removed']) {
            call();
            while (!(await nocturn.fs.stat(sign)).exists) await new Promise((wake) => setTimeout(wake, 10));
        }
        call()";
    let host = scratch.nocturn(&["run", "-e", code, "--timeout=2m"]).spawn();
    let called_with = |token: &str| {
        let mut requests = server.requests().into_iter();
        requests.find(|it| message(&it.body)["method"] == "tools/call" && it.headers["authorization"].ends_with(token))
    };
    wait_for("the first call", || called_with(TOKEN));
    scratch
        .nocturn(&["secret", "set", "mcp:srv/token"])
        .stdin("the-new-token")
        .run()
        .ok();
    scratch.put("changed", "");
    wait_for("the second call", || called_with("the-new-token"));
    scratch.run(&["secret", "remove", "mcp:srv/token"]).ok();
    scratch.put("removed", "");
    Outcome::of(host).fails(1, "is not set");
}

#[test]
fn an_answer_past_a_limit_is_too_large_as_json_and_as_an_event() {
    let huge = format!("\"{}\"", "x".repeat(17 << 20));
    let dense = format!("[{}0]", "0,".repeat(600_000));
    for (value, words) in [(huge, "larger than the limit"), (dense, "JSON values")] {
        for wrap in [as_json as fn(String) -> Reply, as_events] {
            let value = value.clone();
            let server = replying(move |id| wrap(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{value}}}"#)));
            call(&at(&server.url("/"), ""), "echo", json!({})).fails(4, words);
        }
    }
}

#[test]
fn a_refusal_says_what_the_server_answered() {
    for (status, words) in [
        (401, "check its credentials"),
        (500, "answered 500"),
        (200, "no MCP message"),
    ] {
        let server = replying(move |_| Reply::new(status, "<html>"));
        call(&at(&server.url("/"), ""), "echo", json!({})).fails(1, words);
    }
    let server = replying(|_| as_events("nonsense"));
    call(&at(&server.url("/"), ""), "echo", json!({})).fails(1, "the MCP server srv");
}

#[test]
fn a_session_that_has_expired_is_made_again() {
    let has_expired = AtomicBool::new(false);
    let server = replying(move |id| match has_expired.swap(true, Ordering::Relaxed) {
        false => Reply::new(404, ""),
        true => as_json(json!({ "jsonrpc": "2.0", "id": id, "result": { "content": [] } })),
    });
    call(&at(&server.url("/"), ""), "echo", json!({})).ok();
    assert_eq!(
        server
            .requests()
            .iter()
            .filter(|it| message(&it.body)["method"] == "initialize")
            .count(),
        2
    );
}
