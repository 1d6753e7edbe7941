//! `http_read` and `http_write`, against loopback servers.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{Outcome, Reply, Scratch, Server, json, wait_for};

fn get(scratch: &Scratch, server: &Server, path: &str) -> Outcome {
    scratch.call(
        "http_read",
        json!({ "url": server.url(path) }),
        &[&server.allow(), "--json"],
    )
}

fn quiet() -> Server {
    Server::http(|_| Reply::ok("quiet"))
}

fn gzipped(bytes: &[u8]) -> Reply {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    Reply::ok(encoder.finish().unwrap()).header("Content-Encoding", "gzip")
}

#[test]
fn a_response_of_any_status_is_a_result_without_its_cookies_or_challenges() {
    let server = Server::http(|_| {
        Reply::new(401, "no")
            .header("Set-Cookie", "a=b")
            .header("WWW-Authenticate", "Basic")
            .header("X-A", "1")
            .header("X-A", "2")
    });
    let headers = json!({ "connection": "close", "content-length": "2", "x-a": "1, 2" });
    assert_eq!(
        get(&Scratch::new(), &server, "/a?b#c").json(),
        json!({ "status": 401, "statusText": "Unauthorized", "url": server.url("/a?b"), "headers": headers, "body": "no" })
    );
}

#[test]
fn bytes_travel_as_base64_both_ways() {
    let server = Server::http(|request| Reply::ok(request.body.clone()));
    let args = json!({ "url": server.url("/"), "method": "PATCH", "body": "/wA=", "encoding": "base64", "content_type": "a/b" });
    let response = Scratch::new().call("http_write", args, &[&server.allow()]).json();
    assert_eq!([&response["body"], &response["encoding"]], ["/wA=", "base64"]);
    let sent = &server.requests()[0];
    assert_eq!(
        (&*sent.method, &*sent.body, &*sent.headers["content-type"]),
        ("PATCH", &[0xff, 0][..], "a/b")
    );
}

