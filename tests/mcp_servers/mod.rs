//! nocturn as a client of MCP servers, which here are this test program started again, and loopback servers.

mod by_url;
mod calls;
mod hostile;
mod lifetime;
mod login;
mod managing;
mod passing_on;
mod peer;
pub mod scripted;
mod secrets;
mod served;
mod settings;

use std::fs;

use crate::support::{Outcome, Scratch, Value, json};

const ALLOW: &str = "--allow=mcp:srv/*";
const TOKEN: &str = "tok-5f2e9a7c41d8";

/// A workspace with the server `srv`, which behaves as `kind` says. `more` follows in its table.
///
/// The server is the calling test again, which comes no further than the first call of this.
fn with_server(kind: &str, more: &str) -> Scratch {
    peer::serve_if_asked();
    let scratch = Scratch::new();
    scratch.configure(&format!("{}{more}", table("srv", kind)));
    scratch
}

fn table(name: &str, kind: &str) -> String {
    let command = json!([
        std::env::current_exe().unwrap(),
        "--exact",
        std::thread::current().name()
    ]);
    format!(
        "[mcp.{name}]\ncommand = {command}\nenv = {{ {} = '{kind}' }}\n",
        peer::KIND
    )
}

/// Calls a tool of `srv`, with leave.
fn call(scratch: &Scratch, tool: &str, args: Value) -> Outcome {
    scratch.call(&format!("srv_{tool}"), args, &[ALLOW])
}

/// Runs a script, with leave, in which `attempt` gives a tool's result or its error.
fn script(scratch: &Scratch, code: &str) -> String {
    let attempt = "const attempt = (tool, args = {}) => {
        try { return nocturn.call('srv_' + tool, args) } catch (error) { return `${error.code}: ${error.message}` }
    };";
    scratch.js(&format!("{attempt}{code}"), &[ALLOW, "--timeout=2m"]).ok()
}

/// What the servers have noted: `start`, and the method of each message.
fn journal(scratch: &Scratch) -> Vec<String> {
    fs::read_to_string(scratch.path("workspace/journal"))
        .unwrap_or_default()
        .lines()
        .map(str::to_owned)
        .collect()
}

fn count(scratch: &Scratch, event: &str) -> usize {
    journal(scratch).iter().filter(|line| *line == event).count()
}

fn set_secret(scratch: &Scratch, name: &str) -> Outcome {
    scratch.nocturn(&["secret", "set", name]).stdin(TOKEN).run()
}

/// The tools that `nocturn tools` shows from `srv`, and its warnings.
fn listing(scratch: &Scratch, flags: &[&str]) -> (Vec<Value>, String) {
    let outcome = scratch.run(&[&["tools", "--json"], flags].concat());
    let mut tools = outcome.json().as_array().unwrap().clone();
    assert!(tools.iter().any(|tool| tool["name"] == "file_read"));
    tools.retain(|tool| tool["source"] == "mcp:srv");
    (tools, outcome.stderr)
}
