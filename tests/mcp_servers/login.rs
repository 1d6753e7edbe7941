//! `nocturn mcp login`

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::call;
use super::scripted::{Scripted, answer, text_result};
use crate::support::{BINARY, Nocturn, Reply, Response, Scratch, Server, assert_has, json, repository};

/// It is its own authorization server. Each access token serves one call, and the third refresh is refused.
fn server() -> Scripted {
    let (issued, used) = (AtomicUsize::new(0), AtomicUsize::new(0));
    Scripted(Server::http(move |request| {
        let origin = format!("http://{}", request.headers["host"]);
        let json = |value: serde_json::Value| Reply::ok(value.to_string()).header("Content-Type", "application/json");
        let (last, body) = (issued.load(Ordering::SeqCst), String::from_utf8_lossy(&request.body));
        let is_current = request.headers.get("authorization") == Some(&format!("Bearer access-token-{last}"));
        match request.path.as_str() {
            "/mcp" if is_current && used.load(Ordering::SeqCst) < last => {
                answer(request, &json!({ "tools": [{ "name": "go" }] }), |_| {
                    used.store(last, Ordering::SeqCst);
                    text_result(&format!("for access-token-{last}"))
                })
            }
            "/mcp" => Reply::new(401, "").header(
                "WWW-Authenticate",
                &format!("Bearer resource_metadata=\"{origin}/resource\""),
            ),
            "/resource" => json(json!({ "resource": format!("{origin}/mcp"), "authorization_servers": [origin] })),
            "/.well-known/oauth-authorization-server" => json(json!({
                "issuer": origin,
                "authorization_endpoint": format!("{origin}/authorize"),
                "token_endpoint": format!("{origin}/token"),
                "registration_endpoint": format!("{origin}/register"),
                "response_types_supported": ["code"],
                "code_challenge_methods_supported": ["S256"],
            })),
            "/register" => json(json!({ "client_id": "me", "redirect_uris": [] })),
            "/token"
                if body.contains("code_verifier=") || last < 3 && body.contains(&format!("refresh-token-{last}")) =>
            {
                let number = issued.fetch_add(1, Ordering::SeqCst) + 1;
                let [access, refresh] = ["access", "refresh"].map(|kind| format!("{kind}-token-{number}"));
                json(json!({ "token_type": "Bearer", "access_token": access, "refresh_token": refresh }))
            }
            "/token" => Reply::new(400, r#"{"error":"invalid_grant"}"#).header("Content-Type", "application/json"),
            _ => Reply::new(404, ""),
        }
    }))
}

#[test]
fn tokens_are_kept_in_the_vault_and_renewed_until_the_server_refuses() {
    let server = server();
    let scratch = Scratch::new();
    scratch.configure(&server.table("srv"));
    call(&scratch, "go", json!({})).fails(1, "run `nocturn mcp login srv`");

    let mut login = scratch.nocturn(&["mcp", "login", "srv"]).env("BROWSER", "true").spawn();
    let mut said = BufReader::new(login.stderr.take().unwrap()).lines().map(Result::unwrap);
    let page: url::Url = said.find(|line| line.starts_with("http")).unwrap().parse().unwrap();
    let value = |key| page.query_pairs().find(|(own, _)| own == key).unwrap().1.into_owned();
    assert_eq!(value("code_challenge_method"), "S256");
    let back: url::Url = value("redirect_uri").parse().unwrap();
    let visit = |state: &str| {
        let stream = TcpStream::connect(back.authority()).unwrap();
        Response::to(stream, &format!("GET /callback?code=c&state={state}"), &[], "").status
    };
    assert_eq!([visit("a-strangers"), visit(&value("state"))], [404, 200]);
    assert_eq!(said.last().unwrap(), "Logged in to srv.");
    assert!(login.wait().unwrap().success());

    for _ in 0..3 {
        assert_eq!(call(&scratch, "go", json!({})).ok().trim(), "for [redacted]");
    }
    call(&scratch, "go", json!({})).fails(1, "no longer takes your login");
    assert_has(&scratch.run(&["secret", "list"]).ok(), "mcp:srv/oauth.refresh");
}

/// All that the suite has for clients, but for the ways to log in that need no browser, and what nocturn does not pass on.
const SCENARIOS: &str = "initialize tools_call sse-retry request-metadata auth/2025-03-26-oauth-endpoint-fallback
    auth/2025-03-26-oauth-metadata-backcompat auth/authorization-server-migration auth/basic-cimd auth/iss-normalized
    auth/iss-not-advertised auth/iss-supported auth/iss-supported-missing auth/iss-unexpected auth/iss-wrong-issuer
    auth/metadata-default auth/metadata-issuer-mismatch auth/metadata-var1 auth/metadata-var2 auth/metadata-var3
    auth/offline-access-not-supported auth/offline-access-scope auth/pre-registration auth/resource-mismatch
    auth/scope-from-scopes-supported auth/scope-from-www-authenticate auth/scope-omitted-when-undefined
    auth/scope-retry-limit auth/scope-step-up auth/token-endpoint-auth-basic auth/token-endpoint-auth-none
    auth/token-endpoint-auth-post";

#[test]
#[ignore = "needs Node.js 22 and `npm ci`"]
fn the_conformance_suites_client_scenarios_pass() {
    let client = format!(
        "node {} {BINARY}",
        repository("tests/mcp_servers/conformance-client.mjs").display()
    );
    let failure = |scenario: &str| {
        let scratch = Scratch::new();
        let mut suite = scratch.command(repository("node_modules/.bin/conformance"));
        suite.args([
            "client",
            "--timeout=120000",
            "--command",
            &client,
            "--scenario",
            scenario,
        ]);
        let outcome = Nocturn::new(suite).run();
        (outcome.status != 0).then(|| format!("{scenario}: {outcome}"))
    };
    let failures = Vec::from_iter(SCENARIOS.split_whitespace().filter_map(failure));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
