//! Several `fetch`es at once: their bound, their questions, and how they end.

use std::sync::{Arc, Barrier, RwLock};

use serde_json::json;

use super::fetch::run;
use crate::support::{Outcome, Reply, Scratch, Server, assert_has, wait_for};

/// Never answers `/never`, and answers `/after` only once that has been asked for.
fn stalling() -> Server {
    let both = Barrier::new(2);
    Server::http(move |request| {
        both.wait();
        if request.path == "/never" {
            Reply::never()
        } else {
            Reply::ok("after")
        }
    })
}

fn outcomes(scratch: &Scratch) -> Vec<String> {
    let ends = scratch.audit().into_iter().filter(|line| line["tool"] == "http_read");
    ends.filter_map(|line| Some(line["outcome"].as_str()?.to_owned()))
        .collect()
}

#[test]
fn twenty_requests_are_open_at_once_and_each_gets_its_own_response() {
    let all = Barrier::new(20);
    let server = Server::http(move |request| {
        all.wait();
        Reply::ok(request.path.trim_start_matches('/'))
    });
    let code = "const numbers = [...Array(100).keys()];
        const texts = await Promise.all(numbers.map(async n => (await fetch(url + n)).text()));
        print(texts.join() === numbers.join())";
    assert_eq!(run(&server, code).ok(), "true\n");
}

#[test]
fn requests_past_the_bound_wait_in_the_guest_and_an_abort_withdraws_them() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::never());
    let code = "const stop = new AbortController();
        const all = Array.from({ length: 1100 }, () => fetch(process.argv[2], stop).catch(e => e.name));
        setTimeout(() => stop.abort(), 5);
        print(...new Set(await Promise.all(all)))";
    assert_eq!(
        scratch.js(code, &[&server.allow(), "--", &server.url("/")]).ok(),
        "AbortError\n"
    );
    assert_eq!(outcomes(&scratch), ["cancelled"; 1024]);
    assert!(server.requests().len() <= 32);
}

#[test]
fn responses_that_are_together_past_the_room_for_them_all_arrive_whole() {
    let server = Server::http(|_| Reply::ok(vec![b'a'; 9 << 20]));
    let code = "const length = async () => (await (await fetch(url)).text()).length;
        print(...new Set(await Promise.all(Array.from({ length: 6 }, length))))";
    assert_eq!(run(&server, code).ok(), format!("{}\n", 9 << 20));
}

#[test]
fn a_request_that_waits_its_turn_does_not_outlive_its_grant() {
    let revoked = Arc::new(RwLock::new(()));
    let scratch = Scratch::new();
    let until_revoked = revoked.clone();
    let not_yet = revoked.write().unwrap();
    let server = Server::http(move |_| until_revoked.read().map(|_| Reply::ok("")).unwrap());
    let grant = format!("net:{}", server.host());
    scratch.run(&["grants", "add", &grant]).ok();
    let code = "const all = await Promise.allSettled(Array.from({ length: 40 }, () => fetch(process.argv[2])));
        print(all.filter(it => it.reason?.code === 'denied').length)";
    let script = scratch.nocturn(&["run", "-e", code, "--", &server.url("/")]).spawn();
    wait_for("the rulings", || {
        (scratch.logged(&["ruling"]).len() == 40).then_some(())
    });
    scratch.run(&["grants", "revoke", &grant]).ok();
    drop(not_yet);
    assert_eq!(
        (Outcome::of(script).ok().as_str(), server.requests().len()),
        ("8\n", 32)
    );
}

#[test]
fn a_request_goes_out_while_the_script_computes_and_dies_with_it() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::never());
    let code = format!("fetch('{}'); for (;;);", server.url("/"));
    let mut script = scratch
        .nocturn(&["run", "-e", &code, &server.allow(), "--timeout=1h"])
        .spawn();
    wait_for("the request", || server.requests().pop());
    rustix::process::kill_process(rustix::process::Pid::from_child(&script), rustix::process::Signal::INT).unwrap();
    script.wait().unwrap();
    assert_eq!(outcomes(&scratch), ["cancelled"]);
}

#[test]
fn an_abort_closes_the_connection_while_the_script_goes_on() {
    let scratch = Scratch::new();
    let server = stalling();
    let code = "const [url, stop] = [process.argv[2], new AbortController()];
        fetch(url + 'never', stop).catch(print);
        await fetch(url + 'after');
        stop.abort('why');
        while (!(await nocturn.fs.stat('closed')).exists) await new Promise(go => setTimeout(go, 5));";
    let script = scratch
        .nocturn(&["run", "-e", code, &server.allow(), "--", &server.url("/")])
        .spawn();
    wait_for("the connection to close", || {
        server.requests().into_iter().find(|request| request.abandoned)
    });
    scratch.put("closed", "");
    assert_eq!(Outcome::of(script).ok(), "why\n");
}

