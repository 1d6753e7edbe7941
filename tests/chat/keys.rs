//! The API key goes to its endpoint, and nowhere else.

use super::{Stage, calls, runs, says};
use crate::support::{Reply, Scratch, assert_has, json};

const KEY: &str = "sk-0123456789abcdef";

#[test]
fn a_key_from_the_vault_or_the_environment_reaches_no_guest_transcript_or_terminal() {
    for settings in ["", "key_env = 'THE_KEY'"] {
        let echoed = runs(&format!("print('{KEY}'.length, process.env.THE_KEY)"));
        let stage = Stage::new([
            calls("file_read", json!({ "path": ".env" })),
            echoed,
            Reply::new(401, KEY),
        ])
        .with(settings);
        stage.put(".env", format!("KEY={KEY}"));
        if settings.is_empty() {
            stage
                .nocturn(&["secret", "set", "model:key"])
                .stdin(KEY)
                .run()
                .fails(0, &stage.server.host());
        }
        let run = |args: &[&str]| stage.nocturn(args).env("THE_KEY", KEY).run();
        let outcome = run(&["chat", "-p", &format!("mine is {KEY}")]);
        assert_has(&outcome.fails(1, "401").stderr, "Unauthorized: [redacted]");
        assert_eq!(stage.told("tool"), ["KEY=[redacted]", "19 undefined\n"]);
        for request in stage.server.requests() {
            assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
            assert!(!String::from_utf8_lossy(&request.body).contains(KEY));
        }
        let seen = [
            outcome.to_string(),
            stage.read(&stage.file()),
            stage.read("workspace/audit.jsonl"),
        ];
        assert!(seen.iter().all(|text| !text.contains(KEY)), "{seen:#?}");
        run(&["call", "notify", "--arg", &format!("message={KEY}")]).fails(3, "secret");
        assert_eq!(
            run(&["secret", "list", "--json"]).json().as_array().unwrap().len(),
            usize::from(settings.is_empty())
        );
    }
}

#[test]
fn a_stored_key_does_not_follow_the_url_to_another_host() {
    let first = Stage::new([]);
    let second = Stage::new([]);
    first.nocturn(&["secret", "set", "model:key"]).stdin(KEY).run().ok();
    first.configure(&second.read("workspace/nocturn.toml"));
    first
        .run(&["chat", "-p", "hi"])
        .fails(2, "nocturn secret set model:key");
    assert!(second.asked().is_empty());
}

#[test]
fn no_key_is_sent_unless_one_is_named_and_a_named_one_must_be_there() {
    let stage = Stage::new([]);
    stage
        .nocturn(&["chat", "-p", "hi"])
        .env("OPENAI_API_KEY", KEY)
        .run()
        .ok();
    assert!(!stage.server.requests()[0].headers.contains_key("authorization"));
    stage
        .with("key_env = 'UNSET'")
        .run(&["chat", "-p", "hi"])
        .fails(2, "UNSET, which `key_env` names, is not set");
}

#[test]
fn a_wrong_setting_is_pointed_at() {
    let scratch = Scratch::new();
    for (lines, words) in [
        (
            "url = 'localhost:11434'\nname = 'm'",
            "nocturn.toml:2: write it as an http or https URL",
        ),
        ("url = 'http://me:pw@localhost'\nname = 'm'", "user or password"),
        ("url = 'http://localhost'\nnmae = 'm'", "did you mean `name`"),
        ("url = 'http://localhost'\nname = 'm'\nmax_steps = 0", "nocturn.toml:4"),
    ] {
        scratch.configure(&format!("[model]\n{lines}"));
        scratch.run(&["chat", "--list"]).fails(2, words);
    }
}

#[test]
fn a_secret_that_is_stored_after_it_was_said_is_not_sent_again() {
    let stage = Stage::new([says(KEY), says(KEY)]);
    stage.run(&["chat", "-p", KEY]).ok();
    stage.nocturn(&["secret", "set", "mine"]).stdin(KEY).run().ok();
    assert_eq!(stage.run(&["chat", "-c", "-p", "again"]).ok(), "[redacted]\n");
    assert!(!stage.asked()[1].to_string().contains(KEY));
}

#[test]
fn the_variable_that_holds_a_key_reaches_no_child_process() {
    let scratch = Scratch::new();
    let dump = scratch.write(
        "bin/cargo",
        format!("#!/bin/sh\nenv > {}\n", scratch.path("seen").display()),
    );
    std::fs::set_permissions(&dump, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let table =
        |name: &str, variable: &str| format!("[{name}]\nurl = 'https://a.test'\nname = 'm'\nkey_env = '{variable}'\n");
    let notify = format!("[notify]\ncommand = ['/bin/sh', {:?}]", dump.display().to_string());
    scratch.configure(&[table("model", "KEY_A"), table("embeddings", "KEY_B"), notify].concat());
    scratch.plugin("p", "", "() => 1");
    scratch.write("p/Cargo.toml", "");
    let path = format!("{}:/usr/bin:/bin", scratch.path("bin").display());
    for args in [
        &["call", "notify", "--arg", "message=hi"][..],
        &["plugin", "build", "p"],
        &["doctor"],
    ] {
        let command = scratch
            .nocturn(args)
            .env("PATH", &path)
            .env("RUSTC", &dump)
            .env("OTHER", "kept");
        let _ = command.env("KEY_A", KEY).env("KEY_B", KEY).run();
        let seen = scratch.read("seen");
        assert!(seen.contains("OTHER=kept") && !seen.contains(KEY), "{args:?}: {seen}");
        std::fs::remove_file(scratch.path("seen")).unwrap();
    }
}
