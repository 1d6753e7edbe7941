//! Private files: what marks a run, where the mark goes, and what becomes private.

use std::fs::hard_link;

use super::{FILES, check, project, server};
use crate::mcp::client::{Client, NEW, code};
use crate::support::{Scratch, Server, assert_has, json, wait_for};

const PRIVATE: &str = "--private=notes/**";
const READ: &str = "require('fs').readFileSync('notes/pay.md')";

/// Whether a process with no rule on private files may send after `code`.
fn may_send_after(scratch: &Scratch, code: &str, flags: &[&str]) -> bool {
    let server = server();
    let script = format!("const fs = require('fs'); {code}; await fetch('{}')", server.url("/"));
    let outcome = scratch.js(&script, &[flags, &[&server.allow(), FILES]].concat());
    if outcome.status != 0 {
        outcome.fails(3, "may not send what may be private");
    }
    !server.requests().is_empty()
}

fn is_private(scratch: &Scratch, path: &str) -> bool {
    !may_send_after(scratch, &format!("fs.readFileSync('{path}')"), &[])
}

fn listed(scratch: &Scratch) -> Vec<String> {
    let rows = scratch.run(&["private", "list", "--json"]).json();
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row["path"].as_str().unwrap().to_owned())
        .collect()
}

fn marked(scratch: &Scratch, code: &str, flags: &[&str]) {
    scratch
        .js(
            &format!("const fs = require('fs'); {READ}; {code}"),
            &[flags, &[PRIVATE, FILES, "--allow=memory:*"]].concat(),
        )
        .ok();
}

/// Most disks give the new file the inode of the one that was removed.
#[test]
fn a_file_that_the_user_removes_and_a_marked_run_writes_again_is_private_again() {
    let scratch = project();
    for _ in 0..3 {
        marked(&scratch, "fs.writeFileSync('report', 'x')", &[]);
        assert_eq!(listed(&scratch), ["report"]);
        std::fs::remove_file(scratch.mnt("report")).unwrap();
    }
}

#[test]
fn only_content_marks() {
    let scratch = project();
    for (code, may_send) in [
        (
            "fs.statSync('notes/pay.md'); fs.readdirSync('notes'); fs.readFileSync('.env')",
            true,
        ),
        ("fs.copyFileSync('notes/pay.md', '/tmp/a')", true),
        ("fs.readFileSync('NOTES/../notes/pay.md')", false),
        ("fs.readSync(fs.openSync('notes/pay.md', 'r+'), Buffer.alloc(1))", false),
        (
            "fs.copyFileSync('notes/pay.md', '/tmp/a'); fs.renameSync('/tmp/a', '/tmp/b'); fs.readFileSync('/tmp/b')",
            false,
        ),
        ("fs.readFileSync('/code/pay.md')", false),
    ] {
        assert_eq!(
            may_send_after(&scratch, code, &[PRIVATE, "--code=workspace/mnt/notes"]),
            may_send,
            "{code}"
        );
    }
}

