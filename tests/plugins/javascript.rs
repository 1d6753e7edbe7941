//! JavaScript plugins: the template, bundling, and the shipped `github`.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Outcome, Reply, Scratch, Server, assert_has, json, repository};

fn build(scratch: &Scratch) -> Outcome {
    scratch.run(&["plugin", "build", "p"])
}

fn call(scratch: &Scratch) -> Outcome {
    scratch.run(&["call", "--plugin", "p", "run"])
}

/// The plugin `p`, with a package.json and the repository's own npm packages.
fn bundled(source: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.plugin_of("p", "", "src/plugin.ts", source);
    scratch.write("p/package.json", "{}");
    symlink(repository("node_modules"), scratch.path("node_modules")).unwrap();
    scratch
}

#[test]
fn a_new_plugin_builds_passes_its_cases_and_is_called_with_no_toolchain() {
    for name in ["hello", "1st_My-Plugin"] {
        let scratch = Scratch::new();
        for step in ["new", "build", "test", "install"] {
            scratch
                .nocturn(&["plugin", step, name, "-y"])
                .env("PATH", "")
                .run()
                .ok();
        }
        let greeting = scratch
            .run(&["call", &format!("{name}_greet"), "--arg", "name=world"])
            .json();
        assert_eq!(greeting["message"], "Hello, world!");
    }
}

#[test]
#[ignore = "needs Node and `npm ci`"]
fn tsc_passes_a_new_plugin_and_finds_a_misspelt_argument() {
    let scratch = Scratch::new();
    scratch.run(&["plugin", "new", "p"]).ok();
    let check = || {
        scratch
            .command(repository("node_modules/.bin/tsc"))
            .args(["--project", "p"])
            .output()
            .unwrap()
    };
    assert!(check().status.success());
    scratch.write("p/plugin.js", "nocturn.call('file_read', { path: 'a', ofset: 1 });");
    assert_has(&String::from_utf8_lossy(&check().stdout), "ofset");
}

#[test]
fn a_new_plugins_cases_still_pass_once_it_has_a_second_tool() {
    let scratch = Scratch::new();
    scratch.run(&["plugin", "new", "p"]).ok();
    scratch.write(
        "p/plugin.toml",
        scratch.read("p/plugin.toml") + "[[tools]]\nname = 'other'\n",
    );
    scratch.run(&["plugin", "test", "p"]).ok();
}

#[test]
fn a_build_finds_a_tool_that_is_missing_and_code_that_cannot_run() {
    let scratch = Scratch::new();
    scratch.plugin_of("p", "", "plugin.js", "export function rum() {}");
    build(&scratch).fails(2, "no export of that name; did you mean `rum`?");
    scratch.write("p/plugin.js", "export function run( {");
    build(&scratch).fails(2, "SyntaxError");
}

#[test]
fn results_logs_and_error_codes_pass_through_a_plugin() {
    let scratch = Scratch::new();
    scratch.put("log", "error: denied: only data");
    scratch.plugin(
        "p",
        "uses = ['file_read']",
        "() => { console.log('reading'); return nocturn.fs.readFile('log') }",
    );
    let read = call(&scratch);
    assert_eq!(read.ok().trim_end(), "error: denied: only data");
    assert_has(&read.stderr, "reading");
    scratch.plugin("p", "uses = ['file_write']", "() => nocturn.fs.writeFile('a', '')");
    call(&scratch).fails(3, "--allow file:a");
    scratch.plugin("p", "", "() => null.field");
    call(&scratch).fails(1, "TypeError");
}

#[test]
fn a_hand_written_plugin_js_is_never_replaced() {
    let scratch = Scratch::new();
    scratch.plugin("p", "", "() => 'mine'");
    scratch.write("p/package.json", "{}");
    build(&scratch).ok();
    scratch.write("p/src/plugin.ts", "export const run = () => 'bundled';");
    build(&scratch).fails(2, "plugin.js is hand-written");
    assert_eq!(call(&scratch).ok().trim_end(), "mine");
}

