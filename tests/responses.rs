//! What becomes of a response's bytes: its codings, its charset, its headers and its size.

use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

use crate::mcp::client::{Client, NEW};
use crate::support::{Outcome, Reply, Scratch, Server, Value, json};

const ROSES_IN_BROTLI: &[u8] = b"\x0b\x02\x80roses\x03";
const GARDEN_IN_SHIFT_JIS: &[u8] = b"\x92\xeb\x82\xcc\x89\xd4";

fn all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    all(GzEncoder::new(bytes, Compression::fast()))
}

fn serving(header: &'static str, value: &'static str, body: Vec<u8>) -> Server {
    Server::http(move |_| Reply::ok(body.clone()).header(header, value))
}

fn get(scratch: &Scratch, server: &Server) -> Outcome {
    scratch.call("http_read", json!({ "url": server.url("/") }), &[&server.allow()])
}

fn coded(coding: &'static str, body: Vec<u8>) -> Outcome {
    get(&Scratch::new(), &serving("Content-Encoding", coding, body))
}

fn as_model(scratch: &Scratch, server: &Server) -> Value {
    let result = Client::new(scratch, NEW, &[&server.allow()]).call("http_read", json!({ "url": server.url("/") }));
    serde_json::from_str(&result.unwrap()).unwrap()
}

fn store_secret(scratch: &Scratch, value: &str) {
    scratch.nocturn(&["secret", "set", "key"]).stdin(value).run().ok();
}

#[test]
fn every_coding_is_undone_however_it_is_spelt_or_stacked() {
    let zlib = all(ZlibEncoder::new(&b"roses"[..], Compression::fast()));
    for (coding, body) in [
        ("gzip", [gzip(b"ro"), gzip(b""), gzip(b"ses")].concat()),
        ("gzip", [gzip(b"roses"), vec![0; 9]].concat()),
        ("gzip", [gzip(b"ro"), gzip(b"ses"), b"\r\n".to_vec()].concat()),
        ("GZIP", gzip(b"roses")),
        ("x-gzip", gzip(b"roses")),
        ("br", ROSES_IN_BROTLI.to_vec()),
        ("deflate", zlib.clone()),
        ("deflate", all(DeflateEncoder::new(&b"roses"[..], Compression::fast()))),
        ("deflate, identity,gzip", gzip(&zlib)),
        ("br\r\nContent-Encoding: gzip", gzip(ROSES_IN_BROTLI)),
    ] {
        let response = coded(coding, body).json();
        assert_eq!(response["body"], "roses", "{coding}");
        assert_eq!(response["headers"], json!({ "connection": "close" }));
    }
}

#[test]
fn a_body_that_cannot_be_decoded_is_an_error() {
    let whole = gzip(b"roses");
    coded("compress", b"roses".to_vec()).fails(1, "cannot be decoded");
    coded("gzip", b"roses are not gzip".to_vec()).fails(1, "not valid gzip");
    coded("gzip", whole[..whole.len() - 3].to_vec()).fails(1, "not valid gzip");
    coded("gzip", [&whole, &whole[..12]].concat()).fails(1, "not valid gzip");
    coded("br", ROSES_IN_BROTLI[..5].to_vec()).fails(1, "not valid br");
    coded("br,br,br,br,br,br", whole).fails(1, "more than 5 codings");
}

#[test]
fn a_response_without_a_body_may_name_any_coding() {
    let scratch = Scratch::new();
    for coding in ["gzip", "br", "compress"] {
        for (method, status, body) in [("HEAD", 200, "x"), ("GET", 200, ""), ("GET", 204, ""), ("GET", 304, "")] {
            let server = Server::http(move |_| Reply::new(status, body).header("Content-Encoding", coding));
            let args = json!({ "url": server.url("/"), "method": method });
            let response = scratch.call("http_read", args, &[&server.allow()]).json();
            assert_eq!(response["body"], "");
            assert_eq!(response["headers"]["content-encoding"], coding);
        }
    }
}

#[test]
fn a_bomb_is_refused_at_whichever_layer_it_grows() {
    let member = gzip(&vec![0; 1 << 20]);
    coded("gzip, gzip", gzip(&member.repeat(2000))).fails(4, "larger than 16 MiB");
    // A member may have a comment of any length, and no content.
    let commented = flate2::GzBuilder::new().comment(vec![b'x'; 60_000]);
    let hollow = all(commented.read(&b""[..], Compression::fast()));
    coded("gzip, gzip", gzip(&hollow).repeat(2000)).fails(4, "larger than 16 MiB");
}

#[test]
fn a_header_keeps_its_bytes_whether_or_not_they_are_utf_8_and_loses_its_secrets() {
    let scratch = Scratch::new();
    store_secret(&scratch, "sésame");
    let server = Server::http(|request| match request.path.as_str() {
        "/" => Reply::new(302, "").raw_header("Location", b"/caf\xe9"),
        _ => Reply::ok("")
            .raw_header("X-Old", b"caf\xe9 \x80")
            .header("X-New", "café")
            .raw_header("X-Key", b"s\xe9same")
            .raw_header("X-Key", b"\xff s\xc3\xa9same"),
    });
    let headers = &get(&scratch, &server).json()["headers"];
    assert_eq!(
        [&headers["x-old"], &headers["x-new"], &headers["x-key"]],
        ["café \u{80}", "café", "[redacted], ÿ [redacted]"]
    );
    assert_eq!(server.requests()[1].path, "/caf%E9");
    let url = server.url("/");
    let code = format!("const h = (await fetch('{url}')).headers; print(escape(h.get('x-old') + h.get('x-new')))");
    assert_eq!(scratch.js(&code, &[&server.allow()]).ok(), "caf%E9%20%80caf%C3%A9\n");
}

