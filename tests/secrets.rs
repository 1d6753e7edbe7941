//! The vault, credentials, leak scanning and redaction.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Outcome, Reply, Scratch, Server, assert_has, json, repository};

const TOKEN: &str = "tok-9d41/c07b+e2f6";
const NAME: &str = "plugin:api/key";
const PASSPHRASE: &str = "NOCTURN_MASTER_PASSPHRASE";

fn set(scratch: &Scratch, name: &str) {
    scratch
        .nocturn(&["secret", "set", name])
        .stdin(format!("{TOKEN}\n"))
        .run()
        .ok();
}

/// Installs the plugin `api`, which calls the tool that it is told to, with a credential for `host`.
fn install(scratch: &Scratch, host: &str) -> Outcome {
    let credential = format!("{{ name = 'key', host = '{host}', header = 'Authorization', prefix = 'Bearer ' }}");
    let tool = "({ url, log }) => { const got = nocturn.call('http_read', { url }); log && print(log); return got }";
    scratch.plugin(
        "api",
        &format!("uses = ['http_read']\ncredentials = [{credential}]"),
        tool,
    );
    scratch.run(&["plugin", "install", "-y", "api"])
}

fn with_credential(server: &Server) -> Scratch {
    let scratch = Scratch::new();
    install(&scratch, &server.host()).ok();
    set(&scratch, NAME);
    scratch
}

fn get(scratch: &Scratch, server: &Server) -> Outcome {
    scratch.call(
        "api_run",
        json!({ "url": server.url("/") }),
        &["--allow=net:127.0.0.1:*"],
    )
}

fn sent(server: &Server) -> Vec<Option<String>> {
    server
        .requests()
        .iter()
        .map(|request| request.headers.get("authorization").cloned())
        .collect()
}

fn bearer() -> Option<String> {
    Some(format!("Bearer {TOKEN}"))
}

#[test]
fn the_host_attaches_a_credential_and_redacts_every_echo_of_it() {
    let server = Server::http(|request| {
        let echo = &request.headers["authorization"];
        Reply::ok(format!("{echo} {}", echo.replace('/', "%2f")).repeat(5000)).header("X-Echo", echo)
    });
    let scratch = with_credential(&server);
    let response = get(&scratch, &server).json();
    assert_eq!(sent(&server), [bearer()]);
    assert_eq!(response["body"], "Bearer [redacted] Bearer [redacted]".repeat(5000));
    assert_eq!(response["headers"]["x-echo"], "Bearer [redacted]");
    for file in walkdir::WalkDir::new(scratch.path("")).into_iter().flatten() {
        assert!(
            !String::from_utf8_lossy(&fs::read(file.path()).unwrap_or_default()).contains(TOKEN),
            "{file:?}"
        );
    }
}

#[test]
fn a_binary_body_is_redacted_before_it_is_encoded() {
    let server = Server::http(|_| Reply::ok([b"\xff", TOKEN.as_bytes()].concat()));
    assert_eq!(
        get(&with_credential(&server), &server).json()["body"],
        "/1tyZWRhY3RlZF0="
    );
}

#[test]
fn a_credential_is_decided_for_each_hop_and_for_its_own_plugin_alone() {
    let other = Server::http(|_| Reply::ok(""));
    let away = other.url("/");
    let home = Server::http(move |_| Reply::redirect(307, &away));
    let scratch = with_credential(&home);
    get(&scratch, &home).ok();
    let args = json!({ "url": home.url("/") });
    let allow = "--allow=net:127.0.0.1:*";
    scratch.call("http_read", args.clone(), &[allow]).ok();
    scratch.call("run", args, &[allow, "--plugin=api"]).ok();
    assert_eq!((sent(&home), sent(&other)), (vec![bearer(), None, None], vec![None; 3]));
}

#[test]
fn a_credential_is_not_sent_in_the_clear_through_a_proxy() {
    let server = Server::http(|_| Reply::ok(""));
    let proxy = Server::http(|_| Reply::ok(""));
    let scratch = with_credential(&server);
    scratch.configure(&format!("[net]\nproxy = '{}'", proxy.url("")));
    get(&scratch, &server).ok();
    assert_eq!(sent(&proxy), [None]);
}

