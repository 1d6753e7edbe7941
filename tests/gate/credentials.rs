//! Headers and credentials for callers that have no manifest.

use super::server;
use crate::support::{Reply, Scratch, Server, assert_has, json};

const TOKEN: &str = "made-up-value-7";

fn entry(server: &Server, more: &str) -> String {
    format!(
        "[[credentials]]\nsecret = 'api'\nhost = '{}'\nheader = 'Authorization'\nprefix = 'Bearer '\n{more}\n",
        server.host()
    )
}

fn last_header(server: &Server, name: &str) -> Option<String> {
    server.requests().pop().unwrap().headers.remove(name)
}

#[test]
fn a_credential_goes_only_to_its_host_and_only_for_its_callers() {
    let other = server();
    let elsewhere = other.url("/");
    let server = Server::http(move |request| match request.path.as_str() {
        "/away" => Reply::redirect(302, &elsewhere),
        _ => Reply::ok(request.headers.get("authorization").cloned().unwrap_or_default()),
    });
    let scratch = Scratch::new();
    let allow = [server.allow(), other.allow()];
    let allow = [allow[0].as_str(), &allow[1]];
    let fetch = |path| format!("print(await (await fetch('{}')).text())", server.url(path));
    scratch.configure(&entry(&server, ""));
    scratch.js(&fetch("/"), &allow).fails(1, "run `nocturn secret set api`");
    scratch
        .nocturn(&["secret", "set", "api"])
        .stdin(TOKEN)
        .run()
        .fails(0, &server.host());
    assert_eq!(scratch.js(&fetch("/"), &allow).ok(), "Bearer [redacted]\n");
    scratch.js(&fetch("/away"), &allow).ok();
    assert_eq!(last_header(&other, "authorization"), None);

    scratch.plugin(
        "p",
        "uses = ['http_read']",
        &format!("async () => (await fetch('{}')).text()", server.url("/")),
    );
    assert_eq!(scratch.call_plugin("p", &allow).ok(), "");
    scratch.write("s/SKILL.md", "---\nname: s\ndescription: Fetches\n---\n");
    scratch.write("s/a.js", fetch("/"));
    scratch.run(&["skill", "install", "-y", "s"]).ok();
    let run_skill = || scratch.run(&["skill", "run", "s", "a.js", allow[0]]).ok();
    assert_eq!(run_skill(), "\n");
    scratch.configure(&entry(&server, "for = ['skill:s']"));
    assert_eq!(
        [run_skill(), scratch.js(&fetch("/"), &allow).ok()],
        ["Bearer [redacted]\n", "\n"]
    );

    scratch.configure(&entry(&other, ""));
    scratch
        .call("http_read", json!({ "url": other.url("/") }), &allow)
        .fails(1, "was not stored for that host");
}

#[test]
fn a_bad_entry_is_refused_with_its_line() {
    let server = server();
    let scratch = Scratch::new();
    for (entries, words) in [
        (entry(&server, "for = ['plugin:p']"), "nocturn.toml:6"),
        (entry(&server, "").replace(&server.host(), "*.a.com"), "not a wildcard"),
        (
            entry(&server, "").replace("'api'", "'model:key'"),
            "belongs to a plugin",
        ),
        (
            entry(&server, "") + &entry(&server, "").replace(&server.host(), "a.com"),
            "two hosts",
        ),
    ] {
        scratch.configure(&entries);
        scratch.js("1", &[]).fails(2, words);
    }
}

#[test]
fn a_script_sets_the_usual_headers_and_others_only_with_leave() {
    let server = server();
    let scratch = Scratch::new();
    let headers = "{ Accept: 'a/b', 'If-None-Match': 'c', Authorization: 'd', 'X-Own': 'e' }";
    let script = format!(
        "for (const _ of [1, 2]) await fetch('{}', {{ headers: {headers} }})",
        server.url("/")
    );
    let sent = || {
        ["accept", "if-none-match", "authorization", "x-own"].map(|name| last_header(&server, name).unwrap_or_default())
    };
    let outcome = scratch.js(&script, &[&server.allow()]);
    assert_eq!(outcome.fails(0, "").stderr.matches("pass --header x-own").count(), 1);
    assert_eq!(sent(), ["a/b", "c", "", ""]);
    scratch.configure("[net]\nheaders = ['X-Own']");
    scratch.js(&script, &[&server.allow(), "--header=Authorization"]).ok();
    assert_eq!(sent(), ["a/b", "c", "d", "e"]);

    scratch.plugin("p", "uses = ['http_read']", &format!("async () => {{ {script} }}"));
    scratch
        .call_plugin("p", &[&server.allow(), "--header=Authorization"])
        .ok();
    assert_eq!(sent()[1..], ["", "", ""]);
    assert_has(
        &scratch.js("1", &["--header=Host"]).fails(2, "").stderr,
        "set by the host alone",
    );
}
