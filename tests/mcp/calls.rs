//! Calls: their results and failures, at the same time, cancelled, and at the server's end.

use rustix::process::{Pid, Signal, kill_process};

use super::client::{Client, NEW, OLD, code};
use super::install;
use crate::support::{Reply, Scratch, Server, assert_has, json, wait_for};

#[test]
fn every_version_can_run_a_script_and_reads_failures_as_results() {
    let scratch = Scratch::new();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", OLD, NEW] {
        let mut client = Client::new(&scratch, version, &[]);
        let agreed = client.info["supportedVersions"].as_array().cloned();
        assert!(
            agreed
                .unwrap_or(vec![client.info["protocolVersion"].clone()])
                .contains(&version.into())
        );
        assert_eq!(
            client.run("console.log(6 * 7); console.error('aside')").unwrap(),
            "42\naside"
        );
        assert_has(
            &client.run("print('so far'); null.x").unwrap_err(),
            "Before that, it printed:\nso far",
        );
        assert_has(
            &client.call("file_read", json!({ "path": "a" })).unwrap_err(),
            "error: not_found: ",
        );
        assert_has(
            &client.call("file_read", json!({ "pth": "a" })).unwrap_err(),
            "error: invalid_args: ",
        );
        assert_has(
            &client.call("file_raed", json!({})).unwrap_err(),
            "did you mean `file_read`?",
        );
        client.leave().ok();
    }
}

#[test]
fn a_call_that_waits_holds_up_no_other_and_can_be_cancelled() {
    for version in [OLD, NEW] {
        let scratch = Scratch::new();
        let web = Server::http(|_| Reply::never());
        let mut client = Client::new(&scratch, version, &["--timeout=1h", "--allow=net:127.0.0.1:*"]);
        let waiting = client.send(
            "tools/call",
            code(&format!("await fetch('http://127.0.0.1:{}')", web.port)),
        );
        wait_for("the request", || web.requests().pop());
        assert_eq!(client.run("print(1)").unwrap(), "1");
        client.cancel(waiting);
        wait_for("the request to be dropped", || {
            web.requests().pop().filter(|request| request.abandoned)
        });
        wait_for("the log", || {
            scratch
                .logged(&["outcome", "tool"])
                .into_iter()
                .find(|it| it == "cancelled code_run")
        });
        assert_eq!(client.run("print(2)").unwrap(), "2");
    }
}

#[test]
fn lines_that_are_not_messages_do_not_end_the_server() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, OLD, &[]);
    for line in [
        "not json",
        "",
        "[]",
        "{}",
        r#"{"jsonrpc":"2.0","id":900,"result":{}}"#,
        &"[".repeat(17 << 20),
    ] {
        client.write(&line);
    }
    assert_eq!(
        client.refusal("tools/call", json!({ "name": "time_now", "arguments": 1 })),
        -32602
    );
    assert_eq!(client.refusal("grants/add", json!({})), -32601);
    assert_eq!(client.run("print(1)").unwrap(), "1");
}

#[test]
fn a_plugin_that_fills_an_unread_stderr_stops_nothing() {
    let scratch = Scratch::new();
    install(
        &scratch,
        "loud",
        "",
        "() => { for (let n = 0; n < 3000; n++) console.log('\\x1b' + 'x'.repeat(999)); return 'done' }",
    );
    let mut client = Client::new(&scratch, OLD, &["--timeout=2m"]);
    assert_eq!(client.call("loud_run", json!({})).unwrap(), "done");
    assert_has(&client.leave().stderr, r"[loud]: \u{1b}xxx");
}

#[test]
fn a_server_that_is_terminated_logs_its_calls_as_cancelled() {
    let scratch = Scratch::new();
    let mut client = Client::new(&scratch, OLD, &["--timeout=1h", "--allow=file:a"]);
    client.send("tools/call", code("await nocturn.fs.writeFile('a', ''); for (;;);"));
    wait_for("the script", || scratch.mnt("a").exists().then_some(()));
    kill_process(Pid::from_child(&client.server), Signal::TERM).unwrap();
    client.leave().ok();
    assert_eq!(
        scratch.logged(&["outcome", "tool"]).last().unwrap(),
        "cancelled code_run"
    );
}

#[test]
fn a_client_that_leaves_at_once_is_no_error() {
    assert_eq!(Scratch::new().run(&["mcp"]).ok(), "");
}

#[test]
fn reminders_are_delivered_while_it_serves_and_not_on_stdout() {
    let scratch = Scratch::new();
    scratch.configure("[notify]\ncommand = ['tee', 'delivered']");
    let mut client = Client::new(&scratch, NEW, &[]);
    client
        .call("remind", json!({ "when": "in 1s", "message": "tea" }))
        .unwrap();
    wait_for("the reminder", || {
        std::fs::read_to_string(scratch.path("delivered"))
            .ok()
            .filter(|it| it.contains("tea"))
    });
    assert_eq!(client.run("print(1)").unwrap(), "1");
}