#[test]
fn a_redirect_that_holds_the_secret_is_not_followed_or_quoted() {
    let server = Server::http(|_| Reply::redirect(302, &format!("/next?t={TOKEN}")));
    let outcome = get(&with_credential(&server), &server);
    assert!(!outcome.fails(3, "is in a redirect").stderr.contains(TOKEN));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn nothing_that_holds_a_secret_leaves_or_reaches_the_log() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok(""));
    let plain = "Tok9d41c07be2f6";
    set(&scratch, NAME);
    scratch.nocturn(&["secret", "set", "other"]).stdin(plain).run().ok();
    let url = server.url("/");
    let hex: String = TOKEN.bytes().map(|byte| format!("{byte:02X}")).collect();
    for (tool, args) in [
        (
            "http_read",
            json!({ "url": format!("{url}?q={}", TOKEN.replace('-', "%2D")) }),
        ),
        ("http_read", json!({ "url": format!("{url}Tok9d41\tc07be2f6") })),
        ("http_write", json!({ "url": url, "content_type": TOKEN })),
        ("http_write", json!({ "url": url, "body": hex })),
        // Twice in base64: once by the guest, and once for the tool.
        (
            "http_write",
            json!({ "url": url, "body": "Vkc5ck9XUTBNV013TjJKbE1tWTI=", "encoding": "base64" }),
        ),
        (
            "dns_resolve",
            json!({ "host": format!("{}.localhost", plain.to_lowercase()) }),
        ),
        ("ping", json!({ "host": format!("{plain}.localhost") })),
        // A name's full-width letters become plain ones.
        ("dns_resolve", json!({ "host": "Ｔok9d41c07be2f6.localhost" })),
        ("ping", json!({ "host": "Ｔok9d41c07be2f6.localhost" })),
        ("notify", json!({ "message": "hello", "title": TOKEN })),
        ("notify", json!({ "message": TOKEN.replace('/', r"\/") })),
        ("remind", json!({ "when": "in 1h", "message": TOKEN })),
        ("memory_write", json!({ "path": "a.md", "content": TOKEN })),
    ] {
        scratch
            .call(tool, args, &[&server.allow(), "--allow=memory:*"])
            .fails(3, "nothing permits a stored secret to leave");
    }
    assert!(server.requests().is_empty());
    assert!(scratch.audit().iter().all(|line| line.get("target").is_none()));
}

#[test]
fn logs_errors_the_audit_log_and_older_notes_are_redacted() {
    let server = Server::http(|_| Reply::ok(""));
    let scratch = with_credential(&server);
    let logged = scratch.call(
        "api_run",
        json!({ "url": server.url("/"), "log": TOKEN }),
        &[&server.allow()],
    );
    assert_eq!(logged.stderr, "[api]: [redacted]\n");

    scratch.write("workspace/memory/old.md", TOKEN);
    scratch.put("leaked", TOKEN);
    let code = "print(nocturn.memory.read('old.md')); nocturn.call('file_write', { path: await nocturn.fs.readFile('leaked'), content: '' })";
    assert_eq!(
        scratch.js(code, &[]).fails(3, "may not change [redacted]").stdout,
        "[redacted]\n"
    );
    assert!(!scratch.read("workspace/audit.jsonl").contains(TOKEN));
}

#[test]
fn a_missing_credential_gives_the_command_that_sets_it() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok(""));
    assert_has(
        &install(&scratch, &server.host()).stderr,
        "nocturn secret set plugin:api/key",
    );
    get(&scratch, &server).fails(1, "nocturn secret set plugin:api/key");
    assert!(server.requests().is_empty());
}

#[test]
fn a_name_that_nearly_is_a_credentials_is_pointed_out() {
    let scratch = Scratch::new();
    install(&scratch, "localhost").ok();
    for (name, is_near) in [
        ("plugin:api/kye", true),
        ("plugin:API/key", true),
        ("api/key", true),
        ("plugin:github/token", false),
    ] {
        let outcome = scratch.nocturn(&["secret", "set", name]).stdin(TOKEN).run();
        let said = &outcome.fails(0, "sent nowhere").stderr;
        assert_eq!(said.contains("Did you mean plugin:api/key?"), is_near, "{said}");
    }
}

