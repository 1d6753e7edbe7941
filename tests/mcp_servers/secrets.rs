//! What a program is given, and what may pass in each direction.

use super::{ALLOW, TOKEN, call, count, set_secret, table, with_server};
use crate::support::{assert_has, json};

const CREDENTIAL: &str = "credentials = [{ name = 'token', env = 'TOKEN' }]\n";

#[test]
fn a_program_gets_its_own_credential_and_little_of_the_environment() {
    let scratch = with_server("legacy", CREDENTIAL);
    let run = |args: &[&str]| {
        scratch
            .nocturn(args)
            .env("NOCTURN_MASTER_PASSPHRASE", "open sesame")
            .env("AWS_KEY", "k")
    };
    run(&["call", "srv_env", ALLOW])
        .run()
        .fails(1, "run `nocturn secret set mcp:srv/token`");
    run(&["secret", "set", "mcp:srv/token"])
        .stdin(TOKEN)
        .run()
        .fails(0, "--exact");
    run(&["secret", "set", "mcp:other/token"])
        .stdin("another secret")
        .run()
        .fails(0, "sent nowhere");
    let mut seen = run(&["call", "srv_env", ALLOW])
        .run()
        .json()
        .as_object()
        .unwrap()
        .clone();
    assert_eq!(seen["TOKEN"], "[redacted]");
    // macOS adds this one to every process.
    seen.remove("__CF_USER_TEXT_ENCODING");
    seen.sort_keys();
    assert_eq!(
        Vec::from_iter(seen.keys()),
        ["HOME", "NOCTURN_MCP_DEPTH", "NOCTURN_TEST_MCP", "PATH", "TOKEN", "TZ"]
    );
    assert_has(
        run(&["secret", "list", "--json"]).run().json()[1]["command"]
            .as_str()
            .unwrap(),
        "--exact",
    );
}

#[test]
fn a_secret_goes_only_to_the_command_that_it_was_stored_for() {
    let scratch = with_server("legacy", "");
    set_secret(&scratch, "mcp:srv/token").ok();
    scratch.configure(&format!("{}{CREDENTIAL}", table("srv", "legacy")));
    call(&scratch, "env", json!({})).fails(1, "was stored before");
    set_secret(&scratch, "mcp:srv/token").ok();
    scratch.configure(&format!("{}{CREDENTIAL}args = ['--quiet']", table("srv", "legacy")));
    call(&scratch, "env", json!({})).fails(1, "was stored for");
    assert_eq!(count(&scratch, "start"), 0);
}

#[test]
fn an_optional_credential_may_be_missing() {
    let scratch = with_server(
        "legacy",
        "credentials = [{ name = 'token', env = 'TOKEN', optional = true }]",
    );
    assert_eq!(call(&scratch, "env", json!({})).json().get("TOKEN"), None);
}

#[test]
fn a_secret_in_the_arguments_is_denied() {
    let scratch = with_server("legacy", "");
    set_secret(&scratch, "key").ok();
    let hex: String = TOKEN.bytes().map(|byte| format!("{byte:02x}")).collect();
    let twice_escaped = TOKEN.replace('-', r"\u00252D");
    for args in [
        json!({ "a": [{ TOKEN: 1 }] }).to_string(),
        json!({ "a": hex }).to_string(),
        format!(r#"{{"a":"{twice_escaped}"}}"#),
    ] {
        scratch
            .run(&["call", "srv_echo", &args, ALLOW])
            .fails(3, "the secret key is in the arguments of srv_echo");
    }
    assert_eq!(count(&scratch, "start"), 0);
    scratch
        .run(&["call", "srv_echo", "--arg", &format!("s={TOKEN}"), ALLOW])
        .fails(3, "the secret key");
    assert_eq!(count(&scratch, "tools/call"), 0);
}

#[test]
fn last_words_are_redacted() {
    let scratch = with_server("legacy", CREDENTIAL);
    set_secret(&scratch, "mcp:srv/token").ok();
    call(&scratch, "die", json!({})).fails(1, "cheese [redacted]");
}
