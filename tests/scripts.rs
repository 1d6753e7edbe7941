//! Running JavaScript: its sources, output, failures and first wrappers, as a script and as a plugin.

use crate::support::{Reply, Scratch, Server, assert_has, json};

#[test]
fn a_result_arrives_whole_on_either_side_of_the_sizes_at_which_it_takes_another_way() {
    let scratch = Scratch::new();
    scratch.put("a", format!("error: {}", "é".repeat(500_000)));
    let code = "for (const length of [0, 1019, 1021, 7, 65_001, 66_001, 1_000_007, 9]) {
        const text = nocturn.call('file_read', { path: 'a', length });
        print(text === (length ? `error: ${'é'.repeat((length - 7) / 2)}` : ''));
    }";
    assert_eq!(scratch.js(code, &[]).ok(), "true\n".repeat(8));
}

#[test]
fn a_script_comes_from_a_file_or_stdin_and_has_its_arguments() {
    let scratch = Scratch::new();
    let source = "\u{feff}const args = process.argv.slice(2);\r\nprint(await Promise.resolve(args.join('|')));\r\n";
    scratch.write("a.js", source);
    assert_eq!(
        scratch.run(&["run", "a.js", "--", "one", "--json"]).ok(),
        "one|--json\n"
    );
    assert_eq!(
        scratch.nocturn(&["run", "-", "--", "two"]).stdin(source).run().ok(),
        "two\n"
    );
    scratch.run(&["run", "missing.js"]).fails(2, "missing.js");
}

#[test]
fn console_keeps_results_and_complaints_apart() {
    let outcome = Scratch::new().js(
        "console.log('%d%%', 5, { a: [1, 'b'] }); console.error('oh'); print('é😀')",
        &[],
    );
    assert_eq!(
        (outcome.ok().as_str(), outcome.stderr.as_str()),
        ("5% { a: [ 1, 'b' ] }\né😀\n", "oh\n")
    );
}

#[test]
fn an_exception_names_the_users_own_lines_and_earlier_output_is_kept() {
    let scratch = Scratch::new();
    scratch.write(
        "a.js",
        "print('before');\nfunction fail() {\n  throw new RangeError('too far');\n}\nfail();\n",
    );
    let outcome = scratch.run(&["run", "a.js"]);
    assert_eq!(
        outcome
            .fails(1, "RangeError: too far")
            .fails(1, "a.js:3")
            .fails(1, "a.js:5")
            .stdout,
        "before\n"
    );
    scratch.write("a.js", "\n\nlet let;");
    scratch.run(&["run", "a.js"]).fails(1, "SyntaxError").fails(1, "a.js:3");
}

#[test]
fn a_plain_error_is_reported_without_its_class() {
    let scratch = Scratch::new();
    scratch.plugin("p", "", "() => { throw new Error('no luck') }");
    scratch.call_plugin("p", &[]).fails(1, "error: no luck\n");
    scratch
        .js("await nocturn.fs.remove('a')", &[])
        .fails(3, "error: file_remove may not remove a: ");
    scratch
        .js("throw new TypeError('no luck')", &[])
        .fails(1, "error: TypeError: no luck\n");
}

#[test]
fn every_way_of_failing_is_status_one() {
    let scratch = Scratch::new();
    for (code, words) in [
        ("Promise.reject(new Error('unheard'))", "unheard"),
        ("throw 'text'", "text"),
        ("(function f() { f() })()", "RangeError"),
        ("await nocturn.fs.readFile('missing')", "missing"),
        ("nocturn.call('file_read', {})", "path"),
        ("nocturn.call('no_such_tool')", "no_such_tool"),
    ] {
        scratch.js(code, &[]).fails(1, words);
    }
}

#[test]
fn process_exit_sets_the_status_and_the_log_does_not_say_ok() {
    let scratch = Scratch::new();
    let outcome = scratch.js("print('a'); try { process.exit(7) } finally { print('b') }", &[]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (7, "a\n"));
    assert_eq!(scratch.logged(&["outcome"]), ["failed"]);
}

#[test]
fn a_denial_can_be_caught_and_is_status_three_if_it_is_not() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch
            .js("nocturn.fs.writeFile('a', '').catch((e) => print(e.code))", &[])
            .ok(),
        "denied\n"
    );
    scratch
        .js("await nocturn.fs.writeFile('a', '')", &[])
        .fails(3, "--allow file:a");
}

#[test]
fn every_run_has_fresh_randomness_a_real_clock_and_no_environment() {
    let scratch = Scratch::new();
    let before = jiff::Timestamp::now().as_millisecond();
    let run = || {
        scratch
            .js("print(JSON.stringify([Math.random(), Date.now(), process.env]))", &[])
            .json()
    };
    let first = run();
    let second = run();
    assert_ne!(first[0], second[0]);
    assert!((before..=jiff::Timestamp::now().as_millisecond()).contains(&first[1].as_i64().unwrap()));
    assert_eq!(first[2], json!({}));
}

#[test]
fn the_file_wrappers_reach_all_seven_tools() {
    let code = "const { fs } = nocturn;
        await fs.writeFile('in/a', 'error: data'); await fs.move('in/a', 'in/b');
        const found = [await fs.readFile('in/b'), (await fs.list('in'))[0].name, await fs.search('b')];
        await fs.remove('in/b');
        print(JSON.stringify([...found, (await fs.stat('in/b')).exists]))";
    assert_eq!(
        Scratch::new().js(code, &["--allow=file:in/*"]).json(),
        json!(["error: data", "b", ["in/b"], false])
    );
}

#[test]
fn fetch_reads_and_writes() {
    let server = Server::http(|request| Reply::new(404, request.body.clone()).header("X-Method", &request.method));
    let code = format!(
        "const put = await fetch('{0}', {{ method: 'put', body: '[4]' }}), get = await fetch('{0}');
        print(put.ok, put.status, (await put.json())[0], put.headers.get('x-method'), get.headers.get('X-Method'))",
        server.url("/")
    );
    assert_eq!(
        Scratch::new().js(&code, &[&server.allow()]).ok(),
        "false 404 4 PUT GET\n"
    );
}

#[test]
fn code_run_returns_what_was_printed_even_on_failure() {
    let run = |source| Scratch::new().call("code_run", json!({ "source": source }), &[]);
    assert_eq!(run("print(6 * 7)").ok(), "42\n");
    run("print('so far'); null.x").fails(1, "TypeError").fails(1, "so far");
}

#[test]
fn a_plugins_return_value_is_its_result_and_what_it_prints_is_its_log() {
    let scratch = Scratch::new();
    scratch.plugin(
        "chatty",
        "config = { units = 'metric' }",
        "async () => (console.log('working'), nocturn.config)",
    );
    let outcome = scratch.call_plugin("chatty", &["--config", "city=Oslo"]);
    assert_eq!(outcome.json(), json!({ "units": "metric", "city": "Oslo" }));
    assert_has(&outcome.stderr, "[chatty]: working");
}

#[test]
fn a_plugin_may_be_a_module_and_its_errors_have_its_own_lines() {
    let scratch = Scratch::new();
    scratch.plugin_of(
        "esm",
        "",
        "plugin.js",
        "export function run({ word }) {\n  return word.trim();\n}\n",
    );
    assert_eq!(scratch.call_plugin("esm", &["--arg", "word= hi "]).ok(), "hi");
    scratch.call_plugin("esm", &[]).fails(1, "plugin.js:2");
}
