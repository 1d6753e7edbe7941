//! Plugins in Python.

use crate::support::{Scratch, assert_has, json, repository};

#[test]
fn a_new_plugin_passes_its_cases_installs_and_runs() {
    let scratch = Scratch::new();
    scratch.run(&["plugin", "new", "hello", "--lang=python"]).ok();
    for step in [&["build"][..], &["test"], &["install", "-y"]] {
        scratch.run(&[&["plugin"], step, &["hello"]].concat()).ok();
    }
    let greeting = scratch.call("hello_greet", json!({ "name": "Ada" }), &[]);
    assert_eq!(greeting.json()["message"], "Hello, Ada!");
}

#[test]
fn the_sql_plugin_passes_its_cases() {
    let plugin = repository("plugins/sql");
    Scratch::new().run(&["plugin", "test", plugin.to_str().unwrap()]).ok();
}

#[test]
fn a_plugin_has_only_the_files_of_its_cage() {
    let scratch = Scratch::new();
    scratch.put("a", "text");
    let code = "def run(): return open('a').read()";
    scratch.plugin_of("caged", "", "plugin.py", code);
    scratch.plugin_of("reader", "uses = ['file_read']", "plugin.py", code);
    scratch.plugin_of(
        "writer",
        "uses = ['file_read']",
        "plugin.py",
        "def run(): open('a', 'w')",
    );
    assert_eq!(scratch.call_plugin("reader", &[]).ok().trim(), "text");
    assert_ne!(scratch.call_plugin("caged", &[]).status, 0);
    assert_has(
        &scratch.call_plugin("writer", &["--allow=file:**"]).stderr,
        "file_write",
    );
    assert_eq!(scratch.get("a"), "text");
}

#[test]
fn only_a_kept_instance_remembers() {
    let scratch = Scratch::new();
    let code = "calls = []\nasync def run():\n    calls.append(1)\n    return len(calls)";
    for (name, fields) in [("fresh", ""), ("kept", "instance = 'kept'")] {
        scratch.plugin_of(name, fields, "plugin.py", code);
        scratch.run(&["plugin", "install", "-y", name]).ok();
    }
    let calls = "import nocturn; print(*[nocturn.call(f'{it}_run') for it in ['fresh', 'kept'] * 2])";
    assert_eq!(scratch.py(calls, &[]).ok(), "1 1 1 2\n");
}

#[test]
fn a_mistake_in_a_plugin_is_named() {
    let scratch = Scratch::new();
    scratch.plugin_of("broken", "", "plugin.py", "def run(:");
    assert_has(
        &scratch.run(&["plugin", "install", "-y", "broken"]).stderr,
        "SyntaxError",
    );
    scratch.plugin_of("lacking", "", "plugin.py", "def other(): pass");
    scratch.call_plugin("lacking", &[]).fails(1, "no function `run`");
    assert_has(&scratch.run(&["plugin", "build", "lacking"]).stderr, "run");
}