#[test]
fn sixteen_mebibytes_of_any_byte_can_be_fetched() {
    let scratch = Scratch::new();
    for byte in [0xff, b'"', 0x01] {
        let server = serving("Content-Type", "a/b", vec![byte; 16 << 20]);
        let url = server.url("/");
        let code = format!("const b = await (await fetch('{url}')).bytes(); print(b.length, b.at(-1))");
        let printed = scratch.js(&code, &[&server.allow(), "--timeout=5m"]).ok();
        assert_eq!(printed, format!("16777216 {byte}\n"));
    }
    get(&scratch, &serving("Content-Type", "a/b", vec![0xff; (16 << 20) + 1])).fails(4, "larger than 16 MiB");
}

#[test]
fn sixteen_mebibytes_of_text_beyond_ascii_fit_in_the_default_memory() {
    let server = serving(
        "Content-Type",
        "text/plain",
        ("\n".repeat((16 << 20) - 3) + "庭").into(),
    );
    let code = format!("print((await (await fetch('{}')).text()).at(-1))", server.url("/"));
    assert_eq!(
        Scratch::new().js(&code, &[&server.allow(), "--timeout=5m"]).ok(),
        "庭\n"
    );
}

#[test]
fn sixteen_mebibytes_reach_a_plugin_and_its_recording() {
    let scratch = Scratch::new();
    let server = serving("Content-Type", "a/b", vec![0xff; 16 << 20]);
    let url = server.url("/");
    let tool = format!("() => JSON.parse(nocturn.call('http_read', {{ url: '{url}' }})).body.length");
    scratch.plugin("big", "uses = ['http_read']", &tool);
    for flag in ["--record=run.jsonl", "--replay=run.jsonl"] {
        let outcome = scratch.call_plugin("big", &[flag, &server.allow(), "--timeout=5m"]);
        assert_eq!(outcome.ok().trim(), "22369624");
    }
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn sixteen_mebibytes_reach_extisms_http_request() {
    let scratch = Scratch::new();
    let server = serving("Content-Type", "a/b", vec![0; 16 << 20]);
    scratch.write("http.wat", include_str!("guests/extism-http.wat"));
    let flags = ["--plugin=http.wat", "--uses=http_read", &server.allow(), "--timeout=5m"];
    let body = scratch.call("body", json!({ "url": server.url("/") }), &flags).ok();
    assert_eq!(body.matches('\0').count(), 16 << 20);
}

#[test]
fn a_declared_charset_is_text_for_a_model_and_for_summarize_url() {
    let scratch = Scratch::new();
    let skills = crate::support::repository("skills");
    scratch.run(&["skill", "install", "-y", skills.to_str().unwrap()]).ok();
    for (media, head, text) in [
        (
            "text/html; charset=\"Shift_JIS\"",
            "<meta charset=koi8-r>",
            GARDEN_IN_SHIFT_JIS,
        ),
        (
            "text/html",
            "<!-- <meta charset=koi8-r> --><META Charset='sjis'>",
            GARDEN_IN_SHIFT_JIS,
        ),
        ("text/html ; charset = sjis", "", GARDEN_IN_SHIFT_JIS),
        (
            "text/html\r\nContent-Type: text/html; Charset=sjis",
            "",
            GARDEN_IN_SHIFT_JIS,
        ),
        (
            "text/html; charset=none",
            "<meta http-equiv=content-type content='text/html; charset=sjis'>",
            GARDEN_IN_SHIFT_JIS,
        ),
        (
            "application/xhtml+xml",
            "<?xml version='1.0' encoding='Shift_JIS'?>",
            GARDEN_IN_SHIFT_JIS,
        ),
        ("text/html; charset=iso-2022-jp", "", b"\x1b$BDm$N2V\x1b(B"),
        ("text/html", "<meta charset=utf-16>", "庭の花".as_bytes()),
        ("text/plain; charset=latin1", "", b"\xff\xfe\xad\x5e\x6e\x30\xb1\x82"),
    ] {
        let server = serving("Content-Type", media, [head.as_bytes(), text].concat());
        let response = as_model(&scratch, &server);
        assert_eq!(response["body"], format!("{head}庭の花"), "{media}");
        assert_eq!(response["encoding"], Value::Null);
        let script = ["skill", "run", "summarize-url", "scripts/extract.js"];
        let page = scratch
            .run(&[&script[..], &[&server.allow(), "--", &server.url("/")]].concat())
            .ok();
        assert!(page.ends_with("\n\n庭の花\n"), "{media}: {page}");
    }
}

#[test]
fn code_gets_the_exact_bytes_of_a_declared_charset_even_if_a_model_wrote_it() {
    let scratch = Scratch::new();
    let server = serving("Content-Type", "text/html; charset=sjis", GARDEN_IN_SHIFT_JIS.to_vec());
    assert_eq!(get(&scratch, &server).json()["body"], "kuuCzInU");
    let code = format!("print((await (await fetch('{}')).bytes()).toHex())", server.url("/"));
    assert_eq!(
        Client::new(&scratch, NEW, &[&server.allow()]).run(&code).unwrap(),
        "92eb82cc89d4"
    );
    let image = serving("Content-Type", "image/png; charset=sjis", GARDEN_IN_SHIFT_JIS.to_vec());
    assert_eq!(as_model(&scratch, &image)["body"], "kuuCzInU");
}

#[test]
fn a_secret_that_decoding_brings_out_is_kept_from_the_model() {
    let scratch = Scratch::new();
    store_secret(&scratch, "庭の花");
    let server = serving("Content-Type", "text/plain; charset=sjis", GARDEN_IN_SHIFT_JIS.to_vec());
    assert_eq!(as_model(&scratch, &server)["body"], "[redacted]");
}