#[test]
fn a_secret_follows_an_upgrade_only_to_the_same_host_and_goes_with_its_plugin() {
    let scratch = Scratch::new();
    let old = Server::http(|_| Reply::ok(""));
    let new = Server::http(|_| Reply::ok(""));
    set(&scratch, NAME);
    set(&scratch, "plugin:apis/key");
    for _ in 0..2 {
        install(&scratch, &old.host()).ok();
        get(&scratch, &old).ok();
    }
    install(&scratch, &new.host()).fails(0, &format!("deletes any value stored as key for {}", old.host()));
    get(&scratch, &new).fails(1, "is not set");
    assert_eq!((sent(&old), sent(&new)), (vec![bearer(); 2], vec![]));
    set(&scratch, NAME);
    assert_eq!(
        scratch.run(&["secret", "list", "--json"]).json()[0],
        json!({ "name": NAME, "host": new.host() })
    );
    scratch.run(&["plugin", "remove", "api"]).ok();
    assert_eq!(
        scratch.run(&["secret", "list", "--json"]).json(),
        json!([{ "name": "plugin:apis/key", "host": null }])
    );
}

#[test]
fn a_terminal_hides_the_value_and_arguments_never_carry_it() {
    let scratch = Scratch::new();
    let mut terminal = scratch
        .nocturn(&["secret", "set", "key"])
        .typing_on_stdin()
        .in_terminal();
    let screen = terminal.expect("(hidden): ").press(&format!("{TOKEN}\n")).finish();
    assert!(screen.status == 0 && !screen.stderr.contains(TOKEN), "{screen}");
    scratch
        .call("notify", json!({ "message": TOKEN }), &[])
        .fails(3, "the secret key");
    assert!(
        !scratch
            .run(&["secret", "set", "key", TOKEN])
            .fails(2, "stdin")
            .stderr
            .contains(TOKEN)
    );
    scratch.run(&["secret", "remove", "key"]).ok();
    scratch
        .run(&["secret", "remove", "key"])
        .fails(1, "no secret named key");
    scratch.run(&["secret", "set", "key"]).fails(2, "has 0");
}

#[test]
fn a_paste_that_a_terminal_would_cut_short_is_refused() {
    let scratch = Scratch::new();
    let paste = |text: &str| {
        let mut terminal = scratch
            .nocturn(&["secret", "set", "key"])
            .typing_on_stdin()
            .in_terminal();
        terminal.expect("(hidden): ").press(text).finish()
    };
    for text in [
        format!("first line\n{TOKEN}\n"),
        format!("first line\n{TOKEN}"),
        TOKEN.repeat(300) + "\n",
    ] {
        assert!(!paste(&text).fails(2, "pipe the value in").stderr.contains(TOKEN));
    }
    assert!(!scratch.path("workspace/vault.enc").exists());
    paste(&format!("{TOKEN}\n\n")).ok();
}

#[test]
fn a_value_with_a_stray_space_is_redacted_from_a_server_that_trims_it() {
    let server = Server::http(|request| Reply::ok(request.headers["authorization"].trim().to_owned()));
    let scratch = with_credential(&server);
    scratch
        .nocturn(&["secret", "set", NAME])
        .stdin(format!("{TOKEN} \n"))
        .run()
        .ok();
    assert_eq!(get(&scratch, &server).json()["body"], "Bearer [redacted]");
}

#[test]
fn a_value_as_an_editor_saves_it_is_the_same_value() {
    let server = Server::http(|_| Reply::ok(""));
    let scratch = with_credential(&server);
    scratch
        .nocturn(&["secret", "set", NAME])
        .stdin(format!("\u{feff}{TOKEN}\r\n"))
        .run()
        .ok();
    scratch
        .nocturn(&["secret", "set", NAME])
        .stdin(format!("{TOKEN}\n\n"))
        .run()
        .fails(2, "line break");
    get(&scratch, &server).ok();
    assert_eq!(sent(&server), [bearer()]);
}

