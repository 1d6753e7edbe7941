//! What a preview lets through, puts off and refuses, and what the log says of it.

use std::fs;

use super::{APPLY, at_terminal, run, tree};
use crate::support::{Reply, Scratch, Server, assert_has, json};

#[test]
fn yes_applies_all_if_rules_and_grants_cover_all_and_otherwise_nothing() {
    let scratch = Scratch::new();
    let code = "write('a', 'x'); write('b', 'x'); write('c', 'x')";
    let flags = ["--preview", "-y", "--allow=file:a"];
    run(&scratch, code, &flags).fails(3, "pass --allow 'file:{b,c}' (`nocturn log --denied` lists 1 more)");
    at_terminal(&scratch, code, &flags[1..])
        .finish()
        .fails(3, "nothing was applied");
    assert!(tree(&scratch.mnt("")).is_empty());
    for pattern in ["file:b", "file:c"] {
        scratch.run(&["grants", "add", pattern]).ok();
    }
    run(&scratch, code, &flags).fails(0, "Applied");
    assert_eq!(tree(&scratch.mnt("")).len(), 3);
}

#[test]
fn a_folder_that_a_vanished_file_leaves_behind_needs_leave_too() {
    let scratch = Scratch::new();
    run(&scratch, "write('d/a', ''); remove('d/a')", &["--preview", "-y"]).fails(3, "--allow file:d/a");
    assert!(tree(&scratch.mnt("")).is_empty());
}

#[test]
fn each_change_is_ruled_on_for_the_caller_that_made_it() {
    let scratch = Scratch::new();
    scratch.plugin(
        "pen",
        "uses = ['file_write']",
        "() => nocturn.call('file_write', { path: 'p', content: 'ink' })",
    );
    scratch.run(&["plugin", "install", "-y", "pen"]).ok();
    scratch.run(&["grants", "add", "file:*"]).ok();
    let code = "nocturn.call('pen_run', {}); write('copy', read('p'))";
    run(&scratch, code, &["--preview", "-y"]).fails(3, "may not change p");
    scratch.run(&["grants", "add", "file:p", "--for", "plugin:pen"]).ok();
    run(&scratch, code, &["--preview", "-y"]).ok();
    assert_eq!(scratch.get("copy"), "ink");
    assert_eq!(
        scratch.logged(&["ruling", "caller", "target"]),
        ["deny plugin:pen p", "allow plugin:pen p", "allow direct copy"]
    );
}

#[test]
fn what_one_caller_writes_is_not_applied_on_the_leave_of_another_that_moves_it() {
    let scratch = Scratch::new();
    scratch.plugin(
        "pen",
        "uses = ['file_write']",
        "() => nocturn.call('file_write', { path: 'p', content: 'ink' })",
    );
    scratch.run(&["plugin", "install", "-y", "pen"]).ok();
    scratch.run(&["grants", "add", "file:out"]).ok();
    run(&scratch, "write('p', 'own'); move('p', 'out')", &["--preview", "-y"]).ok();
    scratch.run(&["grants", "add", "file:p"]).ok();
    let code = "write('p', 'own'); nocturn.call('pen_run', {}); move('p', 'out')";
    run(&scratch, code, &["--preview", "-y"]).fails(3, "may not change p");
    assert_eq!(scratch.get("out"), "own");
}

#[test]
fn a_plugin_that_is_not_installed_and_a_skill_are_previewed_too() {
    let scratch = Scratch::new();
    let code = "nocturn.call('file_write', { path: 'p', content: 'ink' })";
    scratch.plugin("pen", "uses = ['file_write']", &format!("() => {code}"));
    scratch.call_plugin("pen", &["--preview"]).fails(0, "+ink");
    scratch.write(
        "quill/SKILL.md",
        "---\nname: quill\ndescription: Writes\nallowed-tools: file_write\n---\nDo it.\n",
    );
    scratch.write("quill/scripts/a.js", code);
    scratch.run(&["skill", "install", "-y", "quill"]).ok();
    scratch
        .run(&["skill", "run", "quill", "scripts/a.js", "--preview"])
        .fails(0, "+ink");
    assert!(tree(&scratch.mnt("")).is_empty());
    scratch
        .run(&[&["skill", "run", "quill", "scripts/a.js"], &APPLY[..]].concat())
        .ok();
    assert_eq!(scratch.get("p"), "ink");
}

#[test]
fn a_deny_rule_holds_at_once_and_against_undo() {
    let scratch = Scratch::new();
    let denying = [&APPLY[..], &["--deny=file:no"]].concat();
    assert_has(
        &run(&scratch, "attempt(() => write('no', 'x')); write('yes', 'x')", &denying).ok(),
        "denied: ",
    );
    scratch.run(&["undo", "--deny=file:yes"]).fails(3, "nothing was undone");
    assert_eq!(
        tree(&scratch.mnt("")).into_keys().collect::<Vec<_>>(),
        ["yes"].map(std::path::PathBuf::from)
    );
}

#[test]
fn a_run_that_fails_in_any_way_applies_nothing() {
    let scratch = Scratch::new();
    for (end, status) in [("throw Error('boom')", 1), ("process.exit(7)", 7), ("for (;;);", 4)] {
        let limit = if status == 4 { "--timeout=500ms" } else { "--timeout=1m" };
        let code = format!("write('a', 'x'); nocturn.notify('hello'); {end}");
        let outcome = run(&scratch, &code, &[&APPLY[..], &[limit]].concat());
        let stderr = &outcome.fails(status, "nothing was applied").stderr;
        assert!(!stderr.contains("notification: ") && tree(&scratch.mnt("")).is_empty());
    }
}

