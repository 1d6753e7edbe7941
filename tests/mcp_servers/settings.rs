//! `[mcp.<name>]`, written wrongly and written as other clients have it.

use super::{call, peer};
use crate::support::{Scratch, json};

#[test]
fn a_mistake_in_the_settings_is_named() {
    let scratch = Scratch::new();
    for (toml, words) in [
        ("[mcp.a]", "either a `command` or a `url`"),
        (
            "[mcp.a]\ncommand = 'x'\nurl = 'https://a.example'",
            "either a `command` or a `url`",
        ),
        ("[mcp.a]\ncomand = 'x'", "did you mean `command`"),
        ("[mcp.a]\ncommand = []", "must start with a program"),
        ("[mcp.a]\ncommand = 1", "a list of a program"),
        (
            "[mcp.a]\ncommand = 'x'\nenv = { 'A=B' = 'c' }",
            "not the name of a variable",
        ),
        (
            "[mcp.a]\ncommand = 'x'\ncredentials = [{ name = 'k', header = 'X-Key' }]",
            "needs `env`",
        ),
        ("[mcp.a]\nurl = 'ftp://a.example'", "must start with https://"),
        ("[mcp.a]\nurl = 'https://me:pw@a.example'", "may not hold a user"),
        ("[mcp.a]\nurl = 'https://a.example'\nenv = {}", "go with `command`"),
        (
            "[mcp.a]\nurl = 'https://a.example'\nheaders = { Authorization = 'x' }",
            "carries credentials",
        ),
        (
            "[mcp.a]\nurl = 'https://a.example'\nheaders = { Mcp-Name = 'x' }",
            "set by the protocol",
        ),
        ("[mcp.File]\ncommand = 'x'", "an MCP server may not be named `File`"),
        (
            "[mcp.a]\ncommand = 'x'\n[mcp.nocturn]\ncommand = 'x'",
            ":3: an MCP server may not be named `nocturn`",
        ),
        ("[mcp]\ncommand = 'x'", "such as [mcp.NAME]"),
        ("[mcp.'a.b']\ncommand = 'x'", "is not a name"),
        ("[mcp.a]\ncommand = 'x'\n[mcp.a_b]\ncommand = 'x'", "could collide"),
    ] {
        scratch.configure(toml);
        scratch
            .run(&["call", "time_now"])
            .fails(2, words)
            .fails(2, "nocturn.toml");
    }
}

#[test]
fn a_program_may_be_apart_from_its_arguments_and_is_found_from_its_folder() {
    peer::serve_if_asked();
    let scratch = Scratch::new();
    let link = scratch.write("workspace/servers/journal", "").with_file_name("peer");
    std::os::unix::fs::symlink(std::env::current_exe().unwrap(), link).unwrap();
    let args = json!(["--exact", std::thread::current().name()]);
    let kind = peer::KIND;
    scratch.configure(&format!(
        "[mcp.srv]\ncommand = './peer'\nargs = {args}\ncwd = 'servers'\nenv.{kind} = 'modern'"
    ));
    assert_eq!(call(&scratch, "echo", json!({})).ok(), "{}");
    assert!(scratch.read("workspace/servers/journal").starts_with("start"));
}
