//! Listing and calling, the gate, and who has a server's tools.

use super::{ALLOW, call, count, journal, listing, script, table, with_server};
use crate::support::{assert_has, json};

#[test]
fn both_generations_are_listed_across_pages_and_called() {
    for (kind, greetings) in [("legacy", 1), ("modern", 0), ("fragile", 1)] {
        let scratch = with_server(kind, "");
        assert_eq!(
            call(&scratch, "echo", json!({ "s": "é\n" })).json(),
            json!({ "s": "é\n" })
        );
        assert_eq!(count(&scratch, "initialize"), greetings, "{kind}");
        let (tools, warnings) = listing(&scratch, &[]);
        assert_eq!((tools.len(), warnings.as_str()), (13, ""));
        assert_eq!(
            [&tools[0]["name"], &tools[0]["gate"], &tools[0]["description"]],
            ["srv_defer", "mcp", "Does defer"]
        );
        assert_eq!(tools[0]["parameters"]["properties"]["n"]["type"], "integer");
    }
}

#[test]
fn a_replay_starts_no_server_and_compares_each_argument() {
    let scratch = with_server("modern", "");
    let recorded = scratch
        .run(&["call", "srv_echo", "--arg=n=1", ALLOW, "--record=run.jsonl"])
        .ok();
    assert_eq!(
        scratch
            .run(&["call", "srv_echo", "--arg=n=1", "--replay=run.jsonl"])
            .ok(),
        recorded
    );
    scratch
        .run(&["call", "srv_echo", "--arg=n=2", "--replay=run.jsonl"])
        .fails(1, "differs from the recording");
    assert_eq!(count(&scratch, "start"), 1);
}

#[test]
fn a_repeated_arg_is_recorded_and_replayed() {
    let scratch = with_server("modern", "");
    let call = |flags: &[&str]| scratch.run(&[&["call", "srv_echo", "--arg=all=a"], flags].concat());
    assert_eq!(
        call(&["--arg=all=b", ALLOW, "--record=run.jsonl"]).json(),
        json!({ "all": ["a", "b"] })
    );
    assert_eq!(
        call(&["--arg=all=b", "--replay=run.jsonl"]).json(),
        json!({ "all": ["a", "b"] })
    );
    call(&["--arg=all=c", "--replay=run.jsonl"]).fails(1, "differs from the recording");
    call(&["--arg=n=1", "--arg=n=2", ALLOW]).fails(2, "given twice");
}

#[test]
fn a_server_starts_once_and_only_for_a_call_that_is_allowed() {
    let scratch = with_server("legacy", "");
    scratch
        .js("nocturn.now(); try { nocturn.call('no_such', {}) } catch {}", &[])
        .ok();
    scratch
        .call("srv_echo", json!({}), &[])
        .fails(3, "--allow mcp:srv/echo");
    scratch
        .run(&["call", "srv_echo", "--arg", "n=1"])
        .fails(3, "--allow mcp:srv/echo");
    scratch
        .call("srv_echo", json!({}), &[ALLOW, "--deny=mcp:*/echo"])
        .fails(3, "nothing overrides a deny rule");
    call(&scratch, "echo", json!([])).fails(2, "must be a JSON object");
    assert_eq!(journal(&scratch), [""; 0]);

    assert_eq!(
        script(&scratch, "print(attempt('echo', {n: 1}), attempt('echo', {n: 2}))"),
        "{\"n\":1} {\"n\":2}\n"
    );
    assert_eq!(
        [
            count(&scratch, "start"),
            count(&scratch, "tools/list"),
            count(&scratch, "end")
        ],
        [1, 3, 1]
    );
    assert_eq!(
        scratch.logged(&["kind", "target", "ruling"]).last().unwrap(),
        "mcp srv/echo allow"
    );
}

