//! `plugin test`, and the format of its cases.

use std::os::unix::fs::symlink;

use crate::support::{Outcome, Reply, Scratch, Server, assert_has, json};

/// A plugin whose tool runs its argument `code`, so that each case says what it does.
fn subject(fields: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.plugin("p", fields, "(args) => eval(args.code)");
    scratch
}

fn test(scratch: &Scratch, flags: &[&str]) -> Outcome {
    scratch.run(&[&["plugin", "test", "p"], flags].concat())
}

/// Runs cases, each of which is its code, the rest of its file, and its complaint, which is empty if it must pass.
#[track_caller]
fn check(scratch: &Scratch, cases: &[(&str, &str, &str)]) {
    for (number, (code, rest, _)) in cases.iter().enumerate() {
        scratch.write(
            &format!("p/tests/{number:02}.toml"),
            format!("args.code = {}\n{rest}", json!(code)),
        );
    }
    let run = test(scratch, &["--json"]);
    let outcomes: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(outcomes.len(), cases.len());
    for (outcome, case @ (_, _, complaint)) in outcomes.iter().zip(cases) {
        assert_eq!(outcome["passed"], complaint.is_empty(), "{case:?}: {outcome}");
        assert_has(&outcome["complaints"].to_string(), complaint);
    }
    assert_eq!(
        run.status,
        i32::from(cases.iter().any(|(_, _, complaint)| !complaint.is_empty()))
    );
}

#[test]
fn each_kind_of_expectation_passes_and_fails() {
    let object = "({ a: 1, b: { c: 2, d: 3 } })";
    let throws = "throw Object.assign(Error('gone'), {code: 'not_found'})";
    check(
        &subject(""),
        &[
            ("'hi'", "expect.result = 'hi'", ""),
            ("'hi '", "expect.result = 'hi'", "the result differs"),
            (object, "expect.result = { b = { d = 3.0, c = 2 }, a = 1 }", ""),
            (object, "expect.result = { a = 1 }", "the result differs"),
            (object, "expect.fields.b.c = 2", ""),
            (object, "expect.fields.b.c = 3", "lacks the fields"),
            ("[1, 2]", "expect.fields = [1]", "lacks the fields"),
            ("'abc'", "expect = { contains = ['a', 'c'], lacks = ['d'] }", ""),
            ("'abc'", "expect.contains = ['a', 'd']", "is not in"),
            ("'abc'", "expect.lacks = ['b']", "should not be in"),
            (throws, "expect = { error = 'not_found', contains = ['gone'] }", ""),
            (throws, "expect.error = 'denied'", "it failed with `not_found`"),
            (throws, "[expect]", "it failed with `not_found`"),
            ("1", "expect.error = 'failed'", "should have failed"),
        ],
    );
}

#[test]
fn each_case_has_its_own_files_and_never_the_users() {
    let scratch = subject("uses = ['file_move', 'file_list']");
    scratch.put("mine", "x");
    let moves = "nocturn.fs.move('in/a', 'b')";
    check(
        &scratch,
        &[
            (
                moves,
                "files.'in/a' = 'x'\nexpect.files = { b = 'x', 'in/a' = false }",
                "",
            ),
            ("nocturn.fs.list()", "expect.result = []", ""),
            (moves, "files.'in/a' = 'x'\nexpect.files.b = 'y'", "b differs"),
            ("1", "files.a = 'x'\nexpect.files.a = false", "a should not exist"),
            ("1", "expect.files.a = ''", "cannot read a"),
            ("1", "files.'../a' = 'x'\n[expect]", "not a plain path"),
            ("1", "expect.files.'../audit.jsonl' = true", "not a plain path"),
        ],
    );
    assert_has(
        &test(&scratch, &["--only", "01", "--mnt", "workspace/mnt"]).ok(),
        "ok   01",
    );
}

#[test]
fn a_canned_call_answers_once_and_must_be_made() {
    let stat = "[[calls]]\ntool = 'file_stat'\nargs.path = 'a'\n";
    let once = format!("{stat}result.size = 7\n[expect]\n");
    let fails = format!("{stat}error = 'too_large: so big'\n");
    let twice = "['a', 'a'].map((path) => JSON.parse(nocturn.call('file_stat', { path })).size)";
    check(
        &subject("uses = ['file_stat']"),
        &[
            (twice, &format!("{once}result = [7, 0]"), ""),
            ("nocturn.fs.stat('b')", &once, "it never called file_stat"),
            (
                twice,
                &format!("{fails}[expect]\nerror = 'too_large'\ncontains = ['so big']"),
                "",
            ),
            (
                "nocturn.now()",
                "calls = [{ tool = 'time_now', result = 1 }]\n[expect]",
                "unknown_tool",
            ),
        ],
    );
}

