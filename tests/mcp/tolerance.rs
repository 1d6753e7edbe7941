//! Requests as real clients write them.

use super::client::{Client, OLD, text};
use crate::support::{Scratch, Served, json};

fn request(id: u64, tool: &str, arguments: &str) -> String {
    format!(
        r#"{{"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments}}},"jsonrpc":"2.0","id":{id}}}"#
    )
}

#[test]
fn every_request_with_an_id_is_answered() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, OLD, &["--allow=file:*"]);
    client.write(&request(
        10,
        "file_write",
        r#"{"path":"a","content":"cut \ud83c","append":null}"#,
    ));
    text(&client.response(10)["result"]).unwrap();
    assert_eq!(scratch.get("a"), "cut \u{fffd}");
    client.write(&request(11, "file_read", r#"{"path":"a","offset":1.0,"length":2.0}"#).replace(":11}", ":11.0}"));
    assert_eq!(text(&client.response(11)["result"]).unwrap(), "ut");
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(5000), "]".repeat(5000));
    let long = format!(r#"{{"a":"{}"}}"#, "x".repeat(18 << 20));
    for (id, arguments) in (12..).zip([r#"{"offset":1e999}"#, &deep, &long, "{broken}", "7"]) {
        client.write(&request(id, "file_read", arguments));
        assert!(client.response(id)["error"]["message"].is_string());
    }
    assert_eq!(client.run("1").unwrap(), "1");
}

#[test]
fn over_http_an_unreadable_request_is_answered_and_a_session_ends_with_200() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let bearer = format!("Bearer {}", served.mcp);
    let mut headers = vec![
        ("Authorization", &*bearer),
        ("Accept", "application/json, text/event-stream"),
        ("Content-Type", "application/json"),
    ];
    let params = json!({ "protocolVersion": OLD, "capabilities": {}, "clientInfo": { "name": "a", "version": "1" } });
    let hello = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params });
    let session = served
        .send("POST /mcp", &headers, &hello.to_string())
        .header("mcp-session-id")
        .unwrap()
        .to_owned();
    headers.push(("Mcp-Session-Id", &session));
    let answer = served
        .send("POST /mcp", &headers, &request(2, "file_read", r#"{"offset":1e999}"#))
        .json();
    assert_eq!([&answer["id"], &answer["error"]["code"]], [2, -32700]);
    assert_eq!(served.send("DELETE /mcp", &headers, "").status, 200);
}
