//! A server of 2025-11-25 at a loopback URL, whose answers a test writes.

use crate::support::{Reply, Request, Server, Value, json};

pub struct Scripted(pub Server);

impl Scripted {
    /// It lists `tools`, and answers a call with the result that `call` gives for its parameters.
    pub fn with(tools: Value, call: impl Fn(&Value) -> Value + Send + Sync + 'static) -> Self {
        Self(Server::http(move |request| {
            answer(request, &json!({ "tools": tools }), &call)
        }))
    }

    pub fn table(&self, name: &str) -> String {
        format!("[mcp.{name}]\nurl = '{}'\n", self.0.url("/mcp"))
    }
}

pub fn text_result(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }] })
}

pub fn message_of(request: &Request) -> Value {
    serde_json::from_slice(&request.body).unwrap_or_default()
}

pub fn answer(request: &Request, list: &Value, call: impl Fn(&Value) -> Value) -> Reply {
    let message = message_of(request);
    let info = json!({ "name": "scripted", "version": "1" });
    let (key, value) = match message["method"].as_str() {
        _ if message["id"].is_null() => return Reply::new(202, ""),
        Some("initialize") => (
            "result",
            json!({ "protocolVersion": "2025-11-25", "capabilities": { "tools": {} }, "serverInfo": info }),
        ),
        Some("tools/list") => ("result", list.clone()),
        Some("tools/call") => ("result", call(&message["params"])),
        _ => ("error", json!({ "code": -32601, "message": "no such method" })),
    };
    Reply::ok(json!({ "jsonrpc": "2.0", "id": message["id"], key: value }).to_string())
        .header("Content-Type", "application/json")
}
