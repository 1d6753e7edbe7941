//! A server's tools, passed on by `nocturn mcp`.

use super::{ALLOW, count, journal, with_server};
use crate::mcp::client::{Client, NEW, OLD, choose};
use crate::support::{Value, assert_has, json, wait_for};

#[test]
fn a_client_is_offered_the_tools_once_it_lists_and_asks_its_user_before_a_call() {
    for version in [OLD, NEW] {
        let scratch = with_server("legacy", "");
        let mut client = Client::asking(&scratch, version, &[]);
        client.call("time_now", json!({})).unwrap();
        assert_eq!(journal(&scratch), [""; 0]);

        wait_for("the list", || {
            client.names().contains(&"srv_echo".to_owned()).then_some(())
        });
        assert_eq!(client.tool("srv_echo")["annotations"]["readOnlyHint"], false);
        assert_has(
            &client.call("code_types", json!({ "tools": ["srv_echo"] })).unwrap(),
            "n?: number",
        );
        let call = json!({ "name": "srv_echo", "arguments": { "n": 1 } });
        assert_has(
            &client
                .attend(call.clone(), |_| json!({ "action": "decline" }))
                .unwrap_err(),
            "denied",
        );
        let read_and_allow = |form: &Value| {
            assert_eq!(
                form["message"],
                "nocturn: direct wants srv_echo to call srv/echo\n\"n\": 1"
            );
            choose("allow once")
        };
        assert_eq!(client.attend(call, read_and_allow).unwrap(), r#"{"n":1}"#);
        client.leave().ok();
        assert_eq!(
            [
                count(&scratch, "start"),
                count(&scratch, "tools/call"),
                count(&scratch, "end")
            ],
            [1; 3]
        );
    }
}

#[test]
fn a_cage_holds_for_a_servers_tools_and_one_that_has_none_starts_nothing() {
    let scratch = with_server("legacy", "");
    let mut client = Client::new(&scratch, OLD, &["--tools=code_run,file_*", ALLOW]);
    assert!(client.names().iter().all(|name| !name.starts_with("srv_")));
    assert_has(
        &client.run("nocturn.call('srv_echo', {})").unwrap_err(),
        "no tool `srv_echo`",
    );
    assert_eq!(journal(&scratch), [""; 0]);

    let mut client = Client::new(&scratch, OLD, &["--tools=srv_ec*", ALLOW]);
    assert_eq!(wait_for("the tool", || client.call("srv_echo", json!({})).ok()), "{}");
    assert_has(&client.call("srv_pid", json!({})).unwrap_err(), "unknown_tool");
}

#[test]
fn a_server_that_is_silent_or_dead_costs_a_client_only_its_own_tools() {
    let scratch = with_server("mute", "[mcp.gone]\ncommand = 'no-such-program'");
    assert!(
        Client::new(&scratch, OLD, &["--timeout=1h"])
            .names()
            .contains(&"file_read".to_owned())
    );
    let mut client = Client::new(&scratch, OLD, &["--tools=gone_*,time_now"]);
    assert_eq!(client.names(), ["time_now"]);
    assert_has(&client.leave().stderr, "warning: the MCP server gone cannot be started");
}
