//! An install is all or nothing, whichever of its steps fails or is the last before a kill.

use std::fs;

use crate::support::{BINARY, Nocturn, Outcome, Scratch, assert_has};

/// The system calls with which an install changes what a later command sees.
const STEPS: [&str; 3] = ["renameat2", "?rename,renameat", "?unlink,unlinkat"];

/// A plugin with a skill, a credential for `host`, and a tool that returns `host`.
fn write_version(scratch: &Scratch, folder: &str, host: &str) {
    let credential = format!("[[credentials]]\nname = 'key'\nhost = '{host}'\nheader = 'Authorization'");
    let manifest = format!("name = 'crm'\nversion = '1'\nuses = ['http_read']\n{credential}\n[[tools]]\nname = 'run'");
    scratch.write(&format!("{folder}/plugin.toml"), manifest);
    // Each character is one byte of the output, so the module is the same but for its data.
    let stores = host
        .bytes()
        .enumerate()
        .map(|(at, byte)| format!("(call $store (i64.add (local.get 0) (i64.const {at})) (i32.const {byte}))"));
    let module = format!(
        r#"(module
          (import "extism:host/env" "alloc" (func $alloc (param i64) (result i64)))
          (import "extism:host/env" "store_u8" (func $store (param i64 i32)))
          (import "extism:host/env" "output_set" (func $output (param i64 i64)))
          (func (export "run") (result i32) (local i64)
            (local.set 0 (call $alloc (i64.const {length}))) {stores}
            (call $output (local.get 0) (i64.const {length})) (i32.const 0)))"#,
        length = host.len(),
        stores = stores.collect::<String>(),
    );
    scratch.write(&format!("{folder}/plugin.wat"), module);
    scratch.write(
        &format!("{folder}/SKILL.md"),
        format!("---\nname: crm\ndescription: For {host}\n---\nUse it."),
    );
}

/// A workspace with the first version, its secret and a grant, and with the second version ready in `folder`.
fn ready_to_upgrade(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    write_version(&scratch, folder, "a.test");
    scratch.run(&["plugin", "install", folder, "-y"]).ok();
    scratch
        .nocturn(&["secret", "set", "plugin:crm/key"])
        .stdin("made-up-value")
        .run()
        .ok();
    scratch
        .run(&["grants", "add", "net:a.test", "--for", "plugin:crm"])
        .ok();
    write_version(&scratch, folder, "b.test");
    scratch
}

/// Whether the upgrade has happened. It panics if only a part of it has.
#[track_caller]
fn is_upgraded(scratch: &Scratch, is_in_place: bool) -> bool {
    let has = |args: &[&str], words: &str| scratch.run(args).ok().contains(words);
    let upgraded = !has(&["secret", "list"], "plugin:crm/key");
    assert_eq!(has(&["grants", "list"], "plugin:crm"), !upgraded);
    assert_eq!(has(&["skill", "list"], "For b.test"), upgraded);
    let called = scratch.run(&["call", "crm_run"]);
    // In place, the user has already changed the files, which then ask for more than was agreed.
    if is_in_place && !upgraded {
        called.fails(2, "has come to ask for");
    } else {
        assert_eq!(called.ok().trim(), if upgraded { "b.test" } else { "a.test" });
    }
    upgraded
}

/// Installs `folder` with these faults, each in strace's form.
fn install_with(scratch: &Scratch, folder: &str, faults: &[String]) -> Outcome {
    let mut command = scratch.command("strace");
    command.args(["-o", "trace", "-e", &format!("trace={}", STEPS.join(","))]);
    command.args(faults.iter().map(|fault| format!("--inject={fault}")));
    command.args([BINARY, "plugin", "install", folder, "-y"]);
    Nocturn::new(command).run()
}

#[test]
#[ignore = "needs strace"]
fn a_kill_or_an_error_at_any_step_leaves_the_old_plugin_or_the_new_one_whole() {
    let no_exchange = || vec!["renameat2:error=EINVAL".to_owned()];
    for (folder, lasting) in [
        ("crm", Vec::new()),
        ("crm", no_exchange()),
        ("workspace/plugins/crm", Vec::new()),
    ] {
        let is_in_place = folder != "crm";
        let mut endings = Vec::new();
        for step in STEPS.iter().skip(lasting.len()) {
            for fault in ["signal=KILL", "error=EIO"] {
                for nth in 1.. {
                    let scratch = ready_to_upgrade(folder);
                    let faults = [lasting.clone(), vec![format!("{step}:{fault}:when={nth}")]].concat();
                    let outcome = install_with(&scratch, folder, &faults);
                    let upgraded = is_upgraded(&scratch, is_in_place);
                    assert!(upgraded || outcome.status != 0, "{faults:?}");
                    endings.push(upgraded);
                    if outcome.status == 0 && !scratch.read("trace").contains("EIO") {
                        break;
                    }
                    scratch.run(&["plugin", "install", folder, "-y"]).ok();
                    assert!(is_upgraded(&scratch, is_in_place));
                }
            }
        }
        assert!(endings.contains(&false) && endings.contains(&true));
    }
}

#[test]
fn a_damaged_store_stops_an_upgrade_or_a_removal_before_anything_has_changed() {
    for store in ["workspace/grants.json", "workspace/vault.enc"] {
        let scratch = ready_to_upgrade("crm");
        let whole = fs::read(scratch.path(store)).unwrap();
        scratch.write(store, "{");
        scratch.run(&["plugin", "install", "crm", "-y"]).fails(1, "damaged");
        scratch.run(&["plugin", "remove", "crm", "-y"]).fails(1, "damaged");
        scratch.write(store, whole);
        assert!(!is_upgraded(&scratch, false));
    }
}

#[test]
fn new_code_does_not_run_until_its_predecessors_grants_are_gone() {
    let scratch = ready_to_upgrade("crm");
    scratch.write("workspace/plugins/crm/.installing", "");
    let intent = r#"{"version":1,"name":"crm","entries":[],"revocation":{"callers":["plugin:crm"],"secrets":{"removed":[],"bound":{}}}}"#;
    scratch.write("workspace/plugins/.install.json", intent);
    let grants = scratch.read("workspace/grants.json");
    scratch.write("workspace/grants.json", "{");
    let refused = scratch.run(&["call", "crm_run"]);
    assert_has(
        &refused.fails(2, "its install is not finished").stderr,
        "grants.json is damaged",
    );
    scratch.write("workspace/grants.json", grants);
    scratch.run(&["call", "crm_run"]).ok();
    assert!(!scratch.run(&["grants", "list"]).ok().contains("plugin:crm"));
}

#[test]
fn a_source_that_cannot_load_replaces_nothing_and_none_of_a_good_one_runs() {
    let scratch = Scratch::new();
    scratch.plugin("p", "", "() => 'works'");
    scratch.run(&["plugin", "install", "p", "-y"]).ok();
    for (source, words) in [
        ("\nexport function run( {", "plugin.js:2"),
        ("import x from 'left-pad'", "left-pad"),
    ] {
        scratch.write("p/plugin.js", source);
        for flags in [&[][..], &["--link"]] {
            scratch
                .run(&[&["plugin", "install", "p", "-y"], flags].concat())
                .fails(2, words);
        }
        assert_eq!(scratch.run(&["call", "p_run"]).ok().trim(), "works");
    }
    scratch.write("p/plugin.js", "for (;;) {}");
    scratch.run(&["plugin", "install", "p", "-y"]).ok();
}
