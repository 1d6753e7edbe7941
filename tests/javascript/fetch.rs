//! `fetch` against loopback servers: what is sent, what is read back, and how it fails.

use std::net::TcpListener;

use crate::support::{Outcome, Reply, Scratch, Server, assert_has};

/// Runs `code` with leave to reach `server`, whose address it has as `url`.
pub(super) fn run(server: &Server, code: &str) -> Outcome {
    Scratch::new().js(
        &format!("const url = '{}'; {code}", server.url("/")),
        &[&server.allow()],
    )
}

#[test]
fn each_kind_of_body_arrives_with_its_content_type() {
    let server = Server::http(|_| Reply::ok(""));
    let code = "const bodies = ['é', Uint8Array.of(9, 0, 255).subarray(1), new URLSearchParams({ a: 'b c&' }),
            new Blob(['<a/>'], { type: 'text/xml' }), undefined];
        for (const body of bodies) await fetch(url, { method: 'post', body });";
    run(&server, code).ok();

    let requests = server.requests();
    let seen: Vec<_> = requests
        .iter()
        .map(|it| (it.headers.get("content-type").map(String::as_str), it.body.as_slice()))
        .collect();
    let expected: [(_, &[u8]); _] = [
        (Some("text/plain;charset=UTF-8"), "é".as_bytes()),
        (None, &[0, 255]),
        (Some("application/x-www-form-urlencoded;charset=UTF-8"), b"a=b+c%26"),
        (Some("text/xml"), b"<a/>"),
        (None, b""),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn a_form_is_sent_as_multipart_and_a_name_cannot_break_out_of_its_header() {
    let server = Server::http(|_| Reply::ok(""));
    let code = r#"const form = new FormData();
        form.append('a"\r\nb', 'é');
        form.append('file', new Blob([Uint8Array.of(0, 1)]), 'x.bin');
        await fetch(new Request(url, { method: 'PUT', body: form }));"#;
    run(&server, code).ok();

    let request = &server.requests()[0];
    let boundary = request.headers["content-type"]
        .strip_prefix("multipart/form-data; boundary=")
        .unwrap();
    let expected = format!(
        "--{boundary}\r\nContent-Disposition: form-data; name=\"a%22%0D%0Ab\"\r\n\r\né\r\n\
         --{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"x.bin\"\r\n\
         Content-Type: application/octet-stream\r\n\r\n\0\x01\r\n--{boundary}--\r\n"
    );
    assert_eq!(
        (request.method.as_str(), str::from_utf8(&request.body).unwrap()),
        ("PUT", expected.as_str())
    );
}

#[test]
fn a_dropped_header_that_matters_is_named_once_and_its_value_never() {
    let server = Server::http(|_| Reply::ok(""));
    let code = "const headers = { Authorization: 'Bearer mine', Range: 'bytes=0-1', Accept: '*/*' };
        await fetch(url, { headers }); await fetch(url, { headers })";
    let outcome = run(&server, code);
    outcome.ok();
    assert_has(
        &outcome.stderr,
        "header authorization is not sent: attach it with [[credentials]]",
    );
    assert_has(&outcome.stderr, "header range is not sent: pass --header range");
    assert!(
        outcome.stderr.lines().count() == 2 && !outcome.stderr.contains("mine"),
        "{outcome}"
    );
}

#[test]
fn text_is_read_in_the_charset_that_the_response_names() {
    let cases: [(&str, &[u8]); _] = [
        ("text/plain", b"caf\xC3\xA9"),
        ("text/plain", b"\xEF\xBB\xBFcaf\xC3\xA9"),
        ("text/plain; charset=ISO-8859-1", b"caf\xE9"),
        ("text/plain; charset=ISO-8859-1", b"\xEF\xBB\xBFcaf\xC3\xA9"),
        ("text/plain;CHARSET=\"utf-16le\"", b"\xFF\xFEc\0a\0f\0\xE9\0"),
        ("text/plain; charset=unheard-of", b"caf\xC3\xA9"),
    ];
    let server = Server::http(move |request| {
        let (media_type, body) = cases[request.path.trim_start_matches('/').parse::<usize>().unwrap()];
        Reply::ok(body).header("Content-Type", media_type)
    });
    let code = format!(
        "for (let i = 0; i < {}; i++) print(await (await fetch(url + i)).text())",
        cases.len()
    );
    assert_eq!(run(&server, &code).ok(), "café\n".repeat(cases.len()));
}

#[test]
fn a_response_gives_its_status_headers_final_url_and_exact_bytes() {
    let server = Server::http(|request| match request.path.as_str() {
        "/" => Reply::redirect(302, "/gone"),
        _ => Reply::new(404, [0, 255, 128]).header("X-Name", "✓"),
    });
    let code = "const r = await fetch(new URL(url));
        print(r.ok, r.status, r.statusText, r.redirected, r.url === url + 'gone', (await r.bytes()).join());
        print(Buffer.from(r.headers.get('x-name'), 'latin1').toString());
        const head = await fetch(url + 'gone#top', { method: 'HEAD' });
        print(head.redirected, head.body);";
    assert_eq!(
        run(&server, code).ok(),
        "false 404 Not Found true true 0,255,128\n✓\nfalse null\n"
    );
}

#[test]
fn a_denied_request_is_a_type_error_that_keeps_its_code_and_exit_status() {
    let server = Server::http(|_| Reply::ok(""));
    let scratch = Scratch::new();
    let fetch = format!("await fetch('{}')", server.url("/"));
    assert_eq!(
        scratch
            .js(&format!("{fetch}.catch(e => print(e.name, e.code))"), &[])
            .ok(),
        "TypeError denied\n"
    );

    let uncaught = scratch.js(&fetch, &[]);
    uncaught.fails(3, "--allow");
    assert_has(&uncaught.stderr, &fetch);
    assert!(server.requests().is_empty());
}

#[test]
fn a_broken_connection_is_fetch_failed_with_the_reason_as_its_cause() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let code = format!("await fetch('http://{address}').catch(e => print(`${{e}}`, e.code, e.cause.message))");
    let printed = Scratch::new().js(&code, &["--allow", &format!("net:{address}")]).ok();
    assert_has(
        &printed,
        &format!("TypeError: fetch failed failed the request to {address} failed"),
    );
}

