//! An MCP client that keeps 32 calls in flight, over stdio and over HTTP. They use every kind of guest, some are bad, and a
//! plugin is installed again and again meanwhile.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use super::load::{CALLERS, bad_plugin, install_plugins};
use super::usage::{Usage, assert_flat, described};
use super::{count, limited_scratch, report, time_limit};
use crate::mcp::client::{Client, NEW, text};
use crate::serve::mcp::sessionless;
use crate::support::{Reply, Scratch, Served, Server, Value, json};

const FLAGS: [&str; 5] = [
    "--timeout=10m",
    "--allow=file:out/**",
    "--allow=net:127.0.0.1:*",
    "--private=pay",
    "--deny=read:.env",
];

/// How many callers have a session, whose worker is kept.
const SESSIONS: usize = 4;

/// A way to have many calls under way.
trait Connection {
    fn host(&self) -> u32;

    fn start(&mut self, caller: usize, params: Value);

    /// The next response, and whose it is.
    fn next(&mut self) -> (usize, Value);
}

struct Stdio {
    client: Client,
    callers: HashMap<u64, usize>,
}

impl Connection for Stdio {
    fn host(&self) -> u32 {
        self.client.server.id()
    }

    fn start(&mut self, caller: usize, params: Value) {
        self.callers.insert(self.client.send("tools/call", params), caller);
    }

    fn next(&mut self) -> (usize, Value) {
        let response = self.client.any_response();
        (
            self.callers.remove(&response["id"].as_u64().unwrap()).unwrap(),
            response,
        )
    }
}

struct Http {
    served: Arc<Served>,
    send: Sender<(usize, Value)>,
    responses: Receiver<(usize, Value)>,
}

impl Connection for Http {
    fn host(&self) -> u32 {
        self.served.id()
    }

    fn start(&mut self, caller: usize, params: Value) {
        let (served, send) = (self.served.clone(), self.send.clone());
        std::thread::spawn(move || {
            let response = sessionless(&served, "tools/call", params).event();
            drop(served);
            send.send((caller, response.unwrap_or_default()))
        });
    }

    fn next(&mut self) -> (usize, Value) {
        self.responses.recv_timeout(time_limit()).unwrap()
    }
}

#[test]
fn every_call_over_stdio_gets_its_own_answer_and_the_host_stays_flat() {
    campaign("stdio", |scratch| Stdio {
        client: Client::new(scratch, NEW, &FLAGS),
        callers: HashMap::new(),
    });
}

#[test]
fn every_call_over_http_gets_its_own_answer_and_the_host_stays_flat() {
    let (send, responses) = channel();
    campaign("HTTP", |scratch| Http {
        served: Arc::new(Served::start(scratch, &FLAGS)),
        send,
        responses,
    });
}

fn campaign<C: Connection>(name: &str, connect: impl FnOnce(&Scratch) -> C) {
    let scratch = limited_scratch();
    prepare(&scratch);
    let outside = Server::http(|_| Reply::ok(""));
    let mut connection = connect(&scratch);
    let (waves, turns) = (count(3, 10), count(4, 320));
    let start = Instant::now();
    let (mut after, mut bad, mut installs) = (Vec::new(), 0, 0);
    for wave in 0..waves {
        std::thread::scope(|scope| {
            let (tell_installer, told) = channel();
            let installer = scope.spawn(|| told.into_iter().map(|turn| install_echo(&scratch, turn)).count());
            let call = |caller, turn| Call::number(caller, turn, &outside);
            let mut turn_of = [wave * turns; CALLERS];
            (0..CALLERS).for_each(|caller| connection.start(caller, call(caller, turn_of[caller]).params));
            for done in 0..turns * CALLERS {
                let (caller, response) = connection.next();
                let Call { params, expected } = call(caller, turn_of[caller]);
                let is_right = match (text(&response["result"]), &expected) {
                    (Ok(answer), Ok(expected)) => answer == *expected,
                    (Err(error), Err(words)) => error.contains(words),
                    _ => false,
                };
                assert!(is_right, "{params} got {response}, and not {expected:?}");
                bad += usize::from(expected.is_err());
                turn_of[caller] += 1;
                if turn_of[caller] < (wave + 1) * turns {
                    connection.start(caller, call(caller, turn_of[caller]).params);
                }
                if done % 200 == 0 {
                    tell_installer.send(wave * turns * CALLERS + done).unwrap();
                }
            }
            drop(tell_installer);
            installs += installer.join().unwrap();
        });
        after.push(Usage::at_rest(connection.host(), SESSIONS));
    }
    report(format!(
        "{name}: {} calls, {CALLERS} at once, in {:.0?}; {bad} bad; {installs} installs meanwhile; after each tenth: {}",
        waves * turns * CALLERS,
        start.elapsed(),
        described(&after)
    ));
    assert!(outside.requests().is_empty());
    assert_flat(&after);
}

