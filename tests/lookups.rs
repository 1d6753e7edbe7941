//! `dns_resolve` and `ping`, and requests by name, against a name server on loopback.

use std::net::UdpSocket;
use std::sync::{Arc, Mutex};

use socket2::{Domain, Protocol, Socket, Type};

use crate::support::{Outcome, Reply, Scratch, Server, json};

/// A name as DNS carries it.
fn wire(name: &str) -> Vec<u8> {
    name.split('.')
        .flat_map(|label| [&[label.len() as u8], label.as_bytes()].concat())
        .chain([0])
        .collect()
}

/// The data of the record with this name and type. `None` if the name does not exist.
fn zone(name: &str, kind: u8) -> Option<Option<Vec<u8>>> {
    Some(match (name, kind) {
        ("shop.test", 1) => Some(vec![192, 0, 2, 7]),
        ("shop.test", 2) => Some(wire("ns.shop.test")),
        ("shop.test", 15) => Some([vec![0, 10], wire("mail.shop.test")].concat()),
        ("shop.test", 16) => Some(b"\x06v=spf1\x05 -all".to_vec()),
        ("shop.test", 28) => Some([[0x20, 1, 0xd, 0xb8].as_slice(), &[0; 11], &[7]].concat()),
        ("www.shop.test", 5) => Some(wire("shop.test")),
        ("_sip._tcp.shop.test", 33) => Some([vec![0, 1, 0, 2, 0x13, 0xc4], wire("sip.shop.test")].concat()),
        ("7.2.0.192.in-addr.arpa", 12) => Some(wire("shop.test")),
        ("inside.test", 1) => Some(vec![127, 0, 0, 1]),
        ("inside.test", _) => None,
        _ => return None,
    })
}

/// A workspace whose name server serves [`zone`], and the names that it has been asked about.
fn with_name_server() -> (Scratch, Arc<Mutex<Vec<String>>>) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let asked = Arc::new(Mutex::new(Vec::new()));
    let scratch = Scratch::new();
    let log = asked.clone();
    let mut query = [0; 1500];
    scratch.configure(&format!("[net]\nnameserver = '{}'", socket.local_addr().unwrap()));
    std::thread::spawn(move || {
        while let Ok((_, client)) = socket.recv_from(&mut query) {
            let mut end = 12;
            let mut labels = Vec::new();
            while query[end] != 0 {
                labels.push(String::from_utf8_lossy(&query[end + 1..][..query[end].into()]).into_owned());
                end += usize::from(query[end]) + 1;
            }
            let name = labels.join(".");
            let kind = query[end + 2];
            let found = zone(&name, kind);
            log.lock().unwrap().push(name);
            let status = if found.is_some() { 0 } else { 3 };
            let data = found.flatten();
            let header = [
                query[0],
                query[1],
                0x85,
                0x80 | status,
                0,
                1,
                0,
                data.is_some().into(),
                0,
                0,
                0,
                0,
            ];
            let answer =
                data.map(|data| [vec![0xc0, 12, 0, kind, 0, 1, 0, 0, 0, 60, 0, data.len() as u8], data].concat());
            socket
                .send_to(
                    &[&header, &query[12..end + 5], &answer.unwrap_or_default()].concat(),
                    client,
                )
                .unwrap();
        }
    });
    (scratch, asked)
}

#[test]
fn every_record_type_is_given_as_text() {
    let (scratch, _) = with_name_server();
    for (host, kind, records) in [
        ("shop.test", "A", json!(["192.0.2.7"])),
        ("shop.test", "AAAA", json!(["2001:db8::7"])),
        ("shop.test", "IP", json!(["192.0.2.7", "2001:db8::7"])),
        ("shop.test", "MX", json!(["10 mail.shop.test"])),
        ("shop.test", "TXT", json!(["v=spf1 -all"])),
        ("shop.test", "NS", json!(["ns.shop.test"])),
        ("www.shop.test", "CNAME", json!(["shop.test"])),
        ("_sip._tcp.shop.test", "SRV", json!(["1 2 5060 sip.shop.test"])),
        ("192.0.2.7", "PTR", json!(["shop.test"])),
        ("inside.test", "MX", json!([])),
    ] {
        let found = scratch
            .call(
                "dns_resolve",
                json!({ "host": host, "type": kind }),
                &["--allow=net-read:*"],
            )
            .json();
        assert_eq!(found, json!({ "host": host, "type": kind, "records": records }));
    }
}

#[test]
fn a_name_that_does_not_exist_is_not_found() {
    let (scratch, _) = with_name_server();
    let code = "try { nocturn.call('dns_resolve', { host: 'Gone.TEST.' }) } catch (error) { print(error.code) }";
    assert_eq!(scratch.js(code, &["--allow=net:gone.test"]).ok(), "not_found\n");
}

#[test]
fn a_denied_name_is_never_looked_up() {
    let (scratch, asked) = with_name_server();
    for tool in ["dns_resolve", "ping"] {
        scratch
            .call(tool, json!({ "host": "inside.test" }), &[])
            .fails(3, "--allow net-read:inside.test");
    }
    scratch
        .call("http_read", json!({ "url": "http://inside.test/" }), &[])
        .fails(3, "inside.test");
    assert!(asked.lock().unwrap().is_empty());
}

#[test]
fn a_name_that_leads_to_a_private_address_needs_a_ruling_on_the_address() {
    let (scratch, _) = with_name_server();
    let server = Server::http(|_| Reply::ok("inside"));
    let args = json!({ "url": format!("http://inside.test:{}/", server.port) });
    scratch
        .call("http_read", args.clone(), &["--allow=net:*"])
        .fails(3, &server.host());
    scratch
        .call("ping", json!({ "host": "inside.test" }), &["--allow=net:*"])
        .fails(3, "net-read:127.0.0.1");
    assert!(server.requests().is_empty());
    assert_eq!(
        scratch
            .call("http_read", args, &["--allow=net:*", &server.allow()])
            .json()["body"],
        "inside"
    );
    assert_eq!(
        server.requests()[0].headers["host"],
        format!("inside.test:{}", server.port)
    );
}

fn ping(scratch: &Scratch) -> Outcome {
    scratch.call("ping", json!({ "host": "localhost" }), &["--allow=net:localhost"])
}

fn assert_answered(outcome: &Outcome) {
    let pong = outcome.json();
    assert_eq!(
        (&pong["ip"], &pong["ok"], pong["rtt_ms"].is_f64()),
        (&json!("127.0.0.1"), &json!(true), true)
    );
}

#[test]
fn loopback_answers_a_ping_or_the_error_says_how_to_permit_icmp() {
    let outcome = ping(&Scratch::new());
    if Socket::new(Domain::IPV4, Type::DGRAM, Some(Protocol::ICMPV4)).is_ok() {
        assert_answered(&outcome);
    } else {
        outcome.fails(1, "ping_group_range");
    }
}

/// A machine takes only one branch of the test above. A network of the test's own can take both.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs unshare and ip, and leave to make a user namespace"]
fn a_ping_is_refused_until_the_setting_that_the_error_names_permits_it() {
    use crate::support::{PATIENCE, embedded_under};

    embedded_under(&["unshare", "--map-root-user", "--net"], PATIENCE, async |scratch| {
        assert!(
            scratch
                .command("ip")
                .args(["link", "set", "lo", "up"])
                .status()
                .unwrap()
                .success()
        );
        ping(scratch).fails(1, "ping_group_range");
        std::fs::write("/proc/sys/net/ipv4/ping_group_range", "0 0").unwrap();
        assert_answered(&ping(scratch));
    });
}
