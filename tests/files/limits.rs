//! What keeps a guest's files from filling the disk, the memory or the table of descriptors.

#[cfg(target_os = "linux")]
use std::fs::{self, File};

use super::{ALLOW, run};
use crate::support::{Scratch, json};

#[test]
fn a_guest_keeps_only_so_many_files_open() {
    let scratch = Scratch::new();
    scratch.put("a", "");
    let code = "const all = []; code(() => { for (;;) all.push(fs.openSync('a')) }); print(all.length);
        fs.closeSync(all.pop()); fs.openSync('a'); fs.openSync('a')";
    let outcome = run(&scratch, code, &[]);
    assert_eq!(outcome.fails(4, "1024 files are open").stdout, "EMFILE\n1024\n");
}

#[test]
fn scratch_space_has_a_limit_that_removing_a_file_frees() {
    let scratch = Scratch::new();
    let code = "const grow = (name, mib) => fs.ftruncateSync(fs.openSync(`/tmp/${name}`, 'w'), mib * 2 ** 20);
        code(() => grow('a', 2 ** 20)); code(() => grow('a', 200)); code(() => fs.copyFileSync('/tmp/a', '/tmp/b'));
        grow('a', 0); code(() => grow('b', 200)); grow('c', 100)";
    let outcome = run(&scratch, code, &["--timeout=120s"]);
    assert_eq!(
        outcome.fails(4, "/tmp holds at most 256").stdout,
        "ENOSPC\nok\nENOSPC\nok\n"
    );
}

#[test]
fn every_way_to_fill_the_disk_counts_against_the_limit_on_writing() {
    let scratch = Scratch::new();
    scratch.configure("[limits]\nwrite = '1MiB'");
    scratch.put("big", vec![0; 600_000]);
    for step in [
        "fs.appendFileSync('a', 'x'.repeat(6e5))",
        "fs.writeFileSync(`w${n}`, 'x'.repeat(6e5))",
        "nocturn.call('file_write', { path: `t${n}`, content: 'x'.repeat(6e5) })",
        "fs.copyFileSync('big', `c${n}`)",
        "fs.ftruncateSync(fs.openSync(`r${n}`, 'w'), 6e5)",
        "fs.writeSync(fs.openSync(`h${n}`, 'w'), 'x', 6e5)",
    ] {
        let outcome = run(
            &scratch,
            &format!("for (const n of [1, 2]) {{ {step}; print(n) }}"),
            &[ALLOW],
        );
        assert_eq!(outcome.fails(4, "raise `write` under [limits]").stdout, "1\n", "{step}");
    }
}

#[test]
fn a_plugin_draws_on_its_callers_limit_and_its_manifest_can_only_lower_that() {
    let scratch = Scratch::new();
    scratch.configure("[limits]\nwrite = '1MiB'");
    let tool = "() => nocturn.call('file_write', { path: 'a', content: 'x'.repeat(6e5) })";
    scratch.plugin("low", "uses = ['file_write']\nlimits = { write = '1KiB' }", tool);
    scratch
        .call_plugin("low", &[ALLOW])
        .fails(4, "its manifest lets it write");
    scratch.plugin("high", "uses = ['file_write']\nlimits = { write = '1GiB' }", tool);
    scratch.run(&["plugin", "install", "-y", "high"]).ok();
    scratch.call("high_run", json!({}), &[ALLOW]).ok();
    run(&scratch, "nocturn.call('high_run'); nocturn.call('high_run')", &[ALLOW]).fails(4, "at most 1");
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_file_is_copied_and_streamed_in_little_memory() {
    const SIZE: u64 = 256 << 20;
    let scratch = Scratch::new();
    File::create(scratch.mnt("big")).unwrap().set_len(SIZE).unwrap();
    // The first run compiles QuickJS, which takes far more.
    scratch.js("1", &[]).ok();
    let code = super::script(
        "fs.copyFileSync('big', 'copy');
        const from = fs.openSync('copy'), to = fs.openSync('streamed', 'w'), piece = Buffer.alloc(2 ** 20);
        for (let read; read = fs.readSync(from, piece);) fs.writeSync(to, piece, 0, read);
        fs.closeSync(to); setInterval(() => {}, 1000)",
    );
    let mut host = scratch.nocturn(&["run", ALLOW, "--timeout=120s", "-e", &code]).spawn();
    let length = crate::support::wait_for("the copy", || fs::metadata(scratch.mnt("streamed")).ok()).len();
    let tasks = fs::read_dir(format!("/proc/{}/task", host.id())).unwrap();
    let children = tasks.filter_map(|task| fs::read_to_string(task.ok()?.path().join("children")).ok());
    let processes = format!("{} {}", host.id(), children.collect::<String>());
    let peaks: Vec<_> = processes.split_whitespace().map(own_peak_mib).collect();
    host.kill().and_then(|()| host.wait()).unwrap();
    assert_eq!(length, SIZE);
    assert!(peaks.len() > 1 && peaks.iter().all(|peak| *peak < 64), "{peaks:?}");
}

/// The most that a process has held, without the pages of its program, of which a debug build has many.
#[cfg(target_os = "linux")]
fn own_peak_mib(process: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let kib = |name| {
        let line = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap()
    };
    (kib("VmHWM:") - kib("RssFile:")) >> 10
}

#[test]
fn empty_files_and_folders_count_against_the_limit_on_writing() {
    for step in [
        "fs.mkdirSync(`d${n}`)",
        "fs.writeFileSync(`f${n}`, '')",
        "fs.writeFileSync(`${'d/'.repeat(300)}a`, '')",
    ] {
        let scratch = Scratch::new();
        scratch.configure("[limits]\nwrite = '1MiB'");
        run(&scratch, &format!("for (let n = 0; n < 300; n++) {step}"), &[ALLOW]).fails(4, "256 new files and folders");
    }
}
