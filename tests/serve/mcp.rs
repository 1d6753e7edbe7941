//! MCP over streamable HTTP.

use std::io::Write;
use std::net::TcpStream;

use super::Page;
use crate::mcp::client::{Client, NEW, OLD, code};
use crate::support::{BINARY, Nocturn, Response, Scratch, Served, Value, assert_has, json, repository, wait_for};

const ACCEPT: (&str, &str) = ("Accept", "application/json, text/event-stream");

/// A client of 2025-11-25, which offers to ask its user.
struct Session<'a> {
    served: &'a Served,
    id: String,
}

impl<'a> Session<'a> {
    fn open(served: &'a Served) -> Self {
        let mut response = served.send_as(&served.mcp, "POST /mcp", &[ACCEPT], initialize());
        assert_eq!(response.event().unwrap()["result"]["serverInfo"]["name"], "nocturn");
        let session = Self {
            served,
            id: response.header("mcp-session-id").unwrap().to_owned(),
        };
        assert_eq!(
            session
                .post(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))
                .status,
            202
        );
        session
    }

    fn post(&self, message: Value) -> Response {
        self.served.send_as(
            &self.served.mcp,
            "POST /mcp",
            &[ACCEPT, ("Mcp-Session-Id", &self.id)],
            message,
        )
    }

    fn call(&self, tool: &str, args: Value) -> Response {
        self.post(request("tools/call", json!({ "name": tool, "arguments": args })))
    }

    fn write(&self, path: &str) -> Response {
        self.call("file_write", json!({ "path": path, "content": "x" }))
    }

    /// The stream on which the server says what is no answer.
    fn listen(&self) -> Response {
        self.served.send_as(
            &self.served.mcp,
            "GET /mcp",
            &[ACCEPT, ("Mcp-Session-Id", &self.id)],
            Value::Null,
        )
    }

    fn is_open(&self) -> bool {
        let mut pong = self.post(request("ping", json!({})));
        pong.status != 404 && pong.event().is_some()
    }
}

fn request(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

/// Makes a request as a client of 2026-07-28.
pub fn sessionless(served: &Served, method: &str, mut params: Value) -> Response {
    params["_meta"] =
        json!({ "io.modelcontextprotocol/protocolVersion": NEW, "io.modelcontextprotocol/clientCapabilities": {} });
    let mut headers = vec![ACCEPT, ("MCP-Protocol-Version", NEW), ("Mcp-Method", method)];
    headers.extend(params["name"].as_str().map(|name| ("Mcp-Name", name)));
    served.send_as(&served.mcp, "POST /mcp", &headers, request(method, params.clone()))
}

fn initialize() -> Value {
    let me = json!({ "name": "test", "version": "1" });
    let capabilities = json!({ "elicitation": {} });
    request(
        "initialize",
        json!({ "protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": me }),
    )
}

/// The text of a call's result, which has to be the next thing that the client hears.
#[track_caller]
fn text(mut response: Response) -> String {
    let message = response.event().unwrap();
    message["result"]["content"][0]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("{message}"))
        .to_owned()
}

#[test]
fn it_takes_the_mcp_token_and_this_servers_names() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &["--origin=https://box.example"]);
    for line in ["POST /mcp", "GET /mcp", "DELETE /mcp"] {
        served.send(line, &[ACCEPT], "").fails(401, "nocturn serve token mcp");
        served
            .send_as(&served.approver, line, &[ACCEPT], initialize())
            .fails(403, "that is the approver token");
    }
    for (header, status) in [
        (("Host", "box.example"), 200),
        (("Host", "other.example"), 403),
        (("Origin", "https://other.example"), 403),
    ] {
        assert_eq!(
            served
                .send_as(&served.mcp, "POST /mcp", &[ACCEPT, header], initialize())
                .status,
            status
        );
    }
}

#[test]
fn a_client_is_not_asked_even_if_it_offers_and_the_page_is() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let session = Session::open(&served);
    assert_has(
        &text(session.write("a")),
        "neither `nocturn approvals` nor the page of `nocturn serve`",
    );

    let mut page = Page::open(&served);
    let call = session.write("a");
    let question = page.waiting(1).remove(0);
    assert_eq!(page.answer(&question, "once").status, 204);
    assert_has(&text(call), "bytesWritten");
    assert_eq!(scratch.get("a"), "x");
}

