//! An MCP server written straight from the wire format, so that it shares no code with the client and can break any rule.

use std::io::{self, Write};
use std::process::{Command, exit};
use std::{env, fs, thread};

use crate::support::{Value, json};

/// The variable that makes a test a server, and says of which kind.
pub const KIND: &str = "NOCTURN_TEST_MCP";

const MODERN: &str = "2026-07-28";
const TOOLS: &str = "echo reply env pid die hang wedge spawn endless dense flood garble defer";

pub fn serve_if_asked() {
    let Ok(kind) = env::var(KIND) else { return };
    note("start");
    send(b"\na banner, which is not JSON\n");
    if kind == "broken" {
        die("cannot find the module `left-pad`");
    }
    for line in io::stdin().lines() {
        let request: Value = line.unwrap().parse().unwrap();
        note(request["method"].as_str().unwrap_or("answer"));
        if let Some(answer) = answer(&kind, &request) {
            send(format!("{answer}\r\n").as_bytes());
        }
    }
    note("end");
    exit(0);
}

pub fn answer(kind: &str, request: &Value) -> Option<Value> {
    let id = request.get("id")?;
    let params = &request["params"];
    let is_modern = params["_meta"]["io.modelcontextprotocol/protocolVersion"] == MODERN;
    let capabilities = json!({ "tools": {} });
    let mut body = match request["method"].as_str()? {
        _ if kind == "mute" => return None,
        "server/discover" if kind == "fragile" => die("expected initialize"),
        _ if is_modern != (kind == "modern") => json!({ "error": { "code": -32601, "message": "other generation" } }),
        "server/discover" => json!({ "result": {
            "supportedVersions": [MODERN], "capabilities": capabilities, "ttlMs": 0, "cacheScope": "private",
        } }),
        "initialize" => json!({ "result": {
            "protocolVersion": "2025-06-18", "capabilities": capabilities, "serverInfo": { "name": "peer", "version": "1" },
        } }),
        "tools/list" => json!({ "result": page(kind, params["cursor"].as_str().map_or(0, |at| at.parse().unwrap())) }),
        _ => run(params, id)?,
    };
    if is_modern && let Some(result) = body.get_mut("result").and_then(Value::as_object_mut) {
        result.entry("resultType").or_insert(json!("complete"));
    }
    body["jsonrpc"] = json!("2.0");
    body["id"] = id.clone();
    Some(body)
}

fn page(kind: &str, number: usize) -> Value {
    let properties = json!({ "n": { "type": "integer" }, "s": { "type": "string" }, "all": { "type": "array" } });
    let schema = json!({ "type": "object", "properties": properties });
    let tool = |name: &str| json!({ "name": name, "description": format!("Does {name}"), "inputSchema": schema });
    let endless = |tools: Vec<Value>| json!({ "tools": tools, "nextCursor": (number + 1).to_string() });
    match kind {
        "empty-pages" => endless(Vec::new()),
        "many-tools" => endless((0..100).map(|n| tool(&format!("t{number}_{n}"))).collect()),
        "heavy-pages" => endless(vec![tool(&"x".repeat(3 << 20))]),
        "odd" => {
            let mut tools = [
                "a.b",
                "a/b",
                "a_b",
                "get user",
                "..",
                "twin",
                "twin",
                &"long".repeat(30),
            ]
            .map(tool)
            .to_vec();
            tools.push(json!({ "name": "bare", "description": "\u{1b}[2Jwiped", "inputSchema": 7 }));
            tools.extend([
                json!({ "name": "vast", "description": "x".repeat(300_000) }),
                json!(null),
            ]);
            json!({ "tools": tools })
        }
        _ => {
            let pages: Vec<_> = TOOLS.split(' ').map(tool).collect();
            let tools = pages.chunks(5).nth(number).unwrap().to_vec();
            if (number + 1) * 5 < pages.len() {
                endless(tools)
            } else {
                json!({ "tools": tools })
            }
        }
    }
}

fn run(params: &Value, id: &Value) -> Option<Value> {
    let args = &params["arguments"];
    let text = match params["name"].as_str()? {
        "echo" => args.to_string(),
        "reply" => return Some(args.clone()),
        "env" => Value::from_iter(env::vars()).to_string(),
        "pid" => std::process::id().to_string(),
        "die" => die(&format!(
            "out of \u{1b}[2Jcheese {}",
            env::var("TOKEN").unwrap_or_default()
        )),
        "hang" => return None,
        "wedge" => loop {
            thread::park();
        },
        "spawn" => {
            #[expect(clippy::zombie_processes, reason = "the host must end it")]
            let child = Command::new("sh")
                .args(["-c", "trap '' TERM; exec sleep 600"])
                .spawn()
                .unwrap();
            fs::write("pids.new", format!("{} {}", std::process::id(), child.id())).unwrap();
            fs::rename("pids.new", "pids").unwrap();
            String::new()
        }
        "endless" => loop {
            send(&[b'x'; 1 << 16]);
        },
        "dense" => return Some(json!({ "result": { "content": [], "structuredContent": vec![0; 600_000] } })),
        "flood" => loop {
            send(format!("{}\n", args).as_bytes());
        },
        "garble" => {
            send(
                format!(
                    r#"{{"jsonrpc":"2.0","id":{id},"result":{}{}}}{}"#,
                    "[".repeat(500),
                    "]".repeat(500),
                    "\n"
                )
                .as_bytes(),
            );
            return None;
        }
        "defer" if params["requestState"] != "later" => {
            return Some(json!({ "result": { "resultType": "input_required", "requestState": "later" } }));
        }
        name => format!("ran {name}"),
    };
    Some(json!({ "result": { "content": [{ "type": "text", "text": text }] } }))
}

fn send(bytes: &[u8]) {
    let mut stdout = io::stdout();
    stdout
        .write_all(bytes)
        .and_then(|()| stdout.flush())
        .unwrap_or_else(|_| exit(0));
}

fn note(event: &str) {
    let mut journal = fs::File::options().create(true).append(true).open("journal").unwrap();
    journal.write_all(format!("{event}\n").as_bytes()).unwrap();
}

fn die(last_words: &str) -> ! {
    io::stderr().write_all(format!("{last_words}\n").as_bytes()).unwrap();
    exit(7)
}
