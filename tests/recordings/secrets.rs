//! A recording holds no stored secret, however the run came by it.

use super::{RECORD, REPLAY};
use crate::support::{Reply, Scratch, Server, assert_has, json};

const TOKEN: &str = "tok-9d41c07be2f6";

fn with_secret(scratch: Scratch) -> Scratch {
    scratch
        .nocturn(&["secret", "set", "plugin:api/key"])
        .stdin(TOKEN)
        .run()
        .ok();
    scratch
}

#[track_caller]
fn assert_clean(scratch: &Scratch) {
    let text = scratch.read("run.jsonl");
    assert!(text.contains("[redacted]") && !text.contains("9d41c07be2f6"), "{text}");
}

#[test]
fn a_secret_in_a_file_reaches_the_run_but_not_its_recording() {
    let scratch = with_secret(Scratch::new());
    scratch.put(".env", format!("KEY={TOKEN};"));
    let code = "const fs = require('fs'), bytes = fs.readFileSync('.env', { encoding: null }), text = fs.readFileSync('.env');
        fs.writeFileSync('bytes', bytes); fs.writeFileSync('text', text); print(String(bytes), text); throw Error(text)";
    let recorded = scratch.js(code, &[RECORD, "--allow=file:*"]);
    assert_eq!(
        recorded.fails(1, "a stored secret was cut out of run.jsonl").stdout,
        format!("KEY={TOKEN}; KEY={TOKEN};\n")
    );
    assert_clean(&scratch);
    let replayed = scratch.js(code, &[REPLAY, "--workspace=empty"]);
    replayed
        .fails(1, "so this run sees [redacted]")
        .fails(1, "error: KEY=[redacted];");
    assert_eq!(replayed.stdout, "KEY=[redacted]; KEY=[redacted];\n");
}

#[test]
fn a_secret_in_the_arguments_is_cut_out_and_still_matches() {
    let scratch = with_secret(Scratch::new());
    scratch.plugin(
        "p",
        "uses = ['file_stat']",
        "async ({ key }) => (await nocturn.fs.stat(key), key + nocturn.config.key)",
    );
    let arg = format!("--arg=key={TOKEN}");
    let config = format!("--config=key={TOKEN}");
    scratch.call_plugin("p", &[&arg, &config, RECORD]).ok();
    assert_clean(&scratch);
    let replayed = scratch.call_plugin("p", &[&arg, &config, REPLAY]);
    assert!(!replayed.fails(0, "").stderr.contains("did not end"), "{replayed}");
}

#[test]
fn a_credential_is_absent_and_its_plugin_is_tested_without_it() {
    let server = Server::http(|request| Reply::ok(request.headers["authorization"].clone()));
    let scratch = Scratch::new();
    let credential = format!(
        "{{ name = 'key', host = '{}', header = 'Authorization' }}",
        server.host()
    );
    let fields = format!("uses = ['http_read']\ncredentials = [{credential}]");
    scratch.plugin("api", &fields, "async ({ url }) => (await fetch(url)).text()");
    scratch.run(&["plugin", "install", "-y", "api"]).ok();
    let scratch = with_secret(scratch);
    scratch
        .call("api_run", json!({ "url": server.url("/") }), &[&server.allow(), RECORD])
        .ok();
    assert_eq!(server.requests()[0].headers["authorization"], TOKEN);
    assert_clean(&scratch);
    scratch.write("api/tests/real.jsonl", scratch.read("run.jsonl"));
    assert_has(&scratch.run(&["plugin", "test", "api"]).ok(), "ok   real");
}

#[test]
fn nothing_is_recorded_while_the_vault_cannot_be_opened() {
    let scratch = with_secret(Scratch::new());
    scratch.write("workspace/vault.enc", "damaged");
    assert_eq!(scratch.js("print('ran')", &[RECORD]).fails(1, "vault.enc").stdout, "");
    assert!(!scratch.path("run.jsonl").exists());
}

#[test]
fn a_secret_that_is_read_in_pieces_is_cut_out_and_keeps_its_length() {
    let scratch = with_secret(Scratch::new());
    scratch.put(".env", format!("KEY={TOKEN};"));
    let code = "const fs = require('fs'), from = fs.openSync('.env'), to = fs.openSync('copy', 'w'), piece = Buffer.alloc(5);
        let text = '';
        for (let read; read = fs.readSync(from, piece);) { fs.writeSync(to, piece, 0, read); text += piece.subarray(0, read) }
        print(text)";
    scratch
        .js(code, &[RECORD, "--allow=file:*"])
        .fails(0, "a stored secret was cut out");
    assert_eq!(scratch.js(code, &[REPLAY]).ok(), "KEY=[redacted]******;\n");
}

#[test]
fn a_secret_in_a_path_is_cut_out_of_the_first_line() {
    let scratch = with_secret(Scratch::new());
    let code = format!("const fs = require('fs'); fs.writeFileSync('{TOKEN}/a', ''); fs.readdirSync('{TOKEN}')");
    scratch
        .js(&code, &[RECORD, "--allow=file:*"])
        .fails(0, "a stored secret was cut out");
    assert_clean(&scratch);
}