#[test]
fn arg_values_are_typed_by_the_servers_schema() {
    let scratch = with_server("legacy", "");
    let typed = scratch.run(&["call", "srv_echo", "--arg", "n=1", "--arg", "s=2", ALLOW]);
    assert_eq!(typed.json(), json!({ "n": 1, "s": "2" }));
    scratch
        .run(&["call", "srv_echo", "--arg", "n=one", ALLOW])
        .fails(2, "not of type integer");
}

#[test]
fn the_question_shows_the_arguments_as_text_and_the_log_does_not() {
    let scratch = with_server("legacy", "");
    let args = json!({ "s": "drop\n\u{202e}table" }).to_string();
    let mut terminal = scratch
        .nocturn(&["call", "srv_echo", &args, "--arg", "n=1"])
        .in_terminal();
    terminal.expect(r#""s": "drop\n\u{202e}table""#).answer("n");
    assert_eq!(terminal.finish().status, 3);
    let mut terminal = scratch.nocturn(&["call", "srv_echo", "--arg", "n=1"]).in_terminal();
    assert_eq!(terminal.expect(r#""n": 1"#).answer("y").finish().status, 0);
    assert!(!scratch.read("workspace/audit.jsonl").contains("drop"));
}

#[test]
fn an_unknown_tool_gets_its_nearest_spelling() {
    let scratch = with_server("legacy", "");
    call(&scratch, "ecoh", json!({})).fails(2, "did you mean `srv_echo`?");
    call(&scratch, "zzz", json!({})).fails(2, "it has defer, dense,");
    scratch.call("srvv_echo", json!({}), &[]).fails(2, "srv_<tool>");
    let typo = "nocturn.call('srv_echo', {}); nocturn.call('srv_ecoh', {})";
    scratch
        .js(typo, &["--allow=mcp:srv/echo"])
        .fails(1, "did you mean `srv_echo`?");
}

#[test]
fn a_result_is_text_or_structured_or_whole() {
    let scratch = with_server("legacy", "");
    let reply = |result| call(&scratch, "reply", json!({ "result": result }));
    let text = json!({ "type": "text", "text": "a" });
    let image = json!({ "type": "image", "data": "AA==", "mimeType": "image/png" });
    assert_eq!(reply(json!({ "content": [text, text] })).ok(), "a\na");
    assert_eq!(reply(json!({ "content": [] })).ok(), "");
    assert_eq!(
        reply(json!({ "content": [text], "structuredContent": { "n": 1 } })).json(),
        json!({ "n": 1 })
    );
    let whole = json!({ "content": [text, image], "structuredContent": { "n": 1 } });
    assert_eq!(reply(whole.clone()).json(), whole);
}

#[test]
fn a_tools_failure_is_an_error_and_costs_no_restart() {
    let scratch = with_server("legacy", "");
    let printed = script(
        &scratch,
        "print(attempt('reply', {result: {isError: true, content: [{type: 'text', text: 'no such row'}]}}));
         print(attempt('reply', {error: {code: -32602, message: 'n is odd'}}));
         print(attempt('reply', {error: {code: -32603, message: 'oops'}}));
         print(attempt('reply', {result: {content: 7}}));",
    );
    let lines: Vec<_> = printed.lines().collect();
    for (line, (code, words)) in [
        ("failed", "srv_reply failed: no such row"),
        ("invalid_args", "srv refused the arguments: n is odd"),
        ("failed", "error -32603: oops"),
        ("failed", "not valid MCP"),
    ]
    .into_iter()
    .enumerate()
    {
        assert!(
            lines[line].starts_with(code) && lines[line].contains(words),
            "{printed}"
        );
    }
    assert_eq!(count(&scratch, "start"), 1);
}

#[test]
fn a_call_that_is_put_off_is_repeated_and_one_that_wants_input_fails() {
    let scratch = with_server("modern", "");
    assert_eq!(call(&scratch, "defer", json!({})).ok(), "ran defer");
    let wanted = json!({ "resultType": "input_required", "inputRequests": { "a": { "method": "roots/list" } } });
    call(&scratch, "reply", json!({ "result": wanted })).fails(1, "does not pass on");
    let for_ever = json!({ "resultType": "input_required", "requestState": "again" });
    call(&scratch, "reply", json!({ "result": for_ever })).fails(1, "put the call off 10 times");
}

#[test]
fn odd_and_colliding_names_each_reach_their_own_tool() {
    let scratch = with_server("odd", "");
    let (tools, warnings) = listing(&scratch, &[]);
    assert_eq!(tools.len(), 8);
    for tool in tools.iter().filter(|tool| tool["name"] != "srv_bare") {
        let original = tool["description"].as_str().unwrap().strip_prefix("Does ").unwrap();
        assert_eq!(
            scratch.call(tool["name"].as_str().unwrap(), json!({}), &[ALLOW]).ok(),
            format!("ran {original}")
        );
    }
    assert_eq!(call(&scratch, "a_b", json!({})).ok(), "ran a_b");
    for words in ["`twin` is left out", "`vast` is left out", "it has no name"] {
        assert_has(&warnings, words);
    }
    assert!(!scratch.run(&["tools"]).ok().contains('\u{1b}'));
    scratch
        .call("srv_get_user", json!({}), &[ALLOW, "--deny=mcp:srv/get user"])
        .fails(3, "nothing overrides");
}

#[test]
fn neither_a_plugin_nor_a_skill_has_a_servers_tools() {
    let scratch = with_server("legacy", "");
    let probe =
        "try { nocturn.call('srv_echo', {}) } catch (error) { return error.code + error.message.includes('MCP') }";
    scratch.plugin("all", "uses = ['*']", &format!("() => {{ {probe} }}"));
    assert_eq!(scratch.call_plugin("all", &[ALLOW]).ok(), "unknown_toolfalse");
    scratch.plugin("named", "uses = ['srv_echo']", "() => 1");
    scratch.call_plugin("named", &[ALLOW]).fails(2, "is not a base tool");
    scratch.write(
        "workspace/skills/s/SKILL.md",
        "---\nname: s\ndescription: Probes\n---\nRun it.\n",
    );
    scratch.write("workspace/skills/s/a.js", format!("print((() => {{ {probe} }})())"));
    assert_eq!(
        scratch.run(&["skill", "run", "s", "a.js", ALLOW]).ok(),
        "unknown_toolfalse\n"
    );
    assert_eq!(journal(&scratch), [""; 0]);
}

#[test]
fn of_a_plugin_and_a_server_the_first_keeps_a_name() {
    let scratch = with_server("legacy", "");
    scratch.write(
        "srv/plugin.toml",
        "name = 'srv'\nversion = '1'\n[[tools]]\nname = 'echo'\ndescription = 'Mine'\n",
    );
    scratch.write("srv/plugin.js", "export const echo = () => 'the plugin'");
    scratch
        .run(&["plugin", "install", "-y", "srv"])
        .fails(2, "belongs to the MCP server srv");
    scratch.configure("");
    scratch.run(&["plugin", "install", "-y", "srv"]).ok();
    scratch.configure(&table("srv", "legacy"));
    assert_eq!(scratch.run(&["call", "srv_echo", "--arg", "n=1"]).ok(), "the plugin");
    let (tools, warnings) = listing(&scratch, &[]);
    assert_eq!(tools.len(), 12);
    assert_has(&warnings, "`srv_echo` is left out: the plugin srv has its name");
}

#[test]
fn a_marked_run_needs_leave_to_send_to_a_server() {
    let scratch = with_server("modern", "");
    scratch.put("pay", "salary");
    let script = "nocturn.call('srv_echo', { text: await nocturn.fs.readFile('pay') })";
    scratch
        .js(script, &[super::ALLOW, "--private=pay"])
        .fails(3, "--allow send:mcp:srv/echo");
    assert_eq!(super::count(&scratch, "tools/call"), 0);
    scratch
        .js(script, &[super::ALLOW, "--private=pay", "--allow=send:mcp:srv/*"])
        .ok();
}
