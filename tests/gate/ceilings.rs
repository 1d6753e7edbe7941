//! `reads`, `writes` and `hosts` in a manifest.

use super::{FILES, project, server};
use crate::support::{assert_has, json};

const USES: &str = "uses = ['file_read', 'file_write', 'file_search', 'file_move', 'http_read']";
const ATTEMPT: &str =
    "({ tool, args }) => { try { return nocturn.call(tool, args) } catch (error) { return error.code } }";

#[test]
fn no_rule_takes_a_plugin_beyond_them() {
    let server = server();
    let scratch = project();
    let ceilings = format!(
        "reads = ['src']\nwrites = ['out/**']\nhosts = ['GET {}/a/**']",
        server.host()
    );
    scratch.plugin("p", &format!("{USES}\n{ceilings}"), ATTEMPT);
    for (tool, args, result) in [
        ("file_read", json!({ "path": "src/main.rs" }), "fn"),
        ("file_read", json!({ "path": ".env" }), "denied"),
        ("file_search", json!({ "pattern": "*" }), r#"["src/main.rs"]"#),
        ("file_write", json!({ "path": "out/a", "content": "" }), "out/a"),
        ("file_write", json!({ "path": "src/a", "content": "" }), "denied"),
        ("file_move", json!({ "from": "src/main.rs", "to": "out/b" }), "denied"),
        ("http_read", json!({ "url": server.url("/a/b") }), "fine"),
        ("http_read", json!({ "url": server.url("/b") }), "denied"),
    ] {
        let args = json!({ "tool": tool, "args": args }).to_string();
        assert_has(
            &scratch
                .call_plugin("p", &[&args, FILES, "--allow=read:*", &server.allow()])
                .ok(),
            result,
        );
    }
}

#[test]
fn they_are_shown_pinned_and_compared_at_an_upgrade() {
    let scratch = project();
    let write = |ceilings: &str| scratch.plugin("p", &format!("{USES}\n{ceilings}"), "() => 1");
    write("reads = ['src']\nwrites = ['out/**']");
    let installed = scratch.run(&["plugin", "install", "-y", "--link", "p"]).to_string();
    assert_has(&installed, "Reads        at most src\n  Changes      at most out/**");
    write("reads = ['src/lib/*.rs']\nwrites = ['out/a']");
    scratch.call("p_run", json!({}), &[]).ok();
    write("reads = ['src', 'notes']");
    scratch
        .call("p_run", json!({}), &[])
        .fails(2, "ask for reading notes, changing any file");
}

#[test]
fn tighten_derives_them_and_the_recording_passes_under_what_it_printed() {
    let scratch = project();
    let uses = "uses = ['file_read', 'file_write', 'file_move', 'file_list']";
    let tool = "() => {
        const fs = require('fs');
        fs.writeFileSync('out/\"a\"', fs.readFileSync('./src/main.rs') + fs.readdirSync('keys'));
        fs.writeFileSync('/tmp/a', '');
        fs.renameSync('notes', 'old');
    }";
    scratch.plugin("p", uses, tool);
    scratch.write("p/tests/.keep", "");
    scratch.call_plugin("p", &[FILES, "--record=p/tests/run.jsonl"]).ok();
    let found = scratch.run(&["plugin", "tighten", "p", "--json"]).json();
    assert_eq!(found["reads"], json!(["keys/**", "notes", "src/main.rs"]));
    assert_eq!(found["writes"], json!(["notes/pay.md", "old/pay.md", "out/\"a\""]));
    scratch.plugin("p", &scratch.run(&["plugin", "tighten", "p"]).ok(), tool);
    scratch.run(&["plugin", "test", "p"]).ok();
    std::fs::rename(scratch.mnt("old"), scratch.mnt("notes")).unwrap();
    scratch.call_plugin("p", &[FILES]).ok();
    scratch.plugin("p", &format!("{uses}\nreads = ['src']"), tool);
    scratch
        .run(&["plugin", "tighten", "p"])
        .fails(0, "lacks what a recording needs: reading keys, reading notes");
}