#[test]
fn leave_to_read_is_no_leave_to_write() {
    let scratch = Scratch::new();
    let server = quiet();
    let flag = format!("--allow=net-read:{}", server.host());
    let send = |tool, method| scratch.call(tool, json!({ "url": server.url("/"), "method": method }), &[&flag]);
    assert_eq!(send("http_read", "HEAD").json()["body"], "");
    send("http_read", "POST").fails(2, "POST");
    send("http_write", "POST").fails(3, "nobody to ask");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn no_wildcard_host_covers_loopback_however_it_is_written() {
    let scratch = Scratch::new();
    let server = quiet();
    scratch.run(&["grants", "add", "net:*"]).ok();
    for host in [
        "127.0.0.1",
        "localhost",
        "LOCALHOST.",
        "a.localhost",
        "2130706433",
        "0x7f.1",
        "[::ffff:127.0.0.1]",
    ] {
        let args = json!({ "url": format!("http://{host}:{}/", server.port) });
        scratch
            .call("http_read", args, &["--allow=net:*"])
            .fails(3, "nobody to ask");
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_name_that_leads_to_a_private_address_needs_a_ruling_on_that_too() {
    let scratch = Scratch::new();
    let server = quiet();
    let args = json!({ "url": format!("http://app.localhost:{}/", server.port) });
    let name = "--allow=net:app.localhost:*";
    scratch
        .call("http_read", args.clone(), &[name])
        .fails(3, &server.host());
    assert!(server.requests().is_empty());
    assert_eq!(
        scratch.call("http_read", args, &[name, &server.allow()]).json()["body"],
        "quiet"
    );
}

#[test]
fn an_allow_without_a_port_is_narrow_and_a_deny_without_one_is_broad() {
    let scratch = Scratch::new();
    let server = quiet();
    let read = |flags| scratch.call("http_read", json!({ "url": server.url("/") }), flags);
    read(&["--allow=net:127.0.0.1"]).fails(3, "nobody to ask");
    read(&["--allow=net:127.0.0.1:*"]).ok();
    read(&["--allow=net:127.0.0.1:*", "--deny=net:127.0.0.1"]).fails(3, "forbids it");
}

#[test]
fn every_hop_of_a_redirect_meets_the_gate() {
    let scratch = Scratch::new();
    let second = quiet();
    let url = second.url("/there");
    let first = Server::http(move |_| Reply::redirect(302, &url));
    get(&scratch, &first, "/").fails(3, &second.host());
    assert!(second.requests().is_empty());
    let response = scratch.call(
        "http_read",
        json!({ "url": first.url("/") }),
        &[&first.allow(), &second.allow()],
    );
    assert_eq!(response.json()["url"], second.url("/there"));
    assert_eq!(scratch.logged(&["ruling"]), ["allow", "deny", "allow", "allow"]);
}

#[test]
fn a_redirect_keeps_or_drops_the_body_as_its_status_says() {
    let server = Server::http(|request| match request.path.trim_start_matches('/').parse() {
        Ok(status) => Reply::redirect(status, "end"),
        Err(_) => Reply::ok([request.method.as_bytes(), &request.body].concat()),
    });
    for (status, arrives) in [(301, "GET"), (302, "GET"), (303, "GET"), (307, "POST!"), (308, "POST!")] {
        let args = json!({ "url": server.url(&format!("/{status}")), "body": "!" });
        assert_eq!(
            Scratch::new().call("http_write", args, &[&server.allow()]).json()["body"],
            arrives
        );
    }
}

#[test]
fn a_post_that_becomes_a_get_is_a_read_from_then_on() {
    let scratch = Scratch::new();
    let second = quiet();
    let may_read = format!("--allow=net-read:{}", second.host());
    for (status, ends) in [(302, 0), (303, 0), (307, 3)] {
        let url = second.url("/");
        let first = Server::http(move |_| Reply::redirect(status, &url));
        let outcome = scratch.call(
            "http_write",
            json!({ "url": first.url("/") }),
            &[&first.allow(), &may_read],
        );
        assert_eq!(outcome.status, ends, "{outcome}");
    }
    assert!(second.requests().iter().all(|request| request.method == "GET"));
}

#[test]
fn a_ceiling_is_on_the_name_and_its_private_address_still_needs_a_ruling() {
    let scratch = Scratch::new();
    let server = quiet();
    scratch.plugin(
        "nas",
        "uses = ['http_read']\nhosts = ['nas.localhost:*']",
        "(args) => nocturn.call('http_read', args)",
    );
    let read = |url: &str, flags: &[&str]| {
        let flags = [&["--plugin=nas", "--allow=net:nas.localhost:*"], flags].concat();
        scratch.call("run", json!({ "url": url }), &flags)
    };
    let by_name = format!("http://nas.localhost:{}/", server.port);
    read(&by_name, &[]).fails(3, "nobody to ask");
    read(&by_name, &[&server.allow(), "--deny=net:127.0.0.1"]).fails(3, "forbids it");
    read(&server.url("/"), &[&server.allow()]).fails(3, "hosts");
    assert!(server.requests().is_empty());
    for flag in ["--record=run.jsonl", "--replay=run.jsonl"] {
        assert_eq!(read(&by_name, &[&server.allow(), flag]).json()["body"], "quiet");
    }
}

#[test]
fn ten_redirects_are_followed_and_no_more() {
    let server = Server::http(
        |request| match request.path.trim_start_matches('/').parse::<u8>().unwrap() {
            0 => Reply::ok("end"),
            left => Reply::redirect(302, &format!("/{}", left - 1)),
        },
    );
    assert_eq!(get(&Scratch::new(), &server, "/10").json()["body"], "end");
    get(&Scratch::new(), &server, "/11").fails(1, "more than 10 times");
}

#[test]
fn credentials_in_a_url_and_other_schemes_are_refused_even_in_a_redirect() {
    let scratch = Scratch::new();
    let target = quiet();
    let file = format!("file://{}", scratch.write("secret", "").display());
    for (url, words) in [
        (format!("http://me:pw@{}/", target.host()), "user or password"),
        (file, "only http"),
    ] {
        scratch
            .call("http_read", json!({ "url": url }), &[&target.allow()])
            .fails(2, words);
        get(&scratch, &Server::http(move |_| Reply::redirect(302, &url)), "/").fails(1, words);
    }
    assert!(target.requests().is_empty());
}

#[test]
fn a_guest_sets_only_the_content_type_and_what_its_manifest_lists() {
    let scratch = Scratch::new();
    let server = quiet();
    scratch.plugin(
        "send",
        "uses = ['http_write']\nheaders = ['X-Listed']",
        "(args) => nocturn.call('http_write', args)",
    );
    let send = |headers| {
        scratch.call(
            "run",
            json!({ "url": server.url("/"), "headers": headers }),
            &["--plugin=send", &server.allow()],
        )
    };
    let names = [
        "Content-Type",
        "x-LISTED",
        "X-Other",
        "Authorization",
        "Cookie",
        "Host",
        "Content-Length",
    ];
    send(names.into_iter().map(|name| (name, "guest")).collect()).ok();
    send(json!({ "X-Listed": "a\r\nCookie: b" })).fails(1, "control character");
    let [request] = &server.requests()[..] else {
        panic!("the second request was sent")
    };
    let from_guest: Vec<_> = request
        .headers
        .iter()
        .filter(|(_, value)| *value == "guest")
        .map(|it| it.0)
        .collect();
    assert_eq!(from_guest, ["content-type", "x-listed"]);
}

#[test]
fn a_body_is_bounded_after_it_is_decompressed() {
    let scratch = Scratch::new();
    let server = Server::http(|request| match request.path.as_str() {
        "/small" => gzipped(b"small"),
        "/bomb" => gzipped(&vec![b'x'; 17 << 20]),
        _ => Reply::ok(vec![b'x'; 17 << 20]),
    });
    assert_eq!(get(&scratch, &server, "/small").json()["body"], "small");
    get(&scratch, &server, "/bomb").fails(4, "too_large");
    get(&scratch, &server, "/plain").fails(4, "too_large");
}

#[test]
fn a_server_that_never_answers_meets_the_deadline() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::never());
    let flags = [&server.allow(), "--timeout=500ms"];
    scratch
        .js(&format!("await fetch('{}')", server.url("/")), &flags)
        .fails(4, "500ms");
    scratch
        .call("http_read", json!({ "url": server.url("/") }), &flags)
        .fails(4, "500ms");
}

#[test]
fn a_request_stops_when_its_guest_does_though_the_host_lives_on() {
    crate::support::embedded(async |scratch| {
        let server = Server::http(|_| Reply::never());
        let workspace = scratch
            .builder()
            .allow(&format!("net:{}", server.host()))
            .open()
            .unwrap();
        let script = format!("await fetch('{}')", server.url("/"));
        let host = workspace.clone();
        let guest = tokio::spawn(async move { host.run_script(&script).await });
        let watch = move || {
            wait_for("the request", || server.requests().pop());
            guest.abort();
            wait_for("the connection to close", || {
                server.requests().pop().filter(|request| request.abandoned)
            });
        };
        tokio::task::spawn_blocking(watch).await.unwrap();
        assert_eq!(
            scratch.logged(&["outcome", "tool"]),
            ["cancelled http_read", "cancelled code_run"]
        );
    });
}

#[test]
fn https_trusts_only_a_known_authority_and_only_for_the_name_it_signed() {
    let scratch = Scratch::new();
    let server = Server::https(|_| Reply::ok("secure"));
    assert_eq!(get(&scratch, &server, "/").status, 1);
    scratch.configure("[net]\nca = 'ca.pem'");
    get(&scratch, &server, "/").fails(1, "ca.pem");
    scratch.write("workspace/ca.pem", server.ca.as_ref().unwrap());
    assert_eq!(get(&scratch, &server, "/").json()["body"], "secure");
    let misnamed = json!({ "url": format!("https://app.localhost:{}/", server.port) });
    scratch
        .call("http_read", misnamed, &["--allow=net:app.localhost:*", &server.allow()])
        .fails(1, "certificate");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_proxy_comes_from_the_config_and_never_from_the_environment() {
    let scratch = Scratch::new();
    let server = quiet();
    let proxy = Server::http(|request| Reply::ok(request.path.clone()));
    let call = scratch.nocturn(&[
        "call",
        "http_read",
        &format!("--arg=url={}", server.url("/")),
        &server.allow(),
    ]);
    let call = ["http_proxy", "HTTP_PROXY", "ALL_PROXY"]
        .iter()
        .fold(call, |call, name| call.env(name, proxy.url("")));
    assert_eq!(call.run().json()["body"], "quiet");
    scratch.configure(&format!("[net]\nproxy = '{}'", proxy.url("")));
    assert_eq!(get(&scratch, &server, "/a").json()["body"], server.url("/a"));
}