#[test]
fn a_moved_workspace_opens_with_the_same_private_key_file_and_no_other() {
    let scratch = Scratch::new();
    set(&scratch, "key");
    let key = walkdir::WalkDir::new(scratch.path("home"))
        .into_iter()
        .flatten()
        .find(|file| file.file_name() == "master.key");
    let key = key.unwrap().into_path();
    assert_eq!(key.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    fs::rename(scratch.path("workspace"), scratch.path("moved")).unwrap();
    let list = || scratch.nocturn(&["-w", "moved", "secret", "list"]);
    assert_has(&list().run().ok(), "key");
    list()
        .env(PASSPHRASE, "other")
        .run()
        .fails(1, "locked with the key file");
    fs::set_permissions(&key, fs::Permissions::from_mode(0o644)).unwrap();
    list().run().fails(1, "chmod 600");
    fs::remove_file(&key).unwrap();
    list()
        .run()
        .fails(1, "master.key is unusable: it is missing; if you cannot restore it");
    assert!(!key.exists());
}

#[test]
fn a_vault_that_does_not_open_is_kept_and_stops_only_what_needs_it() {
    let scratch = Scratch::new();
    let with = |passphrase: &str, args: &[&str]| scratch.nocturn(args).env(PASSPHRASE, passphrase).stdin(TOKEN).run();
    with("right", &["secret", "set", "key"]).ok();
    let path = scratch.path("workspace/vault.enc");
    let before = fs::read(scratch.path("workspace/vault.enc")).unwrap();
    with("wrong", &["secret", "set", "key"]).fails(1, "the passphrase is wrong");
    with("wrong", &["call", "notify", "--arg=message=x"]).fails(1, "vault.enc");
    with("", &["secret", "list"]).fails(1, "set NOCTURN_MASTER_PASSPHRASE");
    with(
        "wrong",
        &["run", "--allow=file:a", "-e", "await nocturn.fs.writeFile('a', 'b')"],
    )
    .ok();
    assert_eq!(fs::read(&path).unwrap(), before);
    for at in [0, 7, 8, 12, 30, before.len() - 1] {
        let mut damaged = before.clone();
        damaged[at] ^= 4;
        fs::write(&path, &damaged).unwrap();
        with("right", &["secret", "set", "key"]).fails(1, "vault.enc");
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
}

#[test]
fn a_vault_of_format_1_opens() {
    let scratch = Scratch::new();
    fs::copy(
        repository("tests/data/vault-1.enc"),
        scratch.path("workspace/vault.enc"),
    )
    .unwrap();
    let notify = scratch.nocturn(&["call", "notify", "--arg=message=stored-in-format-1"]);
    notify.env(PASSPHRASE, "format 1").run().fails(3, "the secret key");
}

#[test]
fn concurrent_processes_lose_no_secret_and_agree_on_one_key() {
    let scratch = Scratch::new();
    let running: Vec<_> = (0..12)
        .map(|n| {
            scratch
                .nocturn(&["secret", "set", &format!("k{n}")])
                .stdin(TOKEN)
                .spawn()
        })
        .collect();
    running.into_iter().for_each(|child| drop(Outcome::of(child).ok()));
    assert_eq!(
        scratch
            .run(&["secret", "list", "--json"])
            .json()
            .as_array()
            .unwrap()
            .len(),
        12
    );
}

#[test]
fn the_github_plugin_sends_its_token_over_https() {
    let scratch = Scratch::new();
    let server = Server::https(
        |request| match request.headers.get("authorization") == bearer().as_ref() {
            true => Reply::ok(r#"{"total_count": 0, "incomplete_results": false, "items": []}"#),
            false => Reply::new(401, r#"{"message": "Requires authentication"}"#),
        },
    );
    scratch.write("workspace/ca.pem", server.ca.as_ref().unwrap());
    scratch.configure("[net]\nca = 'ca.pem'");
    for file in ["plugin.toml", "plugin.js"] {
        let text = fs::read_to_string(repository("plugins/github").join(file)).unwrap();
        scratch.write(
            &format!("github/{file}"),
            text.replace("api.github.com", &server.host()),
        );
    }
    scratch.run(&["plugin", "install", "-y", "github"]).ok();
    let search = || scratch.call("github_search", json!({ "query": "crash" }), &[&server.allow()]);
    search().fails(1, "nocturn secret set plugin:github/token");
    set(&scratch, "plugin:github/token");
    search().ok();
    assert_eq!(sent(&server), [None, bearer()]);
}
