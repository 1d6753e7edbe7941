//! The client of the module `http`, against loopback servers.

use super::fetch::run;
use crate::support::{Reply, Scratch, Server};

/// Makes `request` to `url` with `options`, and prints its events when it has closed.
const WATCHED: &str = "const seen = [];
    const request = require('http').request(url, options).on('close', () => print(seen.join()));
    for (const name of ['socket', 'finish', 'response', 'timeout', 'error']) {
        request.on(name, (it) => seen.push(it?.code ?? name));
    }";

#[test]
fn a_request_sends_its_body_and_has_its_events_in_the_order_of_node() {
    let server = Server::http(|_| Reply::ok("answer"));
    let code = format!(
        "const options = {{ method: 'put', auth: 'a:b', headers: {{ 'Content-Type': 'text/x' }} }}; {WATCHED}
        request.on('response', (response) => response.on('data', (chunk) => seen.push(chunk)));
        request.write('a');
        request.end('é');"
    );
    assert_eq!(run(&server, &code).ok(), "socket,finish,response,answer\n");

    let request = &server.requests()[0];
    assert_eq!(request.method, "PUT");
    assert_eq!(request.body, "aé".as_bytes());
    assert_eq!(request.headers["content-type"], "text/x");
    assert!(!request.headers.contains_key("authorization"));
}

#[test]
fn the_headers_of_a_response_describe_its_decoded_body() {
    const DEFLATED_A: [u8; 9] = [0x78, 0x9c, 0x4b, 0x04, 0x00, 0x00, 0x62, 0x00, 0x62];
    let server = Server::http(|_| Reply::ok(DEFLATED_A).header("content-encoding", "deflate"));
    let code = "require('http').get(url, async (response) => {
        const { headers } = response;
        print(headers['content-encoding'], headers['content-length'], `${await response.toArray()}`);
    });";
    assert_eq!(run(&server, code).ok(), "undefined 1 a\n");
}

#[test]
fn a_timeout_or_a_signal_can_end_a_request_that_is_never_answered() {
    let server = Server::http(|_| Reply::never());
    for (options, events) in [
        ("{ timeout: 50 }", "socket,finish,timeout,ECONNRESET\n"),
        ("{ signal: AbortSignal.timeout(50) }", "socket,finish,ABORT_ERR\n"),
    ] {
        let code = format!("const options = {options}; {WATCHED} request.end().on('timeout', request.destroy);");
        assert_eq!(run(&server, &code).ok(), events);
    }
}

#[test]
fn an_uncaught_denial_is_status_3_and_nothing_is_sent() {
    let server = Server::http(|_| Reply::ok(""));
    let code = format!("require('http').get('{}')", server.url("/"));
    Scratch::new().js(&code, &[]).fails(3, "may not GET");
    assert!(server.requests().is_empty());
}
