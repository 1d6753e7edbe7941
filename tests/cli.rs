//! The command line as a whole: help, errors, exit statuses, and manners in a pipeline.

use insta::assert_snapshot;

use crate::support::{Outcome, Scratch, Value, assert_has, json};

#[test]
fn each_kind_of_error_says_what_to_do_and_has_its_own_status() {
    let scratch = Scratch::new();
    assert_snapshot!(scratch.call("file_read", json!({ "path": "missing.md" }), &[]), @r"
    status: 1
    --- stderr
    error: cannot read missing.md: no such file or folder
    ");
    assert_snapshot!(scratch.run(&["call", "file_raed"]), @r"
    status: 2
    --- stderr
    error: there is no tool `file_raed`; did you mean `file_read`?
    ");
    assert_snapshot!(scratch.call("file_read", json!({ "pth": "a" }), &[]), @r"
    status: 2
    --- stderr
    error: invalid arguments for file_read: unknown field `pth`; did you mean `path`?
    ");
    assert_snapshot!(scratch.try_write("out/a.md", &[]), @r"
    status: 3
    --- stderr
    error: file_write may not change out/a.md: there is nobody to ask: neither `nocturn approvals` nor the page of `nocturn serve` is there to answer; to permit it, pass --allow file:out/a.md
    ");
    assert_snapshot!(scratch.js("for (;;);", &["--timeout=100ms"]), @r"
    status: 4
    --- stderr
    error: the script ran for longer than its limit of 100ms; raise it with --timeout
    ");
}

#[test]
fn bad_usage_is_status_two() {
    let scratch = Scratch::new();
    for (args, words) in [
        (&[][..], "Usage"),
        (&["grant"], "grants"),
        (&["run", "-e", "1", "--timeout", "soon"], "soon"),
        (&["run", "-e", "1", "--memory", "lots"], "lots"),
        (&["call", "--plugin", "tasks/plugin.js", "list"], "name the folder"),
        (
            &["call", "file_read", "{"],
            "invalid arguments for file_read: they are not valid JSON",
        ),
        (&["call", "file_read", "--arg", "path"], "KEY=VALUE"),
        (&["call", "file_list", "--input", "a"], "--plugin"),
        (&["call", "--plugin", "missing.wasm", "run"], "missing.wasm"),
        (&["grants", "add", "file:a", "--for", "anyone"], "anyone"),
    ] {
        assert_eq!(scratch.run(args).fails(2, words).stdout, "");
    }
}

#[test]
fn every_command_has_help_with_examples() {
    let scratch = Scratch::new();
    let help = scratch.run(&["--help"]).ok();
    assert_has(&help, "Exit status");
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = commands
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .collect();
    assert!(commands.contains(&"run"), "{help}");
    for command in commands.into_iter().filter(|name| !["", "help"].contains(name)) {
        assert_has(&scratch.run(&[command, "--help"]).ok(), "Examples:");
    }
    assert_eq!(
        scratch.run(&["--version"]).ok(),
        format!("nocturn {}\n", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn tools_lists_each_tool_with_its_source_gate_and_schema() {
    let scratch = Scratch::new();
    let tools = scratch.run(&["--json", "tools"]).json();
    let tool = |name| {
        tools
            .as_array()
            .unwrap()
            .iter()
            .find(|tool| tool["name"] == name)
            .unwrap()
    };
    for (name, gate) in [
        ("file_read", Some("read")),
        ("file_move", Some("file")),
        ("http_read", Some("net")),
        ("code_run", None),
    ] {
        assert_eq!(
            (tool(name)["source"].as_str(), tool(name)["gate"].as_str()),
            (Some("base"), gate)
        );
    }
    assert_eq!(tool("file_move")["parameters"]["required"], json!(["from", "to"]));
    assert_eq!(
        scratch.run(&["tools"]).ok().lines().count(),
        tools.as_array().unwrap().len() + 1
    );
}

#[test]
fn grants_are_listed_as_a_table() {
    let scratch = Scratch::new();
    assert_snapshot!(scratch.run(&["grants", "list"]), @r"
    status: 0
    --- stderr
    There are no grants.
    ");
    assert_snapshot!(scratch.run(&["grants", "add", "file:reports/**"]), @r"
    status: 0
    --- stderr
    Granted file:reports/** for direct, under mnt.
    ");
    scratch
        .run(&["grants", "add", "net-read:Bücher.example.", "--for", "plugin:books"])
        .ok();
    assert_snapshot!(scratch.run(&["grants", "list"]), @r"
    status: 0
    --- stdout
    CALLER        PATTERN                         ROOT  EXPIRES
    direct        file:reports/**                 mnt   never
    plugin:books  net-read:xn--bcher-kva.example  -     never
    ");
}

#[test]
fn arguments_may_come_from_stdin_and_a_result_in_a_pipe_is_exact() {
    let scratch = Scratch::new();
    scratch.put("a", "\x1b[1m\r\nno newline");
    let read = scratch
        .nocturn(&["call", "file_read", "-"])
        .stdin("\u{feff}{\"path\": \"a\"}\r\n");
    assert_eq!(read.run().ok(), scratch.get("a"));
}

#[test]
fn with_json_a_text_result_and_an_error_are_json_too() {
    let scratch = Scratch::new();
    scratch.put("a", "two\nlines");
    assert_eq!(
        scratch.call("file_read", json!({ "path": "a" }), &["--json"]).json(),
        "two\nlines"
    );
    let error: Value = scratch.try_write("a", &["--json"]).fails(3, "").stderr.parse().unwrap();
    assert_eq!(error["error"]["code"], "denied");
    assert_eq!(scratch.run(&["grants", "list", "--json"]).json(), json!([]));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let scratch = Scratch::new();
    scratch.run(&["call", "time_now"]).ok();
    for args in [
        &["run", "-e", "for (;;) print(1)"][..],
        &["call", "time_now"],
        &["tools"],
        &["log"],
        &["completions", "bash"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = scratch.nocturn(args).stdout(writer).run();
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""), "{args:?}");
    }
}

#[test]
fn colour_is_for_a_terminal_and_no_color_turns_it_off() {
    let scratch = Scratch::new();
    let has_colour = |outcome: Outcome| (outcome.stdout + &outcome.stderr).contains('\x1b');
    for args in [&["call", "nothing"][..], &["tools"], &["log"], &["--help"]] {
        let command = || scratch.nocturn(args).env("TERM", "xterm");
        assert!(has_colour(command().in_terminal().finish()), "{args:?}");
        assert!(
            !has_colour(command().env("NO_COLOR", "1").in_terminal().finish()),
            "{args:?}"
        );
        assert!(!has_colour(command().run()), "{args:?}");
    }
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Scratch::new().run(&["completions", shell]).ok();
        ["grants", "revoke", "allow"]
            .iter()
            .for_each(|word| assert_has(&script, word));
    }
}
