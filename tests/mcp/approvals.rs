//! The gate's questions, which mean the same in both generations.

use insta::assert_snapshot;

use super::client::{Client, NEW, OLD, choose, code, text};
use super::{ALLOW_LOG, LOG_THEN_WRITE};
use crate::support::{Reply, Scratch, Server, Value, assert_has, json, wait_for};

fn never(form: &Value) -> Value {
    panic!("it asked {form}")
}

fn grants(scratch: &Scratch) -> Value {
    scratch.run(&["grants", "list", "--json"]).json()
}

#[test]
fn the_form_offers_the_gates_choices_with_no_default() {
    let scratch = Scratch::new();
    let forms = [OLD, NEW].map(|version| {
        let mut seen = String::new();
        let call = json!({ "name": "file_write", "arguments": { "path": "out/a\u{202e}", "content": "" } });
        let denied = Client::asking(&scratch, version, &[]).attend(call, |form| {
            seen = format!("{}\n{:#}", form["message"].as_str().unwrap(), form["requestedSchema"]);
            choose("deny")
        });
        assert_has(&denied.unwrap_err(), "the user said no");
        seen
    });
    assert_eq!(forms[0], forms[1]);
    assert_snapshot!(forms[0], @r#"
    nocturn: direct wants file_write to change out/a\u{202e} under mnt
    {
      "type": "object",
      "properties": {
        "answer": {
          "type": "string",
          "title": "Allow?",
          "enum": [
            "deny",
            "allow once",
            "allow file:out/a\\u{202e} until this process ends",
            "allow file:out/a\\u{202e} always",
            "allow file:out/** until this process ends",
            "allow file:out/** always"
          ]
        }
      },
      "required": [
        "answer"
      ]
    }
    "#);
}

#[test]
fn only_an_offered_choice_in_an_accepted_form_approves() {
    let always = json!({ "answer": "allow file:out/a always" });
    let replies = [
        json!({ "action": "decline", "content": always }),
        json!({ "action": "cancel", "content": always }),
        json!({ "action": "approve", "content": always }),
        json!({ "content": always }),
        json!({ "action": "accept" }),
        json!({ "action": "accept", "content": {} }),
        json!({ "action": "accept", "content": { "answer": true } }),
        json!({ "action": "accept", "content": { "answer": ["allow once"] } }),
        choose("allow file:** always"),
        choose(""),
    ];
    for version in [OLD, NEW] {
        let scratch = Scratch::new();
        let mut client = Client::asking(&scratch, version, &[ALLOW_LOG]);
        for reply in &replies {
            assert_has(
                &client.attend(code(LOG_THEN_WRITE), |_| reply.clone()).unwrap_err(),
                if reply["action"] == "decline" || reply["action"] == "cancel" {
                    "client declined"
                } else {
                    "the user said no"
                },
            );
        }
        assert!(!scratch.mnt("out").exists());
        assert_eq!((grants(&scratch), scratch.get("log").len()), (json!([]), replies.len()));
    }
}

#[test]
fn a_yes_is_remembered_for_as_long_as_it_says() {
    for version in [OLD, NEW] {
        let scratch = Scratch::new();
        let mut client = Client::asking(&scratch, version, &[ALLOW_LOG]);
        for choice in ["allow once", "allow file:out/a until this process ends"] {
            assert_eq!(
                client.attend(code(LOG_THEN_WRITE), |_| choose(choice)).unwrap(),
                "written"
            );
        }
        client.attend(code(LOG_THEN_WRITE), never).unwrap();
        assert_eq!((grants(&scratch), scratch.get("log")), (json!([]), "...".to_owned()));
        assert_eq!(
            scratch
                .logged(&["by"])
                .iter()
                .filter(|by| by.starts_with("approver"))
                .count(),
            2
        );

        let mut next = Client::asking(&scratch, version, &[ALLOW_LOG]);
        next.attend(code(LOG_THEN_WRITE), |_| choose("allow file:out/** always"))
            .unwrap();
        assert_eq!(grants(&scratch)[0]["pattern"], "file:out/**");
    }
}

#[test]
fn one_script_can_ask_many_times_and_keeps_its_state() {
    let webs = [(); 2].map(|()| Server::http(|_| Reply::ok("hi")));
    let ports = json!(webs.each_ref().map(|web| web.port));
    let script = format!(
        "const got = await Promise.all({ports}.map(async (port) => (await fetch('http://127.0.0.1:' + port)).text()));
        try {{ nocturn.call('file_write', {{ path: 'a', content: '' }}) }} catch (error) {{ got.push(error.code) }}
        print(got.join())"
    );
    for version in [OLD, NEW] {
        let scratch = Scratch::new();
        let mut choices = ["allow once", "allow once", "deny"].into_iter();
        let result = Client::asking(&scratch, version, &[]).attend(code(&script), |_| choose(choices.next().unwrap()));
        assert_eq!(result.unwrap(), "hi,hi,denied");
    }
    assert_eq!(webs.map(|web| web.requests().len()), [2, 2]);
}

#[test]
fn a_client_that_cannot_or_may_not_ask_is_never_asked() {
    let scratch = Scratch::new();
    let cases = [
        (json!({}), "-v"),
        (json!({ "elicitation": { "url": {} } }), "-v"),
        (json!({ "elicitation": { "form": {} } }), "--no-elicitation"),
    ];
    for (capabilities, flag) in cases {
        for version in [OLD, NEW] {
            let mut client = Client::with(&scratch, version, capabilities.clone(), &[ALLOW_LOG, flag]);
            let denial = client.attend(code(LOG_THEN_WRITE), never).unwrap_err();
            assert_has(
                &denial,
                "nobody to ask: neither `nocturn approvals` nor the page of `nocturn serve`",
            );
            assert_has(&denial, "--allow file:out/a");
        }
    }
}

#[test]
fn the_questions_of_a_client_that_cannot_ask_go_to_nocturn_approvals() {
    for version in [OLD, NEW] {
        let scratch = Scratch::new();
        let mut terminal = scratch.nocturn(&["approvals"]).env("NO_COLOR", "1").in_terminal();
        terminal.expect("Waiting for questions");
        let mut client = Client::new(&scratch, version, &[ALLOW_LOG]);
        let cancelled = client.send("tools/call", code(LOG_THEN_WRITE));
        terminal.expect("direct wants file_write to change out/a");
        client.cancel(cancelled);
        terminal.expect("Withdrawn");

        let call = client.send("tools/call", code(LOG_THEN_WRITE));
        terminal.answer("y");
        assert_eq!(text(&client.response(call)["result"]).unwrap(), "written");
        assert_eq!(scratch.get("log"), "..");
    }
}

#[test]
fn a_client_that_fails_to_ask_counts_as_one_that_cannot() {
    let scratch = Scratch::new();
    let mut client = Client::asking(&scratch, OLD, &[ALLOW_LOG]);
    let call = client.send("tools/call", code(LOG_THEN_WRITE));
    let form = client.expect("elicitation/create");
    client.write(&json!({ "jsonrpc": "2.0", "id": form["id"], "error": { "code": -32601, "message": "no" } }));
    assert_has(
        &text(&client.response(call)["result"]).unwrap_err(),
        "there is nobody to ask",
    );
}

#[test]
fn a_client_that_leaves_with_a_question_open_is_not_logged_as_the_users_no() {
    let scratch = Scratch::new();
    let mut client = Client::asking(&scratch, OLD, &[]);
    client.send("tools/call", code(LOG_THEN_WRITE));
    client.expect("elicitation/create");
    client.leave().ok();
    assert_eq!(scratch.logged(&["ruling", "by"]), ["deny nobody to ask"]);
}

#[test]
fn cancelling_a_call_withdraws_its_question_and_a_late_yes_does_nothing() {
    let scratch = Scratch::new();
    let mut client = Client::asking(&scratch, OLD, &[ALLOW_LOG]);
    let mut call = code(LOG_THEN_WRITE);
    call["_meta"] = json!({ "progressToken": "p" });
    let call = client.send("tools/call", call);
    let form = client.expect("elicitation/create");
    assert_eq!(
        client.expect("notifications/progress")["params"]["message"],
        "Waiting for approval"
    );
    client.cancel(call);
    assert_eq!(
        client.expect("notifications/cancelled")["params"]["requestId"],
        form["id"]
    );
    client.write(&json!({ "jsonrpc": "2.0", "id": form["id"], "result": choose("allow file:out/a always") }));
    wait_for("the log", || {
        scratch
            .logged(&["outcome", "tool"])
            .into_iter()
            .find(|it| it == "cancelled code_run")
    });
    client.leave().ok();
    assert_eq!((grants(&scratch), scratch.mnt("out").exists()), (json!([]), false));
}

#[test]
fn the_terminal_is_never_asked() {
    let scratch = Scratch::new();
    let meta =
        json!({ "io.modelcontextprotocol/protocolVersion": NEW, "io.modelcontextprotocol/clientCapabilities": {} });
    let params = json!({ "name": "file_write", "arguments": { "path": "a", "content": "" }, "_meta": meta });
    let line = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
    let screen = scratch
        .nocturn(&["mcp"])
        .stdin(format!("{line}\n"))
        .in_terminal()
        .finish()
        .stderr;
    let (_workspace, answer) = screen.split_once('\n').unwrap();
    assert_has(
        &text(&serde_json::from_str::<Value>(answer).unwrap()["result"]).unwrap_err(),
        "nobody to ask",
    );
}
