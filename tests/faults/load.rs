//! An application that embeds nocturn and has many callers, some of whose guests misbehave.

use std::fs;
use std::time::{Duration, Instant};

use nocturn::Workspace;
use tokio::task::{JoinSet, spawn_blocking};

use super::usage::{Usage, assert_flat, described};
use super::{count, embedded, report};
use crate::support::{Scratch, json, repository};

pub const CALLERS: usize = 32;

/// Modules in `tests/guests/`, each with its manifest's limits and the words of its failure.
const BAD_MODULES: [(&str, &str, &str); 4] = [
    ("spin", "timeout = '100ms'", "ran for longer"),
    ("long-sleep", "timeout = '100ms'", "ran for longer"),
    ("buffer-underrun", "", "crashed"),
    ("bad-output-length", "", ""),
];

#[test]
fn good_calls_get_their_answers_among_bad_ones_and_the_host_stays_flat() {
    embedded(async |scratch| {
        install_plugins(scratch);
        let workspace = scratch.builder().timeout(Duration::from_secs(600)).open().unwrap();
        let waves = count(3, 10);
        let calls = count(64, 1000);
        let start = Instant::now();
        let mut after = Vec::new();
        for wave in 0..waves {
            let mut callers = JoinSet::new();
            for caller in 0..CALLERS {
                let workspace = workspace.clone();
                callers.spawn(async move {
                    for n in (wave * calls..(wave + 1) * calls).skip(caller).step_by(CALLERS) {
                        call(&workspace, caller, n).await;
                    }
                });
            }
            callers.join_all().await;
            // This runtime reaps the workers, so it must go on meanwhile.
            after.push(spawn_blocking(|| Usage::at_rest(std::process::id(), 0)).await.unwrap());
        }
        report(format!(
            "library: {} calls by {CALLERS} callers in {:.0?}, a tenth of them bad; after each {calls}: {}",
            waves * calls,
            start.elapsed(),
            described(&after)
        ));
        assert_flat(&after);
    });
}

/// The bad plugins, `forward`, which calls `file_read`, and the file `numbers` for it to read.
pub fn install_plugins(scratch: &Scratch) {
    let module = |name: &str, fields: &str| {
        let code = fs::read_to_string(repository(&format!("tests/guests/{name}.wat"))).unwrap();
        scratch.plugin_of(name, fields, "plugin.wat", &code)
    };
    let mut plugins = Vec::from(BAD_MODULES.map(|(name, limits, _)| module(name, &format!("limits = {{ {limits} }}"))));
    plugins.push(module("forward", "uses = ['file_read']"));
    let hoard = "() => { for (const all = []; ; ) all.push(new Uint8Array(4 << 20).fill(1)) }";
    plugins.push(scratch.plugin("hoard", "limits = { memory = '24MiB' }", hoard));
    for plugin in plugins {
        scratch
            .run(&["plugin", "install", "--yes", plugin.to_str().unwrap()])
            .ok();
    }
    scratch.put("numbers", String::from_iter((0..10_000).map(|n| format!("{n:04}"))));
}

/// One of the bad plugins in turn, and the words of its failure.
pub fn bad_plugin(turn: usize) -> (&'static str, &'static str) {
    BAD_MODULES
        .get(turn % 5)
        .map_or(("hoard", "more memory"), |(name, _, words)| (name, words))
}

/// Call number `n`. No two good calls have the same answer, so one that reaches the wrong caller is noticed.
async fn call(workspace: &Workspace, caller: usize, n: usize) {
    if n.is_multiple_of(10) {
        let (name, words) = bad_plugin(n / 10);
        let error = workspace
            .call(&format!("{name}_run"), "{}")
            .await
            .unwrap_err()
            .to_string();
        assert!(error.contains(words) && error.contains(name), "{name}: {error}");
        return;
    }
    let args = json!({ "path": "numbers", "offset": 4 * n, "length": 4 });
    let answer = match caller % 8 {
        0 => {
            workspace
                .run_script(&format!("print(nocturn.call('file_read', {args}))"))
                .await
        }
        1 => {
            workspace
                .run_script(&format!("print(nocturn.call('forward_run', {args}))"))
                .await
        }
        _ => workspace.call("forward_run", &args.to_string()).await,
    };
    assert_eq!(answer.unwrap().trim_end(), format!("{n:04}"));
}