#[test]
fn the_network_is_read_through_the_gate_and_never_written_to() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok("news"));
    let url = json!({ "url": server.url("/") });
    scratch
        .call("http_read", url.clone(), &["--preview"])
        .fails(3, "nobody to ask");
    scratch
        .call("http_write", url.clone(), &["--preview", &server.allow()])
        .fails(3, "a preview cannot simulate");
    assert!(server.requests().is_empty());
    assert_eq!(
        scratch.call("http_read", url, &["--preview", &server.allow()]).json()["body"],
        "news"
    );
}

#[test]
fn an_mcp_server_is_not_even_started() {
    let scratch = Scratch::new();
    scratch.configure(&format!(
        "[mcp.srv]\ncommand = {}",
        json!(["touch", scratch.path("started")])
    ));
    scratch
        .call("srv_any", json!({}), &["--preview", "--allow=mcp:*/*"])
        .fails(3, "a preview cannot simulate");
    assert!(!scratch.path("started").exists());
}

#[test]
fn reminders_are_seen_by_the_run_then_applied_and_undone() {
    let scratch = Scratch::new();
    let list = "print(nocturn.reminders().map((it) => `${it.id} ${it.fireAt} ${it.message}`).join())";
    let first = run(&scratch, &format!("nocturn.remind('in 1h', 'old'); {list}"), &[]).ok();
    let code = format!("nocturn.cancelReminder(nocturn.reminders()[0].id); nocturn.remind('in 2h', 'new'); {list}");
    run(&scratch, &code, &["--preview"]).fails(0, "set 1 reminder, cancel 1 reminder");
    assert_eq!(run(&scratch, list, &[]).ok(), first);
    let seen = run(&scratch, &code, &APPLY).ok();
    assert!(seen.ends_with(" new\n") && !seen.contains("old"), "{seen}");
    assert_eq!(run(&scratch, list, &[]).ok(), seen);
    scratch.run(&["undo"]).ok();
    assert_eq!(run(&scratch, list, &[]).ok(), first);
}

#[test]
fn the_log_tells_what_was_simulated_from_what_was_done() {
    let scratch = Scratch::new();
    scratch.try_write("a", &APPLY).ok();
    scratch.run(&["undo"]).ok();
    let fields = ["call", "tool", "preview", "ruling", "target", "by", "outcome"];
    let words = |line: &serde_json::Value| {
        fields
            .iter()
            .filter_map(|field| Some(line.get(field)?.to_string().replace('"', "")))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let lines = [
        "1 file_write true ok",
        "2 file_write allow a --allow file:*",
        "2 apply ok",
        "1 undo allow a the user's command",
        "1 undo ok",
    ];
    assert_eq!(scratch.audit().iter().map(words).collect::<Vec<_>>(), lines);
    assert_has(&scratch.run(&["log"]).ok(), "file_write  ok a (preview)");
}

#[test]
fn what_would_not_fit_the_overlay_is_refused_and_the_rest_goes_on() {
    let scratch = Scratch::new();
    fs::File::create(scratch.mnt("huge")).unwrap().set_len(1 << 32).unwrap();
    let code = "attempt(() => remove('huge')); attempt(() => write('huge', '')); write('a', 'x');
        attempt(() => write('huge', 'x', { append: true })); attempt(() => move('a', 'huge'))";
    let outcome = run(&scratch, code, &APPLY);
    assert_eq!(
        outcome.ok().matches("a preview holds at most 256 MiB").count(),
        4,
        "{outcome}"
    );
    assert_eq!(
        (scratch.get("a"), fs::metadata(scratch.mnt("huge")).unwrap().len()),
        ("x".into(), 1 << 32)
    );

    let code =
        "const deep = Array(15).fill('n'.repeat(250)).join('/'); for (let n = 0; ; n++) write(`${deep}/${n}`, '')";
    run(&scratch, code, &["--preview", "--timeout=2m"]).fails(4, "a preview holds at most 50000 paths, of 8 MiB");
}

#[test]
fn ten_thousand_files_are_listed_moved_applied_and_undone() {
    let scratch = Scratch::new();
    let code = "for (let n = 0; n < 10000; n++) write(`draft/${n}`, `${n}\\n`); move('draft', 'out');
        print((await nocturn.fs.list('out')).length)";
    assert_eq!(
        run(&scratch, code, &[&APPLY[..], &["--timeout=2m"]].concat()).ok(),
        "10000\n"
    );
    assert_eq!(
        (tree(&scratch.mnt("")).len(), scratch.get("out/9999")),
        (10_001, "9999\n".into())
    );
    scratch.run(&["undo"]).ok();
    assert!(tree(&scratch.mnt("")).is_empty());
}

#[test]
fn a_reader_that_goes_away_does_not_pass_for_success() {
    let scratch = Scratch::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let call = ["call", "file_write", r#"{"path": "a", "content": ""}"#];
    scratch
        .nocturn(&[call.as_slice(), &APPLY].concat())
        .stdout(writer)
        .run()
        .fails(1, "nothing was applied");
    assert!(tree(&scratch.mnt("")).is_empty());
}

#[test]
fn a_preview_can_be_recorded_but_a_replay_cannot_be_previewed() {
    let scratch = Scratch::new();
    let code = "write('a', 'x'); print(read('a'))";
    assert_eq!(
        run(&scratch, code, &["--preview", "--record=run.jsonl"])
            .fails(0, "+x")
            .stdout,
        "x\n"
    );
    assert_eq!(run(&scratch, code, &["--replay=run.jsonl"]).ok(), "x\n");
    run(&scratch, code, &["--preview", "--replay=run.jsonl"]).fails(2, "cannot be used with");
    assert!(tree(&scratch.mnt("")).is_empty());
}
