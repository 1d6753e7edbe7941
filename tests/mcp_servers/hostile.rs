//! Servers that send too much, or nonsense, or nothing.

use super::{ALLOW, call, count, listing, script, with_server};
use crate::support::{assert_has, json};

#[test]
fn an_endless_list_is_cut_off_and_the_other_tools_are_still_listed() {
    for (kind, limit) in [
        ("empty-pages", "1000 pages"),
        ("many-tools", "1000 tools"),
        ("heavy-pages", "16"),
    ] {
        let (tools, warnings) = listing(&with_server(kind, ""), &["--timeout=2m"]);
        assert!(tools.is_empty());
        assert_has(&warnings, &format!("goes past {limit}"));
    }
}

#[test]
fn a_flood_ends_the_server_and_the_next_call_starts_another() {
    let scratch = with_server("legacy", "");
    for (tool, args, code, words) in [
        ("endless", json!({}), "too_large", "larger than the limit of 16"),
        ("dense", json!({}), "too_large", "more than 500000 JSON values"),
        (
            "flood",
            json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }),
            "failed",
            "a flood of requests",
        ),
    ] {
        let printed = script(
            &scratch,
            &format!("print(attempt('{tool}', {args})); print(attempt('echo'))"),
        );
        assert!(
            printed.starts_with(code) && printed.contains(words) && printed.ends_with("\n{}\n"),
            "{printed}"
        );
    }
    assert_eq!(count(&scratch, "start"), 6);
}

#[test]
fn silence_and_chatter_both_run_into_the_time_limit() {
    let scratch = with_server("mute", "");
    scratch
        .call("srv_echo", json!({}), &[ALLOW, "--timeout=300ms"])
        .fails(4, "--timeout");
    assert_has(
        &listing(&scratch, &["--timeout=300ms"]).1,
        "did not list its tools within 300ms",
    );
    let chatter =
        json!({ "jsonrpc": "2.0", "method": "notifications/message", "params": { "level": "info", "data": 1 } });
    with_server("legacy", "")
        .call("srv_flood", chatter, &[ALLOW, "--timeout=1s"])
        .fails(4, "--timeout");
}

#[test]
fn an_answer_that_cannot_be_parsed_fails_its_call() {
    call(&with_server("legacy", ""), "garble", json!({})).fails(1, "its answer cannot be read");
}

#[test]
fn arguments_of_too_many_values_are_refused_before_they_are_parsed() {
    let scratch = with_server("legacy", "");
    assert!(script(&scratch, "print(attempt('echo', {a: Array(600000).fill(0)}))").starts_with("too_large"));
    assert_eq!(count(&scratch, "start"), 0);
}
