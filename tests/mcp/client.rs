//! A client that writes the protocol's lines itself, so that it can also write wrong ones.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};

use crate::support::{BINARY, Outcome, PATIENCE, Scratch, Value, json};

/// The last version with `initialize`, and the first without.
pub const OLD: &str = "2025-11-25";
pub const NEW: &str = "2026-07-28";

pub struct Client {
    /// Nothing reads its stderr until it has ended.
    pub server: Child,
    /// What it said of itself.
    pub info: Value,
    /// What every request carries, under the new generation.
    meta: Option<Value>,
    lines: Receiver<String>,
    unread: Vec<Value>,
    last_id: u64,
}

impl Client {
    /// A client that cannot ask its user anything.
    pub fn new(scratch: &Scratch, version: &str, flags: &[&str]) -> Self {
        Self::with(scratch, version, json!({}), flags)
    }

    /// One that can.
    pub fn asking(scratch: &Scratch, version: &str, flags: &[&str]) -> Self {
        Self::with(scratch, version, json!({ "elicitation": {} }), flags)
    }

    pub fn with(scratch: &Scratch, version: &str, capabilities: Value, flags: &[&str]) -> Self {
        let mut command = scratch.command(BINARY);
        command
            .arg("mcp")
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let stdout = BufReader::new(server.stdout.take().unwrap());
        let (send, lines) = channel();
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| send.send(line))
        });
        let meta = (version == NEW).then(|| {
            json!({
                "io.modelcontextprotocol/protocolVersion": version,
                "io.modelcontextprotocol/clientCapabilities": capabilities,
            })
        });
        let mut client = Self {
            server,
            info: Value::Null,
            meta,
            lines,
            unread: Vec::new(),
            last_id: 0,
        };
        if version == NEW {
            client.info = client.request("server/discover", json!({}));
        } else {
            let me = json!({ "name": "test", "version": "1" });
            let params = json!({ "protocolVersion": version, "capabilities": capabilities, "clientInfo": me });
            client.info = client.request("initialize", params);
            client.write(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        }
        client
    }

    pub fn write(&mut self, line: &impl ToString) {
        self.server
            .stdin
            .as_ref()
            .unwrap()
            .write_all((line.to_string() + "\n").as_bytes())
            .unwrap();
    }

    /// Sends a request, and returns its id.
    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        for (key, value) in self.meta.iter().flat_map(|meta| meta.as_object().unwrap()) {
            params["_meta"][key] = value.clone();
        }
        self.last_id += 1;
        self.write(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    pub fn cancel(&mut self, id: u64) {
        self.write(&json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } }));
    }

    /// The first message that `is_meant` picks. Every line on stdout has to be a message.
    #[track_caller]
    fn receive(&mut self, is_meant: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_meant) {
                return self.unread.remove(index);
            }
            let line = self
                .lines
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|why| panic!("{why}, after {:?}", self.unread));
            self.unread.push(serde_json::from_str(&line).unwrap());
            assert_eq!(self.unread.last().unwrap()["jsonrpc"], "2.0");
        }
    }

    /// The server's next request or notification with this method.
    #[track_caller]
    pub fn expect(&mut self, method: &str) -> Value {
        self.receive(|message| message["method"] == method)
    }

    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        self.receive(|message| message["id"] == id && message["method"].is_null())
    }

    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn any_response(&mut self) -> Value {
        self.receive(|message| message["method"].is_null())
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let response = self.response(id);
        assert!(response["error"].is_null(), "{response}");
        response["result"].clone()
    }

    /// The code of the error that a request has to end with.
    #[track_caller]
    pub fn refusal(&mut self, method: &str, params: Value) -> i64 {
        let id = self.send(method, params);
        let response = self.response(id);
        response["error"]["code"]
            .as_i64()
            .unwrap_or_else(|| panic!("{response}"))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, args: Value) -> Result<String, String> {
        text(&self.request("tools/call", json!({ "name": tool, "arguments": args })))
    }

    #[track_caller]
    pub fn run(&mut self, source: &str) -> Result<String, String> {
        text(&self.request("tools/call", code(source)))
    }

    /// Makes a call, and has `human` reply to each form, in the way of the client's generation.
    #[track_caller]
    pub fn attend(&mut self, call: Value, mut human: impl FnMut(&Value) -> Value) -> Result<String, String> {
        let mut id = self.send("tools/call", call.clone());
        loop {
            let is_form = |message: &Value| message["method"] == "elicitation/create";
            let message = self.receive(|it| is_form(it) || it["id"] == id && it["method"].is_null());
            let result = &message["result"];
            if is_form(&message) {
                self.write(&json!({ "jsonrpc": "2.0", "id": message["id"], "result": human(&message["params"]) }));
            } else if result["resultType"] == "input_required" {
                let reply = human(&result["inputRequests"]["approval"]["params"]);
                id = self.send("tools/call", retry(&call, result, reply));
            } else {
                return text(result);
            }
        }
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["tools"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub fn names(&mut self) -> Vec<String> {
        self.tools()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }

    #[track_caller]
    pub fn tool(&mut self, name: &str) -> Value {
        self.tools().into_iter().find(|tool| tool["name"] == name).unwrap()
    }

    #[track_caller]
    pub fn description(&mut self, tool: &str) -> String {
        self.tool(tool)["description"].as_str().unwrap().to_owned()
    }

    /// Closes the server's stdin, and waits for it to end.
    pub fn leave(self) -> Outcome {
        Outcome::of(self.server)
    }
}

/// The parameters of a call of `code_run`.
pub fn code(source: &str) -> Value {
    json!({ "name": "code_run", "arguments": { "source": source } })
}

/// An accepted form.
pub fn choose(choice: &str) -> Value {
    json!({ "action": "accept", "content": { "answer": choice } })
}

/// `call` again, with a reply to the question that was its result.
pub fn retry(call: &Value, asked: &Value, reply: Value) -> Value {
    let mut call = call.clone();
    call["requestState"] = asked["requestState"].clone();
    call["inputResponses"] = json!({ "approval": reply });
    call
}

#[track_caller]
pub fn text(result: &Value) -> Result<String, String> {
    let text = result["content"][0]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("{result}"))
        .trim_end()
        .to_owned();
    if result["isError"] == true { Err(text) } else { Ok(text) }
}
