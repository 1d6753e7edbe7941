//! Rules by method and path.

use super::check;
use crate::support::{Reply, Scratch, Server, json};

#[test]
fn each_request_and_each_redirect_is_matched_by_its_method_and_its_path() {
    let server = Server::http(|request| match request.path.as_str() {
        "/acme/moved" => Reply::redirect(302, "/others"),
        _ => Reply::ok(""),
    });
    let host = server.host();
    let rules = [
        format!("--allow=net:GET,PUT {host}/acme/**"),
        format!("--deny=net:{host}/acme/admin/**"),
    ];
    let cases = [
        ("GET", "/acme/site?page=2", "200"),
        ("PUT", "/acme/site", "200"),
        ("DELETE", "/acme/site", "denied"),
        ("GET", "/acmeister", "denied"),
        ("GET", "/acme/../others", "denied"),
        ("GET", "/acme/..%2Fothers", "denied"),
        ("GET", "/acme/..;/others", "denied"),
        ("GET", "/acme/admin", "denied"),
        ("GET", "/acme//ADMIN/x", "denied"),
        ("GET", "/acme/%61dmin/x", "denied"),
        ("GET", "/acme/moved", "denied"),
    ];
    let cases = cases.map(|(method, path, result)| {
        (
            format!("(await fetch('{}', {{ method: '{method}' }})).status", server.url(path)),
            result,
        )
    });
    check(
        &Scratch::new(),
        &[&rules[0], &rules[1]],
        &cases.each_ref().map(|(code, result)| (code.as_str(), *result)),
    );
    let paths = server.requests().into_iter().map(|request| request.path);
    assert_eq!(
        Vec::from_iter(paths),
        ["/acme/site?page=2", "/acme/site", "/acme/moved"]
    );
}

#[test]
fn a_pattern_with_a_path_covers_no_ping_and_a_default_of_allow_no_loopback_address() {
    let server = super::server();
    let scratch = Scratch::new();
    let rule = format!("--allow=net:{}/**", server.host());
    scratch
        .call(
            "ping",
            json!({ "host": "127.0.0.1" }),
            &[&rule, "--allow=net:GET 127.0.0.1"],
        )
        .fails(3, "nobody to ask");
    scratch
        .call("http_read", json!({ "url": server.url("/") }), &["--default=net=allow"])
        .fails(3, "nobody to ask");
    assert!(server.requests().is_empty());
}

#[test]
fn a_bad_rule_is_refused_with_its_line_and_what_was_meant() {
    let scratch = Scratch::new();
    for (line, meant) in [
        ("deny = ['file-read:.env']", "`read:`"),
        ("allow = ['net:https://a.com/b']", "`a.com/b`"),
        ("deny = ['net:DELETE']", "`DELETE *`"),
        ("deny = ['net:delete']", "`DELETE *`"),
        ("deny = ['net:a.com/x DELETE']", "`DELETE a.com/x`"),
        ("deny = ['net:a.com/x?force']", "`/x`"),
        ("deny = ['net:10.0.0.0/8']", "`10.0.0.0`"),
        ("deny = ['net:DELET a.com']", "delete"),
        ("default = { file = 'denied' }", "`deny`"),
    ] {
        scratch.configure(&format!("[gate]\n{line}"));
        scratch.js("1", &[]).fails(2, "nocturn.toml:2").fails(2, meant);
    }
}

#[test]
fn a_deny_that_leaves_out_the_paths_below_its_own_draws_a_warning() {
    let scratch = Scratch::new();
    for (flag, meant) in [
        ("--deny=net:a.com/admin", "write 'net:a.com/admin/**'"),
        ("--deny=net-read:GET a.com/x/*", "write 'net-read:GET a.com/x/**'"),
        ("--deny=send:a.com/*/.git", "write 'send:a.com/*/.git/**'"),
    ] {
        scratch.js("1", &[flag]).fails(0, meant);
    }
    let meant = [
        "--deny=net:a.com/*",
        "--deny=net:a.com/x/**",
        "--deny=net:a.com/x.json",
        "--deny=net:a.com/{x}",
        "--allow=net:a.com/x",
    ];
    assert_eq!(scratch.js("1", &meant).stderr, "");
}
