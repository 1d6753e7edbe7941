//! What each field of a manifest does, and what `plugin build` holds a module to.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Barrier;
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::support::{BINARY, Outcome, Reply, Scratch, Server, Value, assert_has, json};

fn with_installed(fields: &str, tool: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.plugin("p", fields, tool);
    scratch.run(&["plugin", "install", "-y", "p"]).ok();
    scratch
}

fn call(scratch: &Scratch, flags: &[&str]) -> Outcome {
    scratch.run(&[&["call", "p_run"], flags].concat())
}

#[test]
fn a_mistake_in_a_manifest_is_named() {
    let scratch = Scratch::new();
    for (fields, complaint) in [
        ("usse = []", "plugin.toml:3: unknown field `usse`; did you mean `uses`?"),
        (
            "uses = ['file_raed']",
            "plugin.toml:3: `file_raed` is not a base tool; did you mean `file_read`?",
        ),
        ("uses = ['code_run']", "cannot be in a cage"),
        ("headers = ['Authorization']", "carries credentials"),
        ("headers = ['Host']", "set by the host alone"),
        ("config.a = []", "must be a string, a number or a boolean"),
        (
            "credentials = [{ name = 'k', host = '*.a.example', header = 'X-K' }]",
            "not a wildcard",
        ),
        (
            "hosts = []\ncredentials = [{ name = 'k', host = 'a.example', header = 'X-K' }]",
            "not in `hosts`",
        ),
        ("[[tools]]\nname = 'run'", "two tools are named `run`"),
        ("[[tools]]\nname = 'odd'\nparameters.type = 'thing'", "odd"),
    ] {
        scratch.plugin("p", fields, "() => 1");
        scratch.run(&["plugin", "build", "p"]).fails(2, complaint);
    }
}

