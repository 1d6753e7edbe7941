//! What a request needs in order to be heard.

use crate::support::{Scratch, Served, Value, assert_has};

const API: [&str; 5] = [
    "GET /api/questions",
    "POST /api/questions/1",
    "GET /api/grants",
    "DELETE /api/grants/1",
    "GET /api/log?show=all",
];

#[test]
fn all_that_the_page_can_do_takes_the_approvers_token_and_no_other() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    let token = &served.approver;
    for line in API {
        let mut bare = served.send(line, &[("Cookie", &format!("token={token}"))], "");
        assert_eq!(bare.header("www-authenticate"), Some("Bearer"));
        bare.fails(401, "nocturn serve token approver");
        for wrong in [
            "",
            "nocturn_approver_",
            token.split_at(token.len() - 1).0,
            &format!("{token}0"),
        ] {
            served
                .send_as(wrong, line, &[], Value::Null)
                .fails(401, "missing or wrong");
        }
        served
            .send_as(&served.mcp, line, &[], Value::Null)
            .fails(403, "that is the mcp token");
    }
    assert_eq!(
        served.send(&format!("GET /api/grants?token={token}"), &[], "").status,
        401
    );
    assert_eq!(
        served
            .send("GET /api/grants", &[("authorization", &format!("bearer  {token}"))], "")
            .status,
        200
    );
    assert!(
        !scratch.path("workspace/approvers").exists(),
        "a refused request attached"
    );
}

#[test]
fn another_sites_host_or_origin_is_refused_even_with_the_token() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &["--origin=https://box.example"]);
    let own = format!("http://{}", served.host);
    for (headers, status) in [
        (&[("Origin", &*own)][..], 200),
        (&[("Host", "localhost:9"), ("Origin", "http://localhost:9")], 200),
        (&[("Host", "box.example"), ("Origin", "https://box.example")], 200),
        (&[("Origin", "https://box.example")], 200),
        (&[("Host", "other.example")], 403),
        (&[("Host", "other.example"), ("Origin", "http://other.example")], 403),
        (&[("Host", "")], 403),
        (&[("Origin", "http://127.0.0.1:9")], 403),
        (&[("Origin", "null")], 403),
        (&[("Origin", &own), ("Origin", "https://other.example")], 403),
    ] {
        for line in ["GET /", "GET /api/grants"] {
            assert_eq!(
                served.send_as(&served.approver, line, headers, Value::Null).status,
                status,
                "{headers:?}"
            );
        }
    }
}

#[test]
fn every_response_carries_the_policy_and_lets_no_other_origin_read_it() {
    let scratch = Scratch::new();
    let served = Served::start(&scratch, &[]);
    for (line, status) in [
        ("GET /", 200),
        ("GET /main.js", 200),
        ("GET /api/grants", 401),
        ("GET /../tokens.json", 404),
    ] {
        let response = served.send(line, &[], "");
        assert_eq!(response.status, status, "{line}");
        let policy = response.header("content-security-policy").unwrap();
        assert_has(policy, "default-src 'none'");
        assert_has(policy, "frame-ancestors 'none'");
        assert_eq!(response.header("cache-control"), Some("no-store"));
        assert_eq!(response.header("access-control-allow-origin"), None);
    }
}
