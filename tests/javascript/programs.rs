//! The forms that a program takes, what it is told when it asks for too much, and how its errors are shown.

use crate::support::{Scratch, assert_has, json};

#[test]
fn a_commonjs_script_knows_that_it_is_the_main_module_and_may_return() {
    let scratch = Scratch::new();
    let code = "#!/usr/bin/env node\r\n'use strict';\r\nconst process = require('process');\r\n\
        print(require.main === module, __filename, process.argv.slice(1));\r\nif (await 1) return;\r\nprint('late') // end";
    scratch.write("bin/main.js", format!("\u{feff}{code}"));
    assert_eq!(
        scratch.run(&["run", "bin/main.js", "--", "x"]).ok(),
        "true /mnt/main.js [ '/mnt/main.js', 'x' ]\n"
    );
}

#[test]
fn a_module_imports_built_ins_in_every_way_and_knows_its_own_url() {
    let scratch = Scratch::new();
    let code = "#!/usr/bin/env node
        import fs, { existsSync, promises } from 'node:fs'; import * as path from 'path'; import { argv } from 'node:process';
        import { readFile } from 'fs/promises'; import util, { inspect } from 'util';
        print(fs.existsSync === existsSync, promises.readFile === readFile, util.inspect === inspect, path.sep);
        print(import.meta.url === `file://${argv[1]}`, import.meta.dirname, import.meta.main);";
    scratch.write("main.mjs", code);
    assert_eq!(
        scratch.run(&["run", "main.mjs"]).ok(),
        "true true true /\ntrue /mnt true\n"
    );
}

#[test]
fn a_plugin_may_be_commonjs_and_is_not_the_main_module() {
    let scratch = Scratch::new();
    scratch.plugin_of(
        "old",
        "",
        "plugin.js",
        "module.exports = { run: () => [require.main === module] }",
    );
    assert_eq!(scratch.call("run", json!({}), &["--plugin=old"]).json(), json!([false]));
}

#[test]
fn what_is_absent_says_what_to_use_instead() {
    let scratch = Scratch::new();
    for (code, advice) in [
        ("require('child_process').execSync('ls')", "cannot start programs"),
        (
            "import { exec } from 'node:child_process'; exec('ls')",
            "cannot start programs",
        ),
        ("require('dns').getServers()", "nocturn.resolve"),
        ("new (class extends require('net').Socket {})()", "no sockets"),
        ("require('vm').runInNewContext('1')", "only one context"),
        ("import _ from 'lodash'", "install it with npm"),
        ("require('https').createServer()", "cannot listen for connections"),
        ("import native from 'native.js'", "Cannot find module"),
        ("import { nothing } from 'fs'", "only part of that module"),
        ("require('fs').statfsSync('.')", "knows nothing of the disk"),
        ("require('fs').symlinkSync('a', 'b')", "use copyFileSync or cpSync"),
        ("await require('fs/promises').chmod('a', 0o600)", "pass { mode }"),
        ("require('fs').watch('a')", "look again with statSync"),
        ("new Intl.NumberFormat().formatRange(1, 2)", "format each end"),
        ("(1).toLocaleString('sw-KE')", "use one of the languages"),
        ("new Date().toLocaleString('th')", "set calendar to 'gregory'"),
        ("new XMLHttpRequest()", "use fetch"),
        ("require('crypto').createCipheriv()", "a package in plain JavaScript"),
        (
            "crypto.createHash('md5')",
            "crypto.createHash is not available in the sandbox: the global crypto has only",
        ),
        (
            "process.stdout.clearLine(0)",
            "process.stdout.clearLine is not available",
        ),
        ("require.extensions['.x'] = 1", "takes no hooks"),
        ("process.getuid()", "process.getuid is not available"),
    ] {
        scratch.js(code, &[]).fails(1, advice);
    }
}

