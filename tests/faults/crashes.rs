//! `kill -9` of a host that is writing.

use std::fs;
use std::process::Child;
use std::time::{Duration, Instant};

use fastrand::Rng;
use rustix::io::Errno;
use rustix::process::{WaitOptions, getpid, set_child_subreaper, wait};

use super::stores::{MORE_STORES, STORES, Store};
use super::{count, embedded, limited_scratch, report, time_limit};
use crate::support::{Scratch, assert_has, wait_for};

#[test]
fn a_killed_host_leaves_the_old_version_or_the_new_and_no_worker() {
    embedded(async |_| {
        // Orphans become this process's children, so none can go unseen.
        set_child_subreaper(Some(getpid())).unwrap();
        let mut random = Rng::with_seed(9);
        let kills = count(2, 5000_usize.div_ceil(STORES.len() + MORE_STORES.len()));
        for store in STORES.iter().chain(&MORE_STORES) {
            kill_repeatedly(store, kills, &mut random);
        }
    });
}

fn kill_repeatedly(store: &Store, kills: usize, random: &mut Rng) {
    let scratch = limited_scratch();
    store.fill(&scratch, 1);
    let start = Instant::now();
    (store.write)(&scratch, 2).run().ok();
    let lifetime = start.elapsed();
    let mut version = 2;
    let mut left_old = 0;
    let mut left_new = 0;
    let mut aimed = 0;
    let mut orphans = 0;
    // A host that ends before it is killed does not count.
    wait_for_kills(kills, |is_aimed| {
        // Those of hosts that ended by themselves do not count.
        wait_for_orphans();
        let mut host = (store.write)(&scratch, version + 1).spawn();
        let hit_draft = is_aimed && wait_for_draft(&scratch, &mut host);
        std::thread::sleep(if is_aimed { Duration::from_millis(1) } else { lifetime }.mul_f64(random.f64()));
        let status = host.kill().and_then(|()| host.wait()).unwrap();
        orphans += wait_for_orphans();
        let old = version;
        let was_killed = status.code().is_none();
        version = (store.read)(&scratch);
        assert!(was_killed || status.success(), "{}: {status}", store.name);
        assert!(
            version == old + 1 || (version == old && was_killed),
            "{}: {old} became {version}",
            store.name
        );
        if was_killed {
            *if version == old { &mut left_old } else { &mut left_new } += 1;
            aimed += usize::from(hit_draft);
        }
        was_killed
    });
    // No lock and no draft that was left behind is in the way.
    (store.write)(&scratch, version + 1).run().ok();
    assert_eq!((store.read)(&scratch), version + 1);
    // A write that crosses into another page can be killed there.
    let warnings = scratch.run(&["log"]).stderr;
    let cut = warnings
        .lines()
        .inspect(|line| assert_has(line, "was cut short"))
        .count();
    report(format!(
        "kill -9, {}: {kills} kills, {aimed} aimed at an open draft; {left_old} left the old version and {left_new} the new; \
         {orphans} orphaned workers, all ended; {cut} lines of the log cut short",
        store.name
    ));
}

/// Tries until `attempt` has killed so often. Most of a host's life is not spent writing, so every other one is aimed.
fn wait_for_kills(kills: usize, mut attempt: impl FnMut(bool) -> bool) {
    let landed = (0..200 * kills).filter(|n| attempt(n % 2 == 0)).take(kills).count();
    assert_eq!(landed, kills, "the host keeps ending before it is killed");
}

/// Waits until the host has a file open that is yet to be put in place, or has ended.
fn wait_for_draft(scratch: &Scratch, host: &mut Child) -> bool {
    let workspace = scratch.path("workspace");
    let start = Instant::now();
    while host.try_wait().unwrap().is_none() {
        assert!(start.elapsed() < time_limit(), "the host hangs");
        let descriptors = fs::read_dir(format!("/proc/{}/fd", host.id()))
            .into_iter()
            .flatten()
            .flatten();
        let files = descriptors.filter_map(|descriptor| fs::read_link(descriptor.path()).ok());
        let mut names = files.filter_map(|file| Some(file.strip_prefix(&workspace).ok()?.display().to_string()));
        if names.any(|name| name.contains(".new") || name.ends_with("(deleted)")) {
            return true;
        }
    }
    false
}

/// Waits until this process has no child left, and says how many there were.
fn wait_for_orphans() -> usize {
    let mut ended = 0;
    wait_for("the workers of a killed host to end", || {
        let child = wait(WaitOptions::NOHANG);
        ended += usize::from(matches!(child, Ok(Some(_))));
        matches!(child, Err(Errno::CHILD)).then_some(ended)
    })
}