#[test]
fn timers_run_while_a_request_is_open() {
    let code = "setImmediate(print, 'tick');
        await fetch(url, { signal: AbortSignal.timeout(20) }).catch(e => print(e.name))";
    let printed = run(&Server::http(|_| Reply::never()), code).ok();
    assert!(
        printed.contains("tick\n") && printed.contains("TimeoutError\n"),
        "{printed}"
    );
}

#[test]
fn a_request_that_never_ends_meets_the_deadline() {
    let server = Server::http(|_| Reply::never());
    Scratch::new()
        .js(
            &format!("fetch('{}')", server.url("/")),
            &[&server.allow(), "--timeout=300ms"],
        )
        .fails(4, "300ms");
}

#[test]
fn one_answer_settles_the_requests_that_wait_for_it_and_no_later_one() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok(""));
    let code = "const batch = () => Promise.allSettled(Array.from({ length: 100 }, () => fetch(process.argv[2])));
        for (const _ of [1, 2]) print(...new Set((await batch()).map(it => it.status)))";
    let mut terminal = scratch
        .nocturn(&["run", "-e", code, "--", &server.url("/")])
        .in_terminal();
    terminal
        .answer("y")
        .expect("fulfilled\r\n")
        .answer("n")
        .expect("rejected\r\n")
        .finish()
        .ok();
    assert_eq!(server.requests().len(), 100);
}

#[test]
fn a_question_does_not_stop_the_clock_of_a_script_that_is_still_computing() {
    let server = Server::http(|_| Reply::ok(""));
    let scratch = Scratch::new();
    let code = format!("fetch('{}'); for (;;);", server.url("/"));
    let outcome = scratch
        .nocturn(&["run", "-e", &code, "--timeout=300ms"])
        .in_terminal()
        .finish();
    assert!(!outcome.fails(4, "300ms").stderr.contains("Allow?"));
}

#[test]
fn a_script_prints_nothing_over_an_open_question() {
    let server = Server::http(|_| Reply::ok(""));
    let code = format!(
        "fetch('{}').catch(() => {{}}); setImmediate(print, 'later')",
        server.url("/")
    );
    let scratch = Scratch::new();
    scratch
        .nocturn(&["run", "-e", &code])
        .in_terminal()
        .answer("n")
        .expect("n\r\nlater")
        .finish()
        .ok();
}

#[test]
fn a_kept_instance_gets_nothing_from_the_requests_of_an_earlier_call() {
    let scratch = Scratch::new();
    let server = Server::http(|request| Reply::ok(request.path.as_str()));
    let tool = "async ({ url, leave }) => {
        const text = fetch(url).then(response => response.text());
        if (!leave) return [await text, globalThis.late];
        text.then(late => { globalThis.late = late });
    }";
    let folder = scratch.plugin("p", "uses = ['http_read']\ninstance = 'kept'", tool);
    scratch.run(&["plugin", "install", "-y", folder.to_str().unwrap()]).ok();
    let first = json!({ "url": server.url("/1"), "leave": true });
    let second = json!({ "url": server.url("/2") });
    let code = format!("nocturn.call('p_run', {first}); print(nocturn.call('p_run', {second}))");
    assert_eq!(scratch.js(&code, &[&server.allow()]).ok(), "[\"/2\",null]\n");
}

#[test]
fn any_call_can_be_started_and_a_ticket_must_be_ones_own() {
    let scratch = Scratch::new();
    scratch.write(
        "m.wat",
        include_str!("../guests/forward.wat").replace(r#""file_read""#, r#""call""#),
    );
    for (request, response) in [
        (r#"{"start": "file_read"}"#, "1"),
        (
            r#"{"collect": 1}"#,
            "error: invalid_args: no finished call has the ticket 1",
        ),
        (r#"{"wait": 4294967295}"#, "[]"),
        (r#"{"wait": 1, "cancel": 1}"#, "give exactly one of"),
        (r#"{"start": "http_read"}"#, "1"),
    ] {
        assert_has(
            &scratch
                .call_plugin("m.wat", &["--uses=file_read", "--input", request])
                .ok(),
            response,
        );
    }
    assert_eq!(outcomes(&scratch), ["unknown_tool"]);
}