#[test]
fn a_signal_that_has_aborted_sends_nothing() {
    let server = Server::http(|_| Reply::ok(""));
    let code = "await fetch(url, { signal: AbortSignal.abort('why') }).catch(print)";
    assert_eq!(run(&server, code).ok(), "why\n");
    assert!(server.requests().is_empty());
}

#[test]
fn a_timeout_that_is_not_reached_does_not_keep_the_script_running() {
    let server = Server::http(|_| Reply::ok("in time"));
    let code = "print(await (await fetch(url, { signal: AbortSignal.timeout(3_600_000) })).text())";
    assert_eq!(run(&server, code).ok(), "in time\n");
}

#[test]
fn what_is_unsupported_says_what_to_do_instead() {
    let server = Server::http(|_| Reply::ok("text"));
    let cases = [
        ("fetch(url, { redirect: 'manual' })", "response.redirected"),
        ("fetch(url, { method: 'OPTIONS' })", "use one of GET"),
        ("fetch(url, { integrity: 'sha256-a' })", "check the response's bytes"),
        ("crypto.subtle.encrypt('AES-GCM')", "a package in plain JavaScript"),
    ];
    let attempts = cases.map(|(code, _)| format!("try {{ await {code} }} catch (e) {{ print(e.message) }}"));
    let printed = run(&server, &attempts.join("\n")).ok();
    assert_eq!(printed.lines().count(), cases.len(), "{printed}");
    for (line, (_, advice)) in printed.lines().zip(cases) {
        assert_has(line, advice);
    }
    assert_eq!(server.requests().len(), 0);
}

#[test]
fn a_body_is_sent_from_a_stream_and_read_as_one() {
    let server = Server::http(|_| Reply::ok("é"));
    let code = "const body = require('stream').Readable.from(['a', Buffer.from('b')]);
        const response = await fetch(url, { method: 'POST', body, duplex: 'half' });
        for await (const text of response.body.pipeThrough(new TextDecoderStream())) print(text, response.bodyUsed);";
    assert_eq!(run(&server, code).ok(), "é true\n");
    assert_eq!(server.requests()[0].body.as_slice(), b"ab");
}