#[test]
fn a_mistake_of_the_program_is_not_blamed_on_the_sandbox() {
    let outcome = Scratch::new().js("const own = { fs: {} }; own.fs.load(process.cwd())", &[]);
    assert!(
        !outcome.fails(1, "not a function").stderr.contains("sandbox"),
        "{outcome}"
    );
}

#[test]
fn an_uncaught_error_shows_its_line_and_only_the_frames_of_the_program() {
    let scratch = Scratch::new();
    scratch.write(
        "a.js",
        "function load() {\n  return require('fs').readFileSync('none');\n}\nsetTimeout(() => { load() });",
    );
    let outcome = scratch.run(&["run", "a.js"]);
    outcome
        .fails(1, "error: ENOENT: no such file or directory, open 'none'")
        .fails(1, "  return require('fs')");
    let frames: Vec<_> = outcome
        .stderr
        .lines()
        .filter_map(|line| line.trim().strip_prefix("at "))
        .collect();
    assert!(matches!(frames[..], [load, timer] if load.starts_with("load (a.js:2:") && timer.starts_with("a.js:4:")));
}

#[test]
fn a_top_level_return_moves_no_position_in_a_report() {
    let scratch = Scratch::new();
    for code in ["let a; a.b;", "let a;\n\n a.b;"] {
        let [plain, returning] = ["", "\nreturn"].map(|end| scratch.js(&format!("{code}{end}"), &[]));
        assert_eq!(plain.fails(1, "TypeError").stderr, returning.stderr);
    }
    scratch.js("return;\nlet = = 1", &[]).fails(1, "[eval]:2:");
}

#[test]
fn a_stack_starts_with_the_message_and_a_logged_error_keeps_its_properties() {
    let code =
        "function fail() { return Object.assign(new TypeError('bad'), { code: 7 }) }\nprint(fail().stack, fail())";
    let printed = Scratch::new().js(code, &[]).ok();
    assert!(
        printed.starts_with("TypeError: bad\n    at fail ([eval]:1:"),
        "{printed}"
    );
    assert!(printed.ends_with(" {\n  code: 7\n}\n"), "{printed}");
}

#[test]
fn deep_recursion_works_and_runaway_recursion_is_a_range_error() {
    let scratch = Scratch::new();
    let code = "const depth = (n) => n && 1 + depth(n - 1); print(depth(5000));
        let list = []; for (let n = 0; n < 50000; n++) list = [list];
        for (const runaway of [() => depth(-1), () => structuredClone(list)]) {
            try { runaway() } catch (error) { print(error.name) }
        }";
    assert_eq!(scratch.js(code, &[]).ok(), "5000\nRangeError\nRangeError\n");
    scratch
        .js("function f() { f() } f()", &[])
        .fails(1, "RangeError")
        .fails(1, "at f ([eval]:1:");
}

#[test]
fn diagnostics_go_to_stderr_and_timings_to_stdout() {
    let code = "console.group(); console.error('e'); console.groupEnd(); console.assert(0, '%s!', 'no');
        (function here() { console.trace('t') })(); console.time('job'); console.timeEnd('job'); console.timeEnd('job')";
    let outcome = Scratch::new().js(code, &[]);
    assert!(
        outcome.ok().starts_with("job: ") && outcome.stdout.ends_with("s\n"),
        "{outcome}"
    );
    assert_has(
        &outcome.stderr,
        "  e\nAssertion failed: no!\nTrace: t\n    at here ([eval]:2:",
    );
    assert_has(&outcome.stderr, "Warning: No such label 'job'");
}

#[test]
fn a_script_may_take_the_name_of_any_global_for_itself() {
    let code = "const module = 1, require = 2, process = 3, setTimeout = 4; class Map {} var exports = 5, Set;
        console.log({ sum: module + require + process + setTimeout + exports }, [new Map()])";
    assert_eq!(Scratch::new().js(code, &[]).ok(), "{ sum: 15 } [ Map {} ]\n");
}