#[test]
fn a_build_compares_a_modules_exports_and_imports_with_its_manifest() {
    let scratch = Scratch::new();
    let build = |uses: &str, export: &str| {
        let import = r#"(import "nocturn" "time_now" (func (param i64) (result i64)))"#;
        let module = format!(r#"(module {import} (func (export "{export}") (result i32) i32.const 0))"#);
        scratch.plugin_of("p", &format!("uses = [{uses}]"), "plugin.wat", &module);
        scratch.run(&["plugin", "build", "p"])
    };
    build("'time_now'", "run").ok();
    build("'time_now'", "rum").fails(2, "declares the tool `run`, but the code has no export");
    build("", "run").fails(2, "time_now");
    build("'time_now', 'file_read'", "run").fails(2, "`uses` lists file_read, which the module never imports");
}

#[test]
fn arguments_are_checked_before_any_code_runs_and_a_ref_stays_in_its_schema() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok("{}"));
    let run = |to: &str, args: &str| {
        let schema = format!("parameters = {{ properties.n.'$ref' = '{to}', '$defs'.n.type = 'integer' }}");
        scratch.plugin_of(
            "p",
            &format!("[[tools]]\nname = 'go'\n{schema}"),
            "plugin.js",
            "print('ran'); throw 0",
        );
        scratch.run(&["call", "--plugin", "p", "go", args, &server.allow()])
    };
    run("#/$defs/n", r#"{"n": 1}"#).fails(1, "ran");
    assert!(
        !run("#/$defs/n", r#"{"n": "1"}"#)
            .fails(2, "integer")
            .stderr
            .contains("ran")
    );
    run(&server.url("/n"), "{}").fails(2, "schema");
    run(&format!("file://{}", scratch.write("n.json", "{}").display()), "{}").fails(2, "schema");
    assert!(server.requests().is_empty());
}

#[test]
fn hosts_is_a_ceiling_on_every_hop_and_permits_nothing() {
    let beyond = Server::http(|_| Reply::ok("beyond"));
    let elsewhere = beyond.url("/");
    let within = Server::http(move |request| match &*request.path {
        "/away" => Reply::redirect(302, &elsewhere),
        _ => Reply::ok("1"),
    });
    let fields = format!("uses = ['http_read']\nhosts = ['{}']", within.host());
    let scratch = with_installed(&fields, "async ({ url }) => (await fetch(url)).text()");
    scratch
        .run(&["grants", "add", &format!("net:{}", beyond.host()), "--for", "plugin:p"])
        .ok();
    let get = |url: String| scratch.call("p_run", json!({ "url": url }), &[&within.allow(), &beyond.allow()]);
    scratch
        .call("p_run", json!({ "url": within.url("/") }), &[])
        .fails(3, &within.host());
    assert_eq!(get(within.url("/")).json(), 1);
    get(beyond.url("/")).fails(3, &beyond.host());
    get(within.url("/away")).fails(3, &beyond.host());
    assert!(beyond.requests().is_empty());
}

#[test]
fn only_the_listed_headers_are_sent() {
    let server = Server::http(|_| Reply::ok(""));
    let tool =
        "({ url }) => nocturn.call('http_read', { url, headers: { 'x-LISTED': '1', 'X-Other': '2', Cookie: '3' } })";
    let scratch = with_installed("uses = ['http_read']\nheaders = ['X-Listed']", tool);
    scratch
        .call("p_run", json!({ "url": server.url("/") }), &[&server.allow()])
        .ok();
    let headers = &server.requests()[0].headers;
    assert_eq!(
        ["x-listed", "x-other", "cookie"].map(|name| headers.contains_key(name)),
        [true, false, false]
    );
}

#[test]
fn limits_lower_the_hosts_and_never_raise_them() {
    let spins = "() => { for (;;); }";
    let hoards = "() => new Uint8Array(48 << 20).length";
    call(&with_installed("limits.timeout = '200ms'", spins), &[]).fails(4, "200ms");
    call(&with_installed("limits.timeout = '1h'", spins), &["--timeout=300ms"]).fails(4, "300ms");
    call(&with_installed("limits.memory = '32MiB'", hoards), &[]).fails(4, "32 MiB");
    let scratch = with_installed("limits.memory = '1GiB'", hoards);
    call(&scratch, &[]).ok();
    call(&scratch, &["--memory=40MiB"]).fails(4, "40 MiB");
}

#[test]
fn config_is_text_and_a_flag_overrides_it_for_one_call() {
    let scratch = with_installed("config = { a = 'x', b = 2 }", "() => nocturn.config");
    assert_eq!(
        call(&scratch, &["--config", "a=y=z"]).json(),
        json!({ "a": "y=z", "b": "2" })
    );
    assert_eq!(call(&scratch, &[]).json(), json!({ "a": "x", "b": "2" }));
}

#[test]
fn a_kept_instance_outlives_an_error_but_not_a_limit_or_its_host() {
    let tool = "({ then }) => { globalThis.n = (globalThis.n ?? 0) + 1; eval(then); return n }";
    let script = "const go = (then) => { try { return nocturn.call('p_run', { then }) } catch { return '-' } };
                  print(['', '', 'throw 0', '', 'new Uint8Array(48 << 20)', ''].map(go).join(''))";
    let kept = with_installed("instance = 'kept'\nlimits.memory = '32MiB'", tool);
    for _ in 0..2 {
        assert_eq!(kept.js(script, &[]).ok(), "12-4-1\n");
    }
    assert_eq!(
        with_installed("limits.memory = '32MiB'", tool).js(script, &[]).ok(),
        "11-1-1\n"
    );
}

#[test]
fn a_plugin_that_a_script_calls_acts_as_itself_and_can_call_only_its_cage() {
    let scratch = with_installed("uses = ['file_write']", "({ tool, args }) => nocturn.call(tool, args)");
    let through = |tool: &str| {
        let args = json!({ "tool": tool, "args": { "path": "a", "content": "x" } });
        scratch
            .js(
                &format!("try {{ print(nocturn.call('p_run', {args})) }} catch (e) {{ print(e.code) }}"),
                &[],
            )
            .ok()
    };
    scratch.run(&["grants", "add", "file:a"]).ok();
    assert_eq!(
        ["file_write", "file_read", "p_run"].map(through),
        ["denied\n", "unknown_tool\n", "unknown_tool\n"]
    );
    scratch.run(&["grants", "add", "file:a", "--for", "plugin:p"]).ok();
    assert_has(&through("file_write"), "bytesWritten");
}

#[test]
fn scripts_that_fill_the_worker_pool_can_call_a_plugin_that_a_direct_call_wants_too() {
    const POOL: usize = 32;
    const QUEUED: usize = 4;
    let scratch = with_installed("instance = 'kept'", "() => globalThis.n = (globalThis.n ?? 0) + 1");
    let everyone = Arc::new(Barrier::new(POOL + 1));
    let patience = Duration::from_secs(120);
    let barrier = everyone.clone();
    let gather = move |_: Value| {
        let barrier = barrier.clone();
        async move { Ok(barrier.wait().await.is_leader()) }
    };
    let builder = nocturn::Workspace::builder(scratch.path("workspace"))
        .worker(BINARY)
        .timeout(patience * 2);
    let workspace = builder
        .tool("gather", "Waits for the other scripts", gather)
        .open()
        .unwrap();
    let crowd = async {
        // The guest is compiled once, and not by each of the crowd.
        workspace.run_script("").await.unwrap();
        let mut scripts = JoinSet::new();
        let mut start = |count: usize, first: &str| {
            for _ in 0..count {
                let workspace = workspace.clone();
                let source = format!("{first}; print(nocturn.call('p_run'))");
                scripts.spawn(async move { workspace.run_script(&source).await });
            }
        };
        start(POOL, "nocturn.call('gather'); nocturn.call('gather')");
        everyone.wait().await;
        start(QUEUED, "");
        let (direct, _) = tokio::join!(workspace.call("p_run", "{}"), everyone.wait());
        scripts
            .join_all()
            .await
            .into_iter()
            .chain([direct])
            .map(|count| count.unwrap().trim().parse().unwrap())
    };
    let counts = tokio::runtime::Runtime::new()
        .unwrap()
        .block_on(async { timeout(patience, crowd).await });
    let counts: BTreeSet<usize> = counts.expect("the calls deadlocked").collect();
    assert_eq!(counts, (1..=POOL + QUEUED + 1).collect());
}