fn prepare(scratch: &Scratch) {
    install_plugins(scratch);
    install_echo(scratch, 1);
    scratch.put("pay", "private");
    scratch.put(".env", "hidden");
    scratch.put("out/.keep", "");
    scratch.plugin_of(
        "wasi",
        "uses = ['file_read']",
        "plugin.wat",
        include_str!("../guests/wasi-head.wat"),
    );
    scratch.run(&["plugin", "install", "wasi", "--yes"]).ok();
}

/// Each version has other code, and gives the same answers.
fn install_echo(scratch: &Scratch, version: usize) {
    scratch.plugin("echo", "", &format!("({{ n }}) => n /* {version} */"));
    scratch.run(&["plugin", "install", "echo", "--yes"]).ok();
}

struct Call {
    params: Value,
    /// The answer, or some words of the failure.
    expected: Result<String, String>,
}

impl Call {
    /// Calls that are under way together have different answers, so one that reaches the wrong caller is noticed.
    fn number(caller: usize, turn: usize, outside: &Server) -> Self {
        let n = (turn * CALLERS + caller) % 10_000;
        let number = format!("{n:04}");
        if caller >= SESSIONS && (turn + caller).is_multiple_of(9) {
            return Self::bad((turn + caller) / 9 + caller, outside);
        }
        let range = json!({ "path": "numbers", "offset": 4 * n, "length": 4 });
        let (params, answer) = match caller {
            0..SESSIONS => {
                let (language, source) = match caller % 2 {
                    0 => ("javascript", "globalThis.n = (globalThis.n ?? 0) + 1"),
                    _ => ("python", "n = globals().get('n', 0) + 1\nn"),
                };
                let args = json!({ "source": source, "language": language, "session": caller.to_string() });
                (tool("code_run", args), (turn + 1).to_string())
            }
            4..8 => {
                let source = format!("file = open('numbers'); file.seek({}); print(file.read(4))", 4 * n);
                (
                    tool("code_run", json!({ "source": source, "language": "python" })),
                    number,
                )
            }
            // It leaves a file open, which the host has to close.
            8..14 => {
                let source = format!(
                    "const file = fs.openSync('out/{caller}', 'a+'); fs.ftruncateSync(file); fs.writeSync(file, '{number}');
                    print(fs.readFileSync('out/{caller}', 'utf8'))"
                );
                (script(&source), number)
            }
            14..18 => (script(&format!("print(nocturn.call('forward_run', {range}))")), number),
            18..22 => (
                tool("wasi_run", json!({ "n": number })),
                format!(r#"0000{{"tool":"run","args":{{"n":"{number}"}}}}"#),
            ),
            22..25 => (tool("echo_run", json!({ "n": number })), number),
            25..29 => (tool("forward_run", range), number),
            _ => (tool("file_read", range), number),
        };
        Self {
            params,
            expected: Ok(answer),
        }
    }

    fn bad(turn: usize, outside: &Server) -> Self {
        let (params, words) = match turn % 7 {
            0 => {
                let (name, words) = bad_plugin(turn / 7);
                (tool(&format!("{name}_run"), json!({})), words)
            }
            1 => (
                script(&format!("fs.readFileSync('pay'); await fetch('{}')", outside.url("/"))),
                "private",
            ),
            2 => (script("fs.readFileSync('.env')"), "denied"),
            3 => (
                script("fs.writeSync(fs.openSync('/tmp/a', 'w'), 'a'); null.a"),
                "TypeError",
            ),
            4 => (
                tool("code_run", json!({ "source": "open('missing')", "language": "python" })),
                "FileNotFoundError",
            ),
            5 => (tool("file_read", json!({ "path": "../outside" })), "leaves the root"),
            _ => (tool("file_read", json!({ "path": 1 })), "invalid"),
        };
        Self {
            params,
            expected: Err(words.to_owned()),
        }
    }
}

fn tool(name: &str, arguments: Value) -> Value {
    json!({ "name": name, "arguments": arguments })
}

fn script(source: &str) -> Value {
    tool(
        "code_run",
        json!({ "source": format!("const fs = require('fs'); {source}") }),
    )
}
