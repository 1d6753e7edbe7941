//! Servers that stall, drip, never end, loop or lie.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use super::{count, limited_scratch, report};
use crate::support::json;

const CHUNKED: &str = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
const GZIP: &[u8] = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n\x1f\x8b\x08\0\0\0\0\0\0\x03";

/// What a server does after its first bytes.
#[derive(Clone, Copy)]
enum Then {
    Close,
    Stall,
    Drip(&'static [u8]),
    Pour(&'static [u8]),
}

/// Serves every request alike, and gives its URL and the flag that permits it.
fn serve(first: &[u8], then: Then) -> (String, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let first = first.to_vec();
    let address = listener.local_addr().unwrap();
    let answer = move |mut stream: TcpStream| -> io::Result<()> {
        BufReader::new(&stream)
            .lines()
            .map_while(Result::ok)
            .find(String::is_empty);
        stream.write_all(&first)?;
        let (piece, pause) = match then {
            Then::Close => return Ok(()),
            Then::Stall => return io::copy(&mut stream, &mut io::sink()).map(drop),
            Then::Drip(piece) => (piece.to_vec(), Duration::from_millis(20)),
            Then::Pour(piece) => (piece.repeat(4096), Duration::ZERO),
        };
        loop {
            stream.write_all(&piece)?;
            thread::sleep(pause);
        }
    };
    thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(answer(stream))));
    (format!("http://{address}/"), format!("--allow=net:{address}"))
}

/// Fetches from each server, as a tool call and from a script, and checks the failure.
fn all_fail(kind: &str, timeout: &str, servers: &[(&[u8], Then, i32, &str)]) {
    let scratch = limited_scratch();
    let rounds = count(1, 5);
    for (first, then, status, words) in servers {
        let (url, allow) = serve(first, *then);
        for _ in 0..rounds {
            let flags = [&allow, "--timeout", timeout];
            assert_eq!(
                scratch
                    .call("http_read", json!({ "url": url }), &flags)
                    .fails(*status, words)
                    .stdout,
                ""
            );
            scratch
                .js(&format!("await fetch('{url}')"), &flags)
                .fails(*status, words);
        }
    }
    report(format!(
        "{} servers that {kind}: all {} requests failed as they should",
        servers.len(),
        servers.len() * rounds * 2
    ));
}

#[test]
fn a_server_that_stalls_drips_or_says_nothing_at_length_meets_the_deadline() {
    let servers: [(&[u8], _); 6] = [
        (b"HTTP/1.1 200 OK\r\nHalf: a hea", Then::Stall),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", Then::Stall),
        (b"HTTP/1.1 200 OK\r\nEndless: ", Then::Drip(b"a")),
        (CHUNKED.as_bytes(), Then::Drip(b"1\r\na\r\n")),
        (b"", Then::Drip(b"HTTP/1.1 100 Continue\r\n\r\n")),
        (b"", Then::Pour(b"HTTP/1.1 100 Continue\r\n\r\n")),
    ];
    let mut servers = Vec::from(servers.map(|(first, then)| (first, then, 4, "300ms")));
    // Compressed blocks that hold nothing. A fast build meets the limit on size first, which has the same status.
    servers.push((GZIP, Then::Pour(b"\0\0\0\xff\xff"), 4, ""));
    all_fail("stall or drip", "300ms", &servers);
}

#[test]
fn a_server_that_never_ends_meets_a_limit_before_the_deadline() {
    let extension = format!("{CHUNKED}1;");
    let trailer = format!("{CHUNKED}0\r\n");
    let servers: [(&[u8], _, _, _); 6] = [
        (
            b"HTTP/1.1 200 OK\r\n\r\n",
            Then::Pour(b"0123456789abcdef"),
            4,
            "larger than 16",
        ),
        (
            b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999999\r\n\r\n",
            Then::Pour(b"0123456789"),
            4,
            "larger than 16",
        ),
        (
            b"HTTP/1.1 200 OK\r\n",
            Then::Pour(b"Another: header\r\n"),
            1,
            "too large",
        ),
        (extension.as_bytes(), Then::Pour(b"a"), 1, "limit"),
        (trailer.as_bytes(), Then::Pour(b"Another: trailer\r\n"), 1, "trailer"),
        (
            b"HTTP/1.1 302 Found\r\nLocation: /\r\n\r\n",
            Then::Drip(b"an endless body"),
            1,
            "more than 10 times",
        ),
    ];
    all_fail("never end, or loop", "2m", &servers);
}

#[test]
fn a_body_that_is_cut_short_is_an_error_and_never_a_result() {
    let chunk = format!("{CHUNKED}4\r\nhalf\r\n");
    let gzip = [GZIP, b"\0\x04\0\xfb\xffhalf"].concat();
    let firsts: [&[u8]; 6] = [
        b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf",
        b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\nContent-Length: 9\r\n\r\nhalf",
        b"HTTP/1.1 200 OK\r\nContent-Length: -4\r\n\r\nhalf",
        chunk.as_bytes(),
        &gzip,
        b"",
    ];
    all_fail(
        "lie about their length",
        "2m",
        &firsts.map(|first| (first, Then::Close, 1, "the request to 127.0.0.1")),
    );
}

#[test]
fn what_a_server_sends_past_its_stated_length_is_no_answer_to_the_next_request() {
    let response = |body| format!("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n{body}");
    let (url, allow) = serve((response("real") + &response("fake")).as_bytes(), Then::Stall);
    let code = format!("for (const _ of 'ab') print(await (await fetch('{url}')).text())");
    assert_eq!(limited_scratch().js(&code, &[&allow]).ok(), "real\nreal\n");
}
