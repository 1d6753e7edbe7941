//! Listening, TLS, and what else a running server does.

use std::net::TcpStream;

use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::support::{Response, Scratch, Served, assert_has, json, wait_for};

#[test]
fn what_cannot_be_served_is_refused_with_the_way_out() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    scratch
        .run(&["serve", "--listen", &served.host])
        .fails(1, "choose another address with --listen");
    // It is refused before it binds, and on a port that is taken, so nothing would listen even if this guard failed.
    scratch
        .run(&["serve", "--listen", &served.host.replace("127.0.0.1", "0.0.0.0")])
        .fails(2, "--plain-http");
    scratch.run(&["serve", "--listen=7117"]).fails(2, "IP:PORT");
    for (flags, words) in [
        (&["--origin=box.example"][..], "https://box.example.com"),
        (&["--tools=file_raed"], "file_read"),
        (&["--origin=https://box.example/nocturn"], "no path"),
        (&["--tls-cert=cert.pem"], "--tls-key"),
        (&["--tls-cert=missing.pem", "--tls-key=key.pem"], "missing.pem"),
        (&["token", "admin"], "approver"),
    ] {
        scratch
            .run(&[&["serve", "--listen=127.0.0.1:0"], flags].concat())
            .fails(2, words);
    }
}

#[test]
fn it_serves_https_from_files_as_any_editor_saves_them() {
    let scratch = Scratch::new();
    let [own, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    scratch.write(
        "cert.pem",
        format!("\u{feff}{}\r\n", own.cert.pem().replace('\n', "\r\n")),
    );
    scratch.write("key.pem", own.signing_key.serialize_pem());
    scratch.write("other.pem", other.signing_key.serialize_pem());
    for (certificate, key, words) in [
        ("key.pem", "key.pem", "no certificate"),
        ("cert.pem", "cert.pem", "no unencrypted private key"),
        ("cert.pem", "other.pem", "does not go with cert.pem"),
    ] {
        scratch
            .run(&[
                "serve",
                "--listen=127.0.0.1:0",
                "--tls-cert",
                certificate,
                "--tls-key",
                key,
            ])
            .fails(2, words);
    }

    let served = Served::start(&scratch, &["--tls-cert=cert.pem", "--tls-key=key.pem"]);
    assert_has(&served.said(), &format!("https://{}/mcp", served.host));
    let _silent_peer = TcpStream::connect(&served.host).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(own.cert.der().clone()).unwrap();
    #[expect(deprecated, reason = "the host uses ring too")]
    let config = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config = config
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots);
    let tls = ClientConnection::new(config.with_no_client_auth().into(), "127.0.0.1".try_into().unwrap()).unwrap();
    let headers = [("Host", &*served.host), ("Origin", &format!("https://{}", served.host))];
    let stream = StreamOwned::new(tls, TcpStream::connect(&served.host).unwrap());
    assert_eq!(Response::to(stream, "GET /", &headers, "").status, 200);
}

#[test]
fn it_delivers_reminders_and_goes_on_doing_so_once_a_damaged_file_is_repaired() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let hears = |words| wait_for(words, || served.said().contains(words).then_some(()));
    scratch.write("workspace/reminders.json", "{ half");
    hears("reminders.json is damaged");

    // Made in another workspace, so that no other process can deliver it.
    let set = scratch
        .call(
            "remind",
            json!({ "when": "in 30m", "message": "stretch" }),
            &["-w", "other"],
        )
        .json();
    let mut stored: serde_json::Value = serde_json::from_str(&scratch.read("other/reminders.json")).unwrap();
    assert_eq!(stored["reminders"][0]["id"], set["id"]);
    stored["reminders"][0]["due"] = json!("2020-01-01T00:00:00Z");
    std::fs::rename(
        scratch.write("due.json", stored.to_string()),
        scratch.path("workspace/reminders.json"),
    )
    .unwrap();
    hears("stretch");
}