#[test]
fn http_is_canned_within_the_plugins_hosts_and_reaches_no_server() {
    let [server, other] = [(); 2].map(|()| Server::http(|_| Reply::ok("real")));
    let scratch = subject(&format!("uses = ['http_read']\nhosts = ['{}']", server.host()));
    let get = |to: &Server| format!("JSON.parse(nocturn.call('http_read', {{ url: '{}' }}))", to.url("/"));
    let canned = "calls = [{ tool = 'http_read', result = { body.a = 1, headers.ETag = 'x' } }]\n";
    check(
        &scratch,
        &[
            (
                &get(&server),
                &format!(r#"{canned}expect.fields = {{ status = 200, body = '{{"a":1}}' }}"#),
                "",
            ),
            (&get(&server), &format!("{canned}expect.fields.headers.etag = 'x'"), ""),
            (
                &get(&server),
                "expect.error = 'denied'",
                "no [[calls]] entry answers that",
            ),
            (&get(&other), &format!("{canned}[expect]"), "it failed with `denied`"),
        ],
    );
    test(&scratch, &[&server.allow(), &other.allow()]).fails(1, "2 passed, 2 failed");
    assert!(server.requests().is_empty() && other.requests().is_empty());
}

#[test]
fn a_canned_call_is_refused_where_the_real_one_would_be() {
    let scratch = subject("uses = ['*']\nhosts = ['127.0.0.1']");
    for (tool, args, code) in [
        ("file_stat", json!({ "paht": "a" }), "invalid_args"),
        (
            "http_read",
            json!({ "url": "http://127.0.0.1/", "method": "POST" }),
            "invalid_args",
        ),
        (
            "http_write",
            json!({ "url": "http://me:pw@127.0.0.1/" }),
            "invalid_args",
        ),
        ("dns_resolve", json!({ "host": "localhost" }), "denied"),
        ("ping", json!({ "host": "localhost" }), "denied"),
    ] {
        let canned = format!("calls = [{{ tool = '{tool}', result = 'canned' }}]\nexpect.result = 'canned'");
        check(
            &scratch,
            &[(
                &format!("nocturn.call('{tool}', {args})"),
                &canned,
                &format!("it failed with `{code}`"),
            )],
        );
    }
}

#[test]
fn a_fixture_is_read_from_inside_the_plugins_folder_only() {
    let scratch = subject("");
    scratch.write("p/tests/fixtures/a.json", "\u{feff}text");
    symlink(scratch.write("private", "x"), scratch.path("p/tests/fixtures/link")).unwrap();
    let case = |file: &str| format!("args.list = [{{ '$file' = '{file}' }}]\nexpect.result = ['text']");
    check(
        &scratch,
        &[
            ("args.list", &case("fixtures/a.json"), ""),
            ("args.list", &case("fixtures/none"), "01.toml:2: cannot read"),
            ("args.list", &case("../../private"), "outside the plugin's folder"),
            ("args.list", &case("fixtures/link"), "outside the plugin's folder"),
        ],
    );
}

#[test]
fn config_dates_and_windows_line_ends_are_read_as_they_are_meant() {
    check(
        &subject("config = { a = 1, b = 2 }"),
        &[
            (
                "nocturn.config",
                "config = { b = 3, c = true }\nexpect.result = { a = '1', b = '3', c = 'true' }",
                "",
            ),
            ("args.day", "args.day = 2030-01-02\nexpect.result = '2030-01-02'", ""),
            ("args.text.length", "args.text = '''a\r\nb'''\r\nexpect.result = 3", ""),
        ],
    );
}

#[test]
fn a_mistake_in_a_case_fails_it_and_names_the_line() {
    check(
        &subject(""),
        &[
            (
                "1",
                "expect.reslut = 1",
                "00.toml:2: unknown field `reslut`; did you mean `result`?",
            ),
            ("1", "", "missing field `expect`"),
            ("1", "expect.error = 'deny'", "02.toml:2: `deny` is not an error code"),
            (
                "1",
                "expect = { result = 1, error = 'failed' }",
                "both a result and an error",
            ),
            (
                "1",
                "calls = [{ tool = 'time_now' }]\n[expect]",
                "either `result` or `error`",
            ),
            ("1", "tool = 'walk'\n[expect]", "has no tool `walk`"),
        ],
    );
}

#[test]
fn only_a_failing_case_shows_its_log_and_no_case_at_all_is_an_error() {
    let scratch = subject("");
    test(&scratch, &[]).fails(2, "there is no case");
    let case = |word: &str, result: u8| {
        json!({ "args": { "code": format!("print('{word}'); 1") }, "expect": { "result": result } }).to_string()
    };
    scratch.write("p/tests/good.JSON", format!("\u{feff}{}\r\n", case("quiet", 1)));
    scratch.write("p/tests/bad.json", case("loud\\x1b", 2));
    let all = test(&scratch, &[]);
    assert_has(&all.fails(1, "1 passed, 1 failed").stdout, "loud");
    assert!(!all.stdout.contains("quiet") && !all.stdout.contains('\x1b'));
    assert_eq!(test(&scratch, &["--only", "good"]).ok(), "ok   good\n");
    test(&scratch, &["--only", "ugly"]).fails(2, "no case with `ugly` in its name");
}

#[test]
fn a_tool_that_this_workspace_lacks_can_still_be_answered_by_a_case() {
    let case = "expect.result = 'a.md'\n[[calls]]\ntool = 'knowledge_search'\nresult = [{ file = 'a.md' }]";
    check(
        &subject("uses = ['knowledge_search']"),
        &[("nocturn.knowledge.search('q')[0].file", case, "")],
    );
}
