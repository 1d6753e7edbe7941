//! Timers, ticks and the listeners on `process`, and how a program ends.

use crate::support::{Scratch, json};

#[test]
fn ticks_come_before_promise_jobs_in_a_script_and_after_them_in_a_module() {
    let scratch = Scratch::new();
    let code = "setTimeout(print, 0, 'timer'); Promise.resolve('job').then(print); process.nextTick(print, 'tick');";
    assert_eq!(scratch.js(code, &[]).ok(), "tick\njob\ntimer\n");
    assert_eq!(
        scratch.js(&format!("{code} export {{}}"), &[]).ok(),
        "job\ntick\ntimer\n"
    );
}

#[test]
fn many_timers_each_fire_once_and_those_of_one_delay_in_order() {
    let code = "const last = []; let fired = 0;
        for (let n = 0; n < 20000; n++) {
            const delay = 1 + n * 7 % 13;
            const timer = setTimeout(() => { if (last[delay] > n) throw n; last[delay] = n; fired++ }, delay);
            if (n % 4 === 0) clearTimeout(timer);
        }
        process.on('exit', () => print(fired));";
    assert_eq!(Scratch::new().js(code, &[]).ok(), "15000\n");
}

#[test]
fn a_script_waits_only_for_timers_that_are_live_and_referenced() {
    let code = "clearTimeout(setTimeout(print, 1e8)); setInterval(print, 1e8).unref(); setTimeout(print, 5, 'waited')";
    assert_eq!(Scratch::new().js(code, &[]).ok(), "waited\n");
}

#[test]
fn a_timer_cannot_outlast_the_deadline() {
    Scratch::new()
        .js("setTimeout(print, 1e8)", &["--timeout=300ms"])
        .fails(4, "300ms");
}

#[test]
fn an_error_or_a_lost_rejection_ends_the_run_before_the_next_timer() {
    let scratch = Scratch::new();
    for failure in [
        "throw new Error('lost')",
        "Promise.reject(new Error('lost'))",
        "process.nextTick(() => lost)",
    ] {
        let outcome = scratch.js(
            &format!("setTimeout(() => {{ {failure} }}); setTimeout(print, 1, 'late')"),
            &[],
        );
        assert_eq!(outcome.fails(1, "lost").stdout, "");
    }
}

#[test]
fn exit_ends_the_run_from_inside_a_timer() {
    let outcome = Scratch::new().js(
        "setInterval(() => { try { process.exit(7) } finally { print('late') } })",
        &[],
    );
    assert_eq!((outcome.status, outcome.stdout.as_str()), (7, ""));
}

#[test]
fn listeners_hear_each_uncaught_error_once_and_the_run_goes_on() {
    let scratch = Scratch::new();
    let code = "process.on('uncaughtException', (error) => print('thrown', error));
        process.on('unhandledRejection', (reason) => print('rejected', reason));
        setTimeout(() => { setTimeout(print, 0, 'end'); throw 3 });
        Promise.reject(2);
        throw 1;";
    for code in [code.to_owned(), format!("{code} export {{}}")] {
        assert_eq!(scratch.js(&code, &[]).ok(), "thrown 1\nrejected 2\nthrown 3\nend\n");
    }
    scratch
        .js(
            "process.on('uncaughtException', () => { throw 'again' }); setTimeout(() => x)",
            &[],
        )
        .fails(1, "again");
}

#[test]
fn exit_listeners_run_however_a_script_ends() {
    let scratch = Scratch::new();
    for (ending, status) in [
        ("", 0),
        ("process.exitCode = 5", 5),
        ("process.exit(6)", 6),
        ("throw 0", 1),
    ] {
        let outcome = scratch.js(&format!("process.on('exit', print); {ending}"), &[]);
        assert_eq!((outcome.status, outcome.stdout), (status, format!("{status}\n")));
    }
}

#[test]
fn a_plugin_waits_for_the_timers_that_its_answer_needs_and_no_others() {
    let scratch = Scratch::new();
    let code = "const ready = new Promise((done) => setTimeout(done, 5, 'ready'));
        export function run() { setInterval(print, 1e8); return ready }";
    scratch.plugin_of("slow", "", "plugin.js", code);
    assert_eq!(
        scratch.call("run", json!({}), &["--plugin=slow"]).ok().trim_end(),
        "ready"
    );
}

#[test]
fn a_kept_plugin_starts_each_call_without_the_timers_of_the_last() {
    let scratch = Scratch::new();
    let tool = "({ wait }) => wait ? new Promise((done) => setTimeout(done, 20, globalThis.state))
        : (globalThis.state = 'kept', void setTimeout(() => { globalThis.state = 'stale' }, 10))";
    scratch.plugin("kept", "instance = \"kept\"", tool);
    scratch.run(&["plugin", "install", "kept", "--yes"]).ok();
    let code = "nocturn.call('kept_run'); print(nocturn.call('kept_run', { wait: true }))";
    assert_eq!(scratch.js(code, &[]).ok(), "kept\n");
}

#[test]
fn before_exit_comes_again_only_if_its_listeners_gave_the_loop_more_to_do() {
    let code = "let left = 2;
        process.on('beforeExit', (code) => { print('idle', code); if (left-- > 0) setTimeout(print, 1, 'timer') });
        process.on('exit', () => print('exit'));";
    assert_eq!(
        Scratch::new().js(code, &[]).ok(),
        "idle 0\ntimer\nidle 0\ntimer\nidle 0\nexit\n"
    );
}

#[test]
fn a_store_follows_a_timer_and_is_refused_after_an_await() {
    let code = "const storage = new (require('async_hooks').AsyncLocalStorage)();
        storage.run('kept', setTimeout, async () => { print(storage.getStore()); await 0; storage.getStore() });";
    let outcome = Scratch::new().js(code, &[]);
    assert_eq!(outcome.fails(1, "after an await").stdout, "kept\n");
}

#[test]
fn memory_usage_grows_with_what_a_script_keeps() {
    let code = "const before = process.memoryUsage().heapUsed, kept = Array.from({ length: 1e5 }, () => ({}));
        const { heapUsed, rss } = process.memoryUsage();
        print(heapUsed > before + 1e6, rss > heapUsed, kept.length)";
    assert_eq!(Scratch::new().js(code, &[]).ok(), "true true 100000\n");
}

#[test]
fn relative_paths_follow_the_working_directory() {
    let code = "const fs = require('fs'), folder = fs.mkdtempSync('/tmp/a');
        process.chdir(folder);
        fs.writeFileSync('b', 'moved');
        process.chdir('..');
        print(process.cwd(), require('path').resolve('c'), fs.readFileSync(`${folder}/b`, 'utf8'))";
    assert_eq!(Scratch::new().js(code, &[]).ok(), "/tmp /tmp/c moved\n");
}
