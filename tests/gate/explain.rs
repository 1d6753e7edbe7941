//! `nocturn explain` and `nocturn init`.

use super::{check, project};
use crate::support::json;

#[test]
fn explain_gives_the_answer_and_what_gives_it_and_does_nothing() {
    let scratch = project();
    scratch.configure(
        "[gate]\ndeny = ['net:DELETE *']\nask = ['read:keys']\nprivate = ['notes']\ndefault = { mcp = 'deny' }",
    );
    scratch.plugin("p", "uses = ['file_read']\nreads = ['src']", "() => 1");
    scratch.run(&["plugin", "install", "-y", "p"]).ok();
    scratch.run(&["grants", "add", "file:out/**", "--for=client:ci"]).ok();
    let lines = scratch.audit().len();
    for (action, caller, decision, by) in [
        ("read:src/main.rs", "direct", "allow", "default"),
        ("read:keys/id", "direct", "ask", "[gate] ask read:keys"),
        ("read:.env", "plugin:p", "deny", "manifest reads"),
        ("file:src/a", "plugin:p", "deny", "its cage, which has no tool for that"),
        ("file:out/a", "client:ci", "allow", "grant file:out/**"),
        ("file:out/a", "direct", "ask", "default"),
        (
            "net:DELETE https://a.example/b",
            "direct",
            "deny",
            "[gate] deny net:DELETE *",
        ),
        ("send:a.example", "direct", "ask", "default"),
        ("mcp:srv/tool", "agent:a", "deny", "default mcp=deny"),
    ] {
        let explained = scratch.run(&["explain", action, "--for", caller, "--json"]).json();
        assert_eq!(explained, json!({ "decision": decision, "by": by }), "{action}");
    }
    assert!(
        scratch
            .run(&["explain", "read:notes/pay.md"])
            .ok()
            .contains("private ([gate] private notes)")
    );
    scratch
        .run(&["explain", "read:a", "--for=plugin:absent"])
        .fails(2, "no plugin named");
    assert_eq!(scratch.audit().len(), lines);
}

#[test]
fn init_hides_keys_and_never_overwrites() {
    let scratch = project();
    for path in [
        "src/.env.local",
        "src/tls.PEM",
        ".ssh/config",
        "id_rsa",
        "src/environment",
    ] {
        scratch.put(path, "");
    }
    scratch.run(&["init"]).fails(0, "Wrote ");
    let visible = "keys/id,notes/pay.md,src/environment,src/main.rs";
    check(&scratch, &[], &[("nocturn.fs.search('*')", visible)]);
    assert_eq!(scratch.js("1", &[]).stderr, "");

    // Each of its examples is a setting that works.
    let written = scratch.read("workspace/nocturn.toml");
    let is_example = |line: &&str| line.contains(" = ") || line.starts_with(['[', '"']);
    let lines = written
        .lines()
        .map(|line| line.trim().strip_prefix("# ").filter(is_example).unwrap_or(line));
    let edited = Vec::from_iter(lines).join("\n");
    scratch.write("docs/a", "a");
    scratch.configure(&edited);
    check(&scratch, &[], &[("fs.readFileSync('docs/a')", "a")]);
    scratch.run(&["init"]).fails(1, "was left as it is");
    assert_eq!(scratch.read("workspace/nocturn.toml"), edited);
}
