//! The rows that are measured in a host that is already running.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::thread::{sleep, spawn};
use std::time::Duration;

use extism::Plugin;
use nocturn::Workspace;
use serde_json::json;

use crate::lab::{Lab, TRIVIAL, node_process};
use crate::measure::{batched, expect, median, medians, timed};
use crate::table::{Table, time};
use crate::{Result, bare};

fn run(lab: &Lab, workspace: &Workspace, source: &str, expected: &str) -> Result<()> {
    expect(lab.runtime.block_on(workspace.run_script(source))?, expected)
}

pub fn script(lab: &Lab, table: &mut Table) -> Result<()> {
    let node = node_process()?;
    let workspace = lab.workspace("script").open()?;
    let mut trivial = || run(lab, &workspace, TRIVIAL, "1\n");
    let [back_to_back] = batched(200, [&mut trivial])?;
    table.at_most(
        "A trivial script in a running host, back to back",
        back_to_back,
        node,
        1.0 / 100.0,
    )?;
    let after_a_pause = |_| {
        sleep(Duration::from_millis(10));
        timed(trivial)
    };
    let rested = median((0..200).map(after_a_pause).collect::<Result<_>>()?);
    table.without_target("The same after 10 ms of rest", rested, node)
}

pub fn plugin(lab: &Lab, table: &mut Table) -> Result<()> {
    const ARGS: &str = r#"{"name":"world"}"#;
    let node = node_process()?;
    lab.install("fresh", &lab.plugin, "plugin.wasm", |manifest| manifest)?;
    lab.install("kept", &lab.plugin, "plugin.wasm", |manifest| {
        format!("instance = 'kept'\n{manifest}")
    })?;
    let fresh = lab.workspace("fresh").open()?;
    let kept = lab.workspace("kept").open()?;
    let compiled = bare::compile(&lab.plugin.join("plugin.wasm"), Default::default())?;
    // The rest of the greeting is the time.
    let check = |greeting: &str| expect(greeting.split_once('!').unwrap_or_default().0, "Hello, world");
    let greet = |workspace: &Workspace| check(&lab.runtime.block_on(workspace.call("hello_greet", ARGS))?);
    let [fresh, bare, kept] = batched(
        200,
        [
            &mut || greet(&fresh),
            &mut || check(Plugin::new_from_compiled(&compiled)?.call("greet", ARGS)?),
            &mut || greet(&kept),
        ],
    )?;
    table.at_most("A Rust plugin call, fresh", fresh, ("bare Extism, fresh", bare), 1.3)?;
    table.at_most("The same, kept", kept, node, 1.0 / 1000.0)
}

pub fn read(lab: &Lab, table: &mut Table) -> Result<()> {
    let node = node_process()?;
    let workspace = lab.workspace("read").open()?;
    fs::write(lab.path("read/mnt/log.txt"), "GET \"/a/b\" 200.\n".repeat(1 << 16))?;
    let source = "console.log(nocturn.call('file_read', { path: 'log.txt' }).length)";
    let [ours] = batched(20, [&mut || run(lab, &workspace, source, "1048576\n")])?;
    table.at_most("A script that reads 1 MiB with `file_read`", ours, node, 1.0 / 18.0)
}

pub fn fetch(lab: &Lab, table: &mut Table) -> Result<()> {
    let server = slow_server()?;
    let workspace = lab.workspace("fetch").allow(&format!("net:{server}")).open()?;
    let fetches = |count: usize| {
        let all = format!("await Promise.all(Array.from({{ length: {count} }}, () => fetch('http://{server}/')))");
        run(
            lab,
            &workspace,
            &format!("console.log(({all}).filter((it) => it.ok).length)"),
            &format!("{count}\n"),
        )
    };
    let [twenty, one] = medians(5, [&mut || fetches(20), &mut || fetches(1)])?;
    table.at_most(
        "20 `fetch`es in `Promise.all`, of 100 ms each",
        twenty,
        ("one", one),
        3.0,
    )
}

fn slow_server() -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    spawn(move || {
        for mut stream in listener.incoming().flatten() {
            spawn(move || {
                BufReader::new(&stream)
                    .lines()
                    .map_while(|line| line.ok())
                    .find(String::is_empty);
                sleep(Duration::from_millis(100));
                stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
            });
        }
    });
    Ok(address)
}

pub fn parallel(lab: &Lab, table: &mut Table) -> Result<()> {
    const FIB: &str = "const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); console.log(fib(30))";
    let workspace = lab.workspace("parallel").open()?;
    let mut both = || {
        let (first, second) = lab
            .runtime
            .block_on(async { tokio::join!(workspace.run_script(FIB), workspace.run_script(FIB)) });
        expect(first? + &second?, "832040\n832040\n")
    };
    let [two, one] = medians(11, [&mut both, &mut || run(lab, &workspace, FIB, "832040\n")])?;
    let gain = 2.0 * one.div_duration_f64(two);
    let work = "Two compute-bound callers at once, in throughput";
    table.row(
        [
            work,
            &time(two),
            &format!("one: {}", time(one)),
            &format!("{gain:.2}x"),
            "≥ 1.70x",
        ],
        gain >= 1.7,
    )
}

/// The call is an append of nothing, under the last of the grants, so that the ruling is most of it.
pub fn grants(lab: &Lab, table: &mut Table) -> Result<()> {
    let with = |count: usize| -> Result<_> {
        let name = format!("grants{count}");
        let grant = |n| json!({ "caller": "direct", "pattern": format!("file:{n}/*"), "root": "mnt" });
        let workspace = lab.workspace(&name).open()?;
        let stored = json!({ "version": 1, "grants": (0..count).rev().map(grant).collect::<Vec<_>>() });
        fs::write(lab.path(&name).join("grants.json"), stored.to_string())?;
        let args = r#"{"path": "0/a", "content": "", "append": true}"#;
        Ok(move || Ok(lab.runtime.block_on(workspace.call("file_write", args)).map(drop)?))
    };
    let [many, few] = batched(200, [&mut with(10_000)?, &mut with(10)?])?;
    table.at_most("A gated call with 10,000 grants stored", many, ("with 10", few), 2.0)
}
