//! One host with many callers, some of whose guests misbehave.

use std::fs;
use std::time::{Duration, Instant};

use nocturn::Workspace;
use tokio::task::JoinSet;

use super::{count, embedded, report};
use crate::support::{Scratch, json, repository};

const CALLERS: usize = 32;

/// How many workers a host keeps warm.
const WARM: usize = 8;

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
        let workspace = prepare(scratch);
        let waves = count(2, 10);
        let calls = count(100, 1000);
        let start = Instant::now();
        let mut after = Vec::<Usage>::new();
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
            after.push(Usage::at_rest().await);
        }
        let first = &after[0];
        let last = &after[waves - 1];
        report(format!(
            "load: {} calls by {CALLERS} callers in {:.0?}, a tenth of them bad; after each {calls}: resident KiB {:?}, \
             descriptors {:?}, processes {:?}",
            waves * calls,
            start.elapsed(),
            Vec::from_iter(after.iter().map(|usage| usage.resident_kib)),
            Vec::from_iter(after.iter().map(|usage| usage.descriptors)),
            Vec::from_iter(after.iter().map(|usage| usage.children)),
        ));
        assert!(
            last.descriptors <= first.descriptors && last.resident_kib < first.resident_kib + 8192,
            "{after:?}"
        );
    });
}

fn prepare(scratch: &Scratch) -> Workspace {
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
    scratch.builder().timeout(Duration::from_secs(600)).open().unwrap()
}

/// Call number `n`. No two good calls have the same answer, so one that reaches the wrong caller is noticed.
async fn call(workspace: &Workspace, caller: usize, n: usize) {
    if n.is_multiple_of(10) {
        let (name, _, words) = BAD_MODULES.get(n / 10 % 5).unwrap_or(&("hoard", "", "more memory"));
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

/// What this process holds.
#[derive(Debug)]
struct Usage {
    resident_kib: usize,
    descriptors: usize,
    /// With those that have ended and have not been waited for.
    children: usize,
}

impl Usage {
    /// Waits until only the warm workers are left, since one that is killed takes a moment to go.
    async fn at_rest() -> Self {
        for _ in 0..6000 {
            tokio::time::sleep(Duration::from_millis(20)).await;
            let usage = Self::now();
            if usage.children <= WARM {
                return usage;
            }
        }
        panic!("workers are left behind: {:?}", Self::now());
    }

    fn now() -> Self {
        let status = |process: &str, field: &str| {
            let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
            status.lines().find_map(|line| {
                line.strip_prefix(field)?
                    .split_whitespace()
                    .next()?
                    .parse::<usize>()
                    .ok()
            })
        };
        let processes = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        Self {
            children: processes
                .filter(|process| status(process, "PPid:") == status("self", "Pid:"))
                .count(),
            resident_kib: status("self", "VmRSS:").unwrap(),
            descriptors: fs::read_dir("/proc/self/fd").unwrap().count(),
        }
    }
}