#[test]
fn a_yes_until_the_server_stops_is_listed_and_can_be_revoked() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let session = Session::open(&served);
    let mut page = Page::open(&served);
    let call = session.write("a");
    let question = page.waiting(1).remove(0);
    assert_eq!(page.answer(&question, "process").status, 204);
    page.waiting(0);
    assert_has(&text(call), "bytesWritten");
    assert_has(&text(session.write("a")), "bytesWritten");

    let grant = served.api("GET /api/grants").json()[0].take();
    assert_eq!((&grant["pattern"], &grant["stored"]), (&json!("file:a"), &json!(false)));
    assert_eq!(
        served
            .api(&format!("DELETE /api/grants/{}", grant["id"].as_str().unwrap()))
            .status,
        204
    );
    let asks_again = session.write("a");
    page.waiting(1);

    let restore = format!("POST /api/grants/{}/restore", grant["id"].as_str().unwrap());
    assert_eq!(served.api(&restore).status, 204);
    assert_has(&text(asks_again), "bytesWritten");
    assert_eq!(served.api("GET /api/grants").json(), json!([grant]));
}

#[test]
fn a_call_that_is_cancelled_or_cut_short_leaves_the_page_and_is_logged() {
    let scratch = Scratch::new();
    let mut served = Served::start(&scratch, &[]);
    let session = Session::open(&served);
    let mut page = Page::open(&served);
    let _cancelled = session.write("a");
    page.waiting(1);
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 1 } });
    assert_eq!(session.post(cancel).status, 202);
    page.waiting(0);

    let _cut_short = Session::open(&served).write("b");
    page.waiting(1);
    let _still_open = page.stream;
    assert_eq!(served.stop(), Some(0));
    let outcomes = scratch
        .audit()
        .into_iter()
        .filter(|line| line["outcome"] == "cancelled");
    assert_eq!(outcomes.count(), 2);
    assert!(!scratch.mnt("a").exists() && !scratch.mnt("b").exists());
}

#[test]
fn a_session_that_is_closed_takes_its_question_along() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let session = Session::open(&served);
    let mut page = Page::open(&served);
    let _call = session.write("a");
    page.waiting(1);
    assert_eq!(
        served
            .send_as(
                &served.mcp,
                "DELETE /mcp",
                &[("Mcp-Session-Id", &session.id)],
                Value::Null
            )
            .status,
        200
    );
    page.waiting(0);
}

#[test]
fn a_client_that_hangs_up_takes_its_question_along_in_both_generations() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let mut page = Page::open(&served);
    let session = Session::open(&served);
    let _listening = session.listen();
    let call = session.write("a");
    page.waiting(1);
    drop(call);
    page.waiting(0);
    assert!(session.is_open());

    // With no progress to report, the server sends not even a head until the call ends.
    for mut meta in [json!({}), json!({ "progressToken": 1 })] {
        meta["io.modelcontextprotocol/protocolVersion"] = json!(NEW);
        meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
        let params = json!({ "name": "file_write", "arguments": { "path": "a", "content": "x" }, "_meta": meta });
        let body = request("tools/call", params).to_string();
        let mut stream = TcpStream::connect(&served.host).unwrap();
        write!(
            stream,
            "POST /mcp HTTP/1.1\r\nHost: {}\r\nAuthorization: Bearer {}\r\nAccept: {}\r\n\
             Content-Type: application/json\r\nMCP-Protocol-Version: {NEW}\r\nMcp-Method: tools/call\r\n\
             Mcp-Name: file_write\r\nContent-Length: {}\r\n\r\n{body}",
            served.host,
            served.mcp,
            ACCEPT.1,
            body.len()
        )
        .unwrap();
        page.waiting(1);
        drop(stream);
        page.waiting(0);
    }
    assert!(!scratch.mnt("a").exists());
}

#[test]
fn a_client_of_stdio_that_leaves_takes_its_question_off_the_page() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let mut page = Page::open(&served);
    for version in [OLD, NEW] {
        let mut client = Client::new(&scratch, version, &[]);
        client.send(
            "tools/call",
            code("nocturn.call('file_write', { path: 'a', content: '' })"),
        );
        page.waiting(1);
        client.leave().ok();
        page.waiting(0);
    }
    assert_eq!(scratch.logged(&["outcome"]), ["cancelled"; 4]);
}

