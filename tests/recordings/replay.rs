//! What a replay repeats, and where it stops.

use std::fs;
use std::sync::{Mutex, mpsc};

use super::{RECORD, REPLAY, drop_clocks, lines, round_trip};
use crate::support::{Reply, Scratch, Server, assert_has, json, repository};

const WRITE: &str = "--allow=file:*";

#[test]
fn a_replay_touches_no_file_and_no_server() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok(vec![0, 255]));
    scratch.put("in", "text");
    let code = format!(
        "print(await nocturn.fs.readFile('in')); await nocturn.fs.move('in', 'out');
         print(await (await fetch('{}', {{ method: 'POST' }})).bytes())",
        server.url("/")
    );
    let recorded = scratch.js(&code, &[RECORD, WRITE, &server.allow()]).ok();
    assert_eq!(recorded, "text\nUint8Array(2) [ 0, 255 ]\n");
    fs::rename(scratch.mnt("out"), scratch.mnt("in")).unwrap();
    let logged = scratch.logged(&["tool"]).len();

    assert_eq!(scratch.js(&code, &[REPLAY]).ok(), recorded);
    assert!(!scratch.mnt("out").exists());
    assert_eq!(server.requests().len(), 1);
    assert_eq!(scratch.logged(&["tool"])[logged..], ["code_run"]);
}

#[test]
fn the_clock_and_entropy_are_real_when_recorded_and_the_same_when_replayed() {
    let scratch = Scratch::new();
    let code = "const before = performance.now(); await new Promise((wake) => setTimeout(wake, 20));
        const bytes = crypto.getRandomValues(new Uint8Array(65536));
        print(JSON.stringify([Math.random(), crypto.randomUUID(), new Set(bytes).size, performance.now() - before,
            Date.now() / 1000, nocturn.now().unix]))";
    let [first, second] = [(); 2].map(|()| round_trip(&scratch, &["run", "-e", code], &[]).json());
    assert!(first[0] != second[0] && first[1] != second[1]);
    let number = |index: usize| first[index].as_f64().unwrap();
    assert!(
        number(2) == 256.0 && number(3) >= 20.0 && (number(4) - number(5)).abs() < 120.0,
        "{first}"
    );
}

#[test]
fn code_that_prints_more_reads_the_clock_more_and_sleeps_longer_still_replays() {
    let scratch = Scratch::new();
    scratch.js("nocturn.now(); nocturn.now()", &[RECORD]).ok();
    let code = "const start = Date.now(); nocturn.now(); while (Date.now() < start + 5);
        await new Promise((wake) => setTimeout(wake, 3600_000)); nocturn.now();
        print(Math.round((Date.now() - start) / 60_000), Math.random())";
    let replayed = scratch.js(code, &[REPLAY]).ok();
    assert!(replayed.starts_with("60 0."), "{replayed}");
    assert_eq!(scratch.js(code, &[REPLAY]).ok(), replayed);
}

#[test]
fn concurrent_fetches_and_timers_finish_in_the_recorded_order() {
    let (release, released) = mpsc::channel();
    let released = Mutex::new(released);
    let server = Server::http(move |request| {
        match &*request.path {
            "/held" => released.lock().unwrap().recv().unwrap(),
            "/release" => release.send(()).unwrap(),
            "/never" => return Reply::never(),
            _ => {}
        }
        Reply::ok(request.path.clone())
    });
    let code = format!(
        "const get = (path, options) => fetch('{}' + path, options).then((it) => it.text(), (it) => it.name).then(print);
         const ticking = setInterval(() => console.error(performance.now()), 1), abort = new AbortController();
         const [held, never] = [get('/held'), get('/never', {{ signal: abort.signal }})];
         await get('/quick'); await Promise.all([held, ...Array.from({{ length: 40 }}, (_, n) => get('/' + n)), get('/release')]);
         abort.abort(); await never; clearInterval(ticking)",
        server.url("")
    );
    let printed = round_trip(&Scratch::new(), &["run", "-e", &code], &[&server.allow()]).ok();
    assert!(
        printed.starts_with("/quick\n") && printed.ends_with("AbortError\n"),
        "{printed}"
    );
    assert_eq!(printed.lines().count(), 44);
}

