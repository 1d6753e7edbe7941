//! Chats and agents, against a scripted endpoint.

mod adapter;
mod agents;
mod dialects;
mod keys;
mod options;
mod private;
mod prompt;
mod redaction;
mod stored;
mod turns;
mod typed;
mod wakes;

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::support::{Reply, Scratch, Server, Value, json};

/// A workspace whose model gives the replies that it was made with, in order, and after those says `done`.
struct Stage {
    scratch: Scratch,
    server: Server,
}

impl Stage {
    fn new(replies: impl IntoIterator<Item = Reply>) -> Self {
        let replies = Mutex::new(VecDeque::from_iter(replies));
        let server = Server::http(move |_| replies.lock().unwrap().pop_front().unwrap_or_else(|| says("done")));
        Self {
            scratch: Scratch::new(),
            server,
        }
        .with("")
    }

    /// Adds lines to `[model]`.
    fn with(self, lines: &str) -> Self {
        self.configure(&format!(
            "[model]\nurl = '{}'\nname = 'm'\n{lines}",
            self.server.url("/v1/")
        ));
        self
    }

    /// The bodies of the requests so far.
    fn asked(&self) -> Vec<Value> {
        self.server
            .requests()
            .iter()
            .map(|request| serde_json::from_slice(&request.body).unwrap())
            .collect()
    }

    /// The contents of the messages with this role in the latest request.
    fn told(&self, role: &str) -> Vec<String> {
        let asked = self.asked().pop().unwrap();
        let messages = asked["messages"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|message| message["role"] == role);
        messages
            .map(|message| message["content"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The names of the tools in the latest request.
    fn offered(&self) -> Vec<String> {
        let asked = self.asked().pop().unwrap();
        let tools = asked["tools"].as_array().into_iter().flatten();
        tools
            .map(|tool| tool["function"]["name"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The latest chat's file, from the scratch folder.
    fn file(&self) -> String {
        format!(
            "workspace/chats/{}.jsonl",
            self.run(&["chat", "--list", "--json"]).json()[0]["id"]
                .as_str()
                .unwrap()
        )
    }
}

impl std::ops::Deref for Stage {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

/// The events of a stream that has not ended.
fn events(deltas: &[Value]) -> String {
    let chunk = |delta| json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": null }] });
    deltas
        .iter()
        .map(|delta| format!("data: {}\n\n", chunk(delta)))
        .collect()
}

fn streams(deltas: &[Value], finish_reason: &str) -> Reply {
    let end = json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": finish_reason }] });
    Reply::ok(format!("{}data: {end}\n\ndata: [DONE]\n\n", events(deltas))).header("Content-Type", "text/event-stream")
}

pub fn says(text: &str) -> Reply {
    streams(&[json!({ "content": text })], "stop")
}

/// A delta that holds one whole call.
fn call(index: usize, tool: &str, arguments: impl ToString) -> Value {
    let function = json!({ "name": tool, "arguments": arguments.to_string() });
    json!({ "tool_calls": [{ "index": index, "id": format!("c{index}"), "type": "function", "function": function }] })
}

fn calls(tool: &str, arguments: impl ToString) -> Reply {
    streams(&[call(0, tool, arguments)], "tool_calls")
}

fn runs(source: &str) -> Reply {
    calls("code_run", json!({ "source": source }))
}

/// Arguments for `file_write` that show how often it ran.
fn tally() -> Value {
    json!({ "path": "tally", "content": "x", "append": true })
}