#[test]
fn a_build_says_what_it_lacks() {
    let scratch = Scratch::new();
    scratch.plugin_of("p", "", "package.json", "{}");
    build(&scratch).fails(2, "put the plugin's code in src/plugin.ts");
    scratch.write("p/src/plugin.ts", "");
    scratch
        .nocturn(&["plugin", "build", "p"])
        .env("PATH", "")
        .run()
        .fails(1, "npm install --save-dev esbuild");
    scratch.write("p/src/plugin.js", "");
    build(&scratch).fails(2, "keep one");
}

#[test]
#[ignore = "needs Node and `npm ci`"]
fn typescript_and_packages_are_bundled_and_a_failed_build_keeps_the_last_one() {
    let scratch = bundled("import twice from 'twice'; export const run = (): number => twice(21);");
    scratch.write("p/node_modules/twice/package.json", r#"{ "main": "lib.js" }"#);
    scratch.write("p/node_modules/twice/lib.js", "module.exports = (n) => n * 2;");
    build(&scratch).ok();
    assert_eq!(call(&scratch).json(), 42);
    scratch.write("p/src/plugin.ts", "export { run } from 'not-installed';");
    build(&scratch).fails(1, "not-installed");
    assert_eq!(call(&scratch).json(), 42);
    scratch.write("p/src/plugin.ts", "export const run = () => 7;");
    build(&scratch).ok();
    assert_eq!(call(&scratch).json(), 7);
}

#[test]
#[ignore = "needs Node and `npm ci`"]
fn a_bundle_leaves_the_guests_own_modules_to_the_guest() {
    let scratch = bundled("export const run = () => [import('node:fs/promises'), import('path')];");
    build(&scratch).ok();
    assert_has(
        &scratch.read("p/plugin.js"),
        r#"[import("node:fs/promises"), import("path")]"#,
    );
}

#[test]
#[ignore = "needs Node and `npm ci`"]
fn a_bundle_may_require_nodes_modules_and_its_stack_names_its_sources() {
    let scratch = bundled("import fail from 'old';\ninterface A {}\n\nexport const run = (): A => [fail()];");
    let package = "const { Readable } = require('stream');\nmodule.exports = () => { throw new Error(Readable.name) };";
    scratch.write("p/node_modules/old/index.js", package);
    build(&scratch).ok();
    let outcome = call(&scratch);
    assert_has(&outcome.fails(1, "Readable").stderr, "node_modules/old/index.js:2:");
    assert_has(&outcome.stderr, "src/plugin.ts:4:");
}

#[test]
fn the_github_plugin_builds_and_passes_its_cases() {
    let scratch = Scratch::new();
    let folder = repository("plugins/github");
    for step in ["build", "test"] {
        scratch.run(&["plugin", step, folder.to_str().unwrap()]).ok();
    }
}

#[test]
fn the_github_plugin_pages_through_the_comments_of_a_moved_repository() {
    let file = |name: &str| fs::read_to_string(repository("plugins/github").join(name)).unwrap();
    let server = Server::http(
        move |request| match request.path.strip_prefix("/repositories/1/issues/7") {
            None => Reply::redirect(301, &request.path.replace("/repos/example/old", "/repositories/1")),
            Some("") => Reply::ok(file("tests/fixtures/issue.json")),
            Some("/comments?page=1&per_page=2") => {
                Reply::ok(file("tests/fixtures/comments.json")).header("Link", r#"<?page=2>; rel="next""#)
            }
            Some(_) => Reply::ok("[]").header("Link", r#"<?page=1>; rel="prev""#),
        },
    );
    let scratch = Scratch::new();
    let manifest = file("plugin.toml").replace("https://api.github.com", &server.url("/"));
    scratch.write("p/plugin.js", file("plugin.js"));
    let read = |page: u32| {
        let args = json!({ "repo": "example/old", "number": 7, "per_page": 2, "page": page }).to_string();
        scratch.run(&["call", "--plugin", "p", "issue", &args, &server.allow()])
    };
    scratch.write("p/plugin.toml", &manifest);
    read(1).fails(3, &server.host());
    assert!(server.requests().is_empty());

    scratch.write("p/plugin.toml", manifest.replace("api.github.com", &server.host()));
    let first = read(1).json();
    assert_eq!(
        (&first["comments"][0]["author"], &first["next_page"]),
        (&json!("user-2"), &json!(2))
    );
    assert_eq!(read(2).json()["next_page"], json!(null));
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.headers["x-github-api-version"] == "2022-11-28")
    );
}