#[test]
fn the_first_difference_stops_the_run_whatever_it_catches_and_both_calls_are_shown() {
    let scratch = Scratch::new();
    let stat =
        |path: &str| format!("try {{ nocturn.call('file_stat', {{ path: '{path}' }}) }} catch {{}} print('on');");
    scratch.js(&(stat("a") + &stat("b")), &[RECORD]).ok();
    drop_clocks(&scratch);
    let differs = |code: String, line: u8, recorded: &str, found: &str| {
        let expected = format!("run.jsonl:{line}\n  the recorded run {recorded}\n          this run {found}\n");
        scratch.js(&code, &[REPLAY]).fails(1, &expected).stdout.clone()
    };
    let call = |path| format!(r#"calls file_stat {{"path":"{path}"}}"#);
    assert_eq!(
        differs(stat("a") + &stat("c") + &stat("b"), 3, &call("b"), &call("c")),
        "on\n"
    );
    differs(stat("a"), 3, &call("b"), "ends");
    differs(stat("a") + &stat("b") + &stat("c"), 4, "ends", &call("c"));
    scratch
        .js("throw Error('early')", &[REPLAY])
        .fails(1, "this run ends\nThe run itself failed: early");
    scratch
        .js(&(stat("a") + &stat("b") + "process.exit(7)"), &[REPLAY])
        .fails(7, "did not end as at run.jsonl:4");
}

#[test]
fn a_difference_deep_in_long_arguments_is_in_view() {
    let scratch = Scratch::new();
    let code = |word| format!("await nocturn.fs.writeFile('a', 'x'.repeat(1e5) + '{word}\\x9b' + 'y'.repeat(1e5))");
    scratch.js(&code("old"), &[RECORD, WRITE]).ok();
    let replayed = scratch.js(&code("new"), &[REPLAY]);
    replayed
        .fails(1, "calls file_write")
        .fails(1, r"xold\u{9b}y")
        .fails(1, r"xnew\u{9b}y");
    assert!(replayed.stderr.len() < 1500);
}

#[test]
fn failures_keep_their_code_their_message_and_their_exit_status() {
    let scratch = Scratch::new();
    let caught = "for (const tool of ['file_read', 'no_such', 'code_run', 'file_list'])
        try { nocturn.call(tool, { path: 'none' }) } catch (error) { print(error.code, error.message) }";
    assert_has(&round_trip(&scratch, &["run", "-e", caught], &[]).ok(), "not_found");
    round_trip(&scratch, &["run", "-e", "await nocturn.fs.writeFile('a', 'x')"], &[]).fails(3, "--allow file:a");
    round_trip(&scratch, &["run", "-e", "print(Date.now()); process.exit(9)"], &[]).fails(9, "");
    round_trip(
        &scratch,
        &[
            "run",
            "--memory=16MiB",
            "-e",
            "nocturn.now(); 'x'.repeat(1e8).at(5).b.c",
        ],
        &[],
    )
    .fails(4, "memory");
}

#[test]
fn a_run_that_timed_out_stops_at_the_same_place() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::never());
    let url = server.url("/");
    for wait in [
        "await new Promise((wake) => setTimeout(wake, 1e6))".to_owned(),
        format!("await fetch('{url}')"),
        format!("try {{ nocturn.call('http_read', {{ url: '{url}' }}) }} catch {{}}"),
    ] {
        let code = format!("{wait}; print('too far')");
        let recorded = round_trip(&scratch, &["run", "-e", &code], &["--timeout=300ms", &server.allow()]);
        assert_eq!(recorded.fails(4, "longer than its limit of 300ms").stdout, "");
    }
}

