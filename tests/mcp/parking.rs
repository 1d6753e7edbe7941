//! The state that a client of 2026-07-28 holds between a question and its answer.

use super::client::{Client, NEW, choose, code, retry, text};
use super::{ALLOW_LOG, LOG_THEN_WRITE};
use crate::support::{Scratch, json, wait_for};

const INVALID_PARAMS: i64 = -32602;

#[test]
fn a_state_works_once_and_only_for_the_call_that_it_came_from() {
    let scratch = Scratch::new();
    let call = code(LOG_THEN_WRITE);
    let mut client = Client::asking(&scratch, NEW, &[ALLOW_LOG]);
    let asked = client.request("tools/call", call.clone());
    let right = retry(&call, &asked, choose("allow once"));
    let changed = |key: &str, value| {
        let mut wrong = right.clone();
        wrong[key] = value;
        wrong
    };
    let mut stateless = right.clone();
    stateless.as_object_mut().unwrap().remove("requestState");
    for wrong in [
        changed("requestState", json!("")),
        changed("requestState", json!("0".repeat(32))),
        changed(
            "requestState",
            json!(format!("{}0", asked["requestState"].as_str().unwrap())),
        ),
        changed("name", json!("time_now")),
        changed("arguments", json!({ "source": "1" })),
        stateless,
    ] {
        assert_eq!(client.refusal("tools/call", wrong), INVALID_PARAMS);
    }
    assert_eq!(
        Client::asking(&scratch, NEW, &[ALLOW_LOG]).refusal("tools/call", right.clone()),
        INVALID_PARAMS
    );
    assert!(!scratch.mnt("out").exists());

    assert_eq!(text(&client.request("tools/call", right.clone())).unwrap(), "written");
    assert_eq!(client.refusal("tools/call", right), INVALID_PARAMS);
    assert_eq!(scratch.get("log"), ".");
}

#[test]
fn a_retry_without_the_answer_is_asked_again_under_a_new_state() {
    let scratch = Scratch::new();
    let call = code(LOG_THEN_WRITE);
    let mut client = Client::asking(&scratch, NEW, &[ALLOW_LOG]);
    let first = client.request("tools/call", call.clone());
    let mut empty = retry(&call, &first, json!(null));
    empty["inputResponses"] = json!({ "other": choose("allow once") });
    let second = client.request("tools/call", empty);
    assert_eq!(second["inputRequests"], first["inputRequests"]);
    assert_eq!(
        client.refusal("tools/call", retry(&call, &first, choose("allow once"))),
        INVALID_PARAMS
    );
    text(&client.request("tools/call", retry(&call, &second, choose("allow once")))).unwrap();
    assert_eq!(scratch.get("log"), ".");
}

#[test]
fn abandoned_questions_make_way_oldest_first() {
    let scratch = Scratch::new();
    let mut client = Client::asking(&scratch, NEW, &[]);
    let call = |n: usize| json!({ "name": "file_write", "arguments": { "path": n.to_string(), "content": "" } });
    let asked: Vec<_> = (0..17).map(|n| client.request("tools/call", call(n))).collect();
    wait_for("the oldest to end", || {
        (scratch.logged(&["outcome"]) == ["cancelled"]).then_some(())
    });
    assert_eq!(
        client.refusal("tools/call", retry(&call(0), &asked[0], choose("allow once"))),
        INVALID_PARAMS
    );
    text(&client.request("tools/call", retry(&call(1), &asked[1], choose("allow once")))).unwrap();
    client.leave().ok();
    assert_eq!(
        scratch
            .logged(&["outcome"])
            .iter()
            .filter(|it| *it == "cancelled")
            .count(),
        16
    );
    assert_eq!(std::fs::read_dir(scratch.mnt("")).unwrap().count(), 1);
}
