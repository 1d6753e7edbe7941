//! A question shows what would really happen, and a denial says what would permit all that was denied.

use super::{project, server};
use crate::mcp::client::{Client, NEW, choose};
use crate::support::{assert_has, json};

#[test]
fn a_request_is_shown_whole_and_a_yes_can_be_remembered_for_its_folder() {
    let server = server();
    let scratch = project();
    let delete = |path: &str| json!({ "url": server.url(path), "method": "DELETE", "body": "why" });
    let mut terminal = scratch
        .nocturn(&["call", "http_write", &delete("/repos/a?force=1").to_string()])
        .in_terminal();
    terminal
        .expect(&format!("DELETE {}", server.url("/repos/a?force=1")))
        .expect("with a body of 3 bytes");
    terminal
        .expect(&format!("net:DELETE {}/repos/** always", server.host()))
        .answer("a-")
        .finish()
        .ok();
    scratch.call("http_write", delete("/repos/b"), &[]).ok();
    scratch
        .call("http_write", delete("/users/b"), &[])
        .fails(3, "may not DELETE");
}

#[test]
fn a_form_shows_the_same() {
    let server = server();
    let call = json!({ "name": "http_write", "arguments": { "url": server.url("/a/b?c"), "body": "x" } });
    let scratch = project();
    let result = Client::asking(&scratch, NEW, &[]).attend(call, |form| {
        assert_has(
            form["message"].as_str().unwrap(),
            &format!("POST {}\nwith a body of 1 byte", server.url("/a/b?c")),
        );
        choose(&format!("allow net:POST {}/a/** always", server.host()))
    });
    assert_has(&result.unwrap(), "fine");
}

#[test]
fn a_removal_and_a_move_are_called_that() {
    let scratch = project();
    let mut terminal = scratch
        .nocturn(&["call", "file_remove", "--arg=path=.env"])
        .in_terminal();
    terminal
        .expect("remove .env")
        .answer("n")
        .finish()
        .fails(3, "may not remove .env");
    let mut terminal = scratch
        .nocturn(&["call", "file_move", "--arg=from=.env", "--arg=to=b"])
        .in_terminal();
    terminal
        .expect("move .env to b")
        .answer("y")
        .expect("move .env to b")
        .answer("y")
        .finish()
        .ok();
}

#[test]
fn one_more_try_with_the_hint_is_enough() {
    let scratch = project();
    let script = "const fs = require('fs');
        for (const path of ['out/a/1', 'out/b/2', 'top']) try { fs.writeFileSync(path, '') } catch {}
        fs.renameSync('src', 'lib')";
    let denied = scratch.js(script, &[]);
    let (_, hint) = denied.fails(3, "").stderr.split_once("pass --allow '").unwrap();
    let (pattern, _) = hint.split_once('\'').unwrap();
    scratch.js(script, &["--allow", pattern]).ok();
    assert!(
        ["out/a/1", "out/b/2", "top", "lib/main.rs"]
            .iter()
            .all(|path| scratch.mnt(path).exists())
    );
    scratch.try_write("notes/pay.md", &["--allow", pattern]).fails(3, "");
}
