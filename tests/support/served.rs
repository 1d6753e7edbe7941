//! A running `nocturn serve`, and a client that sends exactly what a test says.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use super::{PATIENCE, Scratch, Value, assert_has, wait_for};

pub struct Served {
    child: Child,
    log: tempfile::NamedTempFile,
    /// `127.0.0.1:PORT`
    pub host: String,
    /// The token of MCP clients.
    pub mcp: String,
    /// The token of approvers.
    pub approver: String,
}

impl Served {
    /// Starts it on a free port.
    pub fn start(scratch: &Scratch, flags: &[&str]) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let command = scratch.nocturn(&[&["serve", "--listen=127.0.0.1:0"], flags].concat());
        let mut child = command
            .stdout(log.as_file().try_clone().unwrap())
            .stderr(log.as_file().try_clone().unwrap())
            .spawn();
        let host = wait_for("the server", || {
            let said = std::fs::read_to_string(&log).unwrap();
            assert!(child.try_wait().unwrap().is_none(), "it ended:\n{said}");
            Some(said.split_once('\n')?.0.rsplit_once(" on ")?.1.to_owned())
        });
        let [mcp, approver] = ["mcp", "approver"].map(|role| scratch.run(&["serve", "token", role]).ok().trim().into());
        Self {
            child,
            log,
            host,
            mcp,
            approver,
        }
    }

    #[cfg(target_os = "linux")]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// All that it has written to stdout and stderr.
    pub fn said(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// Stops it as a service manager would, and returns its exit status.
    pub fn stop(&mut self) -> Option<i32> {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        wait_for("the server to stop", || self.child.try_wait().unwrap()).code()
    }

    /// Sends `line`, such as `GET /`. Unless `headers` has a `Host`, it gets the right one.
    pub fn send(&self, line: &str, headers: &[(&str, &str)], body: &str) -> Response {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let host = Some(("Host", &*self.host)).filter(|_| headers.iter().all(|(name, _)| *name != "Host"));
        Response::to(stream, line, &[host.as_slice(), headers].concat(), body)
    }

    /// Sends JSON, or nothing for `null`, with `token`.
    pub fn send_as(&self, token: &str, line: &str, headers: &[(&str, &str)], body: Value) -> Response {
        let usual = [
            ("Authorization", &*format!("Bearer {token}")),
            ("Content-Type", "application/json"),
        ];
        self.send(
            line,
            &[&usual, headers].concat(),
            &if body.is_null() {
                String::new()
            } else {
                body.to_string()
            },
        )
    }

    /// Sends a request with no body, as the page would.
    pub fn api(&self, line: &str) -> Response {
        self.send_as(&self.approver, line, &[], Value::Null)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub struct Response {
    pub status: u16,
    head: Vec<String>,
    body: Box<dyn BufRead>,
}

impl Response {
    /// It speaks HTTP/1.0, in which a body is simply all that follows the head.
    pub fn to(mut stream: impl Read + Write + 'static, line: &str, headers: &[(&str, &str)], body: &str) -> Self {
        let headers: String = headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        let request = format!(
            "{line} HTTP/1.0\r\nContent-Length: {}\r\n{headers}\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut body = Box::new(BufReader::new(stream));
        let head: Vec<_> = (&mut body)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        Self {
            status: head[0].split(' ').nth(1).unwrap().parse().unwrap(),
            head,
            body,
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head
            .iter()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    /// The rest of the body.
    pub fn text(&mut self) -> String {
        std::io::read_to_string(&mut self.body).unwrap()
    }

    #[track_caller]
    pub fn json(&mut self) -> Value {
        let text = self.text();
        assert_eq!(self.status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    #[track_caller]
    pub fn fails(&mut self, status: u16, words: &str) {
        assert_eq!(self.status, status);
        assert_has(&self.text(), words);
    }

    /// The next event of a stream that has data, unless the stream ends first.
    pub fn event(&mut self) -> Option<Value> {
        let mut lines = (&mut self.body).lines().map(Result::unwrap);
        lines.find_map(|line| serde_json::from_str(line.strip_prefix("data:")?).ok())
    }
}