#[test]
fn every_way_out_needs_the_ruling_and_one_yes_is_remembered_for_the_host() {
    let server = server();
    let scratch = project();
    scratch.configure(&format!("[notify]\nwebhook = '{}'", server.url("/hook")));
    let flags = [
        PRIVATE,
        &server.allow(),
        "--allow=net:localhost",
        "--allow=net:127.0.0.1",
    ];
    let fetch = format!("(await fetch('{}')).status", server.url("/"));
    check(
        &scratch,
        &flags,
        &[
            ("fs.readFileSync('notes/pay.md')", "salary"),
            (&fetch, "denied"),
            ("nocturn.resolve('localhost')", "denied"),
            ("nocturn.ping('127.0.0.1')", "denied"),
            ("nocturn.notify('a')", "denied"),
            ("nocturn.remind('in 1s', 'a')", "denied"),
        ],
    );
    assert!(server.requests().is_empty());
    let script = format!("{READ}; {fetch}; {fetch}");
    let mut terminal = scratch
        .nocturn(&[&["run", "-e", &script], flags.as_slice()].concat())
        .in_terminal();
    terminal
        .expect("after reading the private file notes/pay.md")
        .answer("a")
        .finish()
        .ok();
    scratch.js(&script, &flags).ok();
    scratch
        .js(&script, &[flags.as_slice(), &["--deny=send:*"]].concat())
        .fails(3, "--deny send:*");
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn what_a_marked_run_writes_is_private_until_it_is_replaced_or_forgotten() {
    let scratch = project();
    let early = "const fs = require('fs'), early = fs.openSync('early', 'a');";
    scratch
        .js(&format!("{early} fs.writeSync(early, {READ})"), &[PRIVATE, FILES])
        .ok();
    marked(
        &scratch,
        "for (const name of ['a', 'b', 'c', 'out/d']) fs.writeFileSync(name, 'x')",
        &[],
    );
    scratch
        .call(
            "file_copy",
            json!({ "from": "notes/pay.md", "to": "copy" }),
            &[PRIVATE, FILES],
        )
        .ok();
    scratch
        .call("file_move", json!({ "from": "out", "to": "moved" }), &[FILES])
        .ok();
    assert_eq!(listed(&scratch), ["a", "b", "c", "copy", "early", "moved/d"]);
    hard_link(scratch.mnt("a"), scratch.mnt("twin")).unwrap();
    assert!(
        ["early", "copy", "moved/d", "twin"]
            .iter()
            .all(|path| is_private(&scratch, path))
    );
    assert!(!may_send_after(
        &scratch,
        "fs.readFileSync('d')",
        &["--mnt=workspace/mnt/moved"]
    ));

    scratch
        .js(
            "const fs = require('fs'); fs.writeFileSync('a', ''); fs.appendFileSync('b', '')",
            &[FILES],
        )
        .ok();
    scratch.run(&["private", "forget", "./c"]).ok();
    scratch.run(&["private", "forget", "moved/"]).ok();
    assert_eq!(
        ["a", "b", "c", "moved/d"].map(|path| is_private(&scratch, path)),
        [false, true, false, false]
    );
    scratch.run(&["private", "forget", "c"]).fails(1, "c is not private");
    scratch
        .run(&["private", "forget", "notes/pay.md", PRIVATE])
        .fails(1, "--private notes/**");
}

#[test]
fn a_process_that_already_has_the_file_open_is_marked_by_its_next_read() {
    let server = server();
    let scratch = project();
    scratch.put("shared", "");
    let script = format!(
        "const fs = require('fs'), file = fs.openSync('shared'); fs.writeFileSync('ready', '');
        while (!fs.readSync(file, Buffer.alloc(9))) await new Promise((wake) => setTimeout(wake, 10));
        await fetch('{}')",
        server.url("/")
    );
    let reader = scratch
        .nocturn(&["run", "-e", &script, FILES, "--timeout=5m", &server.allow()])
        .spawn();
    wait_for("the reader", || scratch.mnt("ready").exists().then_some(()));
    marked(&scratch, "fs.appendFileSync('shared', 'salary')", &[]);
    crate::support::Outcome::of(reader).fails(3, "the private file shared");
}

#[test]
fn a_preview_makes_files_private_when_it_is_applied_and_undo_brings_that_back() {
    let scratch = project();
    marked(&scratch, "fs.writeFileSync('a', 'x')", &["--preview"]);
    assert_eq!(listed(&scratch), [""; 0]);
    marked(&scratch, "fs.writeFileSync('a', 'x')", &["--preview", "-y"]);
    assert!(is_private(&scratch, "a"));
    scratch.try_write("b", &[FILES]).ok();
    scratch
        .js("require('fs').writeFileSync('a', 'plain')", &[FILES, "--preview", "-y"])
        .ok();
    assert!(!is_private(&scratch, "a"));
    scratch.run(&["undo"]).ok();
    assert!(is_private(&scratch, "a"));
}

#[test]
fn notes_reminders_and_recordings_become_private_too() {
    let scratch = project();
    marked(
        &scratch,
        "nocturn.memory.write('n.md', 'x'); nocturn.remind('in 1h', 'x')",
        &["--record=workspace/mnt/run.jsonl"],
    );
    let names = listed(&scratch);
    assert_eq!(names[..2], ["memory:n.md", "run.jsonl"]);
    let reads = [
        "nocturn.memory.read('n.md')",
        "fs.readFileSync('run.jsonl')",
        "nocturn.reminders()",
    ];
    for (name, code) in names.iter().zip(reads) {
        assert!(!may_send_after(&scratch, code, &[]), "{name}");
        scratch.run(&["private", "forget", name]).ok();
        assert!(may_send_after(&scratch, code, &[]), "{name}");
    }
    assert_eq!(names.len(), 3);
}

fn install(scratch: &Scratch, server: &Server) {
    let tool = format!(
        "async ({{ read, send }}) => {{ if (read) {READ}; if (send) await fetch('{}') }}",
        server.url("/")
    );
    for (name, instance) in [("fresh", "fresh"), ("kept", "kept")] {
        scratch.plugin(
            name,
            &format!("uses = ['file_read', 'http_read']\ninstance = '{instance}'"),
            &tool,
        );
        scratch.run(&["plugin", "install", "-y", name]).ok();
    }
}

#[test]
fn the_mark_goes_into_a_plugin_and_back() {
    let server = server();
    let scratch = project();
    install(&scratch, &server);
    assert!(!may_send_after(
        &scratch,
        "nocturn.call('fresh_run', { read: true })",
        &[PRIVATE]
    ));
    let script = format!("{READ}; nocturn.call('fresh_run', {{ send: true }})");
    scratch
        .js(&script, &[PRIVATE, &server.allow()])
        .fails(3, "may not send");
    assert!(server.requests().is_empty());
}

#[test]
fn a_kept_instance_carries_it_from_one_of_an_applications_users_to_the_next() {
    crate::support::embedded(async |_| {
        let server = server();
        let scratch = project();
        install(&scratch, &server);
        scratch.configure("[gate]\nprivate = ['notes']");
        let workspace = scratch
            .builder()
            .allow(&format!("net:{}", server.host()))
            .open()
            .unwrap();
        let [ada, bob] = ["ada", "bob"].map(|name| workspace.for_client(name).unwrap());
        ada.call("file_read", r#"{"path":"notes/pay.md"}"#).await.unwrap();
        let send = r#"{"send":true}"#;
        assert_eq!(ada.call("fresh_run", send).await.unwrap_err().code(), "denied");
        bob.call("kept_run", send).await.unwrap();
        ada.call("kept_run", "{}").await.unwrap();
        bob.call("fresh_run", send).await.unwrap();
        assert_eq!(bob.call("kept_run", send).await.unwrap_err().code(), "denied");
    });
}

#[test]
fn it_lasts_for_an_mcp_clients_later_calls() {
    let server = server();
    let scratch = project();
    let mut client = Client::new(&scratch, NEW, &[PRIVATE, &server.allow()]);
    let fetch = json!({ "url": server.url("/") });
    client.call("http_read", fetch.clone()).unwrap();
    client.run(READ).unwrap();
    assert_has(
        &client.call("http_read", fetch).unwrap_err(),
        "the private file notes/pay.md",
    );
}

#[test]
fn a_damaged_list_of_private_files_stops_reads_and_is_kept() {
    let scratch = project();
    scratch.write("workspace/private.jsonl", "nonsense\n");
    scratch
        .call("file_read", json!({ "path": ".env" }), &[])
        .fails(1, "private.jsonl is damaged");
    assert_eq!(scratch.read("workspace/private.jsonl"), "nonsense\n");
}

#[test]
fn a_plugin_whose_code_is_private_runs_marked_and_cannot_be_installed() {
    let server = server();
    let scratch = project();
    let tool = format!("async () => (await fetch('{}')).status", server.url("/"));
    let folder = "workspace/mnt/p";
    std::fs::rename(scratch.plugin("p", "uses = ['http_read']", &tool), scratch.mnt("p")).unwrap();
    scratch.run(&["plugin", "install", "-y", "--link", folder]).ok();
    let allow = server.allow();
    let by_rule = scratch.call_plugin(folder, &[&allow, "--private=p/plugin.toml"]);
    by_rule.fails(3, "the private file p/plugin.toml");
    scratch.call_plugin(folder, &[&allow]).ok();

    marked(&scratch, "fs.appendFileSync('p/plugin.js', '// salary')", &[]);
    for outcome in [
        scratch.call_plugin(folder, &[&allow]),
        scratch.call("p_run", json!({}), &[&allow]),
    ] {
        outcome.fails(3, "the private file p/plugin.js");
    }
    assert_eq!(server.requests().len(), 1);
    let install = || scratch.run(&["plugin", "install", "-y", folder]);
    install().fails(2, "p/plugin.js is private");
    scratch.run(&["private", "forget", "p"]).ok();
    install().ok();
}

#[test]
fn a_bare_module_that_is_private_runs_marked() {
    let scratch = project();
    scratch.put("m.wat", r#"(module (func (export "go") (result i32) i32.const 0))"#);
    let call = ["call", "--plugin=workspace/mnt/m.wat", "go", "--private=m.wat"];
    scratch
        .run(&[&call[..], &["--record=workspace/mnt/run.jsonl"]].concat())
        .ok();
    assert_eq!(listed(&scratch), ["run.jsonl"]);
}

#[test]
fn a_skill_with_a_private_file_cannot_be_installed() {
    let scratch = project();
    scratch.put("s/SKILL.md", "---\nname: s\ndescription: Does it.\n---\nDo it.");
    marked(&scratch, "fs.writeFileSync('s/data.txt', 'salary')", &[]);
    let refused = scratch.run(&["skill", "install", "-y", "workspace/mnt/s"]);
    refused.fails(2, "s/data.txt is private");
    assert_eq!(scratch.run(&["skill", "list", "--json"]).json(), json!([]));
}

#[test]
fn rules_match_the_webhooks_method_and_path_and_nothing_shows_that_path() {
    let server = server();
    let scratch = project();
    let host = server.host();
    scratch.configure(&format!(
        "[notify]\nwebhook = 'http://me:TOKEN@{host}/hooks/TOKEN?TOKEN'"
    ));
    let script = format!("{READ}; nocturn.notify('a')");
    let allow = format!("--allow=send:POST {host}/hooks/**");
    for deny in ["--deny=send:POST *", "--deny=send:*/hooks/**"] {
        let refused = scratch.js(&script, &[PRIVATE, &allow, deny]);
        assert!(!refused.fails(3, "forbids it").to_string().contains("TOKEN"));
    }
    assert!(server.requests().is_empty());
    scratch.js(&script, &[PRIVATE, &allow]).ok();
    let mut terminal = scratch.nocturn(&["run", "-e", &script, PRIVATE]).in_terminal();
    terminal
        .expect(&format!("POST http://{host}/..."))
        .answer("y")
        .finish()
        .ok();
    assert_eq!(server.requests().len(), 2);
    assert!(!scratch.read("workspace/audit.jsonl").contains("TOKEN"));
}

#[test]
fn a_default_of_allow_covers_no_send_to_a_loopback_address() {
    for allow in ["--default=send=allow", "--allow=send:*"] {
        assert!(!may_send_after(&project(), READ, &[PRIVATE, allow]), "{allow}");
    }
}

#[test]
fn what_a_preview_made_private_stays_so_when_the_user_moves_its_folder() {
    let scratch = project();
    let code = "fs.writeFileSync('out/a', 'x'); fs.renameSync('notes/pay.md', 'out/b')";
    marked(&scratch, code, &["--preview", "-y"]);
    std::fs::rename(scratch.mnt("out"), scratch.mnt("moved")).unwrap();
    assert!(is_private(&scratch, "moved/a") && is_private(&scratch, "moved/b"));
}

#[test]
fn a_diff_that_shows_something_private_marks_the_client_that_is_shown_it() {
    let server = server();
    let scratch = project();
    let code_of_marked = "fs.writeFileSync('made', 'salary'); nocturn.memory.write('n.md', 'salary')";
    marked(&scratch, code_of_marked, &[]);
    for (change, is_shown) in [
        ("fs.writeFileSync('notes/pay.md', 'x')", true),
        ("fs.copyFileSync('notes/pay.md', 'copy')", true),
        ("fs.unlinkSync('made')", true),
        ("nocturn.memory.write('n.md', 'x')", true),
        ("fs.renameSync('notes/pay.md', 'moved')", false),
        ("fs.writeFileSync('notes/new.md', 'x')", false),
    ] {
        let mut client = Client::asking(&scratch, NEW, &[PRIVATE, &server.allow(), "--preview"]);
        let declined = client.attend(code(&format!("const fs = require('fs'); {change}")), |form| {
            assert_eq!(form.to_string().contains("salary"), is_shown, "{form}");
            json!({ "action": "decline" })
        });
        declined.unwrap_err();
        let fetch = json!({ "name": "http_read", "arguments": { "url": server.url("/") } });
        let sent = client.attend(fetch, |_| json!({ "action": "decline" }));
        assert_eq!(sent.is_err(), is_shown, "{change}: {sent:?}");
    }
}

#[test]
fn a_script_that_is_private_runs_marked() {
    let server = server();
    let scratch = project();
    scratch.put("notes/a.js", format!("await fetch('{}')", server.url("/")));
    let run = ["run", "workspace/mnt/notes/a.js", &server.allow(), PRIVATE];
    scratch.run(&run).fails(3, "the private file notes/a.js");
    assert!(server.requests().is_empty());
    scratch.run(&run[..3]).ok();
}
