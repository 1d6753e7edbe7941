//! The rows that are measured on whole processes.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::lab::{Lab, TRIVIAL, output, peer, repository};
use crate::measure::{expect, median, medians};
use crate::table::Table;
use crate::{Result, bare};

pub fn start(lab: &Lab, table: &mut Table) -> Result<()> {
    for number in 0..50 {
        let rename = |manifest: String| manifest.replacen("name = \"tasks\"", &format!("name = \"tasks{number}\""), 1);
        lab.install("crowded", &repository("plugins/tasks"), "plugin.js", rename)?;
    }
    let prints_one = |command: &mut Command| expect(output(command)?, "1\n");
    let [ours, node, deno, crowded] = medians(
        60,
        [
            &mut || prints_one(lab.nocturn("empty").args(["run", "-e", TRIVIAL])),
            &mut || prints_one(peer("node").args(["-e", TRIVIAL])),
            &mut || {
                prints_one(
                    peer("deno")
                        .args(["eval", TRIVIAL])
                        .env("NO_COLOR", "1")
                        .env("DENO_NO_UPDATE_CHECK", "1"),
                )
            },
            &mut || prints_one(lab.nocturn("crowded").args(["run", "-e", TRIVIAL])),
        ],
    )?;
    let work = "Whole process, `run -e 'console.log(1)'`";
    table.at_most(work, ours, ("`node`", node), 0.3)?;
    table.at_most("The same", ours, ("`deno`", deno), 0.7)?;
    let stays = format!("{TRIVIAL}; setTimeout(() => {{}}, 300)");
    let ours_mb = peak(lab.nocturn("empty").args(["run", "-e", &stays]))?;
    let node_mb = peak(peer("node").args(["-e", &stays]))?;
    table.memory(ours_mb, ("`node`", node_mb), 45.0)?;
    table.at_most("The same with 50 plugins installed", crowded, ("none", ours), 1.1)
}

/// The peak resident megabytes of a process and its children, once it has printed. Shared pages count in each.
pub fn peak(command: &mut Command) -> Result<f64> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    child.stdout.as_mut().ok_or("it has no stdout")?.read_exact(&mut [0])?;
    let field = |status: &str, name| {
        status
            .lines()
            .find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
    };
    let statuses = fs::read_dir("/proc")?
        .flatten()
        .filter_map(|entry| fs::read_to_string(entry.path().join("status")).ok());
    let family = statuses.filter(|status| [field(status, "Pid:"), field(status, "PPid:")].contains(&Some(child.id())));
    let kib: u32 = family.filter_map(|status| field(&status, "VmHWM:")).sum();
    child.wait()?;
    Ok(f64::from(kib) * 1024.0 / 1e6)
}

pub fn tool_call(lab: &Lab, table: &mut Table) -> Result<()> {
    let workload = repository("bench/workloads/calls.js");
    let interpret = bare::interpreter()?;
    let [ours, bare] = reported(
        1e-6,
        [&|| output(lab.nocturn("calls").arg("run").arg(&workload)), &|| {
            interpret(&fs::read_to_string(&workload)?)
        }],
    )?;
    let of = |times: &Times, calls| times.get(calls).copied().ok_or("calls.js left out a figure");
    table.at_most(
        "One tool call from JavaScript",
        of(&ours, "100000")?,
        ("bare Extism", of(&bare, "100000")?),
        2.0,
    )?;
    table.at_most(
        "The same, over 100,000 calls",
        of(&ours, "100000")?,
        ("over 2,000", of(&ours, "2000")?),
        1.3,
    )
}

pub fn compute(lab: &Lab, table: &mut Table) -> Result<()> {
    let workload = repository("bench/workloads/compute.js");
    let [ours, node] = reported(
        1e-3,
        [&|| output(lab.nocturn("compute").arg("run").arg(&workload)), &|| {
            output(peer("node").arg("--jitless").arg(&workload))
        }],
    )?;
    table.at_most(
        "`compute.js`, geometric mean",
        geometric_mean(&ours),
        ("`node --jitless`", geometric_mean(&node)),
        2.3,
    )
}