#[test]
fn a_stream_that_is_resumed_keeps_its_question_and_a_result_that_was_sent_is_not_kept() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let mut page = Page::open(&served);
    let session = Session::open(&served);
    let resume = || {
        let headers = [ACCEPT, ("Mcp-Session-Id", &session.id), ("Last-Event-ID", "0/0")];
        served.send_as(&served.mcp, "GET /mcp", &headers, Value::Null)
    };
    let broken = session.write("a");
    let question = page.waiting(1).remove(0);
    drop(broken);
    let mut resumed = resume();
    // This one's client does not come back, so once it has gone the first would have gone too.
    let other = Session::open(&served).write("b");
    page.waiting(2);
    drop(other);
    page.waiting(1);
    page.answer(&question, "once");
    assert_has(&resumed.text(), "bytesWritten");
    assert!(!resume().text().contains("bytesWritten"));
}

#[test]
fn renewing_the_token_ends_the_streams_sessions_and_questions_of_the_old_one() {
    let scratch = Scratch::new();
    let mut served = Served::start(&scratch, &[]);
    let session = Session::open(&served);
    let mut page = Page::open(&served);
    let streams = [session.listen(), session.write("a")];
    let call = json!({ "name": "file_write", "arguments": { "path": "b", "content": "x" } });
    let renewed = std::thread::scope(|threads| {
        threads.spawn(|| sessionless(&served, "tools/call", call).text());
        page.waiting(2);
        scratch.run(&["serve", "token", "mcp", "--renew"]).ok()
    });
    page.waiting(0);
    for mut stream in streams {
        assert!(!stream.text().contains("bytesWritten"));
    }
    let id = session.id;
    served.mcp = renewed.trim().to_owned();
    assert!(!Session { served: &served, id }.is_open());
    assert!(Session::open(&served).is_open());
}

#[test]
fn clients_that_hold_all_their_connections_leave_the_page_a_way_in() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let listen = || {
        sessionless(
            &served,
            "subscriptions/listen",
            json!({ "notifications": { "toolsListChanged": true } }),
        )
    };
    let (mut held, mut refused): (Vec<_>, Vec<_>) = (0..300).map(|_| listen()).partition(|it| it.status == 200);
    assert_eq!(held.len(), 192);
    refused[0].fails(503, "make fewer calls at once");
    Page::open(&served).waiting(0);
    held.clear();
    wait_for("room", || (listen().status == 200).then_some(()));
}

#[test]
fn peers_with_no_token_make_way_and_those_with_one_stay() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let mut page = Page::open(&served);
    let call = Session::open(&served).write("a");
    let question = page.waiting(1).remove(0);
    let idle: Vec<_> = (0..300).map(|_| TcpStream::connect(&served.host).unwrap()).collect();
    assert_eq!(page.answer(&question, "once").status, 204);
    assert_has(&text(call), "bytesWritten");
    // Had the answer waited for the peers' time to run out, this one would be closed too.
    let response = Response::to(idle[200].try_clone().unwrap(), "GET /", &[("Host", &served.host)], "");
    assert_eq!(response.status, 200);
}

#[test]
fn tools_narrows_the_cage_and_a_large_request_gets_through() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &["--tools=file_write", "--allow=file:big"]);
    let session = Session::open(&served);
    assert_has(&text(session.call("file_list", json!({}))), "unknown_tool");
    assert_has(
        &text(session.call("file_write", json!({ "path": "big", "content": "x".repeat(5 << 20) }))),
        "5242880",
    );
}

#[test]
fn abandoned_sessions_make_way_and_one_in_use_stays() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let used = Session::open(&served);
    let abandoned = Session::open(&served);
    for _ in 0..128 {
        Session::open(&served);
        assert!(used.is_open());
    }
    assert!(!abandoned.is_open());
}

#[test]
#[ignore = "needs Node.js and `npm ci`"]
fn the_official_client_works_in_both_generations() {
    let mut node = std::process::Command::new("node");
    node.arg("--test")
        .arg(repository("tests/serve/sdk.test.mjs"))
        .env("NOCTURN", BINARY);
    Nocturn::new(node).run().ok();
}