#[test]
fn a_plugin_that_a_script_called_is_replayed_with_its_log_and_need_not_be_installed() {
    let scratch = Scratch::new();
    scratch.put("a", "text");
    let tool = "() => { print('reading'); return nocturn.call('file_read', { path: 'a' }) + Math.random() }";
    scratch.plugin("p", "uses = ['file_read']\ninstance = 'kept'", tool);
    scratch.run(&["plugin", "install", "-y", "p"]).ok();
    let code = "print(nocturn.call('p_run', {}), nocturn.call('p_run', {}), Math.random())";
    let recorded = scratch.js(code, &[RECORD]);
    assert_eq!(recorded.fails(0, "reading").stderr, "[p]: reading\n".repeat(2));
    assert!(
        lines(&scratch)
            .iter()
            .any(|line| line["by"] == "plugin:p" && line["tool"] == "file_read")
    );

    let elsewhere = scratch.js(code, &[REPLAY, "--workspace=empty"]);
    assert_eq!(elsewhere.to_string(), recorded.to_string());
    assert_has(&round_trip(&scratch, &["call", "p_run"], &[]).ok(), "text0.");
}

#[test]
fn a_base_tool_and_code_run_can_be_called_directly() {
    let scratch = Scratch::new();
    round_trip(
        &scratch,
        &[
            "call",
            "file_write",
            "--arg=path=a",
            "--arg=content=x",
            "--arg=append=true",
        ],
        &[WRITE],
    )
    .ok();
    assert_eq!(scratch.get("a"), "x");
    scratch
        .run(&["call", "file_read", "--arg=path=a", REPLAY])
        .fails(1, "this run calls file_read");
    round_trip(&scratch, &["call", "file_read", "--arg=path=none"], &[]).fails(1, "no such file");
    round_trip(
        &scratch,
        &["call", "code_run", "--arg=source=print(Math.random(), nocturn.now())"],
        &[],
    )
    .ok();
}

#[test]
fn a_skills_script_replays() {
    let scratch = Scratch::new();
    scratch.write("tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies\n---\nRun it.");
    scratch.write("tidy/run.js", "await nocturn.fs.remove('a'); print(Math.random())");
    scratch.put("a", "");
    scratch.run(&["skill", "install", "-y", "tidy"]).ok();
    round_trip(&scratch, &["skill", "run", "tidy", "run.js"], &[WRITE]).ok();
}

#[test]
fn modules_replay_through_each_way_of_calling() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok("served"));
    let get = json!({ "url": server.url("/") });
    let remove = json!({ "tool": "file_remove", "args": { "path": "a" } });
    scratch.put("a", "text");
    for (module, export, uses, input, expected) in [
        ("extism-http", "body", "http_read", get, "served"),
        ("forward", "run", "file_read", json!({ "path": "a" }), "text"),
        ("pointer-abi", "_start", "file_remove", remove, "removed"),
    ] {
        let module = repository(&format!("tests/guests/{module}.wat"));
        let input = format!("{input:#}");
        let command = [
            "call",
            "--plugin",
            module.to_str().unwrap(),
            export,
            "--uses",
            uses,
            "--input",
            &input,
        ];
        assert_has(
            &round_trip(&scratch, &command, &[WRITE, &server.allow()]).ok(),
            expected,
        );
    }
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_replay_leaves_a_due_reminder_to_the_next_command() {
    let scratch = Scratch::new();
    scratch
        .js("nocturn.remind('2999-01-01T00:00:00Z', 'stretch')", &[RECORD])
        .ok();
    scratch.write(
        "workspace/reminders.json",
        scratch.read("workspace/reminders.json").replace("2999-", "2001-"),
    );
    assert_eq!(
        scratch
            .js("nocturn.remind('2999-01-01T00:00:00Z', 'stretch')", &[REPLAY])
            .fails(0, "")
            .stderr,
        ""
    );
    assert_eq!(scratch.js("", &[]).stderr, "reminder: stretch\n");
}