pub fn files(lab: &Lab, table: &mut Table) -> Result<()> {
    let workload = repository("bench/workloads/files.js");
    let in_nocturn = || {
        let folder = TempDir::new()?;
        let mut command = lab.nocturn("files");
        command.args(["run", "--allow", "file:**", "--mnt"]);
        output(command.arg(folder.path()).arg(&workload))
    };
    let in_node = || {
        let folder = TempDir::new()?;
        output(peer("node").arg(&workload).current_dir(folder.path()))
    };
    let [ours, node] = reported(1e-3, [&in_nocturn, &in_node])?;
    table.at_most(
        "`files.js`, geometric mean",
        geometric_mean(&ours),
        ("`node`", geometric_mean(&node)),
        2.5,
    )?;
    let mut rows = ours.iter().zip(node.values());
    rows.try_for_each(|((name, ours), node)| table.at_most(&format!("Its `{name}`"), *ours, ("`node`", *node), 5.0))
}

pub fn packages(lab: &Lab, table: &mut Table) -> Result<()> {
    let folder = PathBuf::from(std::env::var("NOCTURN_BENCH_PACKAGES")?);
    let script = folder.join("packages.mjs");
    fs::copy(repository("bench/workloads/packages.mjs"), &script)?;
    let prints = |command: &mut Command| expect(output(command.arg(&script))?, "1970-01-02\n");
    let mut in_nocturn = || prints(lab.nocturn("packages").args(["run", "--mnt"]).arg(&folder));
    in_nocturn()?;
    let [ours, node] = medians(15, [&mut in_nocturn, &mut || prints(&mut peer("node"))])?;
    table.at_most(
        "Whole process that imports zod, js-yaml and date-fns",
        ours,
        ("`node`", node),
        1.0,
    )
}

pub fn rules(lab: &Lab, table: &mut Table) -> Result<()> {
    let root = TempDir::new()?;
    for number in 0..1000 {
        let folder = root.path().join(format!("d{}", number / 50));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("f{}.txt", number % 50)), "x".repeat(1000))?;
    }
    let read_under = |count: usize, pattern: &str| {
        let rules = (0..count).map(|number| format!("--deny=read:{}", pattern.replace('N', &number.to_string())));
        let mut command = lab.nocturn("rules");
        command.args(["run", "--mnt"]).arg(root.path()).args(rules);
        output(command.arg(repository("bench/workloads/reads.js")))
    };
    let [none, folders, globs] = reported(
        1e-6,
        [&|| read_under(0, ""), &|| read_under(100, "secretN/**"), &|| {
            read_under(100, "**/*.kN")
        }],
    )?
    .map(|times| geometric_mean(&times));
    let work = "Reading a file of 1 KB under 100 rules like `read:secret1/**`";
    table.at_most(work, folders, ("no rules", none), 1.3)?;
    table.at_most("The same under 100 like `read:**/*.k1`", globs, ("no rules", none), 1.3)
}

pub type Times = BTreeMap<String, Duration>;

pub fn geometric_mean(times: &Times) -> Duration {
    let logarithms = times.values().map(|time| time.as_secs_f64().ln());
    Duration::from_secs_f64((logarithms.sum::<f64>() / times.len() as f64).exp())
}

/// The medians of the times that each side prints, as lines of a name, a number of `unit` seconds, and perhaps a result.
pub fn reported<const N: usize>(unit: f64, sides: [&dyn Fn() -> Result<String>; N]) -> Result<[Times; N]> {
    let mut all = [(); N].map(|()| BTreeMap::<_, Vec<_>>::new());
    let mut results = BTreeMap::new();
    for _ in 0..7 {
        for (side, times) in sides.iter().zip(&mut all) {
            for line in side()?.lines() {
                let [name, time, result @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else {
                    continue;
                };
                expect(
                    result.concat(),
                    results.entry(name.to_string()).or_insert_with(|| result.concat()),
                )?;
                times
                    .entry(name.to_string())
                    .or_default()
                    .push(Duration::from_secs_f64(time.parse::<f64>()? * unit));
            }
        }
    }
    Ok(all.map(|times| times.into_iter().map(|(name, times)| (name, median(times))).collect()))
}
